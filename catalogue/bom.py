"""Answers "which products were built with such parts?", from a file or from imported bills."""

from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa
from msgspec.structs import replace

from partwise.catalogue.search_database import CatalogueSearch
from partwise.catalogue.search_file import FileSearch, row_numbers
from partwise.models.search.structure import Structure
from partwise.schemas.bom import BomLine, WhereUsed
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, DESCRIPTION, MANUFACTURER, MPN
from partwise.store.postgres import boms
from partwise.store.postgres.search_parts import text_table

_CYCLES_NAMED = 5

Entries = Mapping[str, tuple[str | None, str | None, str | None]]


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
        lines = boms.read_lines(cursor)
        if not lines:
            raise InputError("There is no bill of materials yet: run `partwise bom import FILE`.")
        entries = boms.catalogue_entries(cursor)
    with catalogue.view() as view:
        words = view.index.thesaurus

    def searcher(parts: pa.Table) -> FileSearch:
        own = FileSearch(parts).vocabulary()
        both = replace(own, links=(*own.links, *words.vocabulary.links))
        return FileSearch(parts, vocabulary=both, guidance=words.guidance)

    return where_used_in(lines, query, searcher, entries)


def where_used_in(
    lines: Sequence[BomLine],
    query: str,
    searcher: Callable[[pa.Table], FileSearch] = FileSearch,
    entries: Entries | None = None,
) -> WhereUsed:
    structure = Structure(lines)
    alike: dict[tuple[str | None, str | None], list[int]] = {}
    for at, line in enumerate(lines):
        if line.parent is not None and (line.number or line.description):
            alike.setdefault((line.number, structure.description(line)), []).append(at)
    rows = []
    for number, description in alike:
        text, maker, category = (entries or {}).get(number or "", (None, None, None))
        rows.append((number, "\n".join(filter(None, (description, text))), maker, category))
    with searcher(text_table((MPN, DESCRIPTION, MANUFACTURER, CATEGORY), rows)).view() as view:
        found = view.index.rank(view.index.scores(view.index.compile(query)), None)
    groups = list(alike.values())
    uses = tuple(structure.uses(at for row in row_numbers(found) for at in groups[row]))
    products = tuple(dict.fromkeys(use.product for use in uses))
    return WhereUsed(products, uses, cycle_notes(structure))


def cycle_notes(structure: Structure) -> tuple[str, ...]:
    notes = [
        f"A cycle runs through {', '.join(cycle[:8])}; quantities are not counted round it."
        for cycle in structure.cycles[:_CYCLES_NAMED]
    ]
    if (more := len(structure.cycles) - _CYCLES_NAMED) > 0:
        notes.append(f"There are {more:,} more cycles.")
    return tuple(notes)
