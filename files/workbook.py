"""Excel and OpenDocument workbooks. One sheet is read: the one that looks most like parts."""

import itertools
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from partwise.files.cells import cell_text
from partwise.files.layout import HEADER_SEARCH_ROWS, Row, find_header, find_layout, transposed
from partwise.files.sheet_loader import CapReached, LoadError, SheetLoader, sheet_loader
from partwise.files.source import CHUNK_ROWS, Chunk, Source, check_unpacked, check_width
from partwise.schemas.column_names import listed
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

MAX_EXPANDED_BYTES = 2_000_000_000
MAX_ROWS = 2**24


class Workbook(Source):
    """A sheet as text. The format cannot be streamed, so the sheet is held in memory."""

    is_sheet = True

    def __init__(self, path: Path, choice: ColumnChoice) -> None:
        _check_size(path)
        try:
            with sheet_loader(path) as loader:
                name, others = _choose_sheet(loader, choice)
                rows = list(_rows(loader, name))
        except LoadError as error:
            raise InputError(
                f"It cannot be read as a workbook ({error}). "
                "Remove any password, and any stray cells far from the table, "
                "and save it again as .xlsx."
            ) from error
        except CapReached as cap:
            raise InputError(
                f"Opening it takes more than {cap}, the limit for a workbook of its size. Delete "
                "any stray cells far from the table, or save it as CSV."
            ) from None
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
                f"Read sheet {listed([name])}, not {listed(others)}; --sheet picks another.",
            )

    def chunks(self) -> Iterator[Chunk]:
        return iter(self._chunks)


def _rows(loader: SheetLoader, name: str, most: int | None = None) -> Iterator[Row]:
    """Rows from the sheet's first, without the empty columns on the left."""
    first, rows = loader.rows(name, most)
    if first and most is None:
        if first > MAX_ROWS:
            raise InputError(f"It starts at row {first + 1:,}; the limit is {MAX_ROWS:,}.")
        yield from itertools.repeat((), first)
    for row in rows:
        check_width(len(row))
        yield [cell_text(value) for value in row] if row.count("") < len(row) else ()


def _choose_sheet(loader: SheetLoader, choice: ColumnChoice) -> tuple[str, list[str]]:
    """The sheet to read, and the names of the other visible sheets that hold something."""
    if choice.sheet is not None:
        if choice.sheet not in loader.names:
            raise InputError(
                f"--sheet names {choice.sheet!r}, but the sheets are: {listed(loader.names)}."
            )
        return choice.sheet, []
    recognised = {}
    for name in loader.visible:
        if head := list(_rows(loader, name, HEADER_SEARCH_ROWS)):
            header = find_header(head, choice.named)
            recognised[name] = header.recognised if header else 0
    if not recognised:
        raise InputError("It is empty.")
    best = max(recognised, key=recognised.__getitem__)
    return best, [name for name in recognised if name != best]


def _check_size(path: Path) -> None:
    """Refuse at once what admits to being too large. The loader's caps stop the rest."""
    unpacked = 0
    # The loader names what is wrong with anything that is no sound zip file.
    with (
        suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
        zipfile.ZipFile(path) as zip_,
    ):
        unpacked = sum(member.file_size for member in zip_.infolist())
    if unpacked > MAX_EXPANDED_BYTES:
        raise InputError(
            f"It unpacks to {unpacked:,} bytes; the limit is {MAX_EXPANDED_BYTES:,}. "
            "Save it as CSV or Parquet."
        )
    check_unpacked(unpacked, path.stat().st_size)
