"""Starting from no labels, beside the published method, on one core.

    python benchmarks/discovery.py DATA WORK

Prints Markdown tables and writes them to WORK/discovery/*.json. partwise runs as a user runs it,
so its CPU time includes starting up, reading the file and writing the report.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from distinct_parts import distinct_parts_file
from measures import share
from peers import method_three
from peers.datasets import ELECTRONICS, PURCHASES
from sections import PARTWISE, Row, Section, argument_parser, publish
from sklearn.metrics import adjusted_mutual_info_score
from threadpoolctl import threadpool_limits

from partwise import api
from partwise.catalogue.discovery_queue import find_gaps
from partwise.files.table_file import TableFile
from partwise.files.writer import TableWriter
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.discovery import Sizes
from partwise.schemas.events import Candidate, Part, ReviewRequest
from partwise.schemas.taxonomy import NO_CATEGORY

GROUPS = method_three.GROUPS
RANDOM_DRAWS = 3
HIDDEN_LEAVES, ROWS_TRAINED, ROWS_STREAMED = 20, 25_000, 100_000


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    seed: int


@dataclass(frozen=True)
class Run:
    folder: Path
    cpu_seconds: float
    peak_megabytes: int
    report: dict

    def groups(self) -> np.ndarray:
        """Rows in no group count as one more."""
        only = pyarrow.csv.ConvertOptions(include_columns=["group"])
        lines = pyarrow.csv.ParseOptions(newlines_in_values=True)
        table = pyarrow.csv.read_csv(self.folder / "groups.csv", None, lines, only)
        return table["group"].fill_null(0).to_numpy()


def discover(bench: Bench, file: Path, name: str, *options: str | Path) -> Run:
    folder = bench.work / name
    shutil.rmtree(folder, ignore_errors=True)
    sizes = ["--groups", str(GROUPS), "--seed", str(bench.seed)]
    command = [*PARTWISE, "discover", file, "--output", folder, *sizes, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed.")
    report = json.loads((folder / "report.json").read_bytes())
    return Run(folder, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, report)


def purchases(bench: Bench) -> Section:
    train, dev = (PURCHASES.read(bench.data, file) for file in ("train", "dev"))
    segments, wanted = train["segment"].to_pylist(), np.array(dev["segment"].to_pylist())

    def tree_rows(rows: pa.Table, clusters: np.ndarray) -> np.ndarray:
        return np.column_stack([clusters.astype(str), rows["value_band"].to_pylist()])

    started = time.process_time()
    clusterer = method_three.clusterer(bench.seed)
    clusters = clusterer.fit_predict(train["description"].to_pylist())
    grouped = time.process_time()
    learned = tree_rows(train, clusters)
    asked = tree_rows(dev, clusterer.predict(dev["description"].to_pylist()))
    tree, control = (
        method_three.fit_tree(learned, segments, columns, bench.seed).predict(asked)
        for columns in ([0, 1], [1])
    )
    published: Row = {
        "Method": "As published, best form",
        "AMI with segment": f"{adjusted_mutual_info_score(segments, clusters):.3f}",
        "Tree": share(tree == wanted),
        "Tree on whole groups": share(tree == wanted),
        "Control": share(control == wanted),
        "Main classifier": None,
        "CPU s, grouping": grouped - started,
        "CPU s, with trees": time.process_time() - started,
    }

    files = [PURCHASES.path(bench.data, file) for file in ("train", "dev")]
    # Compiling kernels happens once for an installation, so it is not timed.
    pq.write_table(train[:500], bench.work / "warm_up.parquet")
    discover(bench, bench.work / "warm_up.parquet", "warm_up", "--label", "segment")
    plain = discover(bench, files[0], "purchases")
    explained = discover(bench, files[0], "tree", "--label", "segment", "--test", files[1])
    assert (plain.groups() == explained.groups()).all(), "the labels changed the groups"
    (tier,) = explained.report["tiers"]
    scores = {
        title: share(np.arange(len(wanted)) < round(tier[key]["value"] * tier["scored_rows"]))
        for title, key in (
            ("Tree", "tree"),
            ("Tree on whole groups", "whole_groups"),
            ("Control", "control"),
            ("Main classifier", "classifier"),
        )
    }
    own: Row = {
        "Method": "partwise",
        "AMI with segment": f"{adjusted_mutual_info_score(segments, plain.groups()):.3f}",
        **scores,
        "CPU s, grouping": plain.cpu_seconds,
        "CPU s, with trees": explained.cpu_seconds,
    }
    return Section(f"Purchases: {GROUPS} groups of train, and accuracy on dev", [published, own])


def fill_in(sheet: Path, categories: list[str]) -> None:
    rows = pa.concat_tables(chunk.rows for chunk in TableFile(sheet, ColumnChoice()).chunks())
    with TableWriter(sheet) as writer:
        writer.write(rows.set_column(rows.column_names.index("category"), "category", [categories]))


def first_model(bench: Bench) -> Section:
    train, dev = (ELECTRONICS.read(bench.data, file) for file in ("train", "dev"))
    truth, wanted = train["category"].to_pylist(), np.array(dev["category"].to_pylist())
    unlabelled, taxonomy = bench.work / "unlabelled.parquet", bench.work / "taxonomy.csv"
    pq.write_table(train.drop_columns("category"), unlabelled)
    pyarrow.csv.write_csv(pa.table({"path": sorted(set(truth))}), taxonomy)
    run = discover(bench, unlabelled, "electronics", "--taxonomy", taxonomy)

    def scored(labels: str, count: int, data: Path | pa.Table) -> Row:
        answers = api.train(data).classify(dev.drop_columns("category"))
        right = np.array(answers["predicted"].to_pylist()) == wanted
        accepted = np.array(answers["status"].to_pylist()) == "accepted"
        figures = {"Leaf error": share(~right), "Coverage": share(accepted)}
        return {
            "Labels": labels,
            "Judgements": count,
            **figures,
            "Precision": share(right[accepted]),
        }

    random = np.random.default_rng(bench.seed)
    rows = [
        scored(
            f"Random rows, draw {draw + 1}",
            GROUPS,
            train.take(random.choice(len(train), GROUPS, False)),
        )
        for draw in range(RANDOM_DRAWS)
    ]
    groups, sheet = run.report["groups"], run.folder / "sheet.xlsx"
    typical = [truth[group["typical"][0]["row"] - 1] for group in groups]
    fill_in(sheet, typical)
    rows.append(scored("Groups, each by its most typical row", len(groups), sheet))
    for most in (1, 3):
        offered = ([guess["category"] for guess in group["guesses"][:most]] for group in groups)
        hits = sum(label in some for label, some in zip(typical, offered, strict=True))
        rows[-1][f"Right in top {most} suggested"] = hits

    members = pq.read_table(next(run.folder.glob("members-*.parquet"))).sort_by("check number")
    ids = members["id"].filter(members["check number"].to_numpy() > 0).to_pylist()
    by_id = dict(zip(train["id"].to_pylist(), truth, strict=True))
    fill_in(run.folder / "check.xlsx", [by_id[each] for each in ids])
    rows.append(scored("Groups and the check sheet", len(groups) + len(ids), sheet))
    return Section("Electronics: a first model, on dev", rows)


def gaps(bench: Bench) -> Section:
    """Hide some leaves from a model, and group the parts that it then sends to review."""
    random = np.random.default_rng(bench.seed + 1)
    parts = ELECTRONICS.read(bench.data, "train")
    parts = parts.take(random.permutation(len(parts)))
    truth = np.array(parts["category"].to_pylist(), object)
    sizable = sorted(name for name, count in Counter(truth).items() if 100 < count < 3_000)
    hidden = set(random.choice(sizable, HIDDEN_LEAVES, replace=False))
    shown = [name not in hidden for name in truth[:ROWS_TRAINED]]
    model = api.train(parts[:ROWS_TRAINED].filter(shown)).model

    streamed = parts.slice(ROWS_TRAINED, ROWS_STREAMED)
    decisions, names = model.decide(streamed, embed=False), model.taxonomy.names
    queued = np.flatnonzero(decisions.status)
    requests = []
    for row, part in zip(queued, streamed.take(queued).to_pylist(), strict=True):
        pairs = zip(decisions.candidates[row], decisions.candidate_probabilities[row], strict=True)
        candidates = [Candidate(names[at], "", float(p)) for at, p in pairs if at != NO_CATEGORY]
        stored = Part("", part["id"], *(part[name] for name in ELECTRONICS.inputs))
        requests.append(ReviewRequest(part["id"], "uncertain", stored, candidates))
    found = find_gaps(requests, Sizes(seed=bench.seed))

    flagged = []
    for group, rows in zip(found.report.groups, found.grouping.members(), strict=True):
        if group.gap and group.gap.likely:
            leaf, count = Counter(truth[ROWS_TRAINED + queued[rows]]).most_common(1)[0]
            flagged.append(leaf if 2 * count >= len(rows) and leaf in hidden else None)
    row: Row = {
        "Hidden leaves": HIDDEN_LEAVES,
        "Parts in the queue": len(requests),
        "Groups": len(found.report.groups),
        "Pointed out": len(flagged),
        "Of those, mostly one hidden leaf": len(flagged) - flagged.count(None),
        "Hidden leaves found": len(set(flagged) - {None}),
    }
    return Section("Electronics: categories missing from the taxonomy", [row])


def million(bench: Bench) -> Section:
    run = discover(bench, distinct_parts_file(bench.data, bench.work.parent, 1_000_000), "million")
    row: Row = {"Rows": run.report["rows"], "CPU s": run.cpu_seconds, "Peak MB": run.peak_megabytes}
    return Section("A million different parts", [row])


SECTIONS = {section.__name__: section for section in (million, purchases, first_model, gaps)}


def main() -> None:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    bench = Bench(arguments.data, arguments.work / "discovery", arguments.seed)
    bench.work.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", UserWarning)  # Of thin categories, which are the point here.
    for name in arguments.section or SECTIONS:
        with threadpool_limits(1):
            publish(SECTIONS[name](bench), bench.work / f"{name}.json")


if __name__ == "__main__":
    main()
