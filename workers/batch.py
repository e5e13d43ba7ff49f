"""Sorts Kafka messages into changes to the catalogue and dead letters."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from partwise.catalogue.ingest import Change
from partwise.catalogue.unchanged_values import completed
from partwise.schemas.errors import ServiceError
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import HEADERS, MAX_EVENT_BYTES, DeadLetter, Origin
from partwise.schemas.formats.debezium import needs_care
from partwise.schemas.formats.framing import no_registry
from partwise.schemas.formats.message_reader import Headers, Incomplete, MessageReader, Reading
from partwise.schemas.settings import FormatSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.earlier_parts import read_stored
from partwise.workers.registry import Registry

_PREVIEW_BYTES = 200
_KEY_BYTES = 10_000
_REMEMBERED_DELETES = 1_000
_PLAIN = FormatSettings()

_Deletes = dict[tuple[int, bytes | None, bytes], Reading]
"""Recent deletes whose tombstones have not come, by partition, key and source header."""


class Waiting(NamedTuple):
    """An update that needs the part's earlier version."""

    change: Change
    incomplete: Incomplete
    message: Any


@dataclass
class Batch:
    changes: list[Change] = field(default_factory=list)
    dead: list[DeadLetter] = field(default_factory=list)
    offsets: dict[int, int] = field(default_factory=dict)
    """Where each partition stands once this batch is done."""
    refusal: ServiceError | None = None
    """Why the worker must stop after this batch."""
    unreadable: int = 0
    """How many bad events in a row it ends with."""
    incomplete: list[Waiting] = field(default_factory=list)
    """If there are any, `BatchDecoder.complete` must run before the batch is stored."""
    text_fields: Sequence[str] = ()


class BatchDecoder:
    """Decodes one topic, counting bad events in a row from batch to batch."""

    def __init__(
        self,
        topic: str,
        topic_id: UUID,
        max_unreadable: int,
        formats: FormatSettings = _PLAIN,
        unreadable: int = 0,
    ) -> None:
        self._topic = topic
        self._topic_id = topic_id
        self._max_unreadable = max_unreadable
        self._unreadable = unreadable
        find_schema = Registry(formats.registry).find_schema if formats.registry else no_registry
        self._reader = MessageReader(formats, find_schema)
        self._maps_fields = bool(formats.field_map)
        self._last_deletes: _Deletes = {}

    def decode(self, messages: Sequence[Any], text_fields: Sequence[str]) -> Batch:
        """Account for every message, unless too many in a row are bad: then end before those.

        Raises `Unavailable` while a schema cannot be fetched, and may then be called again.
        """
        batch = Batch(text_fields=text_fields)
        unreadable, last_deletes = self._unreadable, dict(self._last_deletes)
        last_good = -1
        default_source = self._reader.source_header({})
        try_plain = not self._maps_fields
        for index, message in enumerate(messages):
            partition, offset = message.partition(), message.offset()
            if message.error() is not None:  # The end of a partition.
                batch.offsets[partition] = offset
                continue
            batch.offsets[partition] = offset + 1
            value, headers = message.value(), message.headers()
            # Every other format fails as a plain event, which is the quickest way to tell.
            if try_plain and value is not None:
                source = self._reader.source_header(dict(headers)) if headers else default_source
                try:
                    part = read_part(value, source, text_fields)
                except BadEvent:
                    part = None
                if part is not None and not needs_care(part):
                    unreadable, last_good = 0, index
                    time_ms = message.timestamp()[1]
                    batch.changes.append(Change(part, False, partition, offset, time_ms))
                    continue
            try:
                self._add(batch, message, last_deletes)
                unreadable, last_good = 0, index
            except BadEvent as error:
                batch.dead.append(self._dead_letter(message, error))
                unreadable += 1
                if 0 < self._max_unreadable <= unreadable:
                    return self._refuse(messages[: last_good + 1], text_fields, batch.dead[-1])
        self._unreadable = batch.unreadable = unreadable
        self._last_deletes = last_deletes
        return batch

    def complete(self, batch: Batch, database: Database) -> None:
        """Turn the batch's incomplete updates into changes or dead letters.

        Every earlier batch must be stored first. After `Unavailable`, it may be called again.
        """
        keys = {(each.change.part.source, each.change.part.id) for each in batch.incomplete}
        with database.transaction() as cursor:
            stored = read_stored(cursor, keys)
        by_part = defaultdict(list)
        for change in batch.changes:
            by_part[change.part.source, change.part.id].append(change)
        for update, incomplete, message in batch.incomplete:
            key = (update.part.source, update.part.id)
            try:
                change = completed(
                    update,
                    incomplete,
                    self._topic_id,
                    stored.get(key),
                    by_part[key],
                    batch.text_fields,
                )
            except BadEvent as error:
                batch.dead.append(self._dead_letter(message, error))
            else:
                by_part[key].append(change)
                batch.changes.append(change)
        batch.incomplete = []

    def _add(self, batch: Batch, message: Any, last_deletes: _Deletes) -> None:
        key, value, partition = message.key(), message.value(), message.partition()
        offset, headers = message.offset(), dict(message.headers() or ())
        # Debezium follows a delete with a tombstone, whose key alone may not name the part.
        subject = (partition, key, self._reader.source_header(headers))
        delete = last_deletes.pop(subject, None)
        if value is None and delete is not None:
            readings = [delete]
        else:
            readings = self._reader.read(key, value, headers, batch.text_fields)
        for reading in readings:
            change = Change(
                reading.part, reading.deleted, partition, offset, message.timestamp()[1]
            )
            if reading.incomplete:
                batch.incomplete.append(Waiting(change, reading.incomplete, message))
            else:
                batch.changes.append(change)
        if (
            value is not None
            and key
            and len(key) <= _KEY_BYTES
            and readings
            and readings[-1].deleted
        ):
            last_deletes[subject] = readings[-1]
            if len(last_deletes) > _REMEMBERED_DELETES:
                del last_deletes[next(iter(last_deletes))]

    def _refuse(self, before: Sequence[Any], text_fields: Sequence[str], last: DeadLetter) -> Batch:
        self._unreadable = 0
        batch = self.decode(before, text_fields)
        batch.unreadable = self._max_unreadable
        batch.refusal = ServiceError(
            f"{self._max_unreadable:,} events in a row on {self._topic} cannot be read, so its "
            f"format is probably wrong. The last is at partition {last.origin.partition}, offset "
            f"{last.origin.offset} ({last.cause}: {last.detail}). To send them all to the dead "
            "topic instead, start with --max-unreadable 0."
        )
        return batch

    def _dead_letter(self, message: Any, error: BadEvent) -> DeadLetter:
        origin = Origin(
            self._topic,
            str(self._topic_id),
            message.partition(),
            message.offset(),
            message.timestamp()[1],
        )
        given: Headers = dict(message.headers() or ())
        key, value = message.key(), message.value()
        headers = {name: raw for name in HEADERS if (raw := given.get(name))}
        longest_small = max(map(len, [key or b"", *headers.values()]))
        return DeadLetter(
            dead_id=f"{origin.topic_id}:{origin.partition}:{origin.offset}",
            cause=error.cause,
            detail=str(error),
            origin=origin,
            preview=(value or b"")[:_PREVIEW_BYTES].decode(errors="replace"),
            key=key and key[:_KEY_BYTES],
            value=value and value[:MAX_EVENT_BYTES],
            headers={name: raw[:_KEY_BYTES] for name, raw in headers.items()},
            truncated=longest_small > _KEY_BYTES or len(value or b"") > MAX_EVENT_BYTES,
        )
