"""Reads back a table that partwise wrote and a person has edited, whose column names are known."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from partwise.files.cells import trimmed
from partwise.files.layout import too_many_cells
from partwise.files.table_file import TableFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.parts import field_name


def named_rows(
    path: Path, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number and its cells in those of these columns that exist. Blank is empty."""
    file = TableFile(path, ColumnChoice(text=(*required, *optional)))
    names = {field_name(name): name for name in reversed(file.schema.names)}
    if missing := [name for name in required if name not in names]:
        raise InputError(f"{path}: It has no column {missing[0]!r}. Start from an exported file.")
    wanted = [name for name in (*required, *optional) if name in names]
    for chunk in file.chunks():
        columns = [*(names[name] for name in wanted), *file.overflow]
        cells = [trimmed(chunk.rows[name]).to_pylist() for name in columns]
        for number, *row in zip(chunk.numbers.tolist(), *cells, strict=True):
            if any(row[len(wanted) :]):
                with file.naming_errors():
                    raise too_many_cells(number)
            yield number, {name: cell or "" for name, cell in zip(wanted, row, strict=False)}
