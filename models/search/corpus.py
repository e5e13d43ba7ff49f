"""A catalogue's wording as sentences, from which a vocabulary is learned."""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from partwise.models.search.terms import find_terms, is_word, text_column
from partwise.schemas.parts import DESCRIPTION, MPN

FIGURE = "#"
"""Stands for any run of numbers, sizes and codes."""
BASE = "="
"""Starts the token of a base part number, which comes first in its sentence."""

_MOST_TOKENS = 1_200_000
_CHUNK_ROWS = 32_768
_LONGEST_WORD = 24
_LONGEST_SENTENCE = 60
# N33 of N33-1068-199AC3; where there is no separator, the first five characters.
_BASE_NUMBER = r"^\W*(?P<base>[[:alnum:]]{1,5})"


def read_sentences(tables: Iterable[pa.Table]) -> list[list[str]]:
    """The distinct sentences of tables of parts, whatever the order of their rows.

    Repeats are dropped, since a template that is used often says nothing new. Of a very large
    catalogue an even sample is kept.
    """
    kept: set[str] = set()
    tokens, limit = 0, 1 << 32
    for table in tables:
        for start in range(0, len(table), _CHUNK_ROWS):
            new = set(_sentences(table.slice(start, _CHUNK_ROWS))) - kept
            new = {line for line in new if zlib.crc32(line.encode()) < limit}
            kept |= new
            tokens += sum(line.count(" ") + 1 for line in new)
            while tokens > _MOST_TOKENS:
                limit = limit * 3 // 4
                kept = {line for line in kept if zlib.crc32(line.encode()) < limit}
                tokens = sum(line.count(" ") + 1 for line in kept)
    shared: dict[str, str] = {}
    return [
        [shared.setdefault(word, word) for word in line.split()[:_LONGEST_SENTENCE]]
        for line in sorted(kept)
    ]


def _sentences(parts: pa.Table) -> Iterator[str]:
    terms = find_terms([text_column(parts, DESCRIPTION)])
    spelt = [
        form if is_word(form) and len(form) <= _LONGEST_WORD else FIGURE for form in terms.forms
    ]
    is_figure = np.array([form == FIGURE for form in spelt], bool)[terms.form]
    is_slashed = np.array(["/" in form for form in spelt], bool)[terms.form]
    keep = np.ones(len(terms.form), bool)
    keep[terms.token[is_slashed]] = keep[terms.token[is_slashed] + 1] = False
    order = np.flatnonzero(keep)[np.argsort(terms.token[keep], kind="stable")]
    rows, is_figure = terms.row[terms.token[order]], is_figure[order]
    repeats = np.zeros(len(order), bool)
    repeats[1:] = is_figure[1:] & is_figure[:-1] & (rows[1:] == rows[:-1])
    words = pa.array(spelt, pa.string()).take(terms.form[order[~repeats]])
    starts = np.searchsorted(rows[~repeats], np.arange(len(parts) + 1)).astype(np.int32)
    lines = pc.binary_join(pa.ListArray.from_arrays(starts, words), " ")
    bases = pc.struct_field(pc.extract_regex(text_column(parts, MPN), _BASE_NUMBER), "base")
    for base, line in zip(pc.utf8_lower(bases).to_pylist(), lines.to_pylist(), strict=True):
        if line and line != FIGURE:
            yield f"{BASE}{base} {line}" if base else line
