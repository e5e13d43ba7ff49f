"""Brings parts and their requests into line with the verdicts that stand.

Everything here is worked out afresh from the log, so an undo needs no logic of its own.
The caller holds the parts' locks.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.models.classifier.decisions import Status
from partwise.schemas.events import Key, Part, ReviewRequest
from partwise.store.postgres.part_text import same_text
from partwise.store.postgres.parts import DELETED, KEYS, as_json

# OFFSET 0 keeps each lookup an index probe per part, whatever the statistics say.
_PARTS = f"""{KEYS}
    CROSS JOIN LATERAL (SELECT * FROM parts WHERE (source, id) = (k.source, k.id) OFFSET 0) p
    LEFT JOIN models m ON m.version = p.model_version"""

_RETIRED = "(SELECT id FROM categories WHERE retired)"

_order = attrgetter("decided_at", "number")

_FACTS = f"""
    SELECT p.source, p.id, p.verdict,
           p.status <> {DELETED} AND (p.status <> {Status.ACCEPTED:d}
                                      OR (p.accepted_id IN {_RETIRED}) IS TRUE),
           r.review_id, r.kind, r.state,
           p.status <> {DELETED} AND {same_text("p", "r", "m.fields")},
           date_part('epoch', r.opened_at), v.number, v.verdict_id,
           date_part('epoch', v.decided_at), (v.category_id IN {_RETIRED}) IS TRUE
    FROM {_PARTS}
    LEFT JOIN LATERAL (
        SELECT review_id, number, verdict_id, decided_at, category_id FROM standing_verdicts
        WHERE (source, id) = (p.source, p.id)
        UNION ALL SELECT review_id, NULL, NULL, NULL, NULL FROM verdicts
        WHERE (source, id) = (p.source, p.id) AND answer = 'undo'
        UNION ALL SELECT review_id, NULL, NULL, NULL, NULL FROM requests
        WHERE (source, id) = (p.source, p.id) AND state = 'open' OFFSET 0) v ON true
    LEFT JOIN LATERAL (SELECT * FROM requests WHERE review_id = v.review_id OFFSET 0) r ON true
    ORDER BY p.source, p.id
"""


class _Fact(msgspec.Struct, frozen=True, gc=False):
    """A part, with any request that is open or was ever answered, and any verdict that stands."""

    source: str
    id: str
    in_force: int | None
    is_unsure: bool
    """Whether the part needs a person, unless a verdict decides it."""
    review_id: str | None
    kind: str
    state: str
    is_current: bool
    """Whether the request shows the text that the part has now."""
    opened_at: float
    number: int | None
    verdict_id: str
    decided_at: float
    is_retired: bool


@dataclass(frozen=True)
class Settled:
    current: set[str | None] = field(default_factory=set)
    """The review ids of the requests that show their part's present text."""
    deciding: set[str] = field(default_factory=set)
    """The ids of the verdicts in force."""
    unasked: list[Key] = field(default_factory=list)
    """The parts that need a person and have no request to reopen, as after an undone correction."""


class StoredPart(msgspec.Struct, frozen=True, gc=False):
    part: Part
    text_fields: list[str]
    """The further fields that its model reads."""
    predicted_id: str | None
    accepted_id: str | None
    confidence: float | None
    model_version: str


def settle(cursor: Cursor, keys: Collection[Key]) -> Settled:
    """Give each part the latest standing verdict on its present text, and close or reopen."""
    cursor.execute(_FACTS, [as_json(sorted(keys))])
    settled, decided = Settled(), list[tuple[str, str, int | None]]()
    changes: dict[str, list[str]] = {"withdrawn": [], "answered": [], "open": []}
    for key, group in groupby((_Fact(*row) for row in cursor), attrgetter("source", "id")):
        facts = list(group)
        latest = verdict = None
        for fact in facts:
            if fact.is_current:
                settled.current.add(fact.review_id)
                if fact.number and (latest is None or _order(fact) > _order(latest)):
                    latest = fact
        if latest and not latest.is_retired:
            verdict = latest.number
            settled.deciding.add(latest.verdict_id)
        if verdict != facts[0].in_force:
            decided.append((*key, verdict))
        needs_review = is_unasked = verdict is None and facts[0].is_unsure
        for review_id, request, due in _due_states(facts, needs_review):
            is_unasked &= (request.kind, due) != ("uncertain", "open")
            if due != request.state:
                changes[due].append(review_id)
        if is_unasked:
            settled.unasked.append(key)

    cursor.execute(
        """UPDATE parts SET verdict = (decided ->> 2)::bigint FROM jsonb_array_elements(%s) decided
           WHERE (source, id) = (decided ->> 0, decided ->> 1)""",
        [as_json(decided)],
    )
    for due, review_ids in changes.items():
        if review_ids:
            cursor.execute(
                """UPDATE requests
                   SET state = %(due)s, unsent = unsent OR 'open' IN (state, %(due)s)
                   WHERE review_id = ANY(%(ids)s)""",
                {"due": due, "ids": review_ids},
            )
    return settled


