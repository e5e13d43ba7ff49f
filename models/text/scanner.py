"""The one scanner: text in, each token's kind, normal form and source span out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.kernels import forward_only, hash_bytes, inlined, kernel, load_word, store_word
from partwise.models.text.folding import MAX_FOLDED_BYTES, SPELLINGS, decode, learn_spellings
from partwise.models.text.quantities import (
    DOT,
    LOWER_X,
    SPACE,
    Text,
    is_digit,
    is_letter,
    is_times,
    read_quantity,
    write_quantity,
)
from partwise.models.text.units import NOT_A_UNIT

MAX_CELL_BYTES = 2048
"""Only this much of a cell is read: what a part is shows long before then."""

WORD, NUMBER, QUANTITY, CODE, PART_NUMBER = range(5)
LINE_START, HYPHEN = b"\n-"

TOKEN = np.dtype(
    [
        ("hash", "u8"),  # Of the normal form.
        ("start", "i4"),  # The span in its cell, in bytes.
        ("end", "i4"),
        ("form_start", "i4"),  # The normal form, in Tokens.forms.
        ("form_end", "i4"),
        ("kind", "u1"),
        ("joint", "u1"),  # The first punctuation since the previous token, or a space.
        ("unit", "u1"),
        ("magnitude", "i1"),  # In half decades.
    ],
    align=True,
)
_LOOK_AHEAD = 8
_HIGH_BITS = np.uint64(0x8080808080808080)
_CASE_BITS = np.uint64(0x2020202020202020)
_FOLDED_BYTES = MAX_CELL_BYTES * MAX_FOLDED_BYTES // 2 + 2 * _LOOK_AHEAD + MAX_FOLDED_BYTES
_LONGEST_QUANTITY = 32


@dataclass(frozen=True)
class Tokens:
    """The tokens of several columns. Cell `column * rows + row` is `starts[cell:cell + 2]`."""

    tokens: NDArray[np.void]
    starts: NDArray[np.int64]
    forms: Text
    rows: int
    cells: pa.Array

    @property
    def columns(self) -> int:
        return len(self.cells) // self.rows

    def sources(self, first: NDArray[np.int64], last: NDArray[np.int64]) -> pa.Array:
        """The original text from each `first` token to the `last`, which is in the same cell."""
        import pyarrow.compute as pc

        text, offsets = _bytes_of(self.cells)
        begins = self.tokens["start"][first]
        ends = np.zeros(len(first) + 1, np.int32)
        np.cumsum(self.tokens["end"][last] - begins, out=ends[1:])
        begins += offsets[np.searchsorted(self.starts, first, "right") - 1]
        copies = np.empty(ends[-1], np.uint8)
        _copy_spans(text, begins, ends, copies)
        return pc.utf8_trim_whitespace(_as_strings(ends, copies))

    def normal_forms(self) -> pa.Array:
        """Every token's normal form, in order."""
        offsets = np.concatenate([[0], self.tokens["form_end"]]).astype(np.int32)
        return _as_strings(offsets, self.forms)


def _as_strings(offsets: NDArray[np.int32], text: Text) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _bytes_of(cells: pa.Array) -> tuple[Text, NDArray[np.int32]]:
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1)
    text = np.frombuffer(cells.buffers()[2] or b"", np.uint8)[: offsets[-1]]
    text.flags.writeable = offsets.flags.writeable = False  # One compiled signature for all.
    return text, offsets


@kernel
def _copy_spans(text: Text, begins: Any, ends: Any, copies: Text) -> None:
    source, target = forward_only(text), forward_only(copies)
    for span in range(len(begins)):
        for offset in range(ends[span + 1] - ends[span]):
            target[ends[span] + offset] = source[begins[span] + offset]


def scan(columns: Sequence[pa.Array], part_number_column: int = -1) -> Tokens:
    """Scan string columns of equal length. A null is an empty cell.

    Each line of the part number column is one token, whatever its punctuation.
    """
    rows = len(columns[0])
    cells = pa.concat_arrays(columns)
    text, offsets = _bytes_of(cells)
    lengths = np.minimum(np.diff(offsets), MAX_CELL_BYTES)
    if cells.null_count:  # Arrow lets a null keep the bytes that it had.
        present = np.unpackbits(np.frombuffer(cells.buffers()[0], np.uint8), bitorder="little")
        lengths *= present[: len(cells)]
    size = int(lengths.sum())
    # The worst cases; pages that are never written cost nothing.
    tokens = np.empty(size * 2 + 1, TOKEN)
    forms = np.empty(size * 8 + _LONGEST_QUANTITY, np.uint8)
    starts = np.zeros(len(cells) + 1, np.int64)
    folded, origins = np.empty(_FOLDED_BYTES, np.uint8), np.empty(_FOLDED_BYTES, np.int32)
    whole = part_number_column * rows
    source = (text, offsets, lengths, SPELLINGS)
    while not _scan(source, whole, whole + rows, (folded, origins, forms), tokens, starts):
        learn_spellings(text)
    return Tokens(tokens[: starts[-1]], starts, forms, rows, cells)


