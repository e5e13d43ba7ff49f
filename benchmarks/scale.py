"""A worker from an empty catalogue to 10 million parts, then more workers. Use an idle machine.

    python benchmarks/scale.py DATA WORK --model STORE

Starts Apache Kafka and Postgres, prints Markdown tables and writes them to WORK/scale/*.json.
Texts are variations of real electronics parts. Ids are new and in no order, which is the hard
case for an index. Every commit waits for the disk. It needs about 20 GB in the temporary folder.
"""

import argparse
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import psutil
import pyarrow.parquet as pq
from confluent_kafka import Producer
from distinct_parts import distinct_parts_file
from faults.brokers import kafka_cluster
from sections import PARTWISE, Row, Section, publish

from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.children import ending_with_parent
from partwise.workers.cluster import Cluster
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

# What the sizing guide gives for this many parts.
POSTGRES = {"shared_buffers": "2GB", "max_wal_size": "8GB"}
STEPS = 10
TEXTS = 300_000
_STALL_SECONDS = 120


@dataclass(frozen=True)
class Moment:
    time: float
    events: int
    cpu: dict[str, float]
    wal: int


class Rig:
    def __init__(
        self, kafka: KafkaSettings, broker: int, postgres: LocalPostgres, model: Path, logs: Path
    ) -> None:
        self._kafka, self._logs = kafka, logs
        self._command = [*PARTWISE, "worker", "--model", str(model), "--metrics-port", "0"]
        self._command += ["--kafka", kafka.servers, "--database-url", postgres.url]
        server = (postgres.folder / "data" / "postmaster.pid").read_text().partition("\n")[0]
        self._servers = {"Postgres": int(server), "Kafka": broker}
        self._database = Database(DatabaseSettings(postgres.url))
        migrate(self._database)
        Cluster(kafka).ensure_topic(kafka.parts_topic)
        self.workers: list[subprocess.Popen[bytes]] = []
        self.sent = 0

    def ask(self, statement: str) -> list[tuple[Any, ...]]:
        with self._database.transaction() as cursor:
            cursor.execute(statement)
            return cursor.fetchall()

    def send(self, texts: list[bytes], events: int) -> None:
        config = {"bootstrap.servers": self._kafka.servers, "enable.idempotence": True}
        producer = Producer(config | {"linger.ms": 50, "log_level": 3})
        for number in range(self.sent, self.sent + events):
            # An odd factor never repeats an id, and scatters them.
            part_id = b"%012x" % (number * 0x9E3779B97F4B % 2**48)
            value = b'{"id":"%s",%s' % (part_id, texts[number % len(texts)])
            producer.produce(self._kafka.parts_topic, value, part_id)
            if number % 50_000 == 0:
                producer.flush()
        producer.flush()
        self.sent += events

    def grow_to(self, workers: int) -> None:
        """Return once each has partitions."""
        while len(self.workers) < workers:
            log = self._logs / f"worker-{len(self.workers)}.log"
            with log.open("wb") as output:
                worker = subprocess.Popen(
                    self._command,
                    stdout=output,
                    stderr=output,
                    preexec_fn=ending_with_parent(signal.SIGKILL),
                )
            self.workers.append(worker)
            while "partitions_assigned" not in log.read_text():
                self._require_workers()
                time.sleep(0.05)

    def follow(self) -> Iterator[int]:
        """The events stored, 20 times a second, until that is all of them."""
        done, changed = -1, time.monotonic()
        while done < self.sent:
            time.sleep(0.05)
            ((now,),) = self.ask("SELECT coalesce(sum(next_offset), 0)::bigint FROM offsets")
            if now > done:
                done, changed = now, time.monotonic()
            if time.monotonic() - changed > _STALL_SECONDS:
                raise SystemExit(f"The workers stalled at {done:,}: see {self._logs}.")
            self._require_workers()
            yield done

    def moment(self, events: int) -> Moment:
        cpu = {"Worker": sum(_cpu_seconds(worker.pid) for worker in self.workers)}
        cpu |= {name: _cpu_seconds(pid) for name, pid in self._servers.items()}
        ((wal,),) = self.ask("SELECT (pg_current_wal_lsn() - '0/0')::bigint")
        return Moment(time.monotonic(), events, cpu, wal)

    def close(self) -> None:
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self._database.close()

    def _require_workers(self) -> None:
        if any(worker.poll() is not None for worker in self.workers):
            raise SystemExit(f"A worker stopped: see {self._logs}.")


def _cpu_seconds(pid: int) -> float:
    """With its children, living or not: Postgres vacuums in short-lived ones."""
    parent = psutil.Process(pid)
    seconds = sum(parent.cpu_times()[:4])
    for child in parent.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return seconds


def _between(start: Moment, end: Moment) -> Row:
    events = end.events - start.events
    row: Row = {"Events/s": round(events / (end.time - start.time))}
    for name, seconds in end.cpu.items():
        row[f"{name} CPU, µs/event"] = 1e6 * (seconds - start.cpu[name]) / events
    return row


