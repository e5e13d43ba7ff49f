"""Speed of partwise beside fastText, on one core. Run it on an otherwise idle Linux machine.

    python benchmarks/speed.py DATA WORK --peers-python PEERS/bin/python

Prints Markdown tables and writes them to WORK/speed/*.json. Models that are needed but not timed
are trained once and kept in WORK; benchmarks/requirements.txt makes the peers' environment.
"""

import hashlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from contestants import Contestants
from distinct_parts import distinct_parts_file
from peers.datasets import ELECTRONICS
from peers.registry import FASTTEXT_CHARACTERS, FASTTEXT_WORDS, Settings
from sections import PARTWISE, Row, Section, argument_parser, peers_environment, publish

from partwise.store.models import ModelStore

REPEATS = 3
WARM_UP_ROWS = 5_000

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    peers_python: Path
    model: Path | None
    rows: int

    @property
    def train_file(self) -> Path:
        return ELECTRONICS.path(self.data, "train")

    def store(self) -> Path:
        return self.model or Contestants(self.data, self.work, None, reuse=True).store(ELECTRONICS)

    def fasttext(self, job: str, model: Path, parts: Path, detail: str | Path) -> Command:
        return [self.peers_python, "-m", "peers.fast_text_jobs", job, model, parts, detail]

    def fasttext_model(self, settings: Settings) -> Path:
        recipe = json.dumps(settings, sort_keys=True)
        digest = hashlib.sha256(recipe.encode() + self.train_file.read_bytes()).hexdigest()
        model = self.work / f"fasttext-{digest[:12]}.bin"
        if not model.exists():
            run(self.fasttext("train", model, self.train_file, recipe))
        return model


def run(command: Command, settings: Mapping[str, str] | None = None) -> str:
    environment = {**peers_environment(), **(settings or {})}
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{finished.stdout}{finished.stderr}")
    return finished.stdout


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def cpu_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def decisions(bench: Bench) -> Section:
    """partwise starts from raw Arrow strings; fastText is handed its lines already cleaned."""
    file = distinct_parts_file(bench.data, bench.work, bench.rows)
    tuned = FASTTEXT_WORDS.settings(ELECTRONICS)
    peers = {
        f"{FASTTEXT_WORDS.title}, tuned": bench.fasttext_model(tuned),
        f"{FASTTEXT_WORDS.title}, single words": bench.fasttext_model(tuned | {"wordNgrams": 1}),
    }
    model = ModelStore(str(bench.store())).load()
    model.warm_up()
    parts = pq.read_table(file)

    times = {
        name: [seconds(partial(model.decide, parts, embed=embed)) for _ in range(REPEATS)]
        for name, embed in (("partwise", False), ("partwise, with vectors", True))
    }
    for name, peer in peers.items():
        times[name] = json.loads(run(bench.fasttext("time", peer, file, str(REPEATS))))
    fastest_peer = min(median(times[name]) for name in peers)
    rows: list[Row] = [
        {
            "Classifier": name,
            "Rows/s": round(bench.rows / median(passes)),
            "Slowest pass": round(bench.rows / max(passes)),
            "Fastest pass": round(bench.rows / min(passes)),
            "Times fastText's fastest": fastest_peer / median(passes),
        }
        for name, passes in times.items()
    ]
    return Section(f"Text to decisions: {bench.rows:,} different rows, median of {REPEATS}", rows)


def training(bench: Bench) -> Section:
    """Whole commands, from the labelled file to a saved model."""
    with tempfile.TemporaryDirectory(dir=bench.work) as name:
        folder = Path(name)
        # numba compiles its kernels once per installation, as fastText was compiled once.
        sample = folder / "sample.parquet"
        pq.write_table(pq.read_table(bench.train_file).slice(0, WARM_UP_ROWS), sample)
        run([*PARTWISE, "train", sample, "--model", folder / "warm_up"])

        ours = cpu_seconds([*PARTWISE, "train", bench.train_file, "--model", folder / "store"])
        recipe = json.dumps(FASTTEXT_CHARACTERS.settings(ELECTRONICS))
        theirs = cpu_seconds(bench.fasttext("train", folder / "peer.bin", bench.train_file, recipe))
    rows: list[Row] = [
        {"Classifier": classifier, "CPU seconds": cpu, "Share of fastText's": cpu / theirs}
        for classifier, cpu in (("partwise", ours), (FASTTEXT_CHARACTERS.title, theirs))
    ]
    return Section("Training on electronics/train, one run each", rows)


SECTIONS = {section.__name__: section for section in (decisions, training)}


def pin_to_one_core() -> None:
    """Covers the threads that imports have started, and every later thread and child process."""
    core = {max(os.sched_getaffinity(0))}
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, core)
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pa.set_cpu_count(1)


def main() -> None:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--peers-python", type=Path, required=True)
    parser.add_argument("--model", type=Path, help="default: WORK/stores/electronics")
    parser.add_argument("--rows", type=int, default=1_000_000, help="default: %(default)s")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    pin_to_one_core()
    bench = Bench(
        arguments.data, arguments.work, arguments.peers_python, arguments.model, arguments.rows
    )
    for name in arguments.section or SECTIONS:
        publish(SECTIONS[name](bench), arguments.work / "speed" / f"{name}.json")


if __name__ == "__main__":
    main()
