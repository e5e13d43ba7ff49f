"""Answers "which products were built with such parts?", from a file or from imported bills."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pyarrow as pa
from msgspec.structs import replace

from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.file import FileSearch, row_numbers
from partwise.models.search.structure import Structure
from partwise.models.search.vocabulary import Vocabulary
from partwise.schemas.bom import BomLine, WhereUsed
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, DESCRIPTION, MANUFACTURER, MPN
from partwise.schemas.search import Guidance
from partwise.store.postgres import boms
from partwise.store.postgres.search_parts import freeze, text_table

_CYCLES_NAMED = 5

Entries = Mapping[str, tuple[str | None, str | None, str | None]]
Searcher = Callable[[pa.Table], FileSearch]


def import_bom(catalogue: CatalogueSearch, name: str, lines: Sequence[BomLine]) -> Structure:
    """Store a bill in place of any of that name, and return the structure of all bills."""
    if not name.strip() or len(name) > 200 or not name.isprintable():
        raise InputError("The name of a bill of materials has 1 to 200 printable characters.")
    with catalogue.transaction() as cursor:
        boms.replace_bom(cursor, name, lines)
        return Structure(boms.read_lines(cursor))


def remove_bom(catalogue: CatalogueSearch, name: str) -> None:
    with catalogue.transaction() as cursor:
        if not (name.isprintable() and boms.remove_bom(cursor, name)):
            raise InputError(f"No bill of materials is called {name!r}.")


def list_boms(catalogue: CatalogueSearch) -> dict[str, int]:
    with catalogue.transaction() as cursor:
        return boms.list_boms(cursor)


def where_used(catalogue: CatalogueSearch, query: str) -> WhereUsed:
    """In the imported bills. A line also has the text and category of its part in the catalogue."""
    with catalogue.transaction() as cursor:
        freeze(cursor)
        imports = boms.import_numbers(cursor)
        if not imports:
            raise InputError("There is no bill of materials yet: run `partwise bom import FILE`.")
        entries = boms.catalogue_entries(cursor)
        last = _last_used.get(catalogue)
        if last and last.imports != imports:
            last = None
        structure = last.lines.structure if last else Structure(boms.read_lines(cursor))
    with catalogue.view() as view:
        words = view.index.thesaurus

    def searcher(parts: pa.Table) -> FileSearch:
        own = FileSearch(parts).vocabulary()
        both = replace(own, links=(*own.links, *words.vocabulary.links))
        return FileSearch(parts, vocabulary=both, guidance=words.guidance)

    wording = (entries, words.vocabulary, words.guidance)
    if last is None or last.wording != wording:
        last = _Kept(imports, wording, _SearchedLines(structure, searcher, entries))
        _last_used[catalogue] = last
    return last.lines.where_used(query)


def where_used_in(
    lines: Sequence[BomLine], query: str, searcher: Searcher = FileSearch
) -> WhereUsed:
    """In these lines alone, with no catalogue."""
    return _SearchedLines(Structure(lines), searcher, {}).where_used(query)


class _SearchedLines:
    """Lines that read the same are searched as one part."""

    def __init__(self, structure: Structure, searcher: Searcher, entries: Entries) -> None:
        alike: dict[tuple[str | None, str | None], list[int]] = {}
        for at, line in enumerate(structure.lines):
            if line.parent is not None and (line.number or line.description):
                alike.setdefault((line.number, structure.description(line)), []).append(at)
        rows = []
        for number, description in alike:
            text, maker, category = entries.get(number or "", (None, None, None))
            rows.append((number, "\n".join(filter(None, (description, text))), maker, category))
        self.structure, self._groups = structure, list(alike.values())
        self._parts = searcher(text_table((MPN, DESCRIPTION, MANUFACTURER, CATEGORY), rows))

    def where_used(self, query: str) -> WhereUsed:
        with self._parts.view() as view:
            found = view.index.rank(view.index.scores(view.index.compile(query)), None)
        lines = (at for row in row_numbers(found) for at in self._groups[row])
        uses = tuple(self.structure.uses(lines))
        products = tuple(dict.fromkeys(use.product for use in uses))
        return WhereUsed(products, uses, cycle_notes(self.structure))


class _Kept(NamedTuple):
    """A catalogue's bills as they were last searched, and all that went into that."""

    imports: list[int]
    wording: tuple[Entries, Vocabulary, Guidance]
    lines: _SearchedLines


_last_used: WeakKeyDictionary[CatalogueSearch, _Kept] = WeakKeyDictionary()


def cycle_notes(structure: Structure) -> tuple[str, ...]:
    notes = [
        f"A cycle runs through {', '.join(cycle[:8])}; quantities are not counted round it."
        for cycle in structure.cycles[:_CYCLES_NAMED]
    ]
    if (more := len(structure.cycles) - _CYCLES_NAMED) > 0:
        notes.append(f"There are {more:,} more cycles.")
    return tuple(notes)
