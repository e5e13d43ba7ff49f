"""The monitor's place in the verdicts topic, which Postgres keeps with the verdicts themselves."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

import structlog
from confluent_kafka import Consumer, TopicPartition
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.ingest import DatabaseBehind
from partwise.catalogue.review.verdict_messages import Message, apply_messages
from partwise.catalogue.review.verdicts import Outcome
from partwise.store.postgres.database import Database
from partwise.store.postgres.offsets import advance_offsets, is_behind, read_offsets
from partwise.store.postgres.recovery import note_restore, pending_restore
from partwise.workers.cluster import Cluster, client_config
from partwise.workers.reader import PositionLost, committed_offsets

log = structlog.get_logger(__name__)


class VerdictLog:
    """For any thread. After `DatabaseBehind` or `PositionLost`, a new one finds the place again."""

    def __init__(self, cluster: Cluster, database: Database, restored: bool) -> None:
        self._cluster = cluster
        self._database = database
        self._topic = topic = cluster.settings.verdicts_topic
        self._topic_id = cluster.topic_id(topic)
        self._turn = threading.Lock()
        self._closed = False
        self.is_local = cluster.is_local
        partitions = cluster.partitions(topic)
        committed = self._committed(partitions)
        with database.transaction() as cursor:
            stored = read_offsets(cursor, self._topic_id)
            if restored or is_behind(stored, committed):
                note_restore(cursor)
        firsts = cluster.first_offsets(topic, partitions)
        ends = cluster.end_offsets(topic, partitions)
        self.stored: dict[int, int] = {}
        """How far the database is known to have got."""
        for partition in partitions:
            offset, first, end = stored.get(partition, 0), firsts[partition], ends[partition]
            if first <= offset <= end:
                self.stored[partition] = offset
            elif partition in stored or partition in committed:
                # Their requests are still open, so people will be asked again.
                log.error(
                    "verdicts_lost",
                    cause=f"The database needs {topic} partition {partition} from offset "
                    f"{offset:,}, but Kafka holds only {first:,} to {end:,}.",
                )

    def store(self, messages: Sequence[Message], offsets: Mapping[int, int]) -> Counter[Outcome]:
        """Apply the messages, and record `offsets`, in one transaction. Safe to repeat."""
        with self._turn:
            with self._in_step() as cursor:
                outcomes = apply_messages(cursor, messages)
                advance_offsets(cursor, self._topic_id, offsets)
            self.stored.update(offsets)
        return outcomes

    def check(self) -> None:
        """Notice a restore or a recreated topic even while no verdict arrives."""
        with self._turn, self._in_step():
            pass
        if self._cluster.topic_id(self._topic) != self._topic_id:
            raise PositionLost("The verdicts topic was deleted and created again.")

    def close(self) -> None:
        """End the retries of any `store` or `check` that is waiting for a service."""
        self._closed = True

    @contextmanager
    def _in_step(self) -> Iterator[Cursor]:
        if self._closed:
            raise PositionLost("The monitor has stopped reading.")
        with self._database.transaction() as cursor:
            if is_behind(read_offsets(cursor, self._topic_id), self.stored):
                raise DatabaseBehind("The database has gone back in time.")
            if pending_restore(cursor):
                raise PositionLost("The database was restored.")
            yield cursor

    def _committed(self, partitions: list[int]) -> dict[int, int]:
        settings = self._cluster.settings
        places = [TopicPartition(self._topic, partition) for partition in partitions]
        config = client_config(settings) | {"group.id": settings.monitor_group}
        with closing(Consumer(config)) as consumer:
            return committed_offsets(consumer, settings.monitor_group, places)
