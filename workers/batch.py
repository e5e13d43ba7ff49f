"""Sorts Kafka messages into changes to the catalogue and dead letters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from partwise.catalogue.ingest import Change
from partwise.schemas.errors import ServiceError
from partwise.schemas.event_reader import BadEvent, read_part, read_tombstone
from partwise.schemas.events import MAX_EVENT_BYTES, SOURCE_HEADER, DeadLetter, Origin

_PREVIEW_BYTES = 200
_KEY_BYTES = 10_000


@dataclass
class Batch:
    changes: list[Change] = field(default_factory=list)
    dead: list[DeadLetter] = field(default_factory=list)
    offsets: dict[int, int] = field(default_factory=dict)
    """Where each partition stands once this batch is done."""
    refusal: ServiceError | None = None
    """Why the worker must stop after this batch."""


class BatchDecoder:
    """Decodes one topic, counting bad events in a row from batch to batch."""

    def __init__(self, topic: str, topic_id: UUID, max_unreadable: int) -> None:
        self._topic = topic
        self._topic_id = topic_id
        self._max_unreadable = max_unreadable
        self._unreadable = 0

    def decode(self, messages: Sequence[Any], text_fields: Sequence[str]) -> Batch:
        """Account for every message, unless too many in a row are bad: then end before those."""
        batch = Batch()
        last_good = -1
        for index, message in enumerate(messages):
            partition, offset = message.partition(), message.offset()
            if message.error() is not None:  # The end of a partition.
                batch.offsets[partition] = offset
                continue
            batch.offsets[partition] = offset + 1
            value, headers = message.value(), message.headers()
            source = dict(headers).get(SOURCE_HEADER) if headers else None
            try:
                if value is None:
                    part = read_tombstone(message.key(), source)
                else:
                    part = read_part(value, source, text_fields)
            except BadEvent as error:
                batch.dead.append(self._dead_letter(message, source, error))
                self._unreadable += 1
                if self._unreadable == self._max_unreadable:
                    return self._refuse(messages[: last_good + 1], text_fields, batch.dead[-1])
                continue
            self._unreadable, last_good = 0, index
            change = Change(part, value is None, partition, offset, message.timestamp()[1])
            batch.changes.append(change)
        return batch

    def _refuse(self, before: Sequence[Any], text_fields: Sequence[str], last: DeadLetter) -> Batch:
        self._unreadable = 0
        batch = self.decode(before, text_fields)
        batch.refusal = ServiceError(
            f"{self._max_unreadable:,} events in a row on {self._topic} cannot be read, so its "
            f"format is probably wrong. The last is at partition {last.origin.partition}, offset "
            f"{last.origin.offset} ({last.cause}: {last.detail}). To send them all to the dead "
            "topic instead, start with --max-unreadable 0."
        )
        return batch

    def _dead_letter(self, message: Any, source: bytes | None, error: BadEvent) -> DeadLetter:
        origin = Origin(
            self._topic,
            str(self._topic_id),
            message.partition(),
            message.offset(),
            message.timestamp()[1],
        )
        whole = (message.key(), message.value(), source)
        limits = (_KEY_BYTES, MAX_EVENT_BYTES, _KEY_BYTES)
        kept = tuple(raw and raw[:limit] for raw, limit in zip(whole, limits, strict=True))
        key, value, source = kept
        return DeadLetter(
            dead_id=f"{origin.topic_id}:{origin.partition}:{origin.offset}",
            cause=error.cause,
            detail=str(error),
            origin=origin,
            preview=(value or b"")[:_PREVIEW_BYTES].decode(errors="replace"),
            key=key,
            value=value,
            source_header=source,
            truncated=kept != whole,
        )
