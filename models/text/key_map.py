"""A fixed map from 64-bit hashes to values, which is stored just as it is read.

It is a perfect hash table, as in PTHash. A key chooses a bucket, and the bucket's pilot is a number
that sends each of its keys to a slot that no other key has. So a look-up has no branch to
mispredict and one cache miss, and loading a model builds nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import forward_only, inlined, kernel, prefetch

_KEYS_PER_BUCKET = 4
_LOAD = 0.9
_SPARE = 64
_ATTEMPTS = 16
_AHEAD = 64
_PILOTS = 1 << 16
_HALF = np.uint64(32)


def build_map(
    keys: NDArray[np.uint64], values: NDArray[np.int64]
) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
    """(pilots, slots) for distinct keys. The last of the values is for every other key."""
    # One large table in thousands has a bucket that no pilot suits. Another size deals afresh.
    for spare in range(_SPARE, _SPARE + _ATTEMPTS):
        pilots = np.zeros(len(keys) // _KEYS_PER_BUCKET + spare, np.uint16)
        buckets = _scaled.py_func(keys, len(pilots)).astype(np.int64)  # type: ignore[attr-defined]
        sizes = np.bincount(buckets, minlength=len(pilots))
        # The fullest buckets go first, while most slots are free.
        order = np.lexsort((buckets, -sizes[buckets]))
        taken = np.zeros(int(len(keys) / _LOAD) + spare, np.bool_)
        places = np.empty(len(keys), np.int64)
        if _steer(keys[order], sizes, pilots, taken, places):
            slots = np.tile(np.array([0, values[-1]]), (len(taken) + 1, 1))
            slots[places, 0], slots[places, 1] = keys[order].view(np.int64), values[order]
            return pilots, slots
    raise ValueError("The keys of a map must be distinct hashes.")


@inlined
def _scaled(hashed: Any, count: int) -> Any:
    """A hash as a number below `count`."""
    return (hashed >> _HALF) * np.uint64(count) >> _HALF


@inlined
def _slot(key: np.uint64, pilot: Any, slots: int) -> Any:
    return _scaled(key * (np.uint64(2 * pilot + 1) * np.uint64(0x9E3779B97F4A7C15)), slots)


@kernel
def _steer(keys: Any, sizes: Any, pilots: Any, taken: Any, places: Any) -> bool:
    """Find each bucket's pilot and each key's place. A bucket's keys are neighbours."""
    first = 0
    while first < len(keys):
        bucket = _scaled(keys[first], len(pilots))
        end = first + sizes[bucket]
        for pilot in range(_PILOTS):
            at = first
            while at < end and not taken[_slot(keys[at], pilot, len(taken))]:
                places[at] = _slot(keys[at], pilot, len(taken))
                taken[places[at]] = True
                at += 1
            if at == end:
                pilots[bucket] = pilot
                break
            for undone in range(first, at):
                taken[places[undone]] = False
        else:
            return False
        first = end
    return True


@inlined
def look_up(key_map: Any, keys: NDArray[np.uint64], values: NDArray[np.int64]) -> None:
    """`key_map` is from `build_map`. Each slot is asked for some keys ahead of its use."""
    pilots, slots = key_map
    words, found = forward_only(slots), forward_only(values)
    otherwise = words[slots.size - 1]
    for first in range(0, len(keys) + _AHEAD, _AHEAD):
        for index in range(first, min(first + _AHEAD, len(keys))):
            key = keys[np.uint64(index)]
            slot = _slot(key, pilots[_scaled(key, len(pilots))], len(slots) - 1)
            found[index] = 2 * np.int64(slot)
            prefetch(slots, found[index])
        for index in range(max(first - _AHEAD, 0), min(first, len(keys))):
            stored, value = words[found[index]], words[found[index] + 1]
            found[index] = value if stored == np.int64(keys[np.uint64(index)]) else otherwise
