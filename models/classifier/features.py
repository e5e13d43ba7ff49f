"""Turns tokens into hashed features. Training and serving both call this, on whole batches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.kernels import Index, forward_only, hash_bytes, inlined, kernel, mix
from partwise.models.text.quantities import SPACE, Text, is_digit
from partwise.models.text.scanner import CODE, LINE_START, QUANTITY, WORD, Tokens, scan
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN, SERIES_LENGTHS

DESCRIPTION_COLUMN, MPN_COLUMN, MAKER_COLUMN, FIRST_FIELD = range(4)
WHOLE_CELL = 0xFFFF
"""In place of a token, for a feature of the cell as a whole."""

# Few enough rows that a chunk's tokens and features stay in the processor's cache.
_CHUNK_ROWS = 2048
_MOST_PER_TOKEN = 64
_LONGEST_PART_NUMBER = 24
_SHORT_FIELD = 4
# The words just after "with" name an accessory: a cable with connectors is no connector.
_WITH = int.from_bytes(b"with", "little")
_ACCESSORY_TOKENS = 4
_LOWER_S, _ZERO, _LOWER_A, _PER, _AT, _TO = b"s0a/@~"

(
    _FORM,
    _PREFIX,
    _MAGNITUDE,
    _UNIT,
    _UNITS,
    _SHAPE,
    _PAIR,
    _SHAPE_PAIR,
    _IN_FIELD,
    _CELL,
    _SERIES,
    _SERIES_SHAPE,
    _FRAGMENT,
    _MAKER,
    _MAKER_SERIES,
    _DECADE,
    _CELL_PAIR,
    _MAKER_WORD,
    _ACCESSORY,
) = range(1000, 1019)


@dataclass(frozen=True)
class Features:
    """Cell `row * columns + column` has the features from `starts[cell]` to `starts[cell + 1]`."""

    keys: NDArray[np.uint64]
    tokens: NDArray[np.uint16]
    """Which token of its cell each feature comes from."""
    starts: NDArray[np.int64]
    columns: int


def columns_for(fields: Sequence[str]) -> tuple[str, ...]:
    return (DESCRIPTION, MPN, MANUFACTURER, *fields)


def scan_parts(parts: pa.Table | pa.RecordBatch, fields: Sequence[str]) -> Iterator[Tokens]:
    """The tokens of a table of parts, a chunk of rows at a time."""
    for batch in parts.to_batches(65_536) if isinstance(parts, pa.Table) else [parts]:
        columns = [_strings(batch, name) for name in columns_for(fields)]
        for first in range(0, len(batch), _CHUNK_ROWS):
            yield scan([column.slice(first, _CHUNK_ROWS) for column in columns], MPN_COLUMN)


def _strings(batch: pa.RecordBatch, name: str) -> pa.Array:
    if name not in batch.schema.names:
        return pa.nulls(len(batch), pa.string())
    column = batch[name]
    return column if column.type == pa.string() else column.cast(pa.string())


def extract(tokens: Tokens) -> Features:
    columns = tokens.columns
    # The worst case; pages that are never written cost nothing.
    keys = np.empty(len(tokens.tokens) * _MOST_PER_TOKEN, np.uint64)
    sources = np.empty(len(keys), np.uint16)
    starts = np.zeros(tokens.rows * columns + 1, np.int64)
    _extract(tokens.tokens, tokens.starts, tokens.forms, tokens.rows, (keys, sources), starts)
    return Features(keys[: starts[-1]], sources[: starts[-1]], starts, columns)


@inlined
def cell_scale(column: int, squares: np.float32) -> np.float32:
    """What a cell's features are multiplied by, given the sum of their squared rarities.

    Each cell carries about the same weight, however long it is. Words that the model does not
    know count too, so a few familiar words in a foreign text stay weak evidence.
    """
    weight = 0.7 if column == MAKER_COLUMN else 1.0 if column == MPN_COLUMN else 1.25
    return np.float32(weight / math.sqrt(squares + 4.0))


@inlined
def _put(out: Any, count: int, kind: int, value: Any, token: int) -> int:
    out[0][count] = mix(value, kind)
    out[1][count] = token
    return count + 1


@inlined
def _shape(forms: Text, start: Index, end: Index, seed: Any, coarseness: int) -> np.uint64:
    """`ab123` hashed as `ab000`, as `ab0` at coarseness 1, or as `a0` at coarseness 2."""
    state, previous = np.uint64(seed), 0
    for index in range(start, end):
        byte = forms[index]
        digit = is_digit(byte)
        sign = _ZERO if digit else _LOWER_A if coarseness == 2 else byte
        counts = (sign != previous) | (coarseness == 0) | ((coarseness == 1) & (not digit))
        state = state * np.uint64(257) + np.uint64(sign) if counts else state
        previous = sign
    return mix(state, 0)


@inlined
def _whole(cell: Any) -> np.uint64:
    state = np.uint64(0)
    for token in cell:
        state = mix(state, token["hash"])
    return state


@inlined
def _part_number(out: Any, count: int, forms: Text, token: Any, place: int) -> int:
    start = np.int64(token["form_start"])
    end = min(token["form_end"], start + _LONGEST_PART_NUMBER)
    for length in SERIES_LENGTHS:
        if start + length <= end:
            count = _put(out, count, _SERIES, hash_bytes(forms, start, start + length, 0), place)
    count = _put(out, count, _SERIES_SHAPE, _shape(forms, start, end, 0, 0), place)
    count = _put(out, count, _SERIES_SHAPE, _shape(forms, start, min(end, start + 6), 1, 0), place)
    for index in range(start + 1, end - 3):
        count = _put(out, count, _FRAGMENT, hash_bytes(forms, index, index + 4, 0), place)
    return count


@inlined
def _maker(out: Any, count: int, forms: Text, name: Any, part_numbers: Any) -> int:
    count = _put(out, count, _MAKER, _whole(name), WHOLE_CELL)
    # Suppliers agree on how a maker's name starts, but not on "Tech" or "Technology Inc".
    start, end = name[0]["form_start"], name[0]["form_end"]
    maker = hash_bytes(forms, start, min(end, start + 5), _MAKER)
    count = _put(out, count, _MAKER_WORD, maker, WHOLE_CELL)
    if len(part_numbers):
        start, end = part_numbers[0]["form_start"], part_numbers[0]["form_end"]
        for length in (2, 4, 6):
            series = hash_bytes(forms, start, min(end, start + length), maker)
            count = _put(out, count, _MAKER_SERIES, mix(series, length), WHOLE_CELL)
        count = _put(out, count, _MAKER_SERIES, _shape(forms, start, end, maker, 2), WHOLE_CELL)
    return count


@inlined
def _token(out: Any, count: int, forms: Text, token: Any, place: int) -> tuple[int, Any, Any]:
    """Add one token's own features: (count, its hash with any plural removed, its shape)."""
    start, end = np.int64(token["form_start"]), np.int64(token["form_end"])
    form = shape = token["hash"]
    if token["kind"] == WORD:
        if end - start > 3 and forms[end - 1] == _LOWER_S and forms[end - 2] != _LOWER_S:
            end -= 1
            form = shape = hash_bytes(forms, start, end, 0)
        # A word shares its first letters with its abbreviations: CAP, CONN.
        for length in (3, 4):
            if end - start >= length:
                count = _put(
                    out, count, _PREFIX, hash_bytes(forms, start, start + length, 0), place
                )
    elif token["kind"] == QUANTITY:
        shape = mix(token["unit"], _UNIT)
        count = _put(out, count, _MAGNITUDE, mix(shape, token["magnitude"]), place)
    elif token["kind"] == CODE:
        shape = _shape(forms, start, end, 0, 1)
        count = _put(out, count, _SHAPE, shape, place)
        # SOIC8 and 8SOIC also count as the SOIC of SOIC-8.
        first = start
        while first < end and is_digit(forms[first]):
            first += 1
        last = first
        while last < end and not is_digit(forms[last]):
            last += 1
        if last - first >= 2:
            count = _put(out, count, _FORM, hash_bytes(forms, first, last, 0), place)
    else:
        shape = _shape(forms, start, end, 0, 0)
    return _put(out, count, _FORM, form, place), form, shape


