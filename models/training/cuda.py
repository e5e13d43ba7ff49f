"""Drives the training update on a CUDA GPU, where many rows update the weights without locks.

Each row in flight has a block of one thread. Rows differ in length and in which of their features
are dense, so rows that shared a warp would mostly wait for each other, and accuracy limits the
rows in flight to fewer than a large GPU has warps. A thread's scratch space is contiguous, so it
stays in its multiprocessor's cache.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import cuda

from partwise.models.kernels import inlined, mix
from partwise.models.training.fitting import Device, Step
from partwise.models.training.update import Parameters, Rows, Scratch, update
from partwise.schemas.errors import InputError

# Rows in flight together miss each other's updates. That matters most while the weights are
# young, so their number grows with the rows already seen.
FEWEST_IN_FLIGHT, MOST_IN_FLIGHT = 4, 2048
SEEN_PER_ROW_IN_FLIGHT = 256
_ROWS_PER_THREAD = 32
_MOST_SCRATCH_BYTES = 2**30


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

    def sent(values: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(cuda.to_device(v) if isinstance(v, np.ndarray) else v for v in values)

    longest, classes = int(np.diff(rows.starts[:: rows.columns]).max()), len(model.relatives)
    most = min(MOST_IN_FLIGHT, max(1, _MOST_SCRATCH_BYTES // (8 * (longest + classes))))
    scratch = tuple(
        cuda.device_array((most, width), dtype)
        for width, dtype in (
            (longest, np.int32),
            (longest, np.float32),
            (classes, np.float32),
            (classes, np.int32),
        )
    )
    device_rows, device_model, kernel, seen = sent(rows), sent(model), _kernel(), 0
    for step in steps:
        order = cuda.to_device(step.order)
        for first, end, threads in launches(seen, len(step.order), most):
            places = (first, end, step.seed)
            kernel[threads, 1](device_rows, order, places, step.rate, device_model, scratch)
        seen += len(step.order)
    learned = Parameters(*device_model)
    for name in ("weights", "squares"):
        getattr(learned, name).copy_to_host(getattr(model, name))


def launches(seen: int, rows: int, most: int) -> Iterator[tuple[int, int, int]]:
    """Split a step into runs of places, each with the number of rows to keep in flight."""
    first = 0
    while first < rows:
        threads = min(max((seen + first) // SEEN_PER_ROW_IN_FLIGHT, FEWEST_IN_FLIGHT), most)
        end = min(first + threads * _ROWS_PER_THREAD, rows)
        yield first, end, threads
        first = end


@inlined
def _learn_share(
    thread: int, threads: int, rows: Any, order: Any, places: Any, rate: Any, model: Any, room: Any
) -> None:
    first, end, seed = places
    scratch = Scratch(room[0][thread], room[1][thread], room[2][thread], room[3][thread])
    for place in range(first + thread, end, threads):
        update(Rows(*rows), order[place], mix(seed, place), rate, Parameters(*model), scratch)


def kernel_source() -> Callable[..., None]:
    """The kernel before compilation, which needs no GPU to be turned into PTX."""
    share = _on_host_arrays if numba.config.ENABLE_CUDASIM else _learn_share

    def learn(rows: Any, order: Any, places: Any, rate: Any, model: Any, room: Any) -> None:
        share(cuda.grid(1), cuda.gridsize(1), rows, order, places, rate, model, room)

    return learn


@cache
def _kernel() -> Any:
    return cuda.jit(fastmath=True)(kernel_source())


def _on_host_arrays(*arguments: Any) -> None:
    """numba's simulator runs a kernel as Python, with its arrays wrapped as if on a device."""

    def unwrapped(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(unwrapped, value))
        return value if np.isscalar(value) else np.asarray(value)

    _learn_share(*unwrapped(arguments))
