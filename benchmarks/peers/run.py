"""Train a peer with its tuned settings, and write its answers for every dev set.

    cd benchmarks && PEERS/bin/python -m peers.run DATA WORK [--dataset NAME] [--peer NAME]

Answers are filed under a digest of the settings and the data, and reused while those stand.
"""

import argparse
import hashlib
import json
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from peers.datasets import DATASETS, Dataset
from peers.registry import PEERS, Peer


def answers_folder(peer: Peer, dataset: Dataset, data: Path, work: Path) -> Path:
    """Holds one Parquet file per dev set, and exists only once they are all written."""
    digest = hashlib.sha256(json.dumps(peer.settings(dataset), sort_keys=True).encode())
    for file in ("train", *(dev_set.file for dev_set in dataset.dev_sets)):
        digest.update(dataset.path(data, file).read_bytes())
    return work / "peers" / f"{dataset.name}-{peer.name}-{digest.hexdigest()[:12]}"


def run(peer: Peer, dataset: Dataset, data: Path, work: Path) -> None:
    if not peer.is_tuned(dataset):
        print(f"Left out {peer.title}: run peers.tune on {dataset.name}.", flush=True)
        return
    folder = answers_folder(peer, dataset, data, work)
    if folder.exists():
        return
    started = time.process_time()
    tests = [dataset.read_inputs(data, dev_set) for dev_set in dataset.dev_sets]
    answers = peer.answer(dataset, peer.settings(dataset), dataset.read(data, "train"), tests)
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(tempfile.mkdtemp(dir=folder.parent))
    for dev_set, table in zip(dataset.dev_sets, answers, strict=True):
        pq.write_table(table, unfinished / f"{dev_set.name}.parquet")
    unfinished.rename(folder)
    print(f"{folder} ({time.process_time() - started:.0f} s)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the peers' answers for the dev sets.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--dataset", choices=DATASETS, action="append")
    parser.add_argument("--peer", choices=PEERS, action="append")
    arguments = parser.parse_args()
    for dataset in arguments.dataset or DATASETS:
        for peer in arguments.peer or PEERS:
            run(PEERS[peer], DATASETS[dataset], arguments.data, arguments.work)


if __name__ == "__main__":
    main()