@inlined
def _role(cell: Any, place: int) -> np.uint64:
    """What sets a quantity apart from a plain one: `@1kV`, `~5V` or `4V/us`. Otherwise zero."""
    if (
        place + 1 < len(cell)
        and cell[place + 1]["joint"] == _PER
        and cell[place + 1]["kind"] == WORD
    ):
        return cell[place + 1]["hash"]
    joint = cell[place]["joint"]
    return np.uint64(joint if joint in (_AT, _TO) else 0)


@inlined
def _text(out: Any, count: int, forms: Text, cell: Any, column: int) -> int:
    once = twice = previous_form = previous_shape = np.uint64(0)
    previous_kind, accessory_end = WORD, 0
    with_hash = mix(0, _WITH)
    for place in range(len(cell)):
        token = cell[place]
        kind = token["kind"]
        if token["joint"] == LINE_START:
            accessory_end = 0
        if place < accessory_end and kind == WORD:
            form = shape = token["hash"]
            count = _put(out, count, _ACCESSORY, form, place)
        else:
            count, form, shape = _token(out, count, forms, token, place)
        if form == with_hash and place > 0:
            accessory_end = place + 1 + _ACCESSORY_TOKENS
        if kind == QUANTITY:
            role = _role(cell, place)
            if role:
                count = _put(
                    out, count, _MAGNITUDE, mix(mix(shape, role), token["magnitude"]), place
                )
            else:
                # From 3 to 30, so that 9 and 11 have something in common.
                count = _put(out, count, _DECADE, mix(shape, token["magnitude"] + 1 >> 1), place)
            unit = np.uint64(1) << np.uint64(token["unit"])
            if not twice & unit:
                count = _put(out, count, _UNIT, mix(shape, once & unit), place)
            twice |= once & unit
            once |= unit
        if column >= FIRST_FIELD:
            count = _put(out, count, _IN_FIELD, mix(form, column), place)
        if token["joint"] != LINE_START:
            if kind != QUANTITY and previous_kind != QUANTITY:
                count = _put(out, count, _PAIR, mix(mix(previous_form, 0), form), place)
            # Each supplier lists quantities in an order of its own.
            listed = kind == previous_kind == QUANTITY and token["joint"] == SPACE
            if (kind != WORD or previous_kind != WORD) and not listed:
                pair = mix(mix(previous_shape, token["joint"]), shape)
                count = _put(out, count, _SHAPE_PAIR, pair, place)
        previous_form, previous_shape, previous_kind = form, shape, kind
    if once:
        count = _put(out, count, _UNITS, once, WHOLE_CELL)
    return _put(out, count, _CELL, mix(_whole(cell), column), WHOLE_CELL)


