"""Cells of any type as text."""

import datetime
import functools
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

INVISIBLE = "\x00\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
PADDING = " \t\r\n\x0b\x0c\x1a\u00a0\u2007\u2009\u202f\u3000" + INVISIBLE

# What tools and people write in a cell that has no value.
_PLACEHOLDERS = pc.SetLookupOptions(
    pa.array(["~", "-", "--", "–", "—", "?", "n/a", "N/A", "#N/A", "NULL", "null", "NaN", "nan"])
)

_FORMULA = r"'*(?:[\t\r]|\s*[=+\-@])"
_SIGNED_NUMBER = r"^[+\-]\d+(?:\.\d+)?$"


def cell_text(value: Any) -> str | None:
    """One value as a person would type it: Excel's 123.0 is `123`. None if it is empty."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return msgspec.json.encode(value, enc_hook=str).decode()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column as strings. The items of a list are joined by line breaks."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        lists = column.cast(pa.large_list(kind.value_type))
        items = pc.fill_null(as_text(lists.values), "")
        joined = pc.binary_join(pa.LargeListArray.from_arrays(lists.offsets, items), "\n")
        return pc.if_else(lists.is_valid(), joined, None)
    if pa.types.is_float64(kind):
        # Arrow writes a 12-digit part number that was stored as a float with an exponent.
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
        digits = pc.if_else(whole, column, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(digits, pc.if_else(pc.is_nan(column), None, column).cast(pa.string()))
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array([cell_text(value) for value in to_python(column)], pa.string())


def to_python(column: pa.Array) -> list[Any]:
    """Python's own types hold no nanoseconds, so times that have some become text."""
    try:
        return column.to_pylist()
    except ValueError:
        return column.cast(_nanoseconds_as_text(column.type)).to_pylist()


def _nanoseconds_as_text(kind: pa.DataType) -> pa.DataType:
    inner = [kind.field(at) for at in range(kind.num_fields)]
    inner = [field.with_type(_nanoseconds_as_text(field.type)) for field in inner]
    if pa.types.is_map(kind):
        return pa.map_(*inner[0].type)
    if inner:
        return pa.struct(inner) if pa.types.is_struct(kind) else pa.large_list(*inner)
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def trimmed(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column as strings without padding, and null where nothing is left."""
    text = pc.utf8_trim(as_text(column), PADDING)
    return blanked(text, pc.equal(pc.binary_length(text), 0))


def meaningful(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`trimmed`, and null also for placeholders such as `n/a`."""
    return without_placeholders(trimmed(column))


def without_placeholders(text: pa.Array) -> pa.Array:
    return blanked(text, pc.is_in(text, options=_PLACEHOLDERS))


def blanked(text: pa.Array, where: pa.Array) -> pa.Array:
    """`text`, with null wherever `where` is true."""
    return pc.if_else(pc.fill_null(where, False), None, text) if pc.any(where).as_py() else text


def joined_lines(columns: Sequence[pa.Array]) -> pa.Array:
    """Each row's distinct values, one to a line."""
    joined = columns[0]
    for position, column in enumerate(columns[1:], 1):
        repeats = (pc.equal(column, earlier) for earlier in columns[:position])
        column = blanked(column, functools.reduce(pc.or_kleene, repeats))
        joined = pc.coalesce(pc.binary_join_element_wise(joined, column, "\n"), joined, column)
    return joined


def mask(flags: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
    """Arrow booleans for numpy, with null as false."""
    return pc.fill_null(flags, False).to_numpy(zero_copy_only=False)


def matching(text: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return mask(pc.match_substring_regex(text, pattern))


def escape_formulas(text: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run. `unescape_formulas` undoes it."""
    risky = pc.match_substring_regex(text, f"^{_FORMULA}")
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)


def unescape_formulas(text: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(text, "'")).as_py():
        return text
    escaped = pc.match_substring_regex(text, f"^'{_FORMULA}")
    return pc.if_else(escaped, pc.binary_replace_slice(text, 0, 1, ""), text)
