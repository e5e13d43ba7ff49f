"""The parts, categories and vectors that a search reads from the catalogue itself."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.models.text.scanner import MAX_CELL_BYTES
from partwise.schemas.parts import DESCRIPTION, MPN
from partwise.store.postgres.parts import DELETED
from partwise.store.postgres.search_index import (
    KEY_HASH,
    PART_WITH_KEY,
    TEXT_COLUMNS,
    with_searched_fields,
)

_ROWS_AT_ONCE = 32_768
_BY_KEY = f"""unnest(%(sources)s::text[], %(ids)s::text[]) WITH ORDINALITY k (source, id, place),
    {PART_WITH_KEY} ORDER BY place"""


def freeze(cursor: Cursor) -> None:
    """Have the rest of this transaction see one moment. Call it first."""
    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def category_paths(cursor: Cursor) -> dict[str, tuple[str, ...]]:
    cursor.execute(
        "SELECT json_object_agg(id, levels ORDER BY id) FROM categories WHERE NOT retired"
    )
    return {key: tuple(levels) for key, levels in (cursor.fetchall()[0][0] or {}).items()}


def read_parts(cursor: Cursor, sources: Sequence[str], ids: Sequence[str]) -> pa.Table:
    """`TEXT_COLUMNS` of the parts with these keys, in that order."""
    cursor.execute(
        f"""SELECT p.source, p.id, description, mpn, manufacturer, fields, category
            FROM {_BY_KEY}""",
        {"sources": sources, "ids": ids},
    )
    return with_searched_fields(_text_table(TEXT_COLUMNS, cursor.fetchall()))


def all_descriptions(cursor: Cursor) -> Iterator[pa.Table]:
    """The description and part number of every part, some thousands at a time."""
    with cursor.connection.cursor("descriptions") as stream:
        stream.execute(
            f"SELECT left(description, {MAX_CELL_BYTES}), mpn FROM parts WHERE status <> {DELETED}"
        )
        while rows := stream.fetchmany(_ROWS_AT_ONCE):
            yield _text_table((DESCRIPTION, MPN), rows)


def read_vector(
    cursor: Cursor, source: str, part_id: str
) -> tuple[NDArray[np.float32], str, int] | None:
    """A part's vector (empty if it has none), the version of its word vectors, and its hash."""
    cursor.execute(
        f"""SELECT vector::real[], vectors_version, {KEY_HASH}
            FROM catalogue k WHERE (source, id) = (%s, %s)""",
        [source, part_id],
    )
    row = cursor.fetchone()
    return (np.array(row[0] or [], np.float32), row[1], row[2]) if row else None


def cosines(
    cursor: Cursor, vector: NDArray[np.float32], sources: Sequence[str], ids: Sequence[str]
) -> NDArray[np.float32]:
    """pgvector's cosine between `vector` and each of these parts."""
    cursor.execute(
        f"SELECT 1 - (p.vector <=> %(vector)s::halfvec) FROM {_BY_KEY}",
        {"vector": str(vector.tolist()), "sources": sources, "ids": ids},
    )
    return np.array(cursor.fetchall(), np.float32).ravel()


def duplicate_groups(cursor: Cursor) -> list[list[tuple[str, str, str | None, str | None]]]:
    """Groups of parts with one part number, the largest first: source, id, number, description.

    Parts with no number are grouped by their vectors, which ignore case, order and unit spelling.
    A number has a digit: `N/A` and `TBD` are none.
    """
    cursor.execute(r"""
        SELECT json_agg(json_build_array(source, id, mpn, description) ORDER BY source, id)
        FROM (SELECT *, CASE WHEN mpn ~ '[0-9]'
                             THEN regexp_replace(lower(mpn), '[^[:alnum:]]', '', 'g')
                             ELSE ' ' || md5(halfvec_send(vector)) END COLLATE "C" AS identity
              FROM catalogue) p
        WHERE identity IS NOT NULL
        GROUP BY identity HAVING count(*) > 1 ORDER BY count(*) DESC, identity""")
    return [list(map(tuple, group)) for (group,) in cursor.fetchall()]


def _text_table(names: Sequence[str], rows: Sequence[Sequence[str | None]]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pa.table([pa.array(column, pa.string()) for column in columns], names=list(names))