@inlined
def _likeliest_part_number(description: Any, forms: Text) -> int:
    """The longest code of five characters or more, three of them digits; or -1."""
    best, longest = -1, 4
    for place in range(len(description)):
        start, end = description[place]["form_start"], description[place]["form_end"]
        if description[place]["kind"] == CODE and end - start > longest:
            digits = 0
            for index in range(start, end):
                digits += is_digit(forms[index])
            if digits >= 3:
                best, longest = place, end - start
    return best


@kernel
def _extract(
    tokens: Any, cells: NDArray[np.int64], all_forms: Text, rows: int, room: Any, starts: Any
) -> None:
    forms, out = forward_only(all_forms), (forward_only(room[0]), forward_only(room[1]))
    columns = (len(cells) - 1) // rows
    count = 0
    for row in range(rows):
        description = tokens[cells[row] : cells[row + 1]]
        part_numbers = tokens[cells[MPN_COLUMN * rows + row] : cells[MPN_COLUMN * rows + row + 1]]
        for column in range(columns):
            cell = tokens[cells[column * rows + row] : cells[column * rows + row + 1]]
            if column == MPN_COLUMN:
                found = -1 if len(cell) else _likeliest_part_number(description, forms)
                if found >= 0:
                    cell = description[found : found + 1]
                for place in range(len(cell)):
                    count = _part_number(out, count, forms, cell[place], max(found, place))
            elif len(cell) and column == MAKER_COLUMN:
                count = _maker(out, count, forms, cell, part_numbers)
            elif len(cell):
                count = _text(out, count, forms, cell, column)
                if column >= FIRST_FIELD and len(cell) <= _SHORT_FIELD:
                    pair = mix(mix(_whole(description), column), _whole(cell))
                    count = _put(out, count, _CELL_PAIR, pair, WHOLE_CELL)
            starts[row * columns + column + 1] = count
