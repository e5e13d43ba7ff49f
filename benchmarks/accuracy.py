"""Accuracy of partwise with its default settings, beside the tuned peers.

    python benchmarks/accuracy.py DATA WORK --peers-python PEERS/bin/python

Prints Markdown tables, in per cent with 95% intervals, and writes them to WORK/accuracy/*.json.
The peers' answers are cached in WORK; benchmarks/requirements.txt makes their environment.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from contestants import Answers, Contestants, paths
from measures import best_coverage, bootstrap, f1, share
from peers.datasets import ELECTRONICS, PRODUCTS, PURCHASES, SEPARATOR, cut_to_level
from sections import Row, Section, argument_parser, publish

PRECISION = 0.99
HIDDEN_LEAVES = 20
MIN_DEV_PARTS_TO_HIDE = 10


def acceptance(answers: Answers, truth: list[str]) -> Row:
    """Precision and coverage of fully accepted paths. Peers have no thresholds of their own."""
    if "status" not in answers.table.column_names:
        return {}
    accepted = answers.fully_accepted
    return {"Precision": share(answers.right(truth)[accepted]), "Coverage": share(accepted)}


def electronics_row(answers: Answers, truth: list[str]) -> Row:
    right = answers.right(truth)
    macro_f1 = f1(truth, answers.column("predicted"), by_support=False)
    coverage = best_coverage(right, answers.confidence, PRECISION)
    return {
        "Classifier": answers.classifier,
        "Leaf error": share(~right),
        "Macro-F1": bootstrap(macro_f1, len(truth)),
        f"Coverage at {PRECISION:.0%}, in hindsight": bootstrap(coverage, len(truth)),
    } | acceptance(answers, truth)


def products_row(answers: Answers, truth: list[str]) -> Row:
    levels = [
        f1([cut_to_level(path, level) for path in truth], answers.at_level(level), by_support=True)
        for level in range(1, PRODUCTS.depth + 1)
    ]
    mean_f1 = bootstrap(lambda weights: float(np.mean([f(weights) for f in levels])), len(truth))
    return {
        "Classifier": answers.classifier,
        "Weighted F1, mean of levels": mean_f1,
        "Leaf error": share(~answers.right(truth)),
    } | acceptance(answers, truth)


def purchases_row(answers: Answers, truth: list[str]) -> Row:
    row: Row = {"Classifier": answers.classifier}
    for level, tier in enumerate(PURCHASES.label_columns, start=1):
        pairs = zip(
            (cut_to_level(path, level) for path in truth), answers.at_level(level), strict=True
        )
        row[tier.title()] = share(np.array([wanted == given for wanted, given in pairs if wanted]))
    return row | acceptance(answers, truth)


def electronics(contestants: Contestants) -> Section:
    rows = []
    for dev_set in ELECTRONICS.dev_sets:
        truth = contestants.truth(ELECTRONICS, dev_set)
        for answers in contestants.everyone(ELECTRONICS, dev_set):
            rows.append({"Data": dev_set.name} | electronics_row(answers, truth))
    return Section("Electronics", rows)


def products(contestants: Contestants) -> Section:
    (dev_set,) = PRODUCTS.dev_sets
    truth = contestants.truth(PRODUCTS, dev_set)
    rows = [products_row(answers, truth) for answers in contestants.everyone(PRODUCTS, dev_set)]
    return Section("Products", rows)


def purchases(contestants: Contestants) -> Section:
    (dev_set,) = PURCHASES.dev_sets
    truth = contestants.truth(PURCHASES, dev_set)
    ours, *peers = contestants.everyone(PURCHASES, dev_set)
    everyone = (ours, contestants.partwise_by_level(PURCHASES, dev_set), *peers)
    rows = [purchases_row(answers, truth) for answers in everyone]
    return Section("Purchases: accuracy over the rows whose label reaches each tier", rows)


def foreign(contestants: Contestants) -> Section:
    rows = []
    for dataset in (PURCHASES, PRODUCTS):
        texts = dataset.read_inputs(contestants.data, dataset.dev_sets[0])
        answers = contestants.classify(contestants.store(ELECTRONICS), texts)
        rows.append(
            {
                "Texts": dataset.name,
                "Rows": len(texts),
                "Fully accepted": share(answers.fully_accepted),
                "Accepted at any level": share(np.array(answers.column("accepted")) != ""),
            }
        )
    return Section("Other catalogues' texts that the electronics model accepts", rows)


def hidden(contestants: Contestants) -> Section:
    dev_set = ELECTRONICS.dev_sets[0]
    truth = contestants.truth(ELECTRONICS, dev_set)
    common = [leaf for leaf, parts in Counter(truth).items() if parts >= MIN_DEV_PARTS_TO_HIDE]
    leaves = set(random.Random(0).sample(sorted(common), HIDDEN_LEAVES))

    train = ELECTRONICS.read(contestants.data, "train")
    kept = pa.array([label not in leaves for label in paths(ELECTRONICS.labels(train))])
    train_file = contestants.work / "electronics_less_hidden.parquet"
    pq.write_table(train.filter(kept), train_file)

    parts = ELECTRONICS.read_inputs(contestants.data, dev_set)
    parts = parts.filter(pa.array([label in leaves for label in truth]))
    labels = [label for label in truth if label in leaves]
    answers = contestants.classify(contestants.store(ELECTRONICS, train_file), parts)
    fully_accepted = answers.fully_accepted
    misplaced = np.array(
        [
            bool(accepted) and not label.startswith(accepted + SEPARATOR)
            for label, accepted in zip(labels, answers.column("accepted"), strict=True)
        ]
    )
    groups = {"all": np.ones(len(labels), np.bool_)}
    groups |= {leaf: np.array(labels) == leaf for leaf in sorted(leaves)}
    rows = [
        {
            "Hidden leaf": name,
            "Parts": int(members.sum()),
            "Fully accepted elsewhere": share(fully_accepted[members]),
            "Any wrong level accepted": share(misplaced[members]),
        }
        for name, members in groups.items()
    ]
    return Section(f"Parts of {HIDDEN_LEAVES} leaves that were hidden from training", rows)


def promised(contestants: Contestants) -> Section:
    rows = []
    for dev_set in ELECTRONICS.dev_sets:
        answers = contestants.partwise(ELECTRONICS, dev_set, "--precision", str(PRECISION))
        truth = contestants.truth(ELECTRONICS, dev_set)
        rows.append({"Data": dev_set.name} | acceptance(answers, truth))
    return Section(f"Electronics with `--precision {PRECISION}`", rows)


SECTIONS = {
    section.__name__: section
    for section in (electronics, products, purchases, foreign, hidden, promised)
}


def main() -> None:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--peers-python", type=Path, help="runs the peers that are not cached")
    parser.add_argument(
        "--reuse", action="store_true", help="use the stores in WORK/stores without training again"
    )
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    contestants = Contestants(
        arguments.data, arguments.work, arguments.peers_python, arguments.reuse
    )
    for name in arguments.section or SECTIONS:
        publish(SECTIONS[name](contestants), arguments.work / "accuracy" / f"{name}.json")


if __name__ == "__main__":
    main()
