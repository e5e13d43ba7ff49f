"""The state of a deployment, as far as the given services can tell."""

from contextlib import closing
from dataclasses import dataclass

from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import schema_version
from partwise.store.postgres.offsets import read_offsets
from partwise.store.postgres.summary import Summary, summarise
from partwise.workers.cluster import Cluster


@dataclass(frozen=True)
class Status:
    catalogue: Summary
    lag: int | None
    """Events in Kafka that the database has not applied; None with no broker or topic."""
    missing_topics: list[str]


def read_status(kafka: KafkaSettings | None, settings: DatabaseSettings) -> Status:
    """Changes nothing."""
    with closing(Database(settings)) as database:
        with database.transaction() as cursor:
            if not schema_version(cursor, settings.schema):
                raise ServiceError(
                    f"Schema {settings.schema} holds no catalogue. A worker creates it on starting."
                )
            summary = summarise(cursor)
        if kafka is None:
            return Status(summary, None, [])
        cluster = Cluster(kafka)
        missing = [topic for topic in kafka.topics if not cluster.partitions(topic)]
        lag = None if kafka.parts_topic in missing else _lag(cluster, database)
        return Status(summary, lag, missing)


def _lag(cluster: Cluster, database: Database) -> int:
    topic = cluster.settings.parts_topic
    partitions = cluster.partitions(topic)
    topic_id = cluster.topic_id(topic)
    with database.transaction() as cursor:
        applied = cluster.first_offsets(topic, partitions) | read_offsets(cursor, topic_id)
    ends = cluster.end_offsets(topic, partitions)
    return sum(max(0, end - applied[partition]) for partition, end in ends.items())
