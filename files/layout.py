"""Where the table is in a CSV file or a sheet: under title lines, with rows of uneven length."""

import itertools
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from partwise.files.cells import PADDING, mask, trimmed
from partwise.files.source import Chunk, check_width, distinct_names
from partwise.schemas.column_names import Kind, kind_of, listed, plain_name
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

HEADER_SEARCH_ROWS = 60

Row = Sequence[str | None]


@dataclass(frozen=True)
class Header:
    index: int
    recognised: int
    """How many of its names are usual ones, or were given by the user."""
    width: int


@dataclass(frozen=True)
class Layout:
    """The columns of a table, and how many rows come before its data."""

    schema: pa.Schema
    skip: int
    overflow: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def chunk(self, columns: Sequence[pa.Array], first_number: int) -> Chunk:
        """Columns of cells as rows of this table, without the rows that are wholly empty."""
        length, width = len(columns[0]), len(self.schema)
        numbers = np.arange(first_number, first_number + length)
        for column in columns[width:]:
            if len(spilled := numbers[mask(trimmed(column).is_valid())]):
                raise too_many_cells(int(spilled[0]))
        columns = [*columns[:width], *[pa.nulls(length, pa.string())] * (width - len(columns))]
        filled = np.zeros(length, dtype=bool)
        for column in columns:
            filled |= mask(trimmed(column).is_valid())
            if filled.all():
                return Chunk(pa.table(columns, schema=self.schema), numbers)
        return Chunk(pa.table(columns, schema=self.schema).filter(filled), numbers[filled])


def too_many_cells(row_number: int) -> InputError:
    return InputError(
        f"Row {row_number:,} has more cells than the header has names. Put quotes around any "
        "cell that holds the separator, or add a name to the header."
    )


def transposed(rows: Sequence[Row]) -> list[pa.Array]:
    """Rows of any length as string columns, with null for empty and missing cells."""
    check_width(max(map(len, rows)))
    columns = list(itertools.zip_longest(*rows)) or [(None,) * len(rows)]
    return [pa.array([cell or None for cell in column], pa.string()) for column in columns]


def find_header(rows: Sequence[Row], named: Sequence[str]) -> Header | None:
    """The row that names the columns, if one near the top does."""
    wanted = {plain_name(name) for name in named}
    top = [_filled(row) for row in rows[:HEADER_SEARCH_ROWS]]
    headers = [
        Header(index, sum(_is_name(cell, wanted) for cell in set(cells)), len(cells))
        for index, cells in enumerate(top)
        if cells
    ]
    if not headers:
        return None
    best = max(headers, key=lambda header: (header.recognised, header.width))
    if best.recognised >= 2:
        # A second table further down must not turn the first into title lines.
        return next(
            header
            for header in headers
            if header.recognised >= max(2, 0.75 * best.recognised)
            and header.width >= 0.75 * best.width
        )
    # With so little to go on, only the first row that is as wide as the data can be the header.
    usual = statistics.median_low(header.width for header in headers)
    first = next(header for header in headers if header.width >= usual)
    if first.recognised or _words_above_numbers(rows[first.index :]):
        return first
    return headers[0] if headers[0].recognised and len(rows[headers[0].index]) == 1 else None


def find_layout(rows: Sequence[Row], choice: ColumnChoice) -> Layout:
    """Lay out a table from its first rows."""
    if not any(map(_filled, rows)):
        raise InputError("It is empty.")
    if choice.header:
        skip, cells = 0, list(choice.header)
    elif header := find_header(rows, choice.named):
        skip = header.index + 1
        cells = [(cell or "").strip(PADDING) for cell in rows[header.index]]
    else:
        raise _no_header(rows)
    width = max(map(_length, [cells, *rows[skip:]]))
    names = distinct_names([*cells, *[""] * width][:width])
    titles = sum(bool(_filled(row)) for row in rows[: max(skip - 1, 0)])
    return Layout(
        pa.schema([(name, pa.string()) for name in names]),
        skip,
        overflow=() if choice.header else tuple(names[len(cells) :]),
        notes=(f"The header is row {skip}; the lines above it are titles.",) if titles else (),
    )


def _filled(row: Row) -> list[str]:
    return [text for cell in row if cell and (text := cell.strip(PADDING))]


def _length(row: Row) -> int:
    """The number of cells up to the last that holds something."""
    length = len(row)
    while length and not (row[length - 1] or "").strip(PADDING):
        length -= 1
    return length


def _is_name(cell: str, wanted: set[str]) -> bool:
    if len(cell) > 200 or cell.endswith(":"):
        return False
    name = plain_name(cell)
    # Data can look like a name: `L1` is an inductor, and `Class D amplifier` is no level.
    if kind_of(cell) in (Kind.LABEL, Kind.BOOKKEEPING, Kind.NOTE, Kind.LINK):
        return name in wanted or (len(name) > 3 and name.count("_") <= 1)
    return name in wanted or kind_of(cell) is not Kind.UNKNOWN


def _words_above_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has no digits, and a name in it heads a column of plain numbers."""
    names, *below = [row for row in rows[:20] if _filled(row)]
    if len(below) < 2 or any(re.search(r"\d", name) for name in _filled(names)):
        return False
    return any(
        name and all(re.fullmatch(r"\s*\d[\d.,]*\s*", cell or "") for cell in cells)
        for name, *cells in itertools.zip_longest(names, *below)
    )


def _no_header(rows: Sequence[Row]) -> InputError:
    first = next(cells for cells in map(_filled, rows) if cells)
    example = ",".join([*["sku", "mpn", "quantity"][: len(first) - 1], "description"])
    return InputError(
        f"Found no header row; the first row is: {listed(first)}. Name the columns in order "
        f"with --columns, as in --columns {example}. If that row is the header, "
        "name the columns that describe a part with --text."
    )
