"""Postgres's binary COPY format, built a column at a time with no Python work per row."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_TRAILER = b"\xff\xff"
_NOTHING = pa.scalar(b"", pa.binary())
_NULL_LENGTH = pa.scalar(-1, pa.int32())
_JSONB_VERSION = pa.scalar(b"\x01", pa.binary())


def copy_data(columns: Iterable[pa.Array]) -> bytes:
    """The COPY stream of one or more rows. Each column is text, or comes from a function here."""
    cells = [column.view(pa.binary()) for column in columns]
    height = len(cells[0])
    # All columns' lengths at once: in a small batch, each call costs more than its rows do.
    lengths = pc.coalesce(pc.binary_length(pa.chunked_array(cells)), _NULL_LENGTH)
    prefixes = numbers(lengths.to_numpy(), ">i4")
    pieces = []
    for place, column in enumerate(cells):
        pieces += [prefixes.slice(place * height, height), column]
    count = pa.scalar(len(cells).to_bytes(2), pa.binary())
    rows = pc.binary_join_element_wise(count, *pieces, _NOTHING, null_handling="skip")
    _, offsets, data = rows.buffers()
    size = np.frombuffer(offsets, np.int32)[len(rows)]
    return b"".join((_HEADER, memoryview(data)[:size], _TRAILER))


def numbers(values: NDArray[np.generic], dtype: str, present: pa.Array | None = None) -> pa.Array:
    """A column of the big-endian `dtype`, NULL where `present` is false."""
    packed = np.ascontiguousarray(values, dtype)
    width = packed.nbytes // len(packed)
    offsets = np.arange(0, packed.nbytes + 1, width, dtype=np.int32)
    validity = None if present is None else present.buffers()[1]
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(packed)]
    return pa.Array.from_buffers(pa.binary(), len(packed), buffers)


def jsonb(documents: pa.Array) -> pa.Array:
    """A `jsonb` column from encoded JSON."""
    return pc.binary_join_element_wise(_JSONB_VERSION, documents, _NOTHING)


def halfvecs(vectors: NDArray[np.float32]) -> pa.Array:
    """A pgvector `halfvec` column. A zero vector has no direction, so it becomes NULL."""
    rows, dimensions = vectors.shape
    words = np.zeros((rows, dimensions + 2), np.uint16)
    words[:, 0] = dimensions
    words[:, 2:] = vectors.astype(np.float16).view(np.uint16)
    return numbers(words, ">u2", present=pa.array(vectors.any(axis=1)))
