"""The search index's segments, and the changes that it has yet to catch up with."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.models.search.segment import SEGMENT_FORMAT
from partwise.models.search.terms import is_searched
from partwise.models.text.scanner import MAX_CELL_BYTES
from partwise.models.text.version import SCANNER_VERSION
from partwise.schemas.parts import CATEGORY, DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE
from partwise.store.postgres.bulk_read import read_table
from partwise.store.postgres.parts import DELETED

FORMAT = SEGMENT_FORMAT * 1000 + SCANNER_VERSION
FIELDS = "fields"
TEXT_COLUMNS = (SOURCE, ID, DESCRIPTION, MPN, MANUFACTURER, FIELDS, CATEGORY)
# The part `p` with the key `k`. Its category is the id as it was decided, so that a later rename,
# merge or retirement needs no indexing. OFFSET 0 keeps each lookup an index probe.
PART_WITH_KEY = f"""LATERAL (
    SELECT source, id, description, mpn, manufacturer, fields::text, vector, model_version,
           CASE WHEN verdict IS NULL THEN accepted_id
                ELSE (SELECT category_id FROM verdicts WHERE number = verdict) END AS category
    FROM parts WHERE (source, id) = (k.source, k.id) AND status <> {DELETED} OFFSET 0) p"""
KEY_HASH = "hashtextextended(k.id, hashtextextended(k.source, 0))"
_FIELDS_DECODER = msgspec.json.Decoder(dict[str, msgspec.Raw])

Arrays = dict[str, pa.Array]


class Stored(NamedTuple):
    id: str
    format: int
    size: int
    live_count: int


class Changed(NamedTuple):
    hashes: NDArray[np.int64]
    """Of the source and id of every changed part, deleted ones too; ascending."""
    parts: pa.Table
    """Those that exist, in the same order: `TEXT_COLUMNS`, `space`, `vector` and `hash`."""


def lock_index(cursor: Cursor) -> None:
    """Wait to be the only one changing this catalogue's index, until the transaction ends."""
    cursor.execute("SET LOCAL lock_timeout = 0")
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext(current_schema()), 20)")


def may_write(cursor: Cursor) -> bool:
    cursor.execute(
        """SELECT has_table_privilege('search_segments', 'INSERT') AND NOT pg_is_in_recovery()
                  AND NOT current_setting('default_transaction_read_only')::boolean"""
    )
    return cursor.fetchall()[0][0]


def pending_changes(cursor: Cursor) -> dict[int, int]:
    """The size of each change, by its number, oldest first."""
    cursor.execute("SELECT number, size FROM search_changes ORDER BY number")
    return dict(cursor.fetchall())


def add_change(cursor: Cursor, sources: Sequence[str], ids: Sequence[str]) -> int:
    cursor.execute(
        "INSERT INTO search_changes (size, sources, ids) VALUES (%s, %s, %s) RETURNING number",
        [len(ids), sources, ids],
    )
    return cursor.fetchall()[0][0]


def drop_changes(cursor: Cursor, numbers: Sequence[int]) -> None:
    cursor.execute("DELETE FROM search_changes WHERE number = ANY(%s)", [list(numbers)])


def start_again(cursor: Cursor) -> None:
    """Drop the index, and mark every part as changed."""
    cursor.execute("""
        DELETE FROM search_segments;
        INSERT INTO search_changes (size, sources, ids)
        SELECT count(*), array_agg(source), array_agg(id)
        FROM (SELECT source, id, row_number() OVER () AS place FROM parts) numbered
        GROUP BY place / 8192""")


