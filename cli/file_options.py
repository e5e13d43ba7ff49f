"""The options of every command that reads a file of parts."""

import csv
import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from partwise.schemas.columns import ColumnChoice


def _names(_context: click.Context, _option: click.Parameter, given: list[str]) -> tuple[str, ...]:
    """`--text a,b` and `--text a --text b` are the same. Quotes protect a comma in a name."""
    return tuple(name.strip() for row in csv.reader(given) for name in row)


def list_option(*declarations: str, help: str) -> Callable[..., Any]:
    return click.option(*declarations, metavar="A,B", multiple=True, callback=_names, help=help)


_OPTIONS = (
    click.option("--id", metavar="COLUMN", help="The column that identifies a part."),
    list_option("--text", help="The columns that describe a part."),
    list_option("--label", help="The category column, or one column per level."),
    click.option("--mpn", metavar="COLUMN", help="The column of manufacturers' part numbers."),
    click.option("--manufacturer", metavar="COLUMN", help="The column of manufacturers."),
    list_option("--columns", "header", help="Column names for a file with no header row."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1251."),
)


def column_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the file options to a command, which receives them as one `choice` argument."""

    @functools.wraps(command)
    def with_choice(*args: Any, **options: Any) -> Any:
        given = {field.name: options.pop(field.name) for field in fields(ColumnChoice)}
        return command(*args, choice=ColumnChoice(**given), **options)

    for option in reversed(_OPTIONS):
        with_choice = option(with_choice)
    return with_choice