@inlined
def _fold(
    text: Text, start: Any, end: int, spellings: Any, folded: Text, origins: NDArray[np.int32]
) -> int:
    """Write a cell's plain spelling, noting where in the cell each byte came from.

    Gives its length, or -1 on meeting a character with no spelling yet.
    """
    length = 0
    at = start
    while at < end:
        if at + 8 <= len(text) and not load_word(text, at) & _HIGH_BITS:
            store_word(folded, length, load_word(text, at))
            for offset in range(8):
                origins[length + offset] = at - start + offset
            length += min(8, end - at)
            at += min(8, end - at)
            continue
        byte = text[np.uint64(at)]
        if byte < 0x80:
            folded[length] = byte
            origins[length] = at - start
            length += 1
            at += 1
            continue
        code_point, width = decode(text, at)
        spelling = spellings[np.uint64(code_point)]
        if spelling == 0:
            return -1
        for _ in range(np.int64(spelling >> np.uint64(56)) & 7):
            folded[length] = spelling & np.uint64(0xFF)
            origins[length] = at - start
            spelling >>= np.uint64(8)
            length += 1
        at += width
    for ahead in range(_LOOK_AHEAD):
        folded[length + ahead] = SPACE
        origins[length + ahead] = at - start
    return length


@inlined
def _read_word(folded: Text, at: int) -> tuple[int, int]:
    """The end and kind of a run of letters and digits. It ends at the x of 4x4."""
    letters = digits = False
    while True:
        byte = folded[at]
        if is_digit(byte):
            digits = True
            if is_times(folded, at + 1):
                at += 1
                break
        elif is_letter(byte):
            letters = True
        elif not (byte == DOT and is_digit(folded[at - 1]) and is_digit(folded[at + 1])):
            break
        at += 1
    return at, CODE if letters and digits else WORD if letters else NUMBER


@inlined
def _copy_lower_case(folded: Text, start: int, end: int, forms: Text, at: int) -> int:
    """Digits and points have the lower-case bit already; bytes beyond ASCII must not get it."""
    for offset in range(0, end - start, 8):
        word = load_word(folded, start + offset)
        store_word(forms, at + offset, word | (~word >> np.uint64(2) & _CASE_BITS))
    return at + end - start


@inlined
def _drop_punctuation(
    forms: Text, start: int, end: int, folded: Text, source: int, point: int
) -> int:
    """Keep the letters and digits of a copy, and `point`."""
    at = start
    for offset in range(end - start):
        byte = folded[source + offset]
        forms[at] = forms[start + offset]
        at += is_letter(byte) | is_digit(byte) | (byte == point)
    return at


@kernel
def _scan(
    source: tuple[Text, NDArray[np.int32], NDArray[np.int32], NDArray[np.uint64]],
    first_part_number: int,
    end_of_part_numbers: int,
    buffers: tuple[Text, NDArray[np.int32], Text],
    tokens: Any,
    starts: NDArray[np.int64],
) -> bool:
    text, offsets, lengths, spellings = source
    folded, origins = forward_only(buffers[0]), forward_only(buffers[1])
    forms = forward_only(buffers[2])
    count = form_end = 0
    for cell in range(len(lengths)):
        start = np.int64(offsets[cell])
        length = _fold(text, start, start + lengths[cell], spellings, folded, origins)
        if length < 0:
            return False
        at = 0
        joint = LINE_START
        while at < length:
            byte = folded[at]
            starts_number = is_digit(byte) or (
                byte == DOT and is_digit(folded[at + 1]) and (at == 0 or folded[at - 1] == SPACE)
            )
            if not (starts_number or is_letter(byte)):
                if byte == LINE_START or (joint == SPACE and byte not in (9, 13)):
                    joint = byte
                at += 1
                continue

            form_start = form_end
            unit = magnitude = 0
            end = at
            if first_part_number <= cell < end_of_part_numbers:
                kind = PART_NUMBER
                while end < length and folded[end] != LINE_START:
                    end += 1
            elif starts_number:
                end, unit, digits, power = read_quantity(folded, at, joint != HYPHEN)
                kind = NUMBER if unit == NOT_A_UNIT else QUANTITY
                if kind == QUANTITY:
                    form_end, magnitude = write_quantity(forms, form_start, unit, digits, power)
                elif is_letter(folded[end]) and not is_times(folded, end):
                    end, kind = _read_word(folded, end)[0], CODE
            else:
                end, kind = _read_word(folded, at)
            if kind != QUANTITY:
                form_end = _copy_lower_case(folded, at, end, forms, form_start)
            if kind == PART_NUMBER or (starts_number and kind != QUANTITY and end - at > 4):
                # In a number, only the comma of 5,000 is dropped.
                point = -1 if kind == PART_NUMBER else DOT
                form_end = _drop_punctuation(forms, form_start, form_end, folded, at, point)

            after = end
            while origins[after] == origins[end - 1]:  # The rest of one character's spelling.
                after += 1
            token = tokens[np.uint64(count)]
            token["start"], token["end"] = origins[at], origins[after]
            token["form_start"], token["form_end"] = form_start, form_end
            token["kind"], token["joint"] = kind, joint
            token["unit"], token["magnitude"] = unit, magnitude
            count += 1
            at, joint = end, SPACE
            if is_times(folded, at):
                at, joint = at + 1, LOWER_X
        starts[cell + 1] = count
    for index in range(count):
        token = tokens[index]
        token["hash"] = hash_bytes(forms, token["form_start"], token["form_end"], 0)
    return True
