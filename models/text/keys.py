"""A hash table from 64-bit keys to their position in an array of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import inlined, kernel, prefetch

MISSING = -1
_AHEAD = 48


class KeyTable:
    """Finds many keys at once. `keys` alone describes it, so only they need storing."""

    _count: int

    def __init__(self, keys: NDArray[np.uint64] | None = None) -> None:
        self._fill(np.empty(0, np.uint64) if keys is None else keys, room=0)

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> NDArray[np.uint64]:
        return self._keys[: self._count]

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The position of each key, or `MISSING`."""
        positions = np.empty(len(keys), np.int32)
        _find(self._slots, keys, positions)
        return positions

    def add(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The position of each key, appending those that are new."""
        if self._count + len(keys) > len(self._keys):
            self._fill(self.keys, room=self._count + len(keys))
        positions = np.empty(len(keys), np.int32)
        self._count = _add(self._slots, self._keys, self._count, keys, positions)
        return positions

    def _fill(self, keys: NDArray[np.uint64], room: int) -> None:
        self._keys = np.empty(len(keys) + room, np.uint64)
        self._slots = np.zeros(_slots_for(len(self._keys)), np.uint64)
        self._count = 0
        self.add(np.array(keys))


# A slot is one word, so a look-up costs one cache miss: the key's top 40 bits, then position + 1.
# With the bits that chose the slot, a false match is rarer than one in a trillion look-ups.
_POSITION = np.uint64((1 << 24) - 1)
MAX_KEYS = int(_POSITION) - 1


def _slots_for(keys: int) -> int:
    return 1 << (keys * 4 // 3).bit_length()


@inlined
def _slot_of(slots: Any, key: np.uint64) -> np.uint64:
    """Where in `slots` the key is, or would go."""
    mask = np.uint64(len(slots) - 1)
    slot = key & mask
    while (slots[slot] ^ key) > _POSITION and slots[slot] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _find(
    slots: NDArray[np.uint64], keys: NDArray[np.uint64], positions: NDArray[np.int32]
) -> None:
    for index in range(len(keys)):
        prefetch(slots, keys[min(index + _AHEAD, len(keys) - 1)] & np.uint64(len(slots) - 1))
        positions[index] = np.int32(slots[_slot_of(slots, keys[index])] & _POSITION) - 1


@kernel
def _add(
    slots: NDArray[np.uint64],
    known: NDArray[np.uint64],
    count: int,
    keys: NDArray[np.uint64],
    positions: NDArray[np.int32],
) -> int:
    for index in range(len(keys)):
        prefetch(slots, keys[min(index + _AHEAD, len(keys) - 1)] & np.uint64(len(slots) - 1))
        slot = _slot_of(slots, keys[index])
        if slots[slot] == 0 and count < MAX_KEYS:
            known[count] = keys[index]
            count += 1
            slots[slot] = (keys[index] & ~_POSITION) | np.uint64(count)
        positions[index] = np.int32(slots[slot] & _POSITION) - 1
    return count
