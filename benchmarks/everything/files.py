"""What needs no server: classifying, evaluating, training, grouping and searching files."""

import json
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from everything.timing import QUERIES, Sample, Timings
from peers.datasets import ELECTRONICS
from peers.registry import FASTTEXT_WORDS
from sections import PARTWISE
from speed import WARM_UP_ROWS, Bench, run

from partwise import api
from partwise.api import discovery, search

_LINES_PER_ASSEMBLY = 10
_FEWEST_TO_LEARN_FROM = 20


def command(*words: str | Path) -> Callable[[], str]:
    return partial(run, [*PARTWISE, *words])


def files(bench: Bench, samples: list[Sample], timings: Timings) -> None:
    warnings.simplefilter("ignore")  # Training and grouping warn of rare categories and words.
    for name, program in {
        "`partwise --help`": [*PARTWISE, "--help"],
        "Python's `import numba, pyarrow`": [sys.executable, "-c", "import numba, pyarrow"],
    }.items():
        timings.measure(samples[0], "Start", name, partial(run, program))
    if timings.wants(samples[0], "Train"):  # numba compiles once per installation.
        api.train(ELECTRONICS.read(bench.data, "train").slice(0, WARM_UP_ROWS))
    for sample in samples:
        for feature in (classify, evaluate, train, discover, search_file, where_used):
            feature(bench, sample, timings)


def classify(bench: Bench, sample: Sample, timings: Timings) -> None:
    measure, store = partial(timings.measure, sample), bench.store()
    output, text = sample.folder / "out.parquet", sample.folder / "parts.csv"
    pyarrow.csv.write_csv(sample.parts, text)
    peer = bench.fasttext_model(FASTTEXT_WORDS.settings(ELECTRONICS))
    ours = [*PARTWISE, "classify", sample.file, "--model", store, "--output", output]
    one_core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]

    def copy_with_answers(program: list[str | Path]) -> None:
        run(program)
        assert pq.read_metadata(output).num_rows == len(sample.parts)
        output.unlink()

    for name, program in {
        "CLI, Parquet": ours,
        "CLI, Parquet, on one core": [*one_core, *ours],
        "Peer: tuned fastText script": bench.fasttext("classify", peer, sample.file, output),
    }.items():
        measure("Classify", name, partial(copy_with_answers, program))
    as_text = command("classify", text, "--model", store, "--output", output.with_suffix(".csv"))
    measure("Classify", "CLI, CSV", as_text)
    measure("Classify", "Python", partial(api.load(store).classify, sample.parts))
    measure("Classify and explain", "CLI", partial(run, [*ours, "--explain"]), up_to=100_000)


def evaluate(bench: Bench, sample: Sample, timings: Timings) -> None:
    measure, store = partial(timings.measure, sample, "Evaluate"), bench.store()
    report = sample.folder / "report.html"
    measure("CLI", command("evaluate", sample.labelled_file, "--model", store, "--report", report))
    measure("Python", partial(api.load(store).evaluate, sample.labelled))


def train(bench: Bench, sample: Sample, timings: Timings) -> None:
    if len(sample.parts) < _FEWEST_TO_LEARN_FROM:
        return
    measure = partial(timings.measure, sample, "Train", up_to=100_000, once=True)
    measure("CLI", command("train", sample.labelled_file, "--model", sample.folder / "store"))
    measure("Python", partial(api.train, sample.labelled), never_above=100_000)
    recipe, model = json.dumps(FASTTEXT_WORDS.settings(ELECTRONICS)), sample.folder / "peer.bin"
    peer = bench.fasttext("train", model, sample.labelled_file, recipe)
    measure("Peer: tuned fastText script", partial(run, peer), up_to=0, never_above=100_000)


def discover(bench: Bench, sample: Sample, timings: Timings) -> None:
    measure = partial(timings.measure, sample, "Discover", up_to=100_000, once=True)
    measure("CLI", command("discover", sample.file, "--output", sample.folder / "groups"))
    measure("Python", partial(discovery.discover, sample.parts))


def search_file(bench: Bench, sample: Sample, timings: Timings) -> None:
    if not timings.wants(sample, "Search a file"):
        return
    measure = partial(timings.measure, sample, "Search a file")
    asked = command("search", QUERIES[0], "--in", sample.labelled_file)
    measure("CLI, the first time", asked, once=True)
    measure("CLI, again", asked)
    opened = search.open_file(sample.labelled_file)
    opened.search(QUERIES[0])
    measure("Python, a query", lambda: list(map(opened.search, QUERIES)), calls=len(QUERIES))


def where_used(bench: Bench, sample: Sample, timings: Timings) -> None:
    if timings.wants(sample, "Where-used"):
        measure = partial(timings.measure, sample, "Where-used in a file")
        asked = command("where-used", QUERIES[0], "--in", bill_of_materials(sample))
        measure("CLI, the first time", asked, once=True)
        measure("CLI, again", asked)


def bill_of_materials(sample: Sample) -> Path:
    """A line for each part: ten parts to an assembly, and ten assemblies to a product."""
    path, rows = sample.folder / "bill.parquet", len(sample.parts)
    holders = [f"A{row // _LINES_PER_ASSEMBLY}" for row in range(rows)]
    assemblies = list(dict.fromkeys(holders))
    products = [f"V{place // _LINES_PER_ASSEMBLY}" for place in range(len(assemblies))]
    lines = {
        "parent": products + holders,
        "part_number": assemblies + sample.parts["id"].to_pylist(),
        "description": ["Assembly"] * len(assemblies) + sample.parts["description"].to_pylist(),
        "quantity": ["2"] * (len(assemblies) + rows),
    }
    pq.write_table(pa.table(lines), path)
    return path
