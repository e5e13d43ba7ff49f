"""What needs Kafka and Postgres: streaming parts in, then searching and reviewing them."""

import dataclasses
import json
import re
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from everything.files import bill_of_materials
from everything.timing import QUERIES, Sample, Timings
from sections import PARTWISE, peers_environment
from speed import Bench, run
from stream.rig import Rig, Run, running_rig

from partwise.api import search
from partwise.models.classifier.model import new_version
from partwise.schemas.settings import KafkaSettings
from partwise.store.models import ModelStore
from partwise.workers.publisher import Outgoing, Publisher

_PARTS_PER_REQUEST = 10_000
_VERDICTS = 500
_MOST_FOR_THE_PEER = 100_000  # benchmarks/stream has its rate on more.
_FIND_USES = "Where-used in the catalogue"


def catalogue(bench: Bench, samples: list[Sample], timings: Timings) -> None:
    with running_rig(bench.data, bench.work, bench.store(), bench.peers_python) as rig:
        for sample in samples:
            with streamed(rig, sample, timings) as stream:
                commands(rig, stream, sample, timings)
                python(stream, sample, timings)
                with serving(rig, stream) as url:
                    http(url, stream, sample, timings)
                verdicts_topic(rig, stream, sample, timings)
                relabel(rig, stream, sample, timings)


@contextmanager
def streamed(rig: Rig, sample: Sample, timings: Timings) -> Iterator[Run]:
    """A catalogue that holds the sample. A worker's time runs from its start to the last commit."""
    topic, rows = rig.new_topic(sample.parts.slice(0, 0)), len(sample.parts)
    began = time.perf_counter()
    run([*PARTWISE, "produce", sample.file, "--kafka", rig.kafka, "--parts-topic", topic])
    timings.record(sample, "Produce", "CLI", time.perf_counter() - began)

    @contextmanager
    def worked(contestant: str, interface: str) -> Iterator[Run]:
        with rig.started(contestant, topic) as stream:
            began = time.perf_counter()
            list(stream.follow(rows))
            timings.record(sample, "Classify and store", interface, time.perf_counter() - began)
            assert stream.ask("SELECT count(*) FROM parts") == (rows,)
            stream.process.terminate()
            stream.process.wait()
            yield stream

    with worked("alone", "Kafka") as stream:
        yield stream
    if timings.wants(sample, "Classify and store") and rows <= _MOST_FOR_THE_PEER:
        with worked("confluent", "Peer: batched fastText worker"):
            pass


def command(stream: Run, *words: str | Path) -> Callable[[], str]:
    return partial(run, [*PARTWISE, *words], stream.settings)


def commands(rig: Rig, stream: Run, sample: Sample, timings: Timings) -> None:
    measure, cli = partial(timings.measure, sample), partial(command, stream)
    measure("Status", "CLI", cli("status"))
    measure("Search: index and learn words", "CLI", cli("synonyms", "learn"), once=True)
    measure("Search the catalogue", "CLI", cli("search", QUERIES[0]))
    measure("Similar parts", "CLI", cli("similar", "P1"))
    export = cli("review", "export", sample.folder / "queue.csv")
    measure("Review: export the queue", "CLI", export, once=True)
    if timings.wants(sample, "Where-used"):
        bill = bill_of_materials(sample)
        measure("Where-used: import a bill", "CLI", cli("bom", "import", bill), once=True)
        measure(_FIND_USES, "CLI, the first time", cli("where-used", QUERIES[0]), once=True)
        measure(_FIND_USES, "CLI, again", cli("where-used", QUERIES[0]))


def python(stream: Run, sample: Sample, timings: Timings) -> None:
    measure = partial(timings.measure, sample)
    place = (stream.settings[f"PARTWISE_{name}"] for name in ("DATABASE_URL", "SCHEMA"))
    with search.connect(*place) as parts:

        def ask_all() -> None:
            for query in QUERIES:
                parts.search(query)

        measure("Search the catalogue", "Python", ask_all, calls=len(QUERIES))
        measure("Similar parts", "Python", partial(search.similar_parts, parts, "P1"))
        find_uses(sample, timings, "Python", partial(search.where_used, parts, QUERIES[0]))


def find_uses(sample: Sample, timings: Timings, interface: str, ask: Callable[[], object]) -> None:
    if timings.wants(sample, "Where-used"):
        timings.measure(sample, _FIND_USES, f"{interface}, the first time", ask, once=True)
        timings.measure(sample, _FIND_USES, f"{interface}, again", ask)


