"""Memory for large arrays that are read at random."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE = 64
_HUGE_PAGE = 2 << 20


def aligned(arrays: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
    """Copies that start on cache lines, in one block for which numpy asks for huge pages."""
    sizes = [array.nbytes + -array.nbytes % _CACHE_LINE for array in arrays]
    block = np.empty(sum(sizes) + 2 * _HUGE_PAGE, np.uint8)
    start = -block.ctypes.data % _HUGE_PAGE
    copies: list[NDArray[Any]] = []
    for array, size in zip(arrays, sizes, strict=True):
        copies.append(np.ndarray(array.shape, array.dtype, block, start))
        copies[-1][...] = array
        start += size
    return copies
