"""Applies verdicts. The page, the API, the monitor and every import end in `record_verdicts`."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache, lru_cache

import msgspec
from psycopg2.extensions import cursor as Cursor
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from partwise.catalogue.requests import review_id
from partwise.models.classifier.decisions import Reason
from partwise.schemas.events import Candidate, Key, ReviewRequest, Verdict
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.store.postgres import settling
from partwise.store.postgres import verdicts as log
from partwise.store.postgres.categories import Categories, lock_categories, read_categories
from partwise.store.postgres.verdicts import Asked, Row


class Outcome(StrEnum):
    APPLIED = "applied"
    UNDONE = "undone"
    REPEATED = "repeated"
    SUPERSEDED = "superseded"
    TEXT_CHANGED = "text_changed"
    NOTHING_TO_UNDO = "nothing_to_undo"
    ALREADY_CLOSED = "already_closed"
    AUDIT_IN_GROUP = "audit_in_group"
    UNKNOWN_REQUEST = "unknown_request"
    UNKNOWN_PART = "unknown_part"
    UNKNOWN_CATEGORY = "unknown_category"
    RETIRED_CATEGORY = "retired_category"
    INVALID = "invalid"


class Result(msgspec.Struct, frozen=True, gc=False):
    outcome: Outcome
    verdict_id: str
    refusal: str | None = None
    """Why the verdict was not recorded, unless it is merely a repeat."""


@dataclass(frozen=True)
class Import:
    """A file of verdicts, which can be reverted as one."""

    id: str
    trusted: bool
    """Whether these are a catalogue's own labels, rather than answers to hard cases."""


class _Refused(Exception):
    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


def apply_verdicts(
    cursor: Cursor,
    verdicts: Sequence[Verdict],
    *,
    decided_at: Sequence[datetime] | None = None,
    imported: Import | None = None,
) -> list[Result]:
    """Record verdicts and update their parts and requests; give one result for each, in order.

    The latest verdict on a part's present text decides it. `decided_at` defaults to now, and
    cannot be later. A bad verdict is refused alone, and one whose id is known changes nothing.
    """
    lock_categories(cursor, to_change=False)
    asked = log.read_asked(cursor, {each.review_id for each in verdicts if _storable(each)})
    log.lock_parts(cursor, {request.key for request in asked.values()})
    asked = log.read_asked(cursor, asked)  # Their states may have changed during the wait.
    return record_verdicts(cursor, verdicts, asked, decided_at, imported)


def record_verdicts(
    cursor: Cursor,
    verdicts: Sequence[Verdict],
    asked: Mapping[str, Asked],
    decided_at: Sequence[datetime] | None,
    imported: Import | None,
) -> list[Result]:
    """`apply_verdicts`, for a caller that has locked the categories and the parts of `asked`."""
    now = log.database_time(cursor)
    # New ids share a start, so that they fall on one page of their index.
    batch = secrets.token_hex(13)
    ids = [each.verdict_id or f"{batch}{place:06x}" for place, each in enumerate(verdicts)]
    given = [each.verdict_id for each in verdicts if each.verdict_id and _storable(each)]
    ledger = _Ledger(cursor, asked, given, imported)

    results = []
    for verdict, verdict_id, time in zip(
        verdicts, ids, decided_at or [now] * len(ids), strict=True
    ):
        try:
            results.append(Result(ledger.enter(verdict, verdict_id, min(time, now)), verdict_id))
        except _Refused as refused:
            results.append(Result(refused.outcome, verdict_id, str(refused)))
    if not ledger.rows:
        return results

    log.append_verdicts(cursor, ledger.rows)
    settled = settle_parts(cursor, {(row.source, row.id) for row in ledger.rows})
    for place, result in enumerate(results):
        if result.outcome is Outcome.APPLIED and result.verdict_id not in settled.deciding:
            is_current = verdicts[place].review_id in settled.current
            outcome = Outcome.SUPERSEDED if is_current else Outcome.TEXT_CHANGED
            results[place] = Result(outcome, result.verdict_id)
    return results


def settle_parts(cursor: Cursor, keys: Collection[Key]) -> settling.Settled:
    """Leave each of these locked parts either decided, or with an open request."""
    settled = settling.settle(cursor, keys)
    if settled.unasked:
        categories, unasked = read_categories(cursor), settling.read_stored(cursor, settled.unasked)
        settling.open_requests(cursor, [_request(stored, categories) for stored in unasked])
    return settled