def read_changed(cursor: Cursor, numbers: Sequence[int]) -> Changed:
    """The parts that these changes name, as they are now."""
    query = cursor.mogrify(
        f"""SELECT p.source, p.id, left(p.description, {MAX_CELL_BYTES}), p.mpn, p.manufacturer,
                   p.fields, p.category, m.vectors_version, encode(halfvec_send(p.vector), 'hex'),
                   {KEY_HASH}
            FROM search_changes c, unnest(c.sources, c.ids) k (source, id)
            LEFT JOIN {PART_WITH_KEY} ON true
            LEFT JOIN models m ON m.version = p.model_version
            WHERE c.number = ANY(%s::bigint[])""",
        [list(numbers)],
    )
    columns = dict.fromkeys((*TEXT_COLUMNS, "space", "vector"), pa.string()) | {"hash": pa.int64()}
    rows = read_table(cursor, query.decode(), columns)
    hashes, firsts = np.unique(rows["hash"].to_numpy(), return_index=True)
    parts = rows.take(firsts)
    return Changed(hashes, with_searched_fields(parts.filter(parts[ID].is_valid())))


def with_searched_fields(parts: pa.Table) -> pa.Table:
    """Turn the JSON in `FIELDS` into the values that are searched, one to a line."""
    if parts[FIELDS].null_count == len(parts):
        return parts
    texts = [document and _searched_values(document) for document in parts[FIELDS].to_pylist()]
    return parts.set_column(parts.column_names.index(FIELDS), FIELDS, pa.array(texts, pa.string()))


def _searched_values(document: str) -> str:
    fields = _FIELDS_DECODER.decode(document)
    values = (bytes(fields[key]) for key in sorted(filter(is_searched, fields)))
    return "\n".join(
        msgspec.json.decode(value) if value.startswith(b'"') else value.decode()
        for value in values
        if value != b"null"
    )


def decode_vectors(column: pa.ChunkedArray) -> NDArray[np.float32]:
    """`Changed.parts["vector"]` as a matrix. Missing and narrower vectors are filled with zeros."""
    texts = column.combine_chunks().fill_null("")
    texts = pc.ascii_rpad(texts, max(pc.max(pc.binary_length(texts)).as_py(), 12), "0")
    data = bytes.fromhex(
        pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_py()
    )
    return np.frombuffer(data, ">f2").reshape(len(texts), -1)[:, 2:].astype(np.float32)


def list_segments(cursor: Cursor) -> list[Stored]:
    cursor.execute("SELECT id::text, format, size, live_count FROM search_segments ORDER BY id")
    return [Stored(*row) for row in cursor.fetchall()]


def add_segment(cursor: Cursor, size: int, keys: Arrays, terms: Arrays, sketches: Arrays) -> None:
    cursor.execute(
        """INSERT INTO search_segments (format, size, live_count, live, keys, terms, sketches)
           VALUES (%s, %s, %s, %s, %s, %s, %s)""",
        [FORMAT, size, size, _bits(np.ones(size, bool)), *map(_pack, (keys, terms, sketches))],
    )


def read_arrays(cursor: Cursor, segment: str, what: Literal["keys", "terms", "sketches"]) -> Arrays:
    cursor.execute(f"SELECT {what} FROM search_segments WHERE id = %s", [segment])
    batch = pa.ipc.open_stream(pa.py_buffer(cursor.fetchall()[0][0])).read_next_batch()
    return {name: batch[name].values for name in batch.schema.names}


def read_live(cursor: Cursor, segment: Stored) -> NDArray[np.bool_]:
    cursor.execute("SELECT live FROM search_segments WHERE id = %s", [segment.id])
    bits = np.frombuffer(cursor.fetchall()[0][0], np.uint8)
    return np.unpackbits(bits, count=segment.size).view(bool)


def write_live(cursor: Cursor, segment: str, live: NDArray[np.bool_]) -> None:
    """A segment with no live part is dropped."""
    if live.any():
        cursor.execute(
            "UPDATE search_segments SET live = %s, live_count = %s WHERE id = %s",
            [_bits(live), int(live.sum()), segment],
        )
    else:
        cursor.execute("DELETE FROM search_segments WHERE id = %s", [segment])


def _bits(flags: NDArray[np.bool_]) -> bytes:
    return np.packbits(flags).tobytes()


def _pack(arrays: Mapping[str, pa.Array]) -> bytes:
    lists = {name: pa.ListArray.from_arrays([0, len(each)], each) for name, each in arrays.items()}
    batch, sink = pa.record_batch(lists), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()