def _due_states(facts: Sequence[_Fact], needs_review: bool) -> Iterator[tuple[str, _Fact, str]]:
    """A part has one open request of a kind: the one already open, or else the newest."""
    requests = {f.review_id: f for f in facts if f.review_id and f.kind != "correction"}
    if not requests:
        return
    answered, opened = {fact.review_id for fact in facts if fact.number}, set[str]()
    in_turn = sorted(requests.items(), key=lambda r: (r[1].state != "open", -r[1].opened_at))
    for review_id, request in in_turn:
        if request.kind == "audit":
            is_wanted = review_id not in answered and request.state != "withdrawn"
        else:
            is_wanted = needs_review
        if is_wanted and request.is_current and request.kind not in opened:
            opened.add(request.kind)
            yield review_id, request, "open"
        else:
            yield review_id, request, "answered" if review_id in answered else "withdrawn"


def read_stored(cursor: Cursor, keys: Collection[Key]) -> list[StoredPart]:
    """Those of these parts that are in the catalogue."""
    cursor.execute(
        f"""SELECT p.source, p.id, p.description, p.mpn, p.manufacturer, p.fields,
                   m.fields, p.predicted_id, p.accepted_id, p.confidence, p.model_version
            FROM {_PARTS} WHERE p.status <> {DELETED}""",
        [as_json(sorted(keys))],
    )
    return [
        StoredPart(Part(source, part_id, text, mpn, maker, fields or {}), *decision)
        for source, part_id, text, mpn, maker, fields, *decision in cursor.fetchall()
    ]


def open_requests(cursor: Cursor, requests: Sequence[ReviewRequest]) -> None:
    """Ask about uncertain parts. A request that was asked before keeps its candidates."""
    _freeze(
        cursor,
        [(each.review_id, each.part.source, each.part.id, as_json(each)) for each in requests],
        "'uncertain', 'open', true",
        "UPDATE SET state = 'open', unsent = true, opened_at = now()",
    )


def add_corrections(cursor: Cursor, review_ids: Mapping[Key, str]) -> None:
    """Freeze each part's text under a review id, for a verdict that nobody asked for."""
    rows = [(review_id, *key, "null") for key, review_id in review_ids.items()]
    _freeze(cursor, rows, "'correction', 'withdrawn', false", "NOTHING")


def _freeze(cursor: Cursor, rows: list[tuple[str, str, str, str]], state: str, again: str) -> None:
    """Each row is a review id, a source, an id and a message."""
    frozen = (
        "source, id, description, mpn, manufacturer, fields, "
        "predicted_id, accepted_id, confidence, model_version"
    )
    cursor.execute(
        f"""INSERT INTO requests (review_id, message, kind, state, unsent, {frozen})
            SELECT k ->> 0, (k ->> 3)::json, {state}, p.* FROM jsonb_array_elements(%s) k,
            LATERAL (SELECT {frozen} FROM parts WHERE (source, id) = (k ->> 1, k ->> 2) OFFSET 0) p
            ON CONFLICT (review_id) DO {again}""",
        [as_json(rows)],
    )


def in_retired_categories(cursor: Cursor) -> list[Key]:
    """The parts that a person or a model has put in a category that is now retired."""
    cursor.execute(f"""
        SELECT p.source, p.id FROM parts p LEFT JOIN verdicts v ON v.number = p.verdict
        JOIN categories c
          ON c.id = CASE WHEN p.verdict IS NULL THEN p.accepted_id ELSE v.category_id END
        WHERE c.retired AND p.status <> {DELETED} ORDER BY 1, 2
    """)
    return cursor.fetchall()