class _Ledger:
    """Turns a batch of verdicts into rows, each verdict seeing the ones before it."""

    def __init__(
        self,
        cursor: Cursor,
        asked: Mapping[str, Asked],
        ids: list[str],
        imported: Import | None,
    ) -> None:
        self.rows: list[Row] = []
        self._asked = asked
        self._imported = imported
        self._categories = read_categories(cursor)
        self._find = cache(self._categories.find)
        self._known = log.known_verdicts(cursor, ids)
        self._standing: defaultdict[str, list[Row]] = defaultdict(list)
        for row in log.standing_verdicts(cursor, asked):
            self._standing[row.review_id].append(row)

    def enter(self, verdict: Verdict, verdict_id: str, time: datetime) -> Outcome:
        if not _storable(verdict) or not verdict.reviewer.strip():
            raise _Refused(Outcome.INVALID, "The reviewer is blank, or some text holds a NUL.")
        if verdict_id in self._known:
            if self._known[verdict_id] != verdict.review_id:
                raise _Refused(Outcome.INVALID, "This verdict_id was used for another request.")
            return Outcome.REPEATED
        if verdict.review_id not in self._asked:
            raise _Refused(Outcome.UNKNOWN_REQUEST, f"There is no request {verdict.review_id!r}.")
        record = self._undo if verdict.answer == "undo" else self._answer
        outcome = record(verdict, verdict_id, time)
        self._known[verdict_id] = verdict.review_id
        return outcome

    def _answer(self, verdict: Verdict, verdict_id: str, time: datetime) -> Outcome:
        answer, category_id = self._meaning(verdict)
        request, standing = self._asked[verdict.review_id], self._standing[verdict.review_id]
        judgement = None
        if verdict.group_id is not None:
            if request.kind == "audit":
                raise _Refused(Outcome.AUDIT_IN_GROUP, "An audit needs an answer of its own.")
            if request.state != "open":
                raise _Refused(Outcome.ALREADY_CLOSED, "The request is no longer open.")
            judgement = _digest(verdict.reviewer, verdict.group_id)
        if self._imported and standing and request.state != "open":
            # A file is often imported twice, and was filled in without seeing newer answers.
            last = standing[-1]
            if last.reviewer != verdict.reviewer and not self._imported.trusted:
                raise _Refused(Outcome.ALREADY_CLOSED, f"{last.reviewer} has answered it since.")
            if (last.answer, last.category_id) == (answer, category_id) and (
                last.reviewer == verdict.reviewer
            ):
                return Outcome.REPEATED
        row = Row(
            verdict_id,
            verdict.review_id,
            *request.key,
            answer,
            category_id,
            verdict.reviewer,
            time,
            judgement,
            import_id=self._imported.id if self._imported else None,
            trusted=bool(self._imported and self._imported.trusted),
            note=verdict.note or None,
        )
        standing.append(row)
        self.rows.append(row)
        return Outcome.APPLIED

    def _meaning(self, verdict: Verdict) -> tuple[str, str | None]:
        """The answer and the category id. Unless it says otherwise, a branch is a parent only."""
        label = (verdict.category or "").strip()
        if verdict.undoes is not None:
            raise _Refused(Outcome.INVALID, "Only the answer `undo` takes `undoes`.")
        if verdict.answer in ("not_enough_information", "new_category"):
            if label:
                raise _Refused(Outcome.INVALID, f"`{verdict.answer}` takes no category.")
            return verdict.answer, None
        if not label:
            raise _Refused(Outcome.INVALID, "The verdict names no category.")
        taxonomy, index = self._categories.taxonomy, self._find(label)
        if index == NO_CATEGORY:
            raise _Refused(Outcome.UNKNOWN_CATEGORY, _no_such_category(label[:200], taxonomy))
        if taxonomy[index].retired:
            raise _Refused(Outcome.RETIRED_CATEGORY, f"{taxonomy.names[index]!r} is retired.")
        usual = "category" if taxonomy.is_leaf(index) else "parent_only"
        return verdict.answer or usual, taxonomy[index].id

    def _undo(self, verdict: Verdict, verdict_id: str, time: datetime) -> Outcome:
        standing = self._standing[verdict.review_id]
        # Without a named target, the time keeps a replayed undo from cancelling a newer answer.
        targets = [
            row
            for row in standing
            if row.verdict_id == verdict.undoes
            or (not verdict.undoes and row.reviewer == verdict.reviewer and row.decided_at <= time)
        ]
        if not targets:
            raise _Refused(Outcome.NOTHING_TO_UNDO, "No such verdict stands on this request.")
        for place, target in enumerate(targets):
            standing.remove(target)
            own_id = _digest(verdict_id, target.verdict_id) if place else verdict_id
            about = (target.review_id, target.source, target.id)
            self.rows.append(
                Row(own_id, *about, "undo", None, verdict.reviewer, time, undoes=target.verdict_id)
            )
        return Outcome.UNDONE


def _request(stored: settling.StoredPart, categories: Categories) -> ReviewRequest:
    """A request from what the catalogue holds, which is the best guess but no runners-up."""
    taxonomy = categories.taxonomy
    predicted = categories.find_id(stored.predicted_id or "")
    accepted = categories.find_id(stored.accepted_id or "")
    is_retired = predicted != NO_CATEGORY and taxonomy[predicted].retired
    candidates = []
    if predicted != NO_CATEGORY and not is_retired:
        probability = min(round(stored.confidence or 0, 4), 1)
        candidates = [Candidate(taxonomy.names[predicted], taxonomy[predicted].id, probability)]
    has_parent = accepted != NO_CATEGORY and not taxonomy[accepted].retired
    return ReviewRequest(
        review_id=review_id("uncertain", stored.part, stored.text_fields),
        kind="uncertain",
        part=stored.part,
        candidates=candidates,
        reason=(Reason.RETIRED_CATEGORY if is_retired else Reason.LOW_CONFIDENCE).label,
        accepted=taxonomy.names[accepted] if has_parent else "",
        model_version=stored.model_version,
    )


@lru_cache(maxsize=256)  # A sheet repeats its mistakes.
def _no_such_category(label: str, taxonomy: Taxonomy) -> str:
    """Suggests the categories whose own name is most like the label's last level."""
    live = {each.name: each.path[-1] for each in taxonomy if not each.retired}
    wanted = label.rpartition(">")[2]
    alike = process.extract(
        wanted, live, scorer=fuzz.ratio, processor=default_process, limit=3, score_cutoff=70
    )
    names = " or ".join(repr(name) for _, _, name in alike)
    return f"There is no category {label!r}." + (f" Did you mean {names}?" if names else "")


def _storable(verdict: Verdict) -> bool:
    return "\0" not in "".join(filter(None, msgspec.structs.astuple(verdict)))


def _digest(*texts: str) -> str:
    return hashlib.blake2b(msgspec.json.encode(texts), digest_size=16).hexdigest()
