"""The one reader: any supported file as a stream of Arrow tables."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from partwise.files.cells import mask
from partwise.files.source import MAX_CELL_BYTES, Chunk, Source
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

JSON_LINES = (".jsonl", ".ndjson")


class TableFile(Source):
    """CSV, TSV, Excel, JSON Lines or Parquet. Every `InputError` starts with the file's name."""

    def __init__(self, path: Path | str, choice: ColumnChoice) -> None:
        self.path = Path(path)
        with self.naming_errors():
            self._source = source = _open(self.path, choice)
        self.schema, self.row_count, self.notes = source.schema, source.row_count, source.notes
        self.is_sheet, self.overflow = source.is_sheet, source.overflow

    def chunks(self) -> Iterator[Chunk]:
        with self.naming_errors():
            for chunk in self._source.chunks():
                _check_cells(chunk)
                if len(chunk.rows):
                    yield chunk

    @contextlib.contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error
        except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.path}: It cannot be read ({cause}).") from error


def _open(path: Path, choice: ColumnChoice) -> Source:
    """Go by the first bytes, since exports are often misnamed. Load only that format's library."""
    if path.exists() and not path.is_file():
        raise InputError("It is a folder or a pipe; give the name of a file.")
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1" or path.suffix.lower() == ".parquet":
        from partwise.files.parquet import ParquetFile

        return ParquetFile(path)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from partwise.files.workbook import Workbook

        return Workbook(path, choice)
    if magic == b"%PDF" or magic.startswith(b"\x1f\x8b"):
        raise InputError(
            "It is a PDF or a compressed file, not a table. Unpack or export it first."
        )
    if path.suffix.lower() in (*JSON_LINES, ".json") or magic.startswith(b'{"'):
        from partwise.files.json_lines import JsonLinesFile

        return JsonLinesFile(path, choice)
    from partwise.files.delimited import DelimitedFile

    return DelimitedFile(path, choice)


def _check_cells(chunk: Chunk) -> None:
    for name, column in zip(chunk.rows.column_names, chunk.rows.columns, strict=True):
        if column.type in (pa.string(), pa.large_string()):
            too_long = chunk.numbers[mask(pc.greater(pc.binary_length(column), MAX_CELL_BYTES))]
            if len(too_long):
                raise InputError(
                    f"Row {too_long[0]:,} has a cell in {name!r} above the limit of "
                    f"{MAX_CELL_BYTES:,} bytes."
                )