def growth(rig: Rig, texts: list[bytes], parts: int) -> Section:
    """One worker reads one backlog. Each row is a tenth of it, checkpoints and vacuums included."""
    rig.send(texts, parts)
    rig.grow_to(1)
    worker = psutil.Process(rig.workers[0].pid)
    moments: list[Moment] = []
    memory = [0] * (STEPS + 1)
    for done in filter(None, rig.follow()):
        memory[len(moments)] = max(memory[len(moments)], worker.memory_info().rss)
        if done >= parts * len(moments) // STEPS:
            moments.append(rig.moment(done))
    rows = []
    for step, (start, end) in enumerate(pairwise(moments), 1):
        row = {"Parts": parts * step // STEPS} | _between(start, end)
        row["WAL, bytes/event"] = (end.wal - start.wal) // (end.events - start.events)
        rows.append(row | {"Worker's highest memory, MB": round(memory[step] / 1e6)})
    for row in rows:
        row[f"Speed against {rows[1]['Parts']:,}"] = row["Events/s"] / rows[1]["Events/s"]
    return Section("One worker, as the catalogue grows", rows)


def sizes(rig: Rig, broker_data: Path, kafka: KafkaSettings) -> Section:
    ((parts, requests),) = rig.ask("SELECT count(*), (SELECT count(*) FROM requests) FROM parts")
    assert parts == rig.sent, f"{parts:,} of {rig.sent:,} parts were stored"

    def table(name: str, measure: str) -> int:
        return rig.ask(f"SELECT pg_{measure}_size('{name}')")[0][0]

    def topic(name: str) -> int:
        return sum(file.stat().st_size for file in broker_data.glob(f"{name}-*/*.log"))

    stored = {
        "`parts`": (table("parts", "table"), parts),
        "`parts`, its index": (table("parts", "indexes"), parts),
        "`requests`": (table("requests", "table"), requests),
        "`requests`, its indexes": (table("requests", "indexes"), requests),
        "`search_changes`, until indexed": (table("search_changes", "total_relation"), parts),
        "The parts topic": (topic(kafka.parts_topic), parts),
        "The review topic": (topic(kafka.review_topic), requests),
    }
    rows: list[Row] = [
        {"What": what, "Rows": count, "MB": round(size / 1e6), "Bytes each": size // count}
        for what, (size, count) in stored.items()
    ]
    return Section("On disk", rows)


_DOING = """
    SELECT CASE WHEN wait_event_type = 'Client' THEN 'waiting for its worker'
                WHEN wait_event_type = 'IO' OR wait_event LIKE 'WAL%' THEN 'waiting for the disk'
                WHEN wait_event_type IS NULL THEN 'running'
                ELSE 'waiting for a lock' END
    FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"""


def more_workers(rig: Rig, texts: list[bytes], events: int) -> Section:
    """The workers are held while each backlog is sent, so that sending is not timed."""
    title, rows = f"More workers, at {rig.sent:,} parts on {psutil.cpu_count()} cores", []
    for workers in (1, 2, 4):
        rig.grow_to(workers)
        for worker in rig.workers:
            worker.send_signal(signal.SIGSTOP)
        before = rig.sent
        rig.send(texts, events)
        start = rig.moment(before)
        for worker in rig.workers:
            worker.send_signal(signal.SIGCONT)
        doing = Counter(what for _ in rig.follow() for (what,) in rig.ask(_DOING))
        end = rig.moment(rig.sent)
        row = {"Workers": workers} | _between(start, end)
        row["Cores busy"] = (sum(end.cpu.values()) - sum(start.cpu.values())) / (
            end.time - start.time
        )
        for what in (
            "running",
            *(f"waiting for {x}" for x in ("the disk", "a lock", "its worker")),
        ):
            row[f"Postgres session {what}, %"] = round(100 * doing[what] / doing.total())
        rows.append(row)
    return Section(title, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="holds electronics/")
    parser.add_argument("work", type=Path, help="a folder for caches and results")
    parser.add_argument("--model", type=Path, required=True, help="trained on electronics/train")
    parser.add_argument("--parts", type=int, default=10_000_000, help="in the end: 10,000,000")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if arguments.parts < 20_000 * STEPS:
        parser.error("--parts must be at least 200,000, so that a tenth is several batches.")

    folder = arguments.work / "scale"
    folder.mkdir(parents=True, exist_ok=True)
    real = pq.read_table(distinct_parts_file(arguments.data, arguments.work, TEXTS))
    texts = [msgspec.json.encode(row)[1:] for row in real.drop_columns("id").to_pylist()]
    with (
        kafka_cluster(java_options=()) as cluster,
        temporary_home() as home,
        LocalPostgres(home.postgres, POSTGRES).running() as postgres,
    ):
        kafka, broker = KafkaSettings(cluster.address), cluster.brokers[0]
        with closing(Rig(kafka, broker.process.pid, postgres, arguments.model, folder)) as rig:
            publish(growth(rig, texts, arguments.parts), folder / "growth.json")
            publish(sizes(rig, broker.folder / "data", kafka), folder / "sizes.json")
            publish(more_workers(rig, texts, arguments.parts // 20), folder / "workers.json")


if __name__ == "__main__":
    main()
