"""The worker. In a backlog, it classifies one batch while the previous one is being committed."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar
from uuid import UUID

import structlog

from partwise.catalogue.ingest import Classified, DatabaseBehind, Ingest, classify_changes
from partwise.schemas.errors import Unavailable
from partwise.schemas.settings import DatabaseSettings, KafkaSettings, WorkerSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.models import register_model
from partwise.store.postgres.offsets import is_behind, read_offsets
from partwise.store.postgres.outbox import Outbox, point_outbox_at
from partwise.store.postgres.recovery import note_restore
from partwise.workers.batch import Batch, BatchDecoder
from partwise.workers.cluster import Cluster
from partwise.workers.commit import Committer
from partwise.workers.metrics import Metrics
from partwise.workers.model_watch import ModelWatch
from partwise.workers.patience import GaveUp, Patience
from partwise.workers.publisher import Publisher
from partwise.workers.reader import PositionLost, Reader

log = structlog.get_logger(__name__)

T = TypeVar("T")

# At start-up an absent service is more likely a mistake than an outage.
_STARTUP_SECONDS = 30
_STOP_SECONDS = 10
# An idle worker still commits this often, which sends what others left in the outbox.
_IDLE_COMMIT_SECONDS = 1
_TOPIC_CHECK_SECONDS = 5
# With fewer events, a batch that was read ahead would only grow old waiting for its turn.
_BACKLOG_EVENTS = 100
_RECREATED = "A topic was deleted and created again."


class Worker:
    """Keeps no state that Kafka and Postgres lack, so any number can come and go."""

    def __init__(
        self,
        kafka: KafkaSettings,
        database: DatabaseSettings,
        store: ModelStore,
        settings: WorkerSettings,
    ) -> None:
        self._kafka = kafka
        self._database = database
        self._settings = settings
        self._cluster = Cluster(kafka)
        self._reader: Reader | None = None
        self._stopping = False
        self._kafka_away = False
        self.metrics = Metrics(lambda: self._models.model, self.lag)
        self._patience = Patience(self.metrics.retries.inc)
        self._models: ModelWatch = ModelWatch(store, self.metrics.model_failures.inc)

    def run(self) -> None:
        """Work until `stop` is called. Outages are waited out; other faults are raised."""
        limit: float = _STARTUP_SECONDS
        restored = False
        with self._models.following():
            while not self._stopping:
                try:
                    self._consume(*self._patience.retry(partial(self._set_up, restored), limit))
                except (DatabaseBehind, PositionLost) as error:
                    log.warning("finding_place_again", cause=str(error))
                    limit, restored = float("inf"), isinstance(error, DatabaseBehind)
                except GaveUp as error:
                    if not self._stopping:
                        raise
                    log.warning("batch_left_for_next_worker", cause=str(error))
        log.info("stopped")

    def stop(self) -> None:
        """Have `run` finish its batch and return. Safe in a signal handler or another thread."""
        self._stopping = True
        self._patience.run_out_in(_STOP_SECONDS)

    def alive(self) -> bool:
        return self._patience.alive

    def ready(self) -> bool:
        """In its group, and not waiting for a service."""
        reader = self._reader
        waiting = self._patience.waiting or self._kafka_away
        return bool(reader and reader.joined and not waiting and not self._stopping)

    def lag(self) -> dict[int, int]:
        reader = self._reader
        return reader.lag() if reader else {}

    def _set_up(self, restored: bool) -> tuple[UUID, UUID]:
        with closing(Database(self._database)) as database:
            migrate(database)
            for topic in self._kafka.topics:
                self._cluster.ensure_topic(topic)
            parts_topic, review_topic = self._topic_ids()
            with database.transaction() as cursor:
                register_model(cursor, self._models.model)
                point_outbox_at(cursor, review_topic)
                if restored:
                    note_restore(cursor)
        return parts_topic, review_topic

    def _topic_ids(self) -> tuple[UUID, UUID]:
        topic_id = self._cluster.topic_id
        return topic_id(self._kafka.parts_topic), topic_id(self._kafka.review_topic)

    def _check_topics(self, expected: tuple[UUID, UUID]) -> None:
        """This is also how a worker with nothing to deliver finds out that Kafka is away."""
        try:
            found = self._topic_ids()
        except Unavailable as error:
            self._kafka_away = True
            self.metrics.retries.inc()
            log.warning("retrying", cause=str(error))
            return
        self._kafka_away = False
        if found != expected:
            raise PositionLost(_RECREATED)

    def _stored_offsets(self, topic: UUID, committed: Mapping[int, int]) -> dict[int, int]:
        if self._cluster.topic_id(self._kafka.parts_topic) != topic:
            raise PositionLost(_RECREATED)
        with closing(Database(self._database)) as database, database.transaction() as cursor:
            stored = read_offsets(cursor, topic)
            if is_behind(stored, committed):
                note_restore(cursor)
            return stored

    def _consume(self, topic: UUID, review_topic: UUID) -> None:
        ingest = Ingest(self._database, topic, self._settings.audits_per_day)
        decoder = BatchDecoder(
            self._kafka.parts_topic,
            topic,
            self._settings.max_unreadable,
            self._settings.formats,
            self._patience.retry(ingest.unreadable),
        )
        stored_offsets = partial(self._stored_offsets, topic)
        reader = Reader(self._cluster, self._settings, self._patience, stored_offsets)
        committer = Committer(
            self._kafka,
            ingest,
            Outbox(ingest.database),
            Publisher(self._kafka),
            self._patience,
            self.metrics,
            reader.applied,
            reader.acknowledge,
        )
        self._reader = reader
        with ExitStack() as stack:
            stack.callback(setattr, self, "_reader", None)
            stack.callback(ingest.database.close)
            stack.callback(reader.close)
            writer = stack.enter_context(ThreadPoolExecutor(1, "commit"))
            try:
                self._pump(reader, decoder, writer, committer, (topic, review_topic))
            except (DatabaseBehind, PositionLost):
                raise
            except BaseException:
                self._patience.run_out_in(0)
                raise

    def _pump(
        self,
        reader: Reader,
        decoder: BatchDecoder,
        writer: ThreadPoolExecutor,
        committer: Committer,
        topics: tuple[UUID, UUID],
    ) -> None:
        committing: Future[None] | None = None
        last_commit = last_check = time.monotonic()
        refusal = None
        while not (self._stopping or refusal):
            messages = reader.read()
            now = time.monotonic()
            if now - last_check > _TOPIC_CHECK_SECONDS:
                self._check_topics(topics)
                last_check = time.monotonic()
            if not (messages or committer.unfinished) and now - last_commit < _IDLE_COMMIT_SECONDS:
                continue
            model = self._models.model
            batch = self._patiently(partial(decoder.decode, messages, model.fields), reader)
            if batch.incomplete:
                _await(committing, reader)
                self._patiently(partial(decoder.complete, batch, committer.ingest.database), reader)
            classified = classify_changes(model, topics[0], batch.changes)
            if batch.changes:
                self.metrics.batch_seconds.labels("classify").observe(time.monotonic() - now)
            _await(committing, reader)
            committing = writer.submit(self._commit, committer, batch, classified)
            if len(messages) < _BACKLOG_EVENTS:
                _await(committing, reader)
            last_commit, refusal = now, batch.refusal
        _await(committing, reader)
        if committer.unfinished:
            _await(writer.submit(committer.finish), reader)
        if refusal:
            raise refusal

    def _patiently(self, action: Callable[[], T], reader: Reader) -> T:
        """Wait out an outage on the reading thread, without losing the group seat."""

        def attempt() -> T:
            try:
                return action()
            except Unavailable:
                reader.stand_by()
                raise

        return self._patience.retry(attempt)

    def _commit(self, committer: Committer, batch: Batch, classified: Classified) -> None:
        start = time.monotonic()
        committer.commit(batch, classified)
        if batch.changes:
            self.metrics.batch_seconds.labels("commit").observe(time.monotonic() - start)


def _await(committing: Future[None] | None, reader: Reader) -> None:
    """Wait for a commit, and raise if it failed. A long wait must not cost the group seat."""
    if committing is not None:
        while not wait([committing], timeout=1).done:
            reader.stand_by()
        committing.result()
