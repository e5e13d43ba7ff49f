"""Choose each peer's settings on a validation split inside `train`, and record every trial.

    cd benchmarks && PEERS/bin/python -m peers.tune DATA [--dataset NAME] [--peer NAME]

The search starts from the first value of every setting. It takes the settings in turn, and
moves along each one's values for as long as the score improves.
"""

import argparse
import json
import time
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.metrics import f1_score

from peers.datasets import DATASETS, ELECTRONICS, PRODUCTS, PURCHASES, Dataset, cut_to_level
from peers.registry import PEERS, SETTINGS_FILE, Peer, Settings

MAX_FIT_ROWS = 20_000
MAX_VALIDATION_ROWS = 10_000

Grid = dict[str, list[Any]]

GRIDS: dict[str, Grid] = {
    "method_one": {"epochs": [5], "cost": [3, 10, 30, 100], "word_ngrams": [1, 2]},
    "fasttext_words": {
        "loss": ["hs"],
        "dim": [64],
        "bucket": [500_000],
        "lr": [0.5, 1.0],
        "epoch": [25, 50],
        "minCount": [1, 2],
        "wordNgrams": [1, 2],
    },
    "fasttext_characters": {
        "loss": ["softmax"],
        "dim": [64],
        "bucket": [500_000],
        "minn": [2],
        "maxn": [5],
        "epoch": [25],
        "lr": [1.0, 2.0, 4.0],
        "wordNgrams": [1, 2],
    },
    "pecos": {
        "per_column": [False, True],
        "characters": [[3, 3], [2, 5]],
        "threshold": [0.1, 0.01],
        "cost": [1.0, 4.0],
    },
}

# Long texts in a small set need more passes or larger steps, and make character n-grams costly.
_PRODUCT_GRIDS: dict[str, Grid] = {
    "method_one": {"epochs": [5, 20]},
    "fasttext_words": {"epoch": [25, 50, 100], "lr": [1.0, 2.0]},
    "fasttext_characters": {"dim": [32], "lr": [4.0, 8.0, 16.0], "wordNgrams": [1]},
}
_PURCHASE_GRIDS: dict[str, Grid] = {"fasttext_characters": {"dim": [32], "lr": [0.5, 1.0, 2.0]}}


def grid_for(peer: Peer, dataset: Dataset) -> Grid:
    grid = GRIDS[peer.name]
    if dataset is PRODUCTS:
        return grid | _PRODUCT_GRIDS.get(peer.name, {})
    if dataset is PURCHASES:
        return grid | _PURCHASE_GRIDS.get(peer.name, {}) | {"per_level": [False, True]}
    return grid


def split(dataset: Dataset, train: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Rows to fit and rows to validate on. Electronics validates on unseen descriptions."""
    shuffled = train.take(np.random.default_rng(0).permutation(len(train)))
    keys = shuffled["description" if dataset is ELECTRONICS else "id"].to_pylist()
    held_out = np.array([zlib.crc32(key.encode()) % 5 == 0 for key in keys])
    fit, validation = shuffled.filter(~held_out), shuffled.filter(held_out)
    return fit.slice(0, MAX_FIT_ROWS), validation.slice(0, MAX_VALIDATION_ROWS)


def score(dataset: Dataset, truth: list[str], answers: pa.Table) -> float:
    """The measure reported for the data set; for purchases, its mean over the tiers."""
    if dataset is ELECTRONICS:
        return float(np.mean(np.array(truth) == np.array(answers["predicted"].to_pylist())))
    scores = []
    for level in range(1, dataset.depth + 1):
        wanted = np.array([cut_to_level(path, level) for path in truth])
        given = np.array(answers[f"level_{level}"].to_pylist())[wanted != ""]
        wanted = wanted[wanted != ""]
        if dataset is PRODUCTS:
            scores.append(f1_score(wanted, given, average="weighted"))
        else:
            scores.append(np.mean(wanted == given))
    return float(np.mean(scores))


def tune(peer: Peer, dataset: Dataset, data: Path) -> dict[str, Any]:
    fit, validation = split(dataset, dataset.read(data, "train"))
    grid = grid_for(peer, dataset)
    trials: dict[str, float] = {}

    def trial(settings: Settings) -> float:
        started = time.process_time()
        try:
            (answers,) = peer.answer(dataset, settings, fit, [validation.select(dataset.inputs)])
            result = score(dataset, dataset.labels(validation), answers)
        except RuntimeError as error:
            if "NaN" not in str(error):
                raise
            result = 0.0  # fastText diverged: the step was too large.
        name = " ".join(f"{key}={settings[key]}" for key in grid if len(grid[key]) > 1)
        trials[name] = round(result, 4)
        seconds = time.process_time() - started
        print(f"{dataset.name} {peer.name} {name}: {result:.4f} ({seconds:.0f} s)", flush=True)
        return result

    chosen = {name: values[0] for name, values in grid.items()}
    best = trial(chosen)
    for name, values in grid.items():
        for value in values[1:]:
            result = trial(chosen | {name: value})
            if result <= best:
                break
            chosen[name], best = value, result
    return {"chosen": chosen, "trials": trials}


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the peers and rewrite settings.json.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--dataset", choices=DATASETS, action="append")
    parser.add_argument("--peer", choices=PEERS, action="append")
    arguments = parser.parse_args()
    for dataset in arguments.dataset or DATASETS:
        for peer in arguments.peer or PEERS:
            outcome = tune(PEERS[peer], DATASETS[dataset], arguments.data)
            recorded = json.loads(SETTINGS_FILE.read_text())
            recorded.setdefault(dataset, {})[peer] = outcome
            SETTINGS_FILE.write_text(json.dumps(recorded, indent=2) + "\n")


if __name__ == "__main__":
    main()
