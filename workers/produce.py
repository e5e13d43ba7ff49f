"""Sends a file's parts to Kafka. On the local broker it also sees that every one is stored."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.part_events import part_events
from partwise.files.parts_file import PartsFile
from partwise.schemas.errors import ServiceError
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import Key
from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import schema_version
from partwise.store.postgres.offsets import read_offsets
from partwise.store.postgres.outbox import outbox_is_empty
from partwise.store.postgres.parts import count_stored
from partwise.workers.cluster import Cluster
from partwise.workers.publisher import Outgoing, Publisher

# At most two chunks are unread at once, and the local broker keeps 5 MB of each partition.
_CHUNK_BYTES = 1_200_000
_RECORD_OVERHEAD = 80
_STALL_SECONDS = 60
_EXAMPLES = 5


@dataclass
class Produced:
    """`added` and `replaced` are known only where there is a database to ask."""

    sent: int = 0
    added: int | None = None
    replaced: int | None = None
    repeated: int = 0
    """Sent parts whose source and id came earlier in the same run. These count as replaced."""
    stored: bool = False
    refused: int = 0
    refusals: list[str] = field(default_factory=list)
    """Why the first few refused parts were not sent."""


@dataclass
class _Chunk:
    messages: list[Outgoing] = field(default_factory=list)
    keys: set[Key] = field(default_factory=set)
    size: int = 0
    sent_at_ms: int = 0
    ends: dict[int, int] = field(default_factory=dict)


def produce(
    file: PartsFile,
    source: str | None,
    kafka: KafkaSettings,
    database: DatabaseSettings | None,
    progress: Callable[[int], None] = lambda sent: None,
) -> Produced:
    """Send every part that a worker could read, and count those it could not."""
    cluster = Cluster(kafka)
    if cluster.is_local and database is None:
        raise ServiceError(
            "The local broker forgets what is not read in time, so produce must watch the "
            "database. Give its URL too, or leave out --kafka to use the running local stack."
        )
    cluster.ensure_topic(kafka.parts_topic)
    publisher = Publisher(kafka)
    result = Produced()
    seen: set[Key] = set()
    existing = 0
    with ExitStack() as stack:
        connection = database and stack.enter_context(closing(Database(database)))
        pacer = _Pacer(connection, cluster) if connection and cluster.is_local else None
        for chunk in _chunks(file, source, result):
            new = chunk.keys - seen
            seen |= new
            existing += _count_existing(connection, new) if connection else 0
            chunk.sent_at_ms = time.time_ns() // 1_000_000
            chunk.ends = publisher.deliver(kafka.parts_topic, chunk.messages)
            if pacer:
                pacer.follow(chunk)
            result.sent += len(chunk.messages)
            progress(result.sent)
        if pacer:
            pacer.finish()
            result.stored = True
    result.repeated = result.sent - len(seen)
    if database:
        result.added, result.replaced = len(seen) - existing, existing + result.repeated
    return result


def _chunks(file: PartsFile, source: str | None, result: Produced) -> Iterator[_Chunk]:
    chunk = _Chunk()
    for number, event in part_events(file, source):
        value = msgspec.json.encode(event)
        try:
            part = read_part(value, None, file.columns.fields)
        except BadEvent as error:
            result.refused += 1
            if len(result.refusals) < _EXAMPLES:
                result.refusals.append(f"Row {number:,}: {error}")
            continue
        chunk.messages.append(Outgoing(part.id, value))
        chunk.keys.add((part.source, part.id))
        chunk.size += len(value) + len(part.id) + _RECORD_OVERHEAD
        if chunk.size >= _CHUNK_BYTES:
            yield chunk
            chunk = _Chunk()
    if chunk.messages:
        yield chunk


def _count_existing(database: Database, keys: set[Key]) -> int:
    with database.transaction() as cursor:
        return count_stored(cursor, keys) if schema_version(cursor, database.schema) else 0


class _Pacer:
    """Lets the producer run one chunk ahead of the database, and no further."""

    def __init__(self, database: Database, cluster: Cluster) -> None:
        self._database = database
        self._kafka = cluster.settings
        self._topic = cluster.topic_id(self._kafka.parts_topic)
        self._previous = _Chunk()
        self._missing = 0

    def follow(self, chunk: _Chunk) -> None:
        previous, self._previous = self._previous, chunk
        if not previous.messages:
            return

        def is_read(cursor: Cursor) -> bool:
            offsets = read_offsets(cursor, self._topic)
            return all(offsets.get(partition, 0) >= end for partition, end in previous.ends.items())

        self._wait_until(is_read)
        with self._database.transaction() as cursor:
            stored = count_stored(cursor, previous.keys, previous.sent_at_ms)
        self._missing += len(previous.keys) - stored

    def finish(self) -> None:
        if self._previous.messages:
            self.follow(_Chunk())
            self._wait_until(outbox_is_empty)
        if self._missing:
            raise ServiceError(
                f"{self._missing:,} parts were sent but not stored. {self._kafka.dead_topic} has "
                "those that the worker refused, such as parts with no text that its model reads."
            )

    def _wait_until(self, condition: Callable[[Cursor], bool]) -> None:
        deadline = time.monotonic() + _STALL_SECONDS
        while time.monotonic() < deadline:
            with self._database.transaction() as cursor:
                if schema_version(cursor, self._database.schema) and condition(cursor):
                    return
            time.sleep(0.02)
        raise ServiceError(
            f"No worker has stored the parts after {_STALL_SECONDS} s, and the local broker will "
            "not keep them. Check the log of `partwise up`, then produce the file again."
        )
