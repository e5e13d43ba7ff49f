"""Imported bills of materials."""

import io

import numpy as np
import pyarrow as pa
from psycopg2.extensions import cursor as Cursor

from partwise.models.search.structure import LINE_SCHEMA
from partwise.models.text.codes import text_codes
from partwise.store.postgres.binary_copy import copy_data, numbers
from partwise.store.postgres.bulk_read import read_table

_COLUMNS = ", ".join(LINE_SCHEMA.names)


def replace_bom(cursor: Cursor, name: str, lines: pa.Table) -> None:
    cursor.execute("LOCK boms IN SHARE ROW EXCLUSIVE MODE")
    remove_bom(cursor, name)
    cursor.execute("INSERT INTO boms (name) VALUES (%s)", [name])
    texts = (column.combine_chunks() for column in lines.columns)
    data = copy_data([pa.repeat(name, len(lines)), numbers(np.arange(len(lines)), ">i4"), *texts])
    statement = f"COPY bom_lines (bom, line, {_COLUMNS}) FROM STDIN (FORMAT binary)"
    cursor.copy_expert(statement, io.BytesIO(data), size=1 << 20)


def remove_bom(cursor: Cursor, name: str) -> bool:
    cursor.execute("DELETE FROM boms WHERE name = %s", [name])
    existed = bool(cursor.rowcount)
    cursor.execute("DELETE FROM bom_lines WHERE bom = %s", [name])
    return existed


def list_boms(cursor: Cursor) -> dict[str, int]:
    """The number of lines in each."""
    cursor.execute("SELECT bom, count(*) FROM bom_lines GROUP BY bom ORDER BY bom")
    return dict(cursor.fetchall())


def import_numbers(cursor: Cursor) -> list[int]:
    """One for each bill. They change whenever any line does."""
    cursor.execute("SELECT imported FROM boms ORDER BY imported")
    return [number for (number,) in cursor.fetchall()]


def read_lines(cursor: Cursor) -> pa.Table:
    """Where several bills list the contents of one assembly, the latest import holds."""
    lines = read_table(
        cursor,
        f"SELECT {_COLUMNS}, imported, line FROM bom_lines JOIN boms ON name = bom",
        dict.fromkeys(LINE_SCHEMA.names, pa.string())
        | dict.fromkeys(("imported", "line"), pa.int64()),
    )
    parents, imported = text_codes(lines["parent"]), lines["imported"].to_numpy()
    latest = np.zeros(len(lines), np.int64)
    np.maximum.at(latest, parents, imported)
    order = np.lexsort((lines["line"].to_numpy(), -imported))
    holds = (parents < 0) | (imported == latest[parents])
    return lines.select(LINE_SCHEMA.names).take(order[holds[order]])
