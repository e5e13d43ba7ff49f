"""The terms by which text is found: the scanner's tokens, and the words hidden inside them."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer
from numpy.typing import NDArray

from partwise.models.text.scanner import CODE, LINE_START, WORD, scan
from partwise.schemas.column_names import Kind, kind_of
from partwise.schemas.descriptive import DESCRIBED_BY
from partwise.schemas.parts import STANDARD_COLUMNS

POSITIONS_PER_COLUMN = 2048

# The words in POS2 and 500HR, but not the letters of X7R or the prefix of AB123.
_WORDS_IN_CODE = re.compile(r"[^\W\d]{3,}|(?<=\d)[^\W\d]{2}$")
_NOT_SEARCHED = (
    Kind.LABEL,
    Kind.PREDICTION,
    Kind.POSITION,
    Kind.BOOKKEEPING,
    Kind.LINK,
    Kind.ID,
    Kind.SOURCE,
)
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """What a word shares with its inflections, and L/H with LH."""
    with _stemming:
        return str(_stemmer.stemWord(word.replace("/", "")))


def is_word(form: str) -> bool:
    return form.replace("/", "").isalpha()


@dataclass(frozen=True)
class Terms:
    """Each occurrence of a term: first the scanner's tokens in order, then those derived."""

    forms: list[str]
    """The distinct normal forms, which `form` indexes."""
    form: NDArray[np.int64]
    token: NDArray[np.int64]
    """The token that each occurrence came from. The members below have one entry per token."""
    tokens: NDArray[np.void]
    row: NDArray[np.int64]
    column: NDArray[np.int64]
    position: NDArray[np.int64]
    """Neighbours differ by one, unless a line or a cell ends between them."""


def find_terms(columns: Sequence[pa.Array]) -> Terms:
    """The terms of string columns of equal length, which is not zero."""
    scanned = scan(columns)
    tokens = scanned.tokens
    encoded = scanned.normal_forms().dictionary_encode()
    own = encoded.indices.to_numpy().astype(np.int64)
    forms: list[str] = encoded.dictionary.to_pylist()
    numbers = dict(zip(forms, range(len(forms)), strict=True))

    def number(form: str) -> int:
        return numbers.setdefault(form, len(numbers))

    codes = np.flatnonzero(tokens["kind"] == CODE)
    distinct, which = np.unique(own[codes], return_inverse=True)
    inside = [list(map(number, _WORDS_IN_CODE.findall(forms[code]))) for code in distinct]
    hidden = pa.array(inside, pa.list_(pa.int64())).take(which)

    # A letter, a slash and a word, such as C/O or W/SHOP, abbreviate something as a whole.
    second = np.flatnonzero(tokens["joint"] == ord("/"))
    before, after = tokens[second - 1], tokens[second]
    first = (second - 1)[
        (before["kind"] == WORD)
        & (after["kind"] == WORD)
        & (before["end"] - before["start"] == 1)
        & (before["end"] + 1 == after["start"])
    ]
    slashed = [number(f"{forms[own[at]]}/{forms[own[at + 1]]}") for at in first]

    cell = np.repeat(np.arange(len(scanned.starts) - 1), np.diff(scanned.starts))
    steps = np.cumsum(1 + (tokens["joint"] == LINE_START))
    within = np.minimum(steps - steps[scanned.starts[cell]], POSITIONS_PER_COLUMN - 2)
    column, row = np.divmod(cell, scanned.rows)
    return Terms(
        list(numbers),
        np.concatenate([own, hidden.flatten().to_numpy(), np.array(slashed, np.int64)]),
        np.concatenate(
            [np.arange(len(own)), codes[pc.list_parent_indices(hidden).to_numpy()], first]
        ),
        tokens,
        row,
        column,
        column * POSITIONS_PER_COLUMN + within,
    )


def text_column(parts: pa.Table, name: str) -> pa.Array:
    """One column of a table of parts, which may lack it."""
    if name not in parts.column_names:
        return pa.nulls(len(parts), pa.string())
    return parts[name].combine_chunks().cast(pa.string())


def is_searched(field: str) -> bool:
    """Prices, quantities, links and unconfirmed labels would only add false matches."""
    return field not in (*STANDARD_COLUMNS, DESCRIBED_BY) and kind_of(field) not in _NOT_SEARCHED


def further_text(parts: pa.Table) -> pa.Array:
    """The further fields of each part that are searched, one to a line."""
    names = sorted(filter(is_searched, parts.column_names))
    if not names:
        return pa.nulls(len(parts), pa.string())
    cells = [text_column(parts, name).fill_null("") for name in names]
    return pc.binary_join_element_wise(*cells, "\n")


@lru_cache(maxsize=4096)
def forms_of(text: str) -> tuple[str, ...]:
    """The normal forms of a few typed words. A lone C/O is one."""
    terms = find_terms([pa.array([text], pa.string())])
    forms = [terms.forms[form] for form in terms.form]
    is_slashed = len(terms.tokens) == 2 and "/" in forms[-1]
    return tuple(forms[-1:] if is_slashed else forms[: len(terms.tokens)])
