"""Times each feature through each interface, at three sizes. Use an idle Linux machine.

    python benchmarks/everything DATA WORK --peers-python PEERS/bin/python

Starts Apache Kafka and Postgres, prints Markdown tables and writes them to WORK/everything/*.json.
Commands include their start-up; Python and HTTP calls are to a process that is already running.
The slowest steps run at fewer sizes or not at all, unless --slow is given. Inputs and models are
made on the first run, which is therefore longer, and are kept in WORK.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import pyarrow.parquet as pq
from distinct_parts import unseen_parts
from everything.catalogue import catalogue
from everything.files import files
from everything.timing import Sample, Timings
from sections import argument_parser, publish
from speed import Bench
from stream.rig import restart_beside_kafka

SIZES = [10, 100_000, 1_000_000]
SECTIONS = {"files": (files, "Files and tables"), "catalogue": (catalogue, "A catalogue")}


def main() -> None:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--peers-python", type=Path, required=True)
    parser.add_argument("--model", type=Path, help="default: WORK/stores/electronics")
    parser.add_argument("--rows", type=int, action="append", help=f"repeatable; default: {SIZES}")
    parser.add_argument("--feature", action="append", help="only those that start so; repeatable")
    parser.add_argument("--slow", action="store_true", help="every feature at every size")
    arguments = parser.parse_args()
    chosen, sizes = arguments.section or list(SECTIONS), sorted(arguments.rows or SIZES)
    if "catalogue" in chosen:
        restart_beside_kafka()
    # An installed program is not compiled from source at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    parts = unseen_parts(data, work, max(*sizes, *SIZES))
    bench = Bench(data, work, arguments.peers_python, arguments.model, len(parts))

    with tempfile.TemporaryDirectory(dir=work) as scratch:
        samples = [Sample(parts.slice(0, size), Path(scratch, str(size))) for size in sizes]
        for sample in samples:
            sample.folder.mkdir()
            pq.write_table(sample.labelled, sample.labelled_file)
            pq.write_table(sample.parts, sample.file)
        for name in chosen:
            # A vocabulary that one section has cached must not spare the next its first time.
            os.environ["PARTWISE_HOME"] = str(Path(scratch, f"home-{name}"))
            measure, title = SECTIONS[name]
            timings = Timings(arguments.feature or [""], arguments.slow)
            measure(bench, samples, timings)
            section = timings.section(f"{title}: seconds, by the number of rows")
            publish(section, work / "everything" / f"{name}.json")


main()
