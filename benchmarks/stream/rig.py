"""Starts each contestant on the same Kafka and Postgres, and watches it from the database."""

import json
import os
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import psutil
import pyarrow as pa
from peers.datasets import ELECTRONICS
from sections import PARTWISE, peers_environment

from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.cluster import Cluster
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres
from partwise.workers.publisher import Outgoing, Publisher

CONTESTANTS = {
    "partwise": "partwise, with `serve` keeping the search index current",
    "alone": "partwise's worker alone",
    "confluent": "confluent-kafka + fastText + gensim + `execute_values`",
    "faust": "the same on Faust",
}
PEER_WAIT_SECONDS = 0.01
_STALL_SECONDS = 90
_SPARE_WAL_FILES = 5


@dataclass(frozen=True)
class Run:
    process: subprocess.Popen[bytes]
    database: Database
    log: Path
    settings: dict[str, str]
    """The variables that point partwise's commands at this run's topics and catalogue."""

    def ask(self, statement: str) -> tuple[Any, ...]:
        with self.database.transaction() as cursor:
            cursor.execute(statement)
            return cursor.fetchone()

    def follow(self, events: int) -> Iterator[tuple[float, int]]:
        """The time and the events committed, at each change, until there are `events`."""
        done, changed = 0, time.monotonic()
        while done < events:
            (now_done,) = self.ask("SELECT coalesce(sum(next_offset), 0)::bigint FROM offsets")
            if now_done > done:
                done, changed = now_done, time.monotonic()
                yield changed, done
            if self.process.poll() is not None or time.monotonic() - changed > _STALL_SECONDS:
                raise SystemExit(f"The worker stopped at {done:,}:\n{self.log.read_text()}")
            time.sleep(0.02)

    def stock_wal(self) -> None:
        """Leave spare WAL files, as a server in use has. Making one stalls a commit for 50 ms."""
        for _ in range(_SPARE_WAL_FILES):
            self.ask("SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()")
        with self.database.transaction() as cursor:
            cursor.execute("CHECKPOINT")

    def cpu_seconds(self) -> tuple[float, float]:
        """Of the worker, and of the Postgres sessions that serve it."""
        (sessions,) = self.ask("""SELECT array_agg(pid) FROM pg_stat_activity
            WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()""")
        worker, *others = (
            sum(psutil.Process(pid).cpu_times()[:2]) for pid in (self.process.pid, *sessions)
        )
        return worker, sum(others)


@dataclass(frozen=True)
class Rig:
    kafka: str
    database_url: str
    model: Path
    peers_python: Path
    peer_models: Path
    peer_wait: float

    def peer_command(self, job: str, **settings: object) -> list[str]:
        settings |= {"models": self.peer_models, "wait": self.peer_wait}
        return [str(self.peers_python), "-m", "stream.peer", job, json.dumps(settings, default=str)]

    def new_topic(self, parts: pa.Table) -> str:
        topic = uuid.uuid4().hex
        settings = KafkaSettings(self.kafka)
        Cluster(settings).ensure_topic(topic)
        Publisher(settings).deliver(topic, messages(parts))
        return topic

    @contextmanager
    def started(self, contestant: str, topic: str) -> Iterator[Run]:
        """A worker with an empty catalogue and a group of its own."""
        name = f"run_{uuid.uuid4().hex}"
        topics = {kind: f"{name}.{kind}" for kind in ("review", "dead", "verdicts")}
        for each in topics.values():
            Cluster(KafkaSettings(self.kafka)).ensure_topic(each)
        places = {"kafka": self.kafka, "database_url": self.database_url}
        own = {"schema": name, "group": name, "monitor_group": f"{name}.monitor"}
        own |= {f"{kind}_topic": each for kind, each in (topics | {"parts": topic}).items()}
        settings = {f"PARTWISE_{key.upper()}": value for key, value in (places | own).items()}
        worker = [*PARTWISE, "worker", "--model", str(self.model), "--metrics-port", "0"]
        if contestant == "partwise":
            commands = [worker, [*PARTWISE, "serve", "--port", "0"]]
        elif contestant == "alone":
            commands = [worker]
        else:
            commands = [self.peer_command(contestant, **places, name=name, topic=topic)]
        environment = peers_environment() | settings
        log = self.peer_models.parent / f"{contestant}.log"
        with closing(Database(DatabaseSettings(self.database_url, name))) as database:
            migrate(database)
            with database.transaction() as cursor:
                cursor.execute("CHECKPOINT")
            with log.open("wb") as output:
                processes = [
                    subprocess.Popen(each, env=environment, stdout=output, stderr=output)
                    for each in commands
                ]
            try:
                yield Run(processes[0], database, log, settings)
                assert all(each.poll() is None for each in processes[1:]), log.read_text()
            finally:
                for process in processes:
                    process.kill()
                    process.wait()
                with database.transaction() as cursor:
                    cursor.execute(f"DROP SCHEMA {name} CASCADE")


def restart_beside_kafka() -> None:
    """Run this program again beside a throwaway Apache Kafka broker, unless it has one."""
    if "PARTWISE_TEST_KAFKA" not in os.environ:
        with_kafka = Path(__file__).resolve().parents[2] / ".ci" / "with-kafka"
        os.execv(with_kafka, [with_kafka, sys.executable, *sys.argv])


@contextmanager
def running_rig(
    data: Path, work: Path, model: Path, peers_python: Path, peer_wait: float = PEER_WAIT_SECONDS
) -> Iterator[Rig]:
    """Starts Postgres, and trains the peers' models the first time."""
    peer_models = work / "stream" / "peer"
    peer_models.mkdir(parents=True, exist_ok=True)
    with (
        temporary_home() as home,
        LocalPostgres(home.postgres, {"track_commit_timestamp": "on"}).running() as postgres,
    ):
        kafka = os.environ["PARTWISE_TEST_KAFKA"]
        rig = Rig(kafka, postgres.url, model, peers_python, peer_models, peer_wait)
        if not (peer_models / "classifier.bin").exists():
            command = rig.peer_command("train", train=ELECTRONICS.path(data, "train"))
            subprocess.run(command, env=peers_environment(), check=True)
        yield rig


def messages(parts: pa.Table) -> Iterator[Outgoing]:
    for batch in parts.to_batches(10_000):
        for part in batch.to_pylist():
            yield Outgoing(part["id"], msgspec.json.encode(part))
