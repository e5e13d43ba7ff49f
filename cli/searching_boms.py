"""The commands that import bills of materials, and say where parts are used."""

import csv
import functools
from collections.abc import Callable
from dataclasses import fields
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.options import EXISTING_FILE, NEW_FILE, json_option, spare_inputs
from partwise.cli.searching_options import (
    Place,
    concepts_in,
    concepts_option,
    counted,
    in_option,
    place_options,
    print_json,
    say,
)
from partwise.schemas.bom import BomChoice

if TYPE_CHECKING:
    from partwise.schemas.bom import Use, WhereUsed

_COLUMNS = {
    "parent": "The column of the assembly that holds each part.",
    "level": "The column of levels in an indented bill.",
    "path": "The columns that lead down to each part, as A,B,C.",
    "part": "The column of part numbers.",
    "description": "The column of descriptions.",
    "quantity": "The column of quantities.",
    "columns": "Column names for a file with no header row, as A,B,C.",
    "sheet": "The sheet of a workbook to read.",
    "encoding": "A text file's encoding, such as cp1251.",
}
_PARTS_SHOWN = 10


def _bom_options(command: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(command)
    def with_choice(**options: Any) -> Any:
        given = {field.name: options.pop(field.name) for field in fields(BomChoice)}
        for key in ("path", "columns"):
            given[key] = tuple(name.strip() for name in next(csv.reader([given[key] or ""]), ()))
        return command(choice=BomChoice(**given), **options)

    for name, help in reversed(_COLUMNS.items()):
        with_choice = click.option(f"--{name}", metavar="NAME", help=help)(with_choice)
    return with_choice


@click.group()
def bom() -> None:
    """Import bills of materials, for where-used."""


@bom.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--name", help="Replaces the bill of this name.  [default: the file's name]")
@_bom_options
@place_options
def import_file(file: Path, name: str | None, choice: BomChoice, place: Place) -> None:
    """Read a parent-child, indented or column-path bill."""
    from partwise.catalogue.search.bom import cycle_notes, import_bom
    from partwise.files.bom_file import BomFile

    name = name or file.stem
    read = BomFile(file, choice, name)
    say(read.describe())
    with place.catalogue() as catalogue:
        structure = import_bom(catalogue, name, read.lines)
    products = counted(len(structure.products), "product")
    say(
        f"Imported {counted(len(read.lines), 'line')} as {name}. All bills now describe {products}."
    )
    for note in cycle_notes(structure):
        say(note, err=True)


@bom.command("list")
@place_options
def list_imported(place: Place) -> None:
    """Show the imported bills."""
    from partwise.catalogue.search.bom import list_boms

    with place.catalogue() as catalogue:
        for name, lines in list_boms(catalogue).items():
            say(name, counted(lines, "line"))


@bom.command()
@click.argument("name")
@place_options
def remove(name: str, place: Place) -> None:
    """Remove an imported bill."""
    from partwise.catalogue.search.bom import remove_bom

    with place.catalogue() as catalogue:
        remove_bom(catalogue, name)
    say(f"Removed {name}.")


@click.command("where-used")
@click.argument("query", nargs=-1, required=True)
@in_option
@click.option(
    "--output",
    "-o",
    type=NEW_FILE,
    help="Write a row for every product and matching part.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    default=20,
    show_default=True,
    help="Products to show.",
)
@concepts_option
@json_option
@_bom_options
@place_options
def where_used(
    query: tuple[str, ...],
    file: Path | None,
    output: Path | None,
    limit: int,
    concepts: Path | None,
    as_json: bool,
    choice: BomChoice,
    place: Place,
) -> None:
    """Say which products hold the parts that match a search.

    \b
    partwise where-used '@aerodynamic FAIRING AND NOT BRACKET'
    """
    from partwise.catalogue.search import where_used as finding
    from partwise.catalogue.search.file import FileSearch
    from partwise.files.bom_file import BomFile

    if file is None:
        with place.catalogue(concepts) as catalogue:
            answer = finding.where_used(catalogue, " ".join(query))
    else:
        spare_inputs(output, file)
        read = BomFile(file, choice, file.stem)
        say(read.describe(), err=True)
        searcher = functools.partial(FileSearch, home=place.home, concepts=concepts_in(concepts))
        answer = finding.where_used_in(read.lines, " ".join(query), searcher)
    if output:
        _write(answer, output)
    if as_json:
        print_json(answer)
    else:
        _print(answer, limit)


def _print(answer: "WhereUsed", limit: int) -> None:
    shown = set(answer.products[:limit])
    for product, group in groupby(answer.uses, key=lambda use: use.product):
        if product not in shown:
            break
        uses = list(group)
        say(product, uses[0].product_description)
        for use in uses[:_PARTS_SHOWN]:
            say(f"{_total(use):>10} x", use.part, use.description)
            for path in _paths(use):
                say(" " * 14, path)
        if len(uses) > _PARTS_SHOWN:
            say(" ", f"and {counted(len(uses) - _PARTS_SHOWN, 'more part')}; --output has them all")
    more = f", of which {len(shown):,} are shown" * (len(shown) < len(answer.products))
    say(f"{counted(len(answer.products), 'product')}{more}.")
    for note in answer.notes:
        say(note, err=True)


def _total(use: "Use") -> str:
    if use.uncounted and not use.quantity:
        return "some"
    return f"{use.quantity:,.12g}" + "+" * use.uncounted


def _paths(use: "Use") -> list[str]:
    paths = [
        " > ".join(
            step if quantity == "1" else f"{step} (x{quantity})"
            for step, quantity in zip(route.path, route.quantities, strict=True)
        )
        for route in use.routes
    ]
    more = use.route_count - len(paths)
    return [*paths, f"and {counted(more, 'more route')}"] if more else paths


def _write(answer: "WhereUsed", output: Path) -> None:
    import pyarrow as pa

    from partwise.files.writer import TableWriter

    texts = dict.fromkeys(("product", "product_description", "part", "description"), pa.string())
    types = texts | {"quantity": pa.float64(), "uncounted": pa.bool_()}
    columns = {
        name: pa.array([getattr(use, name) for use in answer.uses], kind)
        for name, kind in types.items()
    }
    paths = pa.array(["\n".join(_paths(use)) for use in answer.uses], pa.string())
    with TableWriter(output) as writer:
        writer.write(pa.table(columns | {"paths": paths}))
