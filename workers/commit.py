"""The order in which a batch becomes permanent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from partwise.catalogue.ingest import Classified, Ingest
from partwise.schemas.events import DeadLetter
from partwise.schemas.settings import KafkaSettings
from partwise.store.postgres.outbox import Outbox
from partwise.workers.batch import Batch
from partwise.workers.metrics import DEAD, Metrics
from partwise.workers.patience import Patience
from partwise.workers.publisher import Outgoing, Publisher


@dataclass(frozen=True)
class Committer:
    """For one thread at a time."""

    kafka: KafkaSettings
    ingest: Ingest
    outbox: Outbox
    publisher: Publisher
    patience: Patience
    metrics: Metrics
    applied: Mapping[int, int]
    acknowledge: Callable[[Mapping[int, int]], None]

    def commit(self, batch: Batch, classified: Classified) -> None:
        """Each step waits for the one before, and is safe to repeat: a crash loses nothing."""
        # 1. Rows, review requests and offsets, in one transaction.
        self.patience.retry(lambda: self._store(batch, classified))
        # 2. Review messages and dead letters, each confirmed by the broker.
        self.patience.retry(lambda: self.outbox.drain(self._send_reviews))
        self.patience.retry(lambda: self._send_dead(batch.dead))
        self.patience.retry(lambda: self.ingest.note_unreadable(batch.unreadable))
        # 3. Only now may Kafka's offsets pass this batch.
        self.acknowledge(batch.offsets)

    def _store(self, batch: Batch, classified: Classified) -> None:
        outcomes = self.ingest.store(classified, batch.offsets, dict(self.applied))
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
