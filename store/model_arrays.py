"""Named arrays in the safetensors format, laid out so that they are used where they are read.

The safetensors library copies each array as it reads, with the GIL held, and cannot be asked to
start one on a cache line.
"""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_CACHE_LINE = 64
_LENGTH_BYTES = 8
_DTYPES = {"BOOL": np.dtype("?"), "F32": np.dtype("<f4")} | {
    f"{kind.upper()}{8 * size}": np.dtype(f"<{kind}{size}")
    for kind in "iu"
    for size in (1, 2, 4, 8)
}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


class _Entry(msgspec.Struct, frozen=True):
    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


def encode_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """The format allows no padding, so arrays of the roundest sizes go first, to keep aligned."""
    names = sorted(arrays, key=lambda name: -np.gcd(arrays[name].nbytes, _CACHE_LINE))
    entries, end = {}, 0
    for name in names:
        array = arrays[name]
        entries[name] = _Entry(_DTYPE_NAMES[array.dtype], array.shape, (end, end + array.nbytes))
        end += array.nbytes
    header = msgspec.json.encode(entries)
    header += b" " * (-(_LENGTH_BYTES + len(header)) % _CACHE_LINE)
    contents = (np.ascontiguousarray(arrays[name]).data for name in names)
    return b"".join([len(header).to_bytes(_LENGTH_BYTES, "little"), header, *contents])


def decode_arrays(content: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
    """Views of `content`, whose checksum the caller has verified."""
    start = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES].data, "little")
    entries = msgspec.json.decode(content[_LENGTH_BYTES:start].data, type=dict[str, _Entry])
    return {
        name: np.ndarray(entry.shape, _DTYPES[entry.dtype], content, start + entry.data_offsets[0])
        for name, entry in entries.items()
    }
