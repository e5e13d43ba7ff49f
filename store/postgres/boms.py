"""Imported bills of materials."""

import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.bom import BomLine
from partwise.store.postgres.binary_copy import copy_data, numbers

_COLUMNS = BomLine.__struct_fields__


def replace_bom(cursor: Cursor, name: str, lines: Sequence[BomLine]) -> None:
    cursor.execute("LOCK boms IN SHARE ROW EXCLUSIVE MODE")
    remove_bom(cursor, name)
    cursor.execute("INSERT INTO boms (name) VALUES (%s)", [name])
    texts = (
        pa.array([getattr(line, column) for line in lines], pa.string()) for column in _COLUMNS
    )
    data = copy_data([pa.repeat(name, len(lines)), numbers(np.arange(len(lines)), ">i4"), *texts])
    cursor.copy_expert(
        f"COPY bom_lines (bom, line, {', '.join(_COLUMNS)}) FROM STDIN (FORMAT binary)",
        io.BytesIO(data),
    )


def remove_bom(cursor: Cursor, name: str) -> bool:
    cursor.execute("DELETE FROM boms WHERE name = %s", [name])
    return bool(cursor.rowcount)


def list_boms(cursor: Cursor) -> dict[str, int]:
    """The number of lines in each."""
    cursor.execute("SELECT bom, count(*) FROM bom_lines GROUP BY bom ORDER BY bom")
    return dict(cursor.fetchall())


def import_numbers(cursor: Cursor) -> list[int]:
    """One for each bill. They change whenever any line does."""
    cursor.execute("SELECT imported FROM boms ORDER BY imported")
    return [number for (number,) in cursor.fetchall()]


def read_lines(cursor: Cursor) -> list[BomLine]:
    """Where several bills list the contents of one assembly, the latest import holds."""
    cursor.execute(f"""
        SELECT {", ".join(_COLUMNS)}
        FROM (SELECT *, max(imported) OVER (PARTITION BY parent) AS latest
              FROM bom_lines JOIN boms ON name = bom) lines
        WHERE parent IS NULL OR imported = latest ORDER BY imported DESC, line""")
    return [BomLine(*row) for row in cursor.fetchall()]


def catalogue_entries(cursor: Cursor) -> dict[str, tuple[str | None, str | None, str | None]]:
    """Description, maker and category of each listed number that is a part's id or its MPN."""
    cursor.execute("""
        SELECT DISTINCT ON (k.number) k.number, description, manufacturer, category
        FROM catalogue, LATERAL (VALUES (id, 1), (mpn COLLATE "C", 2)) k (number, preference)
        WHERE k.number IN (SELECT number COLLATE "C" FROM bom_lines)
        ORDER BY k.number, preference, source, id""")
    return {number: (text, maker, category) for number, text, maker, category in cursor.fetchall()}
