"""Reads a query's rows into Arrow, with no Python work per row."""

import io
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.csv
from psycopg2.extensions import cursor as Cursor


def read_table(cursor: Cursor, query: str, columns: Mapping[str, pa.DataType]) -> pa.Table:
    """`query` has its parameters filled in, and selects `columns` in that order."""
    data = io.BytesIO()
    cursor.copy_expert(f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)", data)
    return pyarrow.csv.read_csv(
        pa.BufferReader(data.getbuffer()),
        pyarrow.csv.ReadOptions(
            column_names=list(columns), skip_rows=1, use_threads=False, block_size=1 << 26
        ),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=columns,
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
