"""Parquet, one batch in memory at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from partwise.files.source import CHUNK_ROWS, Chunk, Source, distinct_names


class ParquetFile(Source):
    def __init__(self, path: Path) -> None:
        self._path = path
        with pq.ParquetFile(path) as file:
            stored = file.schema_arrow
            self.row_count = file.metadata.num_rows
        self.schema = pa.schema(zip(distinct_names(stored.names), stored.types, strict=True))

    def chunks(self) -> Iterator[Chunk]:
        number = 1
        with pq.ParquetFile(self._path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(CHUNK_ROWS):
                rows = pa.table(batch.columns, schema=self.schema)
                yield Chunk(rows, np.arange(number, number + len(rows)))
                number += len(rows)