def http(url: str, stream: Run, sample: Sample, timings: Timings) -> None:
    measure = partial(timings.measure, sample)

    def call(path: str, body: bytes | None = None, **parameters: str) -> bytes:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{url}/api/{path}?{urlencode(parameters)}", body, headers)
        with urllib.request.urlopen(request) as response:
            return response.read()

    def posting(path: str, *bodies: Any) -> Callable[[], object]:
        encoded = [json.dumps(body).encode() for body in bodies]
        return lambda: [call(path, body) for body in encoded]

    def ask_all() -> None:
        for query in QUERIES:
            call("search", q=query)

    if timings.wants(sample, "Classify"):
        batches = (batch.to_pylist() for batch in sample.parts.to_batches(_PARTS_PER_REQUEST))
        measure("Classify without storing", "HTTP", posting("classify", *batches))
    measure("Search the catalogue", "HTTP", ask_all, calls=len(QUERIES))
    measure("Similar parts", "HTTP", partial(call, "similar", id="P1"))
    find_uses(sample, timings, "HTTP", partial(call, "where-used", q=QUERIES[0]))
    measure("Review: the next item", "HTTP", posting("review/next", {"reviewer": "timer"}))
    if verdicts := open_verdicts(stream):
        measure(f"Review: {_VERDICTS} verdicts", "HTTP", posting("verdicts", verdicts), once=True)


def verdicts_topic(rig: Rig, stream: Run, sample: Sample, timings: Timings) -> None:
    verdicts, given = open_verdicts(stream), "SELECT count(*) FROM verdicts"
    if not verdicts:
        return
    (before,) = stream.ask(given)
    messages = (Outgoing(each["review_id"], json.dumps(each)) for each in verdicts)
    Publisher(KafkaSettings(rig.kafka)).deliver(
        stream.settings["PARTWISE_VERDICTS_TOPIC"], messages
    )

    def apply() -> None:
        with background(stream, "monitor", "--model", rig.model, "--metrics-port", "0") as monitor:
            while stream.ask(given)[0] < before + len(verdicts):
                assert monitor.poll() is None, "The monitor stopped."
                time.sleep(0.02)

    feature = f"Review: {_VERDICTS} verdicts"
    timings.measure(sample, feature, "Kafka, with the monitor's start", apply, once=True)


def relabel(rig: Rig, stream: Run, sample: Sample, timings: Timings) -> None:
    """Last, since each step changes every part."""
    measure = partial(timings.measure, sample, up_to=100_000, once=True)
    cli, first, store = partial(command, stream), ModelStore(rig.model), sample.folder / "next"
    again = dataclasses.replace(first.load(), version=new_version())
    ModelStore(store).publish_model(again, first.labelled_rows())
    measure("Backfill", "CLI", cli("backfill", "--model", store))
    # It learns the verdicts so far with the model's own rows, so it is slow at any size.
    measure("Retrain", "CLI", cli("retrain", "--model", store, "--again"), up_to=0)
    known = pc.is_in(sample.labelled["category"], pa.array(again.taxonomy.names))
    pq.write_table(sample.labelled.filter(known), labels := sample.folder / "labels.parquet")
    measure("Import labels", "CLI", cli("labels", "import", labels))


def open_verdicts(stream: Run) -> list[dict[str, str]]:
    """Answers to open requests; none where the queue is too short."""
    (found,) = stream.ask(f"""
        SELECT json_agg(json_build_object(
            'review_id', review_id, 'category', predicted_id, 'reviewer', 'timer'))
        FROM (SELECT * FROM requests WHERE state = 'open' LIMIT {_VERDICTS}) r""")
    return found if len(found or ()) == _VERDICTS else []


@contextmanager
def serving(rig: Rig, stream: Run) -> Iterator[str]:
    with background(stream, "serve", "--model", rig.model, "--port", "0") as server:
        said = server.stdout.readline()
        url = re.search(r"http://[\d.:]+", said)
        assert url, f"The server did not start: {said}"
        yield url[0]


@contextmanager
def background(stream: Run, *words: str | Path) -> Iterator[subprocess.Popen[str]]:
    with (
        stream.log.open("a") as log,
        subprocess.Popen(
            [*PARTWISE, *words],
            env=peers_environment() | stream.settings,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
