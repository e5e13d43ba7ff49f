"""Kafka to Postgres: partwise's worker beside two peers, on Apache Kafka. Use an idle machine.

    python benchmarks/stream DATA WORK --model STORE --peers-python PEERS/bin/python

Starts Kafka and Postgres, prints Markdown tables and writes them to WORK/stream/*.json. Events
are variations of real electronics parts that never repeat. Every commit waits for the disk.
For latency alone, in about five minutes: --section latency --worker partwise --worker confluent
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from confluent_kafka import Producer
from distinct_parts import distinct_parts_file
from sections import Row, Section, argument_parser, publish
from stream.rig import CONTESTANTS, PEER_WAIT_SECONDS, Rig, messages, running_rig

RATE = 1_000
WARM_UP_SECONDS = 3
BROKER_WARM_UP_SECONDS = 25


def contestants(arguments: argparse.Namespace) -> list[tuple[str, str]]:
    return [(name, CONTESTANTS[name]) for name in arguments.worker or CONTESTANTS]


def throughput(rig: Rig, parts: pa.Table, sizes: argparse.Namespace) -> Section:
    """A backlog, timed from the first commit to the last, so that start-up is left out."""
    topic = rig.new_topic(parts.slice(0, sizes.events))
    rows: list[Row] = []
    for contestant, title in contestants(sizes):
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
    """From the producer's timestamp to Postgres's commit timestamp, on one clock.

    A few stalls of the disk or the broker decide a short run's p99, so the workers take turns.
    """
    # Until the JVM has compiled its request path, the broker alone adds seconds.
    paced_latencies(rig, "confluent", parts.slice(0, BROKER_WARM_UP_SECONDS * RATE))
    parts = parts.slice(0, 1 + (WARM_UP_SECONDS + sizes.seconds) * RATE)
    turns = defaultdict[str, list[Paced]](list)
    for _ in range(sizes.rounds):
        for contestant, title in contestants(sizes):
            turns[title].append(paced_latencies(rig, contestant, parts))
    rows: list[Row] = []
    for title, runs in turns.items():
        pooled = np.quantile(np.concatenate([run.milliseconds for run in runs]), (0.5, 0.99, 1))
        rows.append(
            {"Worker": title}
            | dict(zip(("Median, ms", "p99, ms", "Worst, ms"), pooled.tolist(), strict=True))
            | {
                "Each round's p99": ", ".join(
                    f"{np.quantile(run.milliseconds, 0.99):.1f}" for run in runs
                ),
                "Indexed for search by the end, %": 100 * min(run.indexed for run in runs),
            }
        )
    title = f"Event to committed row at {RATE:,} events/s, {sizes.rounds} x {sizes.seconds} s"
    return Section(f"{title}; peers wait {1000 * rig.peer_wait:g} ms for a batch", rows)


class Paced(NamedTuple):
    milliseconds: list[float]
    indexed: float


def paced_latencies(rig: Rig, contestant: str, parts: pa.Table) -> Paced:
    topic = rig.new_topic(parts.slice(0, 1))
    producer = Producer({"bootstrap.servers": rig.kafka})
    paced = list(messages(parts.slice(1)))
    with rig.started(contestant, topic) as run:
        run.stock_wal()
        list(run.follow(1))
        began = time.time()
        for number, message in enumerate(paced):
            time.sleep(max(0.0, began + number / RATE - time.time()))
            producer.produce(topic, message.value, message.key)
            producer.poll(0)
        producer.flush()
        list(run.follow(len(parts)))
        (indexed,) = run.ask("SELECT coalesce(sum(live_count), 0) FROM search_segments")
        (times,) = run.ask(f"""
            SELECT array_agg(
                1000 * extract(epoch FROM pg_xact_commit_timestamp(xmin))::float8 - event_time_ms)
            FROM parts WHERE event_time_ms >= {1000 * (began + WARM_UP_SECONDS)}""")
    return Paced(times, indexed / len(parts))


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
    parser.add_argument(
        "--worker", choices=list(CONTESTANTS), action="append", help="repeatable; default: all"
    )
    for flag, default, meaning in (
        ("--events", 300_000, "for throughput"),
        ("--seconds", 20, "of each round, for latency"),
        ("--rounds", 5, "for latency"),
        ("--memory-events", 2_000_000, "for memory"),
        ("--peer-wait", PEER_WAIT_SECONDS, "the seconds a peer waits for its batch to fill"),
    ):
        parser.add_argument(flag, type=type(default), default=default, help=f"{meaning}: {default}")
    return parser.parse_args()


def main(arguments: argparse.Namespace) -> None:
    chosen = arguments.section or list(SECTIONS)
    arguments.work.mkdir(parents=True, exist_ok=True)
    needed = {
        "throughput": arguments.events,
        "latency": 1 + max(WARM_UP_SECONDS + arguments.seconds, BROKER_WARM_UP_SECONDS) * RATE,
        "memory": arguments.memory_events,
    }
    rows = max(needed[name] for name in chosen)
    parts = pq.read_table(distinct_parts_file(arguments.data, arguments.work, rows))

    with running_rig(
        arguments.data, arguments.work, arguments.model, arguments.peers_python, arguments.peer_wait
    ) as rig:
        for name in chosen:
            section = SECTIONS[name](rig, parts, arguments)
            publish(section, arguments.work / "stream" / f"{name}.json")
