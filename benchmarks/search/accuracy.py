"""Cohen's kappa of one-word queries, for partwise with default settings and for its peers.

    python -m benchmarks.search.accuracy DATA [--peers] [--sets dev validation made-up]

`dev` is the test set. `validation` is model-labelled, and partwise's weights were fitted on it.
`made-up` is the names of `products` with made-up abbreviations; nothing was fitted on it. Each
peer gets the threshold that is best for it on `validation`.
"""

import argparse
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from partwise.catalogue.search.file import FileSearch
from partwise.models.search.terms import find_terms, stem

from .peers import PEERS
from .shortening import shortened
from .tuning import read_lines

THRESHOLDS = np.arange(0.2, 1, 0.02)


@dataclass
class Query:
    word: str
    relevant: np.ndarray
    abbreviated: bool


def holder(texts):
    """A function from words to the rows that hold one of them, in any inflection."""
    terms = find_terms([pa.array(texts)])
    stems, rows = np.array(list(map(stem, terms.forms))), terms.row[terms.token]
    return lambda words: np.bincount(
        rows[np.isin(stems, list(map(stem, words)))[terms.form]], minlength=len(texts)
    ).astype(bool)


def query_sets(data):
    table = pq.read_table(data / "search/maintenance.parquet")
    texts, ids = table["description"].to_pylist(), np.array(table["id"].to_pylist())
    holding = holder(texts)
    dev = [
        Query(row["query"], np.isin(ids, row["relevant"]), row["abbreviated"])
        for row in pq.read_table(data / "search/dev_queries.parquet").to_pylist()
    ]
    validation = [
        Query(words[0], truth, holding(words[:1]).sum() < 0.9 * truth.sum())
        for words in read_lines("validation_words.txt")
        if (truth := holding(words)).any()
    ]
    names = [
        name or "" for name in pq.read_table(data / "products/train.parquet")["name"].to_pylist()
    ]
    rewritten, forms = shortened(names, words=100, seed=2)
    in_clean = holder(names)
    made_up = [Query(word, in_clean([word]), True) for word in forms]
    return {
        "dev": (texts, dev),
        "validation": (texts, validation),
        "made-up": (rewritten["description"].to_pylist(), made_up),
    }


@contextmanager
def partwise(texts):
    with tempfile.TemporaryDirectory() as home:
        search = FileSearch(
            pa.table({"description": texts, "id": np.arange(len(texts))}), home=home
        )

        def score(query):
            found = [rows["id"].to_numpy() for rows, _ in search.matches(query)]
            return np.bincount(np.concatenate(found), minlength=len(texts))

        yield score


def measure(queries, found):
    """Mean kappa of the abbreviated queries and of all, and the mean false-positive rate."""
    truth = np.array([query.relevant for query in queries])
    ours, theirs = found.mean(axis=1), truth.mean(axis=1)
    chance = ours * theirs + (1 - ours) * (1 - theirs)
    kappa = ((found == truth).mean(axis=1) - chance) / (1 - chance)
    false_positives = (found & ~truth).sum(axis=1) / (~truth).sum(axis=1)
    abbreviated = [query.abbreviated for query in queries]
    return kappa[abbreviated].mean(), kappa.mean(), false_positives.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--sets", nargs="+", default=["dev", "made-up"])
    arguments = parser.parse_args()
    sets = query_sets(arguments.data)

    print("| Queries | Method | Kappa, abbreviated | Kappa, all | False-positive rate |")
    print("|---|---|---|---|---|")
    for name, method in {"partwise": partwise, **(PEERS if arguments.peers else {})}.items():
        scores = {}
        for group in (
            {"validation", "dev"} & {"validation", *arguments.sets},
            {"made-up"} & {*arguments.sets},
        ):
            if group:
                with method(sets[min(group)][0]) as score:
                    scores |= {
                        key: np.array([score(q.word) for q in sets[key][1]]) for key in group
                    }
        threshold = max(
            THRESHOLDS, key=lambda at: measure(sets["validation"][1], scores["validation"] >= at)[1]
        )
        for key in arguments.sets:
            abbreviated, every, false = measure(sets[key][1], scores[key] >= threshold)
            print(f"| {key} | {name} | {abbreviated:.3f} | {every:.3f} | {false:.5f} |", flush=True)


if __name__ == "__main__":
    main()
