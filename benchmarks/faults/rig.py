"""Three brokers and Postgres, which partwise reaches only through relays."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import psycopg2
from confluent_kafka import Consumer, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec
from psycopg2.extensions import parse_dsn

from faults.brokers import KafkaCluster, free_ports, kafka_cluster
from faults.relay import Relay
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

_BROKERS = 3
_ASK_SECONDS = 10
# Shorter than the defaults, so that a run spends its time on faults and not on noticing them.
_QUICK_TO_NOTICE = {
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 4_000,
    "replica.lag.time.max.ms": 6_000,
    "group.consumer.min.session.timeout.ms": 1_000,
    "group.consumer.session.timeout.ms": 6_000,
    "leader.imbalance.check.interval.seconds": 20,
}

# librdkafka can abort its process when an admin request about a group meets a broker's death.
_IS_EMPTY = """
import sys
from confluent_kafka.admin import AdminClient
admin, group = AdminClient({"bootstrap.servers": sys.argv[1]}), sys.argv[2]
sys.exit(len(admin.describe_consumer_groups([group], request_timeout=10)[group].result().members))
"""


@dataclass(frozen=True)
class Rig:
    cluster: KafkaCluster
    kafka_relays: list[Relay]
    admin: AdminClient
    postgres: LocalPostgres
    database_relay: Relay

    @property
    def relayed_kafka(self) -> str:
        return ",".join(f"127.0.0.1:{relay.address[1]}" for relay in self.kafka_relays)

    @property
    def relayed_url(self) -> str:
        folder = self.database_relay.address.rpartition("/")[0]
        return f"postgresql://partwise@:5432/postgres?host={quote(folder)}"

    def ask(self, statement: str) -> Any:
        with closing(psycopg2.connect(self.postgres.url)) as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall()[0][0]

    def partitions(self, topic: str) -> list[TopicPartition]:
        found = self.admin.list_topics(topic, _ASK_SECONDS).topics[topic]
        if found.error:
            raise KafkaException(found.error)
        return [TopicPartition(topic, each) for each in found.partitions]

    def ends(self, topic: str) -> dict[int, int]:
        asked = {place: OffsetSpec.latest() for place in self.partitions(topic)}
        answers = self.admin.list_offsets(asked, request_timeout=_ASK_SECONDS)
        ends = {place.partition: answer.result().offset for place, answer in answers.items()}
        return {partition: end for partition, end in ends.items() if end}

    def committed(self, group: str, topic: str) -> dict[int, int]:
        config = {"bootstrap.servers": self.cluster.address, "group.id": group, "log_level": 0}
        with closing(Consumer(config)) as consumer:
            places = consumer.committed(self.partitions(topic), _ASK_SECONDS)
        return {place.partition: place.offset for place in places if place.offset > 0}

    def is_empty(self, group: str) -> bool:
        command = [sys.executable, "-c", _IS_EMPTY, self.cluster.address, group]
        return subprocess.run(command, capture_output=True).returncode == 0

    def replicated(self) -> bool:
        """Whether a broker can be spared."""
        found = self.admin.list_topics(timeout=_ASK_SECONDS)
        places = [each for topic in found.topics.values() for each in topic.partitions.values()]
        return len(found.brokers) == _BROKERS and all(len(p.isrs) == _BROKERS for p in places)

    def crash_postgres(self) -> None:
        """With no checkpoint, so that the next start recovers from the log."""
        pid_file = self.postgres.folder / "data" / "postmaster.pid"
        os.kill(int(pid_file.read_text().partition("\n")[0]), signal.SIGQUIT)
        self.postgres.stop()

    def back_up(self) -> None:
        """A snapshot of the stopped server's disk."""
        folder = self.postgres.folder
        subprocess.run(["cp", "-a", folder / "data", folder / "backup"], check=True)

    def restore(self) -> None:
        shutil.rmtree(self.postgres.folder / "data")
        (self.postgres.folder / "backup").rename(self.postgres.folder / "data")


def holds(condition: Callable[[], object]) -> bool:
    """False also while a service cannot answer."""
    with suppress(KafkaException, psycopg2.Error):
        return bool(condition())
    return False


@contextmanager
def running_rig() -> Iterator[Rig]:
    with ExitStack() as stack:
        relays = []
        for port in free_ports(_BROKERS):
            relay = Relay(("127.0.0.1", 0), ("127.0.0.1", port))
            relays.append(stack.enter_context(closing(relay)))

        def settings(index: int) -> dict[str, object]:
            return _QUICK_TO_NOTICE | {
                "listeners": f"RELAYED://127.0.0.1:{relays[index].target[1]}",
                "advertised.listeners": f"RELAYED://127.0.0.1:{relays[index].address[1]}",
                "listener.security.protocol.map": "RELAYED:PLAINTEXT",
            }

        cluster = stack.enter_context(kafka_cluster(_BROKERS, settings))
        home = stack.enter_context(temporary_home())
        postgres = stack.enter_context(LocalPostgres(home.postgres).running())
        (home.folder / "relay").mkdir(mode=0o700)
        name, folder = ".s.PGSQL.5432", parse_dsn(postgres.url)["host"]
        relay = Relay(f"{home.folder}/relay/{name}", f"{folder}/{name}")
        admin = AdminClient({"bootstrap.servers": cluster.address, "log_level": 0})
        rig = Rig(cluster, relays, admin, postgres, stack.enter_context(closing(relay)))
        deadline = time.monotonic() + 120
        while not holds(rig.replicated) and time.monotonic() < deadline:
            time.sleep(0.2)
        yield rig
