"""Parquet, one batch in memory at a time."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from partwise.files.source import CHUNK_ROWS, Chunk, Source, check_unpacked, distinct_names

_CHUNK_BYTES = 100_000_000
# What a value takes in memory at least, though a run of them takes next to nothing in the file.
_VALUE_BYTES = 4


class ParquetFile(Source):
    def __init__(self, path: Path) -> None:
        self._path, self._size = path, path.stat().st_size
        with pq.ParquetFile(path) as file:
            stored = file.schema_arrow
            metadata = file.metadata
        self.row_count = metadata.num_rows
        self.schema = pa.schema(zip(distinct_names(stored.names), stored.types, strict=True))
        pieces = [
            metadata.row_group(group).column(column)
            for group in range(metadata.num_row_groups)
            for column in range(metadata.num_columns)
        ]
        stated = (
            max(each.total_uncompressed_size, each.num_values * _VALUE_BYTES) for each in pieces
        )
        check_unpacked(sum(stated), self._size)
        texts = {
            column.path
            for column, each in zip(itertools.cycle(metadata.schema), pieces, strict=False)
            if each.physical_type == "BYTE_ARRAY" and each.has_dictionary_page
        }
        widest = _widest_row(path, sorted(texts))
        self._chunk_rows = min(CHUNK_ROWS, _CHUNK_BYTES // (widest + 1) + 1)

    def chunks(self) -> Iterator[Chunk]:
        number, unpacked = 1, 0
        with pq.ParquetFile(self._path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(self._chunk_rows):
                unpacked += batch.nbytes
                check_unpacked(unpacked, self._size)
                # Arrow takes the file's word that its text is UTF-8, and so does every kernel.
                batch.validate(full=True)
                rows = pa.table(batch.columns, schema=self.schema)
                yield Chunk(rows, np.arange(number, number + len(rows)))
                number += len(rows)


def _widest_row(path: Path, columns: list[str]) -> int:
    """The most that a row can take from these columns' dictionaries, which any row may repeat."""
    widest = 0
    with pq.ParquetFile(
        path, read_dictionary=columns, buffer_size=1 << 20, pre_buffer=False
    ) as file:
        for group in range(file.num_row_groups if columns else 0):
            # The first row brings each whole dictionary with it.
            for first in itertools.islice(file.iter_batches(1, [group], columns), 1):
                widest = max(widest, sum(map(_longest_entry, first.columns)))
    return widest


def _longest_entry(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.max(pc.binary_length(array.dictionary)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_longest_entry, array.flatten()))
    return _longest_entry(array.values) if pa.types.is_nested(array.type) else 0
