"""Reads dead letters again, and stores what can now be read at the position that it first had.

Nothing goes back through the parts topic, where it would be newer than the events that followed.
"""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from uuid import UUID

import msgspec
from confluent_kafka import TIMESTAMP_CREATE_TIME, Message

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.models.classifier.model import Model
from partwise.schemas.events import MAX_MESSAGE_BYTES, DeadLetter, Origin, Part
from partwise.schemas.settings import DatabaseSettings, WorkerSettings
from partwise.store.postgres.closed_letters import close_letters
from partwise.store.postgres.earlier_parts import ids_before
from partwise.workers.batch import BatchDecoder
from partwise.workers.cluster import Cluster
from partwise.workers.patience import Patience
from partwise.workers.topic_reader import TopicReader

_BATCH_BYTES = 16_000_000
_PATIENCE_SECONDS = 30


@dataclass
class Replayed:
    replayed: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    """What became of the replayed events, as in the workers' metrics."""
    unreadable: Counter[str] = field(default_factory=Counter)
    """The letters that stay open, by today's cause."""
    details: dict[str, str] = field(default_factory=dict)
    """An example of each of those causes."""

    def leave(self, cause: str, detail: str) -> None:
        self.unreadable[cause] += 1
        self.details[cause] = detail


@dataclass(frozen=True)
class Replay:
    cluster: Cluster
    database: DatabaseSettings
    model: Model
    settings: WorkerSettings
    truncate_sources: Collection[str] = ()
    """A truncate deletes these sources' older parts. With none, it stays a dead letter."""

    def run(self, letters: Iterable[DeadLetter]) -> Replayed:
        """Safe to interrupt or repeat, and to run beside workers, which send its requests."""
        result = Replayed()
        decoders: dict[UUID, BatchDecoder] = {}
        for topic, group in _in_order(letters, self.settings.batch_size):
            if topic not in decoders:
                name = self.cluster.settings.parts_topic
                decoders[topic] = BatchDecoder(name, topic, 0, self.settings.formats)
            ingest = Ingest(self.database, topic, self.settings.audits_per_day)
            with closing(ingest.database):
                self._replay(topic, group, decoders[topic], ingest, result)
        return result

    def _replay(
        self,
        topic: UUID,
        letters: Sequence[DeadLetter],
        decoder: BatchDecoder,
        ingest: Ingest,
        result: Replayed,
    ) -> None:
        patience = Patience(lambda: None)

        def store(changes: Sequence[Change]) -> None:
            classified = classify_changes(self.model, topic, changes)
            outcomes = patience.retry(lambda: ingest.store(classified, {}, {}), _PATIENCE_SECONDS)
            result.outcomes += outcomes

        messages = {}
        for letter in letters:
            message = self._from_origin(letter.origin) if letter.truncated else _message(letter)
            if message is None:
                result.leave(
                    "expired", "The letter has only the start, and Kafka no longer the rest."
                )
            else:
                messages[letter.dead_id] = message
        batch = patience.retry(
            lambda: decoder.decode(list(messages.values()), self.model.fields), _PATIENCE_SECONDS
        )
        if batch.incomplete:
            decoder.complete(batch, ingest.database)
        store(batch.changes)
        for letter in batch.dead:
            if letter.cause == "truncate" and self.truncate_sources:
                for deletes in self._truncation(letter.origin, ingest):
                    store(deletes)
            else:
                result.leave(letter.cause, letter.detail)
                del messages[letter.dead_id]
        with ingest.database.transaction() as cursor:
            close_letters(cursor, messages, "replayed")
        result.replayed += len(messages)

    def _truncation(self, origin: Origin, ingest: Ingest) -> Iterator[list[Change]]:
        place = (origin.partition, origin.offset, origin.timestamp_ms)
        for source in self.truncate_sources:
            last = ""
            while True:
                with ingest.database.transaction() as cursor:
                    ids = ids_before(cursor, source, origin, last, self.settings.batch_size)
                if not ids:
                    break
                yield [Change(Part(source, part_id), True, *place) for part_id in ids]
                last = ids[-1]

    def _from_origin(self, origin: Origin) -> Message | None:
        if str(self.cluster.topic_id(origin.topic)) != origin.topic_id:
            return None
        stretch = {origin.partition: range(origin.offset, origin.offset + 1)}
        with closing(TopicReader(self.cluster.settings)) as reader:
            chunks = reader.read(origin.topic, stretch)
            return next((message for chunk in chunks for message in chunk), None)


def _message(letter: DeadLetter) -> Message:
    return Message(
        partition=letter.origin.partition,
        offset=letter.origin.offset,
        key=letter.key,
        value=letter.value,
        headers=list(letter.headers.items()),
        timestamp=(TIMESTAMP_CREATE_TIME, letter.origin.timestamp_ms),
    )


def _in_order(letters: Iterable[DeadLetter], most: int) -> Iterator[tuple[UUID, list[DeadLetter]]]:
    """Batches in the order first written, since an update may lean on the event before it."""
    with tempfile.TemporaryFile() as spill:
        places = []
        began: dict[str, int] = {}
        for letter in letters:
            origin = letter.origin
            places.append((origin.topic_id, origin.partition, origin.offset, spill.tell()))
            began.setdefault(origin.topic_id, origin.timestamp_ms)
            spill.write(msgspec.json.encode(letter) + b"\n")
        places.sort(key=lambda place: (began[place[0]], place))
        for topic_id, of_topic in groupby(places, key=lambda place: place[0]):
            batch: list[DeadLetter] = []
            size = 0
            for *_, position in of_topic:
                spill.seek(position)
                line = spill.readline()
                batch.append(msgspec.json.decode(line, type=DeadLetter))
                size += MAX_MESSAGE_BYTES if batch[-1].truncated else len(line)
                if len(batch) >= most or size >= _BATCH_BYTES:
                    yield UUID(topic_id), batch
                    batch, size = [], 0
            if batch:
                yield UUID(topic_id), batch
