"""Starts each contestant on the same Kafka and Postgres, and watches it from the database."""

import json
import os
import subprocess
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
from sections import PARTWISE, peers_environment

from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.cluster import Cluster
from partwise.workers.publisher import Outgoing, Publisher

CONTESTANTS = {
    "partwise": "partwise",
    "confluent": "confluent-kafka + fastText + gensim + `execute_values`",
    "faust": "the same on Faust",
}
_STALL_SECONDS = 90


@dataclass(frozen=True)
class Run:
    process: subprocess.Popen[bytes]
    database: Database
    log: Path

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
        kafka = KafkaSettings(self.kafka, topic, f"{name}.review", f"{name}.dead", name)
        Cluster(kafka).ensure_topic(kafka.review_topic)
        if contestant == "partwise":
            command = [*PARTWISE, "worker", "--model", str(self.model), "--kafka", self.kafka]
            command += ["--database-url", self.database_url, "--schema", name, "--group", name]
            command += ["--parts-topic", topic, "--review-topic", kafka.review_topic]
            command += ["--dead-topic", kafka.dead_topic]
            environment = dict(os.environ)
            # The web server keeps the search index current, which the peers do without.
            beside = [*PARTWISE, "serve", "--database-url", self.database_url, "--schema", name]
            commands = [command, [*beside, "--port", "0"]]
        else:
            command = self.peer_command(
                contestant, kafka=self.kafka, database_url=self.database_url, name=name, topic=topic
            )
            environment, commands = peers_environment(), [command]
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
                yield Run(processes[0], database, log)
            finally:
                for process in processes:
                    process.kill()
                    process.wait()
                with database.transaction() as cursor:
                    cursor.execute(f"DROP SCHEMA {name} CASCADE")


def messages(parts: pa.Table) -> Iterator[Outgoing]:
    for batch in parts.to_batches(10_000):
        for part in batch.to_pylist():
            yield Outgoing(part["id"], msgspec.json.encode(part))
