"""Uses partwise as a deployment would, so that numba's cache holds every kernel.

It fails if a kernel was never reached, since each container would then compile that one again.
"""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numba.core.dispatcher import Dispatcher

import partwise.models
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.models.search.neighbours import Sketches
from partwise.store.models import ModelStore


def exercise(folder: Path) -> None:
    parts, labelled = synthetic_catalogue(3_000, seed=0), folder / "parts.parquet"
    pq.write_table(parts, labelled)
    store = folder / "model"
    for command in (
        ["train", labelled, "--model", store],
        ["classify", labelled, "--model", store, "--explain", "--output", folder / "out.parquet"],
        ["search", "capacitor 10uF", "--in", labelled],
    ):
        main([str(word) for word in command], standalone_mode=False)
    # What only a worker and the search for similar parts reach.
    vectors = ModelStore(store).load().decide(parts).vectors.astype(np.float32)
    stored = Sketches.build(vectors, pa.array(["space"] * len(vectors))).arrays()
    Sketches.from_arrays(stored).closeness(vectors[0], "space")


def unreached() -> list[str]:
    modules = pkgutil.walk_packages(partwise.models.__path__, "partwise.models.")
    return [
        f"{module.name}.{name}"
        for module in modules
        for name, value in vars(importlib.import_module(module.name)).items()
        if isinstance(value, Dispatcher) and value.targetoptions.get("nogil")
        if not value.signatures
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        exercise(Path(scratch))
    if missed := unreached():
        sys.exit(f"Extend {__file__} so that it reaches: {', '.join(missed)}")
