"""Fits the same rows on one core and on a CUDA GPU, and compares time and accuracy.

    python benchmarks/gpu.py DATA_FOLDER [--rows 2000000]

Accuracy is measured on the dev files after fitting `electronics/train` as it is. Time is measured
on that file repeated up to `--rows`, since no larger labelled set is at hand: the copies add work
but no features. Scanning the text is the same for both devices, and is left out.
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from partwise.models.classifier.model import ranked
from partwise.models.classifier.weights import SIGNALS, Weights
from partwise.models.training.cuda import find_gpu
from partwise.models.training.fitting import Device, Step, on_cpu
from partwise.models.training.labelled import check_labelled, find_labels
from partwise.models.training.trainer import Learner
from partwise.models.training.update import Parameters, Rows
from partwise.schemas.errors import PartwiseError

DEV_FILES = ("dev", "dev_new_makers")


def fit(parts: pa.Table, device: Device) -> tuple[Learner, Weights, float, float]:
    """Also the seconds of the whole fit, and those on the device, transfers included."""
    on_device = 0.0

    def timed(rows: Rows, model: Parameters, steps: Iterable[Step]) -> None:
        nonlocal on_device
        started = time.perf_counter()
        device(rows, model, steps)
        on_device += time.perf_counter() - started

    learner = Learner(check_labelled(parts, None), timed)
    started = time.perf_counter()
    weights = learner.fit(np.arange(len(learner.labelled.truth)), "", lambda *_: None)
    return learner, weights, time.perf_counter() - started, on_device


def leaf_error(learner: Learner, weights: Weights, parts: pa.Table) -> float:
    uncalibrated = np.zeros((2, SIGNALS), np.float32)
    predicted = ranked(parts, (), weights, uncalibrated, learner.tree).predicted
    return float(np.mean(predicted != find_labels(parts["category"], learner.labelled.taxonomy)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=2_000_000)
    options = parser.parse_args()
    try:
        devices = {"one core": on_cpu, "GPU": find_gpu()}
    except PartwiseError as error:
        parser.exit(1, f"{error}\n")
    train, *dev = (
        pyarrow.parquet.read_table(options.data / "electronics" / f"{name}.parquet")
        for name in ("train", *DEV_FILES)
    )
    many = train.take(np.resize(np.random.default_rng(0).permutation(len(train)), options.rows))
    seconds = []
    for name, device in devices.items():
        # This first fit also compiles the kernels.
        learner, weights, _, _ = fit(train if len(train) < len(many) else many, device)
        for file, parts in zip(DEV_FILES, dev, strict=True):
            print(f"{name}: leaf error on {file} {leaf_error(learner, weights, parts):.2%}")
        _, _, whole, updates = fit(many, device)
        print(f"{name}: {len(many):,} rows in {whole:.1f} s, {updates:.1f} s of it on the device")
        seconds.append((whole, updates))
    whole, updates = np.divide(*seconds)
    print(f"The GPU is {whole:.1f} times as fast on the whole fit, {updates:.1f} on the updates.")


if __name__ == "__main__":
    main()
