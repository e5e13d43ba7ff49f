"""Applies a batch of events to a catalogue: classify it, then store it in one transaction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.audits import Auditor, Decided
from partwise.catalogue.model_input import standard_columns, with_fields
from partwise.catalogue.requests import uncertain_requests
from partwise.models.classifier.decisions import Status
from partwise.models.classifier.model import Model
from partwise.schemas.errors import ServiceError
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.store.postgres.database import Database, release_if_frozen
from partwise.store.postgres.event_order import Position
from partwise.store.postgres.models import register_model
from partwise.store.postgres.offsets import (
    advance_offsets,
    is_behind,
    read_offsets,
    read_unreadable,
    write_unreadable,
)
from partwise.store.postgres.part_text import TextKeys
from partwise.store.postgres.parts import (
    DELETED,
    PartRows,
    prepare_writing,
    write_parts,
)

OUTCOMES = dict(enumerate(Status.labels())) | {DELETED: "deleted"}
SUPERSEDED = "superseded"


class Change(msgspec.Struct, frozen=True, gc=False):
    """A readable event and its place in the topic."""

    part: Part
    deleted: bool
    partition: int
    offset: int
    time_ms: int

    def position(self, topic: UUID) -> Position:
        return Position(topic, self.partition, self.offset, self.time_ms)


@dataclass(frozen=True)
class Classified:
    """A batch that is ready to store."""

    model: Model
    events: int
    rows: bytes
    confidence: NDArray[np.float32]
    decided: Decided
    places: NDArray[np.int64]
    text_keys: TextKeys


class DatabaseBehind(ServiceError):
    """The database has lost events that it once held, as after a restore."""


def classify_changes(model: Model, topic: UUID, changes: Sequence[Change]) -> Classified:
    """Decide the newest change to each part. Touches no service."""
    newest = _newest_sorted(changes, topic)
    parts = [change.part for change in newest]
    text = standard_columns(parts)
    shown = with_fields(text, parts, model.fields)
    decisions = model.decide(shown)

    deleted = np.array([change.deleted for change in newest], np.bool_)
    status = np.where(deleted, DELETED, decisions.status).astype(np.uint8)
    uncertain = np.flatnonzero(~deleted & (status != Status.ACCEPTED))
    review_ids: list[str | None] = [None] * len(parts)
    messages: list[bytes | None] = [None] * len(parts)
    requests = uncertain_requests(model, [parts[row] for row in uncertain], decisions, uncertain)
    for row, request in zip(uncertain.tolist(), requests, strict=True):
        review_ids[row], messages[row] = request.review_id, msgspec.json.encode(request)

    fields = [msgspec.json.encode(part.fields) if part.fields else None for part in parts]
    rows = PartRows(
        topic=topic,
        partition=np.array([change.partition for change in newest], np.int64),
        offset=np.array([change.offset for change in newest], np.int64),
        time_ms=np.array([change.time_ms for change in newest], np.int64),
        text=pa.record_batch(text | {"fields": pa.array(fields, pa.binary())}),
        status=status,
        confidence=decisions.confidence,
        predicted_id=_category_ids(model.taxonomy, decisions.predicted),
        accepted_id=_category_ids(model.taxonomy, decisions.accepted),
        model_version=model.version,
        vectors=decisions.vectors,
        review_id=pa.array(review_ids, pa.string()),
        review_message=pa.array(messages, pa.binary()),
    )
    return Classified(
        model,
        len(changes),
        rows.encode() if changes else b"",
        decisions.confidence[~deleted],
        Decided.of(model, parts, shown, decisions, rows.accepted_id),
        rows.places,
        TextKeys.of(parts, model.fields),
    )


class Ingest:
    """Stores the classified batches of one topic. For one thread at a time."""

    def __init__(self, settings: DatabaseSettings, topic: UUID, audits_per_day: int = 0) -> None:
        self.database = Database(settings, self._prepare)
        self._topic = topic
        self._auditor = Auditor(audits_per_day)
        self._unreadable = 0
        self._registered = ""

    def store(
        self, batch: Classified, offsets: Mapping[int, int], applied: Mapping[int, int]
    ) -> Counter[str]:
        """Commit the rows, their requests and audits, and `offsets`; count events by outcome.

        Safe to repeat. `applied` is how far the database is known to have got before: if it is
        now short of that, nothing is written and `DatabaseBehind` is raised.
        """
        written: Counter[int] = Counter()
        with self.database.transaction() as cursor:
            if is_behind(read_offsets(cursor, self._topic), applied):
                raise DatabaseBehind("The database has gone back in time.")
            if batch.events:
                written = self._write(cursor, batch)
            advance_offsets(cursor, self._topic, offsets)
        if batch.events:
            self._registered = batch.model.version
        outcomes = Counter({OUTCOMES[status]: count for status, count in written.items()})
        outcomes[SUPERSEDED] = batch.events - written.total()
        return outcomes

    def unreadable(self) -> int:
        """How many events in a row the worker before this one had found unreadable."""
        with self.database.transaction() as cursor:
            self._unreadable = read_unreadable(cursor, self._topic)
        return self._unreadable

    def note_unreadable(self, events: int) -> None:
        """Costs nothing while the count stays the same."""
        if events != self._unreadable:
            with self.database.transaction() as cursor:
                write_unreadable(cursor, self._topic, events)
            self._unreadable = events

    def _write(self, cursor: Cursor, batch: Classified) -> Counter[int]:
        if batch.model.version != self._registered:
            register_model(cursor, batch.model)
        batch.text_keys.store(cursor)
        written = write_parts(cursor, batch.rows, batch.model.fields)
        fresh = np.ones(len(batch.places), np.bool_)
        if len(written.fresh) < len(fresh):
            fresh = np.isin(batch.places, written.fresh)
        self._auditor.admit(cursor, batch.decided, fresh)
        return written.statuses

    def _prepare(self, cursor: Cursor) -> None:
        self._registered = ""  # A new connection may be to a restored database.
        release_if_frozen(cursor)
        prepare_writing(cursor)


def _newest_sorted(changes: Sequence[Change], topic: UUID) -> list[Change]:
    """The winning change to each part, by the rule that Postgres applies between batches."""
    # NUL is in no source or id, and sorts first, so these keys order as (source, id) does.
    newest: dict[str, Change] = {}
    for change in changes:
        key = f"{change.part.source}\0{change.part.id}"
        held = newest.setdefault(key, change)
        if held is not change and change.position(topic).follows(held.position(topic)):
            newest[key] = change
    return [newest[key] for key in sorted(newest)]


def _category_ids(taxonomy: Taxonomy, indexes: NDArray[np.int32]) -> pa.Array:
    return pc.take(_all_ids(taxonomy), pa.array(indexes, mask=indexes == NO_CATEGORY))


@lru_cache(maxsize=1)
def _all_ids(taxonomy: Taxonomy) -> pa.Array:
    return pa.array([category.id for category in taxonomy], pa.string())
