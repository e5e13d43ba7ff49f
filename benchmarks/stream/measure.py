"""Kafka to Postgres: partwise's worker beside two peers, on Apache Kafka. Use an idle machine.

    python benchmarks/stream DATA WORK --model STORE --peers-python PEERS/bin/python

Starts Kafka and Postgres, prints Markdown tables and writes them to WORK/stream/*.json. Events
are variations of real electronics parts that never repeat. Every commit waits for the disk.
"""

import argparse
import os
import subprocess
import time
from contextlib import closing
from pathlib import Path

import psutil
import psycopg2
import pyarrow as pa
import pyarrow.parquet as pq
from confluent_kafka import Producer
from distinct_parts import distinct_parts_file
from peers.datasets import ELECTRONICS
from sections import Row, Section, argument_parser, peers_environment, publish
from stream.rig import CONTESTANTS, Rig, messages

from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

RATE = 1_000
WARM_UP_SECONDS = 3


def throughput(rig: Rig, parts: pa.Table, sizes: argparse.Namespace) -> Section:
    """A backlog, timed from the first commit to the last, so that start-up is left out."""
    topic = rig.new_topic(parts.slice(0, sizes.events))
    rows: list[Row] = []
    for contestant, title in CONTESTANTS.items():
        with rig.started(contestant, topic) as run:
            progress = run.follow(sizes.events)
            (began, head), cpu_before = next(progress), run.cpu_seconds()
            *_, (ended, _) = progress
            worker, postgres = (b - a for a, b in zip(cpu_before, run.cpu_seconds(), strict=True))
            stored, asked = run.ask("""SELECT count(*),
                (SELECT count(*) FROM requests WHERE kind = 'uncertain') FROM parts""")
        assert stored == sizes.events, f"{title} stored {stored:,} parts"
        timed = sizes.events - head
        rows.append(
            {
                "Worker": title,
                "Events/s": round(timed / (ended - began)),
                "Worker CPU, µs/event": 1e6 * worker / timed,
                "Postgres CPU, µs/event": 1e6 * postgres / timed,
                "Sent to review, %": 100 * asked / stored,
            }
        )
        rows[-1]["partwise's speed-up"] = rows[0]["Events/s"] / rows[-1]["Events/s"]
    return Section(f"Kafka to Postgres: a backlog of {sizes.events:,} events", rows)


def latency(rig: Rig, parts: pa.Table, sizes: argparse.Namespace) -> Section:
    """From the producer's timestamp to Postgres's commit timestamp, on one clock."""
    parts = parts.slice(0, 1 + (WARM_UP_SECONDS + sizes.seconds) * RATE)
    # Until the JVM has compiled its request path, the broker alone adds seconds.
    paced_latencies(rig, "confluent", parts)
    rows: list[Row] = []
    for contestant, title in CONTESTANTS.items():
        median, p99, worst = paced_latencies(rig, contestant, parts)
        rows.append({"Worker": title, "Median, ms": median, "p99, ms": p99, "Worst, ms": worst})
    title = f"Event to committed row at {RATE:,} events/s for {sizes.seconds} s"
    return Section(f"{title}; peers wait {1000 * rig.peer_wait:g} ms for a batch", rows)


def paced_latencies(rig: Rig, contestant: str, parts: pa.Table) -> list[float]:
    topic = rig.new_topic(parts.slice(0, 1))
    producer = Producer({"bootstrap.servers": rig.kafka})
    paced = list(messages(parts.slice(1)))
    with rig.started(contestant, topic) as run:
        list(run.follow(1))
        began = time.time()
        for number, message in enumerate(paced):
            time.sleep(max(0.0, began + number / RATE - time.time()))
            producer.produce(topic, message.value, message.key)
            producer.poll(0)
        producer.flush()
        list(run.follow(len(parts)))
        return run.ask(f"""
            SELECT percentile_cont(ARRAY[0.5, 0.99, 1]) WITHIN GROUP (ORDER BY
                1000 * extract(epoch FROM pg_xact_commit_timestamp(xmin)) - event_time_ms)
            FROM parts WHERE event_time_ms >= {1000 * (began + WARM_UP_SECONDS)}""")[0]


def memory(rig: Rig, parts: pa.Table, sizes: argparse.Namespace) -> Section:
    topic = rig.new_topic(parts.slice(0, sizes.memory_events))
    with rig.started("partwise", topic) as run:
        worker = psutil.Process(run.process.pid)
        samples = [(*step, worker.memory_info().rss) for step in run.follow(sizes.memory_events)]
    rows: list[Row] = []
    for fifth in range(1, 6):
        share = [each for each in samples if fifth - 1 < 5 * each[1] / sizes.memory_events <= fifth]
        (began, head, _), (ended, done, _) = share[0], share[-1]
        rows.append(
            {
                "Up to event": done,
                "Highest resident memory, MB": round(max(rss for *_, rss in share) / 1e6),
                "Events/s": round((done - head) / (ended - began)),
            }
        )
    return Section(f"partwise's worker over {sizes.memory_events:,} events", rows)


SECTIONS = {section.__name__: section for section in (throughput, latency, memory)}


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--model", type=Path, required=True, help="trained on electronics/train")
    parser.add_argument("--peers-python", type=Path, required=True)
    for flag, default, meaning in (
        ("--events", 300_000, "for throughput"),
        ("--seconds", 20, "for latency"),
        ("--memory-events", 2_000_000, "for memory"),
        ("--peer-wait", 0.01, "the seconds a peer waits for its batch to fill"),
    ):
        parser.add_argument(flag, type=type(default), default=default, help=f"{meaning}: {default}")
    return parser.parse_args()


def main(arguments: argparse.Namespace) -> None:
    chosen = arguments.section or list(SECTIONS)
    folder = arguments.work / "stream"
    peer_models = folder / "peer"
    peer_models.mkdir(parents=True, exist_ok=True)
    needed = {
        "throughput": arguments.events,
        "latency": 1 + (WARM_UP_SECONDS + arguments.seconds) * RATE,
        "memory": arguments.memory_events,
    }
    rows = max(needed[name] for name in chosen)
    parts = pq.read_table(distinct_parts_file(arguments.data, arguments.work, rows))

    with temporary_home() as home, LocalPostgres(home.postgres).running() as postgres:
        with closing(psycopg2.connect(postgres.url)) as connection:
            connection.autocommit = True
            connection.cursor().execute("ALTER SYSTEM SET track_commit_timestamp = on")
        postgres.stop()
        postgres.start()
        rig = Rig(
            os.environ["PARTWISE_TEST_KAFKA"],
            postgres.url,
            arguments.model,
            arguments.peers_python,
            peer_models,
            arguments.peer_wait,
        )
        if not (peer_models / "classifier.bin").exists():
            command = rig.peer_command("train", train=ELECTRONICS.path(arguments.data, "train"))
            subprocess.run(command, env=peers_environment(), check=True)
        for name in chosen:
            publish(SECTIONS[name](rig, parts, arguments), folder / f"{name}.json")
