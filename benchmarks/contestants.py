"""Gets answers for the accuracy benchmark: partwise's through its commands, the peers' by cache."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from peers.datasets import Dataset, DevSet, cut_to_level
from peers.registry import PEERS
from peers.run import answers_folder
from sections import PARTWISE, peers_environment

from partwise.files.columns import find_columns, to_parts
from partwise.models.classifier.model import class_probabilities
from partwise.schemas.columns import ColumnChoice
from partwise.store.models import ModelStore


def paths(labels: list[str | None] | list[str]) -> list[str]:
    """Labels as they are compared: partwise does not tell categories apart by letter case."""
    return [(label or "").casefold() for label in labels]


@dataclass(frozen=True)
class Answers:
    """What one classifier said about some rows. Only partwise's have `accepted` and `status`."""

    classifier: str
    table: pa.Table

    def column(self, name: str) -> list[str]:
        return paths(self.table[name].to_pylist())

    def at_level(self, level: int) -> list[str]:
        if f"level_{level}" in self.table.column_names:
            return self.column(f"level_{level}")
        return [cut_to_level(path, level) for path in self.column("predicted")]

    def right(self, truth: list[str]) -> NDArray[np.bool_]:
        return np.array([a == b for a, b in zip(self.column("predicted"), truth, strict=True)])

    @property
    def confidence(self) -> NDArray[np.float64]:
        return pc.fill_null(self.table["confidence"].cast(pa.float64()), 0).to_numpy()

    @property
    def fully_accepted(self) -> NDArray[np.bool_]:
        return np.array(self.column("status")) == "accepted"


@dataclass
class Contestants:
    data: Path
    work: Path
    peers_python: Path | None
    reuse: bool
    _trained: set[Path] = field(default_factory=set)

    def truth(self, dataset: Dataset, dev_set: DevSet) -> list[str]:
        return paths(dataset.labels(dataset.read(self.data, dev_set.file)))

    def store(self, dataset: Dataset, train_file: Path | None = None) -> Path:
        """A store trained with default settings, on the data set's `train` or on `train_file`."""
        store = self.work / "stores" / (train_file.stem if train_file else dataset.name)
        if store in self._trained or (self.reuse and store.exists()):
            return store
        if store.exists():
            shutil.rmtree(store)
        store.parent.mkdir(parents=True, exist_ok=True)
        file = train_file or dataset.path(self.data, "train")
        _partwise("train", file, "--model", store, "--label", ",".join(dataset.label_columns))
        self._trained.add(store)
        return store

    def classify(self, store: Path, rows: pa.Table, *options: str) -> Answers:
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            given, output = Path(folder, "parts.parquet"), Path(folder, "classified.parquet")
            pq.write_table(rows, given)
            _partwise("classify", given, "--model", store, "--output", output, *options)
            return Answers("partwise", pq.read_table(output))

    def partwise(self, dataset: Dataset, dev_set: DevSet, *options: str) -> Answers:
        return self.classify(self.store(dataset), dataset.read_inputs(self.data, dev_set), *options)

    def partwise_by_level(self, dataset: Dataset, dev_set: DevSet) -> Answers:
        """The likeliest category of each level on its own, as a peer with a model per level gives.

        `predicted` is one path, which rightly stops early where labels usually do.
        """
        model = ModelStore(self.store(dataset)).load()
        rows = dataset.read_inputs(self.data, dev_set)
        parts = to_parts(rows, find_columns(rows, ColumnChoice(), model.fields))
        own, names = class_probabilities(model, parts), np.array(model.taxonomy.names)
        levels = {}
        for level, above in enumerate(model.tree.lineages[:-1, :-1].T, start=1):
            members = np.unique(above[above >= 0])
            levels[f"level_{level}"] = names[members[(own @ (above[:, None] == members)).argmax(1)]]
        return Answers("partwise, asked level by level", pa.table(levels))

    def peers(self, dataset: Dataset, dev_set: DevSet) -> Iterator[Answers]:
        for peer in PEERS.values():
            if not peer.is_tuned(dataset):
                print(f"Left out {peer.title}: run peers.tune on {dataset.name}.", file=sys.stderr)
                continue
            folder = answers_folder(peer, dataset, self.data, self.work)
            if self.peers_python and not folder.exists():
                command = [
                    str(self.peers_python),
                    "-m",
                    "peers.run",
                    str(self.data),
                    str(self.work),
                ]
                command += ["--dataset", dataset.name, "--peer", peer.name]
                subprocess.run(command, env=peers_environment(), stdout=sys.stderr, check=True)
            if folder.exists():
                yield Answers(peer.title, pq.read_table(folder / f"{dev_set.name}.parquet"))
            else:
                print(f"Left out {peer.title}: it needs --peers-python once.", file=sys.stderr)

    def everyone(self, dataset: Dataset, dev_set: DevSet) -> list[Answers]:
        return [self.partwise(dataset, dev_set), *self.peers(dataset, dev_set)]


def _partwise(*arguments: str | Path) -> None:
    subprocess.run([*PARTWISE, *arguments], stdout=sys.stderr, check=True)
