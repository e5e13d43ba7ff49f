"""What rows are compared by: word stems, and the units, codes and series that terse parts have."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.search.terms import stem, text_column
from partwise.models.text.scanner import CODE, LINE_START, NUMBER, QUANTITY, WORD, Tokens, scan
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN

# A term is one of these letters, then what it stands for.
STEM, FILLER, UNIT, MAGNITUDE, UNITS, LITERAL, SHAPE, SERIES, MAKER = "wfumalspk"
KIND_WEIGHTS = {
    STEM: 1.0,
    FILLER: 0.0,
    UNIT: 1.5,
    MAGNITUDE: 0.7,
    UNITS: 1.0,
    LITERAL: 0.3,
    SHAPE: 0.5,
    SERIES: 0.7,
    MAKER: 0.7,
}
MOST_CHARACTERS = 300
"""What a row is shows early; the rest of a long text only blurs it."""

# The usual lists of stop words hold "fire", "front", "thick" and "system", which name parts.
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a all an and any are as at be been but by can each etc for from has have if in into is it "
        "its of on onto or our per s so than that the their these they this those to under up via "
        "was we were which will with within you your",
    )
)
_NUMBERS = re.compile(r"[\d.]+")
_SERIES_LENGTH = 3


@dataclass(frozen=True)
class Counted:
    """The terms of some rows. `row` and `term` have an entry for each of the scanner's tokens."""

    terms: pa.Array
    matrix: sparse.csr_array
    """(rows, terms): how often each occurs."""
    tokens: Tokens
    row: NDArray[np.int64]
    term: NDArray[np.int64]
    """The term that stands for the token as a whole."""

    def spelling(self, tokens: NDArray[np.int64]) -> str:
        """The commonest way in which people wrote these tokens."""
        written = Counter(self.tokens.sources(tokens, tokens).to_pylist())
        return written.most_common(1)[0][0]

    def neighbours(self, row_weights: NDArray[np.float32]) -> sparse.csr_array:
        """(terms, contexts): how often each word stands just after, or just before, each term."""
        edge = len(self.terms)
        opens = self.tokens.tokens["joint"] == LINE_START
        before = np.where(opens, edge, np.roll(self.term, 1))
        after = np.where(np.roll(opens, -1), edge, np.roll(self.term, -1))
        weights = row_weights[self.row]
        words = (self.tokens.tokens["kind"] == WORD) & (weights > 0)
        sides = [
            sparse.csr_array((weights[words], (self.term[words], side[words])), (edge, edge + 1))
            for side in (before, after)
        ]
        return sparse.hstack(sides, format="csr")


def count_terms(parts: pa.Table) -> Counted:
    """Reads the description, part number and maker of a table of parts, which is not empty."""
    rows = len(parts)
    series = _start(parts, MPN, _SERIES_LENGTH + 1)
    tokens = scan([_start(parts, DESCRIPTION, MOST_CHARACTERS), series], part_number_column=1)
    found = tokens.tokens
    row = np.repeat(np.arange(2 * rows) % rows, np.diff(tokens.starts))

    # A form's terms are worked out once, however often it occurs.
    encoded = tokens.normal_forms().dictionary_encode()
    distinct = encoded.indices.to_numpy().astype(np.int64) * 8 + found["kind"]
    _, firsts, form = np.unique(distinct, return_index=True, return_inverse=True)
    forms = encoded.take(firsts).dictionary_decode().to_pylist()
    facts = (found[name][firsts].tolist() for name in ("kind", "unit", "magnitude"))
    of_forms = pa.array(map(_terms_of, forms, *facts), pa.list_(pa.string()))

    units = np.zeros(rows, np.uint64)
    np.bitwise_or.at(units, row, np.uint64(1) << found["unit"].astype(np.uint64))
    units >>= np.uint64(1)  # The lowest bit is for tokens with no unit.
    maker = pc.utf8_lower(_start(parts, MANUFACTURER, 5))
    of_rows = [
        pc.binary_join_element_wise(UNITS, pa.array(units, mask=units == 0).cast(pa.string()), ""),
        pc.binary_join_element_wise(MAKER, maker, pc.utf8_lower(_start(parts, MPN, 2)), ""),
    ]

    every = pa.concat_arrays([of_forms.values, *(terms.drop_null() for terms in of_rows)])
    numbered = every.dictionary_encode()
    numbers, starts = numbered.indices.to_numpy(), of_forms.offsets.to_numpy()
    size, split = len(numbered.dictionary), starts[-1]
    by_form = _ones(np.repeat(np.arange(len(forms)), np.diff(starts)), numbers[:split], size)
    whole = np.concatenate([pc.indices_nonzero(t.is_valid()).to_numpy() for t in of_rows])
    matrix = _ones(row, form, len(forms), rows) @ by_form + _ones(
        whole, numbers[split:], size, rows
    )
    return Counted(numbered.dictionary, matrix, tokens, row, numbers[starts[form]].astype(np.int64))


def _terms_of(form: str, kind: int, unit: int, magnitude: int) -> list[str]:
    """The first stands for the token as a whole."""
    if kind == WORD:
        return [FILLER + form if form in _FILLERS else STEM + stem(form)]
    if kind == QUANTITY:
        return [f"{UNIT}{unit}", f"{MAGNITUDE}{unit} {magnitude >> 1}"]
    if kind == CODE:
        return [LITERAL + form, SHAPE + _NUMBERS.sub("0", form)]
    return [LITERAL + form if kind == NUMBER else SERIES + form[:_SERIES_LENGTH]]


def _start(parts: pa.Table, name: str, characters: int) -> pa.Array:
    return pc.utf8_slice_codeunits(text_column(parts, name), 0, characters)


def _ones(
    rows: NDArray[np.integer], columns: NDArray[np.integer], width: int, height: int | None = None
) -> sparse.csr_array:
    shape = (int(rows.max(initial=-1)) + 1 if height is None else height, width)
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape)
