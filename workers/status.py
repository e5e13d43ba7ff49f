"""The state of a deployment, as far as the given services can tell."""

from contextlib import closing
from dataclasses import dataclass, field

from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.grants import missing_grants
from partwise.store.postgres.migrate import schema_version
from partwise.store.postgres.offsets import read_offsets
from partwise.store.postgres.summary import Summary, summarise
from partwise.workers.cluster import Cluster
from partwise.workers.dead_letters import open_letters, totals


@dataclass
class Status:
    """What could not be found out is None."""

    catalogue: Summary | None = None
    lag: int | None = None
    """Events in Kafka that the database has not applied."""
    dead_letters: dict[str, int] | None = None
    """The open ones, by cause."""
    missing_topics: list[str] = field(default_factory=list)
    missing_acls: list[str] = field(default_factory=list)
    missing_grants: list[str] = field(default_factory=list)
    """As statements for a database administrator."""

    @property
    def is_complete(self) -> bool:
        missing = self.missing_topics or self.missing_acls or self.missing_grants
        return self.catalogue is not None and not missing


def read_status(kafka: KafkaSettings | None, settings: DatabaseSettings) -> Status:
    """Changes nothing, and works before any worker has run."""
    status = Status()
    with closing(Database(settings)) as database:
        with database.transaction() as cursor:
            status.missing_grants = missing_grants(cursor, settings.schema)
            unreadable = any("SELECT" in each or "USAGE" in each for each in status.missing_grants)
            if not unreadable and schema_version(cursor, settings.schema):
                status.catalogue = summarise(cursor)
        if kafka is not None:
            _add_kafka(status, Cluster(kafka), database)
    return status


def _add_kafka(status: Status, cluster: Cluster, database: Database) -> None:
    kafka = cluster.settings
    needs = {
        kafka.parts_topic: ("READ",),
        kafka.review_topic: ("READ", "WRITE"),
        kafka.dead_topic: ("READ", "WRITE"),
        kafka.verdicts_topic: ("READ",),
    }
    readable = set()
    for topic, needed in needs.items():
        rights = cluster.topic_rights(topic)
        if rights is None:
            status.missing_topics.append(topic)
            continue
        status.missing_acls += [f"{each} on topic {topic}" for each in needed if each not in rights]
        if "READ" in rights:
            readable.add(topic)
    for group in (kafka.group, kafka.monitor_group):
        rights = cluster.group_rights(group)
        if rights is not None and "READ" not in rights:
            status.missing_acls.append(f"READ on group {group}")
            if group == kafka.group:
                readable.discard(kafka.dead_topic)
    if status.catalogue is None:
        return
    if kafka.parts_topic in readable:
        status.lag = _lag(cluster, database)
    if kafka.dead_topic in readable:
        found = totals(open_letters(cluster, database))
        status.dead_letters = {total.cause: total.count for total in found}


def _lag(cluster: Cluster, database: Database) -> int:
    topic = cluster.settings.parts_topic
    partitions = cluster.partitions(topic)
    topic_id = cluster.topic_id(topic)
    with database.transaction() as cursor:
        applied = cluster.first_offsets(topic, partitions) | read_offsets(cursor, topic_id)
    ends = cluster.end_offsets(topic, partitions)
    return sum(max(0, end - applied[partition]) for partition, end in ends.items())
