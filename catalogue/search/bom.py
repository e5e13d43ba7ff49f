"""The bills of materials that a catalogue keeps, for where-used."""

from collections.abc import Sequence

from partwise.catalogue.search.database import CatalogueSearch
from partwise.models.search.structure import Structure, line_table
from partwise.schemas.bom import BomLine
from partwise.schemas.errors import InputError
from partwise.store.postgres import boms

_CYCLES_NAMED = 5


def import_bom(catalogue: CatalogueSearch, name: str, lines: Sequence[BomLine]) -> Structure:
    """Store a bill in place of any of that name, and return the structure of all bills."""
    if not name.strip() or len(name) > 200 or not name.isprintable():
        raise InputError("The name of a bill of materials has 1 to 200 printable characters.")
    with catalogue.transaction() as cursor:
        boms.replace_bom(cursor, name, line_table(lines))
        return Structure(boms.read_lines(cursor))


def remove_bom(catalogue: CatalogueSearch, name: str) -> None:
    with catalogue.transaction() as cursor:
        if not (name.isprintable() and boms.remove_bom(cursor, name)):
            raise InputError(f"No bill of materials is called {name!r}.")


def list_boms(catalogue: CatalogueSearch) -> dict[str, int]:
    with catalogue.transaction() as cursor:
        return boms.list_boms(cursor)


def cycle_notes(structure: Structure) -> tuple[str, ...]:
    notes = [
        f"A cycle runs through {', '.join(cycle[:8])}; quantities are not counted round it."
        for cycle in structure.cycles[:_CYCLES_NAMED]
    ]
    if (more := len(structure.cycles) - _CYCLES_NAMED) > 0:
        notes.append(f"There are {more:,} more cycles.")
    return tuple(notes)
