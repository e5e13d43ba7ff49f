"""The options and printing that the commands for finding parts share."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.options import EXISTING_FILE, setting
from partwise.cli.service_options import NO_CATALOGUE, database_flags, find_database
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.settings import DatabaseSettings

if TYPE_CHECKING:
    from partwise.catalogue.search.base import Search
    from partwise.catalogue.search.database import CatalogueSearch

in_option = click.option(
    "--in",
    "file",
    type=EXISTING_FILE,
    help="Use this file, with no server, instead of the catalogue.",
)
concepts_option = setting(
    "concepts",
    type=EXISTING_FILE,
    help="A TOML file of concepts to use instead of the stored ones.",
)


@dataclass(frozen=True)
class Place:
    """Where the catalogue is. Nothing is looked for until it is needed."""

    database_url: str | None
    schema: str
    home: Path | None

    def database(self) -> DatabaseSettings:
        if database := find_database(self.database_url, self.schema, self.home):
            return database
        raise InputError(f"{NO_CATALOGUE} Where a command has --in FILE, that needs none.")

    def catalogue(self, concepts: Path | None = None) -> "CatalogueSearch":
        from partwise.catalogue.search.database import CatalogueSearch

        return CatalogueSearch(self.database(), concepts=concepts_in(concepts))

    @contextmanager
    def searching(
        self, file: Path | None, choice: ColumnChoice, concepts: Path | None = None
    ) -> Iterator["Search"]:
        if file is None:
            with self.catalogue(concepts) as catalogue:
                yield catalogue
        else:
            from partwise.catalogue.search.file import FileSearch

            search = FileSearch.open(file, choice, home=self.home, concepts=concepts_in(concepts))
            click.echo(search.description, err=True)
            yield search


def place_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the database options, and passes one `place` argument."""

    @functools.wraps(command)
    def with_place(database_url: str | None, schema: str, home: Path | None, **options: Any) -> Any:
        return command(place=Place(database_url, schema, home), **options)

    return database_flags(with_place)


def concepts_in(path: Path | None) -> dict[str, tuple[str, ...]] | None:
    from partwise.files.concepts_file import read_concepts

    return None if path is None else read_concepts(path)


def print_json(answer: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(answer).decode())


def say(*cells: str | None, err: bool = False) -> None:
    """Print cells that may hold anyone's text, none of which can steer the terminal."""
    click.echo(printable("  ".join(cell[:200] for cell in cells if cell)), err=err)


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
