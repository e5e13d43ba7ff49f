"""The order in which a batch becomes permanent."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from partwise.catalogue.ingest import Classified, Ingest
from partwise.schemas.events import DeadLetter
from partwise.schemas.settings import KafkaSettings
from partwise.store.postgres.outbox import Outbox
from partwise.workers.batch import Batch
from partwise.workers.metrics import DEAD, Metrics
from partwise.workers.patience import Patience
from partwise.workers.publisher import Outgoing, Publisher

# A round trip to Kafka after every small batch would hold up the next one's rows.
_DELIVERY_SECONDS = 0.5


@dataclass
class Committer:
    """For one thread at a time. Each step is safe to repeat, so a crash loses nothing."""

    kafka: KafkaSettings
    ingest: Ingest
    outbox: Outbox
    publisher: Publisher
    patience: Patience
    metrics: Metrics
    applied: Mapping[int, int]
    acknowledge: Callable[[Mapping[int, int]], None]
    unfinished: dict[int, int] = field(default_factory=dict)
    """The offsets of batches that are stored, and wait for `finish`."""
    _due_at: float = 0

    def commit(self, batch: Batch, classified: Classified) -> None:
        """Batches in quick succession share one `finish`. An empty batch always brings it."""
        # 1. Rows, review requests and offsets, in one transaction.
        self.patience.retry(lambda: self._store(batch, classified))
        # 2. Dead letters and review messages, each confirmed by the broker.
        self.patience.retry(lambda: self._send_dead(batch.dead))
        self.patience.retry(lambda: self.ingest.note_unreadable(batch.unreadable))
        self.unfinished |= batch.offsets
        if batch.dead or not batch.offsets or time.monotonic() >= self._due_at:
            self.finish()

    def finish(self) -> None:
        self.patience.retry(lambda: self.outbox.drain(self._send_reviews))
        # 3. Only now may Kafka's offsets pass these batches.
        self.acknowledge(self.unfinished)
        self.unfinished, self._due_at = {}, time.monotonic() + _DELIVERY_SECONDS

    def _store(self, batch: Batch, classified: Classified) -> None:
        applied = dict(self.applied)
        for partition, offset in self.unfinished.items():
            applied[partition] = max(offset, applied.get(partition, 0))
        outcomes = self.ingest.store(classified, batch.offsets, applied)
        for outcome, count in outcomes.items():
            self.metrics.events.labels(outcome).inc(count)
        self.metrics.observe_confidence(classified.confidence)

    def _send_reviews(self, page: Sequence[tuple[str, str | None]]) -> None:
        self.publisher.deliver(self.kafka.review_topic, (Outgoing(*entry) for entry in page))
        withdrawals = sum(message is None for _, message in page)
        self.metrics.review_messages.labels("withdrawal").inc(withdrawals)
        self.metrics.review_messages.labels("request").inc(len(page) - withdrawals)

    def _send_dead(self, letters: Sequence[DeadLetter]) -> None:
        messages = (Outgoing(letter.dead_id, msgspec.json.encode(letter)) for letter in letters)
        self.publisher.deliver(self.kafka.dead_topic, messages)
        self.metrics.events.labels(DEAD).inc(len(letters))
        for letter in letters:
            self.metrics.dead_letters.labels(letter.cause).inc()
