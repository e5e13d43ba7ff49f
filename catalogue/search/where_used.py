"""Answers "which products were built with such parts?", from a file or from imported bills.

A term of a query holds for a line if it is found in the line, or in the line's part in the
catalogue. So the bills and the catalogue each keep their own index, and neither is rebuilt when
the other changes.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace
from numpy.typing import NDArray

from partwise.catalogue.search.bom import cycle_notes
from partwise.catalogue.search.cache import Snapshot
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.file import FileSearch
from partwise.catalogue.search.upkeep import Keys
from partwise.models.search.index import Flags, Index
from partwise.models.search.structure import Structure, line_table
from partwise.models.search.syntax import Piece
from partwise.models.search.vocabulary import Vocabulary
from partwise.models.text.codes import text_codes
from partwise.schemas.bom import BomLine, WhereUsed
from partwise.schemas.errors import InputError
from partwise.schemas.parts import DESCRIPTION, MPN
from partwise.store.postgres import boms

Searcher = Callable[[pa.Table], FileSearch]

_UNLISTED = -1


def where_used(catalogue: CatalogueSearch, query: str) -> WhereUsed:
    """In the imported bills. A line is also found by its part in the catalogue."""
    with catalogue.moment(with_sketches=False) as (cursor, snapshot, index):
        imports = boms.import_numbers(cursor)
        if not imports:
            raise InputError("There is no bill of materials yet: run `partwise bom import FILE`.")
        bills = _last_used.get(catalogue)
        if bills is None or bills.imports != imports:
            bills = _last_used[catalogue] = _ImportedBills(boms.read_lines(cursor), imports)
    own, part_of = bills.index_beside(index), bills.parts_in(snapshot)

    def in_catalogue(term: Piece) -> Flags:
        return np.append(index.holding(query, term), False)[part_of]

    return bills.where_used(own.matching(query, in_catalogue))


def where_used_in(
    lines: Sequence[BomLine], query: str, searcher: Searcher = FileSearch
) -> WhereUsed:
    """In these lines alone, with no catalogue."""
    bills = _Bills(line_table(lines))
    with searcher(bills.texts).view() as view:
        return bills.where_used(view.index.matching(query))


class _Bills:
    def __init__(self, lines: pa.Table) -> None:
        self._structure = Structure(lines)
        lines = self._structure.lines
        numbers, descriptions = text_codes(lines["number"]), text_codes(lines["description"])
        is_held = lines["parent"].is_valid().to_numpy()
        self._searched = np.flatnonzero(is_held & ((numbers >= 0) | (descriptions >= 0)))
        pairs = (numbers * (len(lines) + 1) + descriptions)[self._searched]
        _, firsts, self._text_of = np.unique(pairs, return_index=True, return_inverse=True)
        texts = lines.select(["number", "description"]).take(self._searched[firsts])
        self.texts = texts.rename_columns([MPN, DESCRIPTION])
        """Lines that read the same are searched as one part."""

    def where_used(self, matching: Flags) -> WhereUsed:
        """`matching` has a flag for each of `texts`."""
        uses = tuple(self._structure.uses(self._searched[matching[self._text_of]]))
        products = tuple(dict.fromkeys(use.product for use in uses))
        return WhereUsed(products, uses, cycle_notes(self._structure))


class _ImportedBills(_Bills):
    """Kept between queries, for as long as no bill changes. Safe to share between threads."""

    def __init__(self, lines: pa.Table, imports: list[int]) -> None:
        super().__init__(lines)
        self.imports = imports
        self._number_of = text_codes(self.texts[MPN])
        self._numbers = self.texts[MPN].drop_null().unique()
        self._listed: dict[Keys, NDArray[np.int32]] = {}
        self._words: tuple[Vocabulary | None, Vocabulary] = (None, Vocabulary())

    @cached_property
    def _own(self) -> Index:
        with FileSearch(self.texts).view() as view:
            return view.index

    def index_beside(self, catalogue: Index) -> Index:
        """Of `texts`, read with their own spellings, the catalogue's, and its guidance."""
        own, theirs = self._own.thesaurus.vocabulary, catalogue.thesaurus.vocabulary
        known, both = self._words
        if known is not theirs:
            both = replace(own, links=(*own.links, *theirs.links))
            self._words = (theirs, both)
        return Index(self._own.shelves, catalogue.categories, both, catalogue.thesaurus.guidance)

    def parts_in(self, snapshot: Snapshot) -> NDArray[np.int64]:
        """For each of `texts`, the place in the index of the part with that id, or else that MPN.

        It is -1 where there is none. Of several, the key's hash picks the same one every time.
        """
        part_of = np.full(len(self._numbers) + 1, _UNLISTED)
        if snapshot.keys:
            live = np.concatenate([shelf.live for shelf in snapshot.shelves])
            hashes = np.concatenate([keys.hashes for keys in snapshot.keys])
            by_id, by_mpn = self._listed_as(snapshot.keys)
            for listed in (by_mpn, by_id):
                places = np.flatnonzero(live & (listed != _UNLISTED))
                least = np.full(len(self._numbers), np.iinfo(np.int64).max)
                np.minimum.at(least, listed[places], hashes[places])
                places = places[hashes[places] == least[listed[places]]]
                part_of[listed[places]] = places
        return part_of[self._number_of]

    def _listed_as(self, segments: Sequence[Keys]) -> NDArray[np.int32]:
        """Which of `_numbers` each part's id is, and in a second row its MPN."""
        known = self._listed
        listed = {keys: known[keys] for keys in segments if keys in known}
        if new := [keys for keys in segments if keys not in listed]:
            names = pa.chunked_array([*(keys.ids for keys in new), *(keys.mpns for keys in new)])
            found = pc.index_in(names, self._numbers).fill_null(_UNLISTED).to_numpy()
            ends = np.cumsum([len(keys.ids) for keys in new])[:-1]
            listed |= zip(new, np.split(found.reshape(2, -1), ends, axis=1), strict=True)
        self._listed = listed
        return np.concatenate([listed[keys] for keys in segments], axis=1)


_last_used: WeakKeyDictionary[CatalogueSearch, _ImportedBills] = WeakKeyDictionary()
