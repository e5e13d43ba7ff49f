"""An unchanging inverted index of up to 65,536 parts. Files and Postgres are both searched so."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.search.terms import Terms, find_terms, further_text, is_word, stem, text_column
from partwise.models.text.scanner import LINE_START, Tokens, scan
from partwise.schemas.parts import CATEGORY, DESCRIPTION, ID, MANUFACTURER, MPN

SEGMENT_FORMAT = 1
MAX_PARTS = 1 << 16
TERM = np.dtype("S24")

# A posting is a part (16 bits), a position in it (13) and one of these places (3).
IN_DESCRIPTION, IN_MAKER, IN_FIELDS, LEADING, CONDITION = range(5)
PART_SHIFT, PLACE_BITS = 16, 3


@dataclass(frozen=True, eq=False)
class Segment:
    terms: NDArray[np.uint8]
    """The bytes of a sorted array of `TERM`."""
    starts: NDArray[np.int64]
    postings: NDArray[np.uint32]
    """Those of term `i` are `starts[i]:starts[i + 1]`, ascending."""
    words: pa.Array
    lengths: NDArray[np.uint8]
    """The tokens in each part's description."""
    numbers: pa.Array
    """Each part's numbers, in normal form, with a line break before and after each."""
    signatures: NDArray[np.uint64]
    """A bit for each pair of characters in `numbers`, to rule most parts out at a glance."""
    id_hashes: NDArray[np.uint64]
    category_ids: pa.Array
    categories: NDArray[np.int32]
    """Each part's place in `category_ids`, where the empty string means none."""

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def build(cls, parts: pa.Table) -> Self:
        """Index a table of 1 to `MAX_PARTS` parts."""
        terms = find_terms(searched_text(parts))
        clipped = np.array([form.encode() for form in terms.forms], TERM)
        dictionary, number = np.unique(clipped, return_inverse=True)
        postings = (terms.row << PART_SHIFT | terms.position << PLACE_BITS | places(terms))[
            terms.token
        ]
        entries = np.sort(number[terms.form] << 32 | postings)
        numbers, ids = part_numbers(parts), scan([text_column(parts, ID)], part_number_column=0)
        id_hashes = np.zeros(len(parts), np.uint64)
        id_hashes[_rows(ids)] = ids.tokens["hash"]
        categories = text_column(parts, CATEGORY).fill_null("").dictionary_encode()
        lengths = np.bincount(terms.row[terms.column == IN_DESCRIPTION], minlength=len(parts))
        return cls(
            dictionary.view(np.uint8),
            np.searchsorted(entries, np.arange(len(dictionary) + 1) << 32),
            entries.astype(np.uint32),
            pa.array(filter(is_word, terms.forms), pa.string()),
            lengths.clip(max=255).astype(np.uint8),
            numbers,
            signatures(numbers),
            id_hashes,
            categories.dictionary,
            categories.indices.to_numpy(),
        )

    def arrays(self) -> dict[str, pa.Array]:
        return {field.name: pa.array(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, pa.Array]) -> Self:
        own = (arrays[field.name] for field in fields(cls))
        return cls(*(each if each.type == pa.string() else each.to_numpy() for each in own))

    def occurrences(self, forms: NDArray[np.bytes_]) -> Sequence[tuple[int, NDArray[np.uint32]]]:
        """The postings of each of `forms` that occurs, beside its place in `forms`."""
        terms = self.terms.view(TERM)
        if not len(terms):
            return []
        at = terms.searchsorted(forms).clip(max=len(terms) - 1)
        return [
            (found, self.postings[self.starts[at[found]] : self.starts[at[found] + 1]])
            for found in np.flatnonzero(terms[at] == forms).tolist()
        ]

    @cached_property
    def words_by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self.words.to_pylist():
            found[stem(word)].append(word)
        return dict(found)

    @cached_property
    def category_list(self) -> list[str]:
        return self.category_ids.to_pylist()


def searched_text(parts: pa.Table) -> list[pa.Array]:
    """The columns in the order `IN_DESCRIPTION`, `IN_MAKER`, `IN_FIELDS`."""
    return [text_column(parts, DESCRIPTION), text_column(parts, MANUFACTURER), further_text(parts)]


def places(terms: Terms) -> NDArray[np.int64]:
    """A description's first word names the part; the 10V of `24nC@10V` only qualifies a rating."""
    joint, in_description = terms.tokens["joint"], terms.column == IN_DESCRIPTION
    special = [in_description & (joint == LINE_START), in_description & (joint == ord("@"))]
    return np.select(special, [LEADING, CONDITION], terms.column)


def part_numbers(parts: pa.Table) -> pa.Array:
    scanned = scan([text_column(parts, MPN)], part_number_column=0)
    lines = pa.ListArray.from_arrays(scanned.starts.astype(np.int32), scanned.normal_forms())
    return pc.binary_join_element_wise("", pc.binary_join(lines, "\n"), "", "\n")


def signatures(texts: pa.Array) -> NDArray[np.uint64]:
    """For non-empty strings: one that holds another has all of that one's bits."""
    offsets = np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1)
    data = np.frombuffer(texts.buffers()[2], np.uint8, offsets[-1]).astype(np.uint64)
    pairs = (data << np.uint64(8) | np.roll(data, -1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = np.uint64(1) << (pairs >> np.uint64(58))
    bits[offsets[1:] - 1] = 0
    return np.bitwise_or.reduceat(bits, offsets[:-1])


def _rows(scanned: Tokens) -> NDArray[np.int64]:
    return np.repeat(np.arange(scanned.rows), np.diff(scanned.starts))
