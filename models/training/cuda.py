"""Drives the training update on a CUDA GPU, where many rows update the weights without locks.

Each row in flight has a block of one warp, whose threads share its classes and features. Accuracy
limits the rows in flight to about as many as a large GPU has warps.
"""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from partwise.models.training.fitting import Device, Step
from partwise.models.training.update import Parameters, Rows, Scratch, scratch_layout, update_by
from partwise.schemas.errors import InputError

# Rows in flight together miss each other's updates. That matters most while the weights are
# young, so their number grows with the rows already seen.
FEWEST_IN_FLIGHT, MOST_IN_FLIGHT = 4, 2048
SEEN_PER_ROW_IN_FLIGHT = 256
TEAM = 32
_ROWS_PER_TEAM = 32
_MOST_SCRATCH_BYTES = 2**30
_TURN = threading.Lock()


def find_gpu() -> Device:
    """The device that trains on the first visible GPU. Raises `InputError` if there is none."""
    if not cuda.is_available():
        raise InputError(
            "No CUDA GPU can be used here. Training on one needs an NVIDIA GPU that `nvidia-smi` "
            "lists, and partwise's `cuda` extra. Leave out --device to train on the CPU."
        )
    return on_gpu


def on_gpu(rows: Rows, model: Parameters, steps: Iterable[Step]) -> None:
    """Rows and parameters cross to the GPU once, and only the learned arrays come back."""
    with _TURN:  # One fit fills the GPU, so those that run side by side take turns.
        _fit(rows, model, steps)


def _fit(rows: Rows, model: Parameters, steps: Iterable[Step]) -> None:
    def sent(values: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(cuda.to_device(v) if isinstance(v, np.ndarray) else v for v in values)

    layout = scratch_layout(rows, model)
    size = sum(length * np.dtype(kind).itemsize for length, kind in layout)
    most = min(MOST_IN_FLIGHT, max(1, _MOST_SCRATCH_BYTES // size))
    scratch = tuple(cuda.device_array((most, length), kind) for length, kind in layout)
    device_rows, device_model, kernel, seen = sent(rows), sent(model), _kernel(), 0
    learned = Parameters(*device_model)
    for step in steps:
        work = sent((step.order, step.seeds))
        for first, end, teams in launches(seen, len(step.order), most):
            with warnings.catch_warnings():  # The first launches are small on purpose.
                warnings.filterwarnings("ignore", ".*Grid size")
                launch = kernel[teams, TEAM]
            launch(device_rows, work, (first, end), step.rate, device_model, scratch)
        seen += len(step.order)
        learned.calm.copy_to_host(model.calm)  # type: ignore[attr-defined]
    learned.weights.copy_to_host(model.weights)  # type: ignore[attr-defined]


def launches(seen: int, rows: int, most: int) -> Iterator[tuple[int, int, int]]:
    """Split a step into runs of places, each with the number of rows to keep in flight."""
    first = 0
    while first < rows:
        teams = min(max((seen + first) // SEEN_PER_ROW_IN_FLIGHT, FEWEST_IN_FLIGHT), most)
        end = min(first + teams * _ROWS_PER_TEAM, rows)
        yield first, end, teams
        first = end


def kernel_source() -> Callable[..., None]:
    """The kernel before compilation, which needs no GPU to be turned into PTX."""

    @cuda.jit(device=True)
    def meet() -> None:
        cuda.syncthreads()

    update = cuda.jit(device=True, fastmath=True)(update_by(TEAM, meet))

    def learn(rows: Any, work: Any, places: Any, rate: Any, model: Any, room: Any) -> None:
        (order, seeds), (first, end) = work, places
        team, member = cuda.blockIdx.x, cuda.threadIdx.x
        scratch = Scratch(room[0][team], room[1][team], room[2][team], room[3][team], room[4][team])
        for place in range(first + team, end, cuda.gridDim.x):
            row, seed = order[place], seeds[place]
            update(Rows(*rows), row, seed, rate, Parameters(*model), scratch, member)

    return learn


@cache
def _kernel() -> Any:
    return cuda.jit(fastmath=True)(kernel_source())
