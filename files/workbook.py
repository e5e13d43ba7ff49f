"""Excel and OpenDocument workbooks. One sheet is read: the one that looks most like parts."""

import itertools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from partwise.files.cells import cell_text
from partwise.files.layout import HEADER_SEARCH_ROWS, Row, find_header, find_layout, transposed
from partwise.files.source import CHUNK_ROWS, Chunk, Source, check_width
from partwise.schemas.column_names import listed
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

MAX_EXPANDED_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 100_000_000

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


class Workbook(Source):
    """A sheet as text. The format cannot be streamed, so the sheet is held in memory."""

    is_sheet = True

    def __init__(self, path: Path, choice: ColumnChoice) -> None:
        try:
            _check_size(path)
            with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
                sheet, others = _choose_sheet(workbook, choice)
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(
                f"It cannot be read as a workbook ({error}). "
                "Remove any password and save it again as .xlsx."
            ) from error
        rows = list(_rows(sheet))
        layout = find_layout(rows, choice)
        self._chunks = [
            layout.chunk(transposed(rows[start : start + CHUNK_ROWS]), start + 1)
            for start in range(layout.skip, len(rows), CHUNK_ROWS)
        ]
        self.schema = layout.schema
        self.row_count = sum(len(chunk.rows) for chunk in self._chunks)
        self.notes = layout.notes
        if others:
            self.notes += (
                f"Read sheet {listed([sheet.name])}, not {listed(others)}; --sheet picks another.",
            )

    def chunks(self) -> Iterator[Chunk]:
        return iter(self._chunks)


def _rows(sheet: CalamineSheet, most: int | None = None) -> Iterator[Row]:
    """Rows from the sheet's first, without the empty columns on the left."""
    if sheet.start is None:
        return
    check_width(sheet.width)
    yield from itertools.repeat((), sheet.start[0] if most is None else 0)
    for row in sheet.to_python(nrows=most):
        yield [cell_text(value) for value in row]


def _choose_sheet(
    workbook: CalamineWorkbook, choice: ColumnChoice
) -> tuple[CalamineSheet, list[str]]:
    """The sheet to read, and the names of the other visible sheets that hold something."""
    if choice.sheet is not None:
        if choice.sheet not in workbook.sheet_names:
            raise InputError(
                f"--sheet names {choice.sheet!r}, but the sheets are: "
                f"{listed(workbook.sheet_names)}."
            )
        return workbook.get_sheet_by_name(choice.sheet, load_merged_cells=False), []

    def recognised(sheet: CalamineSheet) -> int:
        header = find_header(list(_rows(sheet, HEADER_SEARCH_ROWS)), choice.named)
        return header.recognised if header else 0

    visible = (
        workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    )
    sheets = [sheet for sheet in visible if sheet.start is not None]
    if not sheets:
        raise InputError("It is empty.")
    best = max(sheets, key=recognised)
    return best, [sheet.name for sheet in sheets if sheet is not best]


def _check_size(path: Path) -> None:
    """Refuse a small file that would fill the memory once opened."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
        if expanded > MAX_EXPANDED_BYTES:
            raise InputError(
                f"It unpacks to {expanded:,} bytes; the limit is {MAX_EXPANDED_BYTES:,}. "
                "Save it as CSV or Parquet."
            )
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    _check_extent(sheet)


def _check_extent(sheet: IO[bytes]) -> None:
    """One stray cell in a far corner makes the library allocate the whole rectangle."""
    block = sheet.read(1 << 16)
    stated = _DIMENSION.search(block)
    if stated and _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
        return
    # The stated range also counts cells that are only formatted, so measure the filled ones.
    width = height = 0
    while block:
        if cells := _FILLED_CELL.findall(block):
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
        more = sheet.read(1 << 22)
        block = more and block[-200:] + more
    if width * height > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans {height:,} rows and {width:,} columns; the limit is "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
