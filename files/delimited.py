"""CSV and TSV. The separator is the one that reveals a header, whatever the file is called."""

import csv
import io
import itertools
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from partwise.files.cells import unescape_formulas
from partwise.files.layout import HEADER_SEARCH_ROWS, find_header, find_layout, transposed
from partwise.files.source import (
    BLOCK_CHARACTERS,
    MAX_CELL_BYTES,
    MAX_COLUMNS,
    Chunk,
    Source,
    TextFile,
    check_width,
    read_line,
)
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LAYOUT_ROWS = 2_000
_ALL_TEXT = pyarrow.csv.ConvertOptions(
    column_types={f"f{position}": pa.string() for position in range(MAX_COLUMNS)},
    null_values=[""],
    strings_can_be_null=True,
    check_utf8=False,
)

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))


class DelimitedFile(Source):
    is_sheet = True

    def __init__(self, path: Path, choice: ColumnChoice) -> None:
        self._text = TextFile(path, choice.encoding)
        self._separator = self._find_separator(choice)
        with self._text.open() as file:
            head = list(itertools.islice(self._records(_lines(file), 1), _LAYOUT_ROWS))
        self._layout = find_layout(head, choice)
        names = unescape_formulas(pa.array(self._layout.schema.names)).to_pylist()
        self.schema = pa.schema([(name, pa.string()) for name in names])
        self.overflow = self._layout.overflow
        self.notes = (*self._text.notes, *self._layout.notes)

    def chunks(self) -> Iterator[Chunk]:
        with self._text.open() as file:
            number = self._layout.skip + 1
            for _ in itertools.islice(self._records(_lines(file), 1), self._layout.skip):
                pass
            while block := _read_block(file):
                columns = self._regular(block) or self._irregular(block, file, number)
                chunk = self._layout.chunk([unescape_formulas(cells) for cells in columns], number)
                yield Chunk(chunk.rows.rename_columns(self.schema.names), chunk.numbers)
                number += len(columns[0])

    def _find_separator(self, choice: ColumnChoice) -> str:
        with self._text.open() as file:
            lines = [line[:20_000] for line in itertools.islice(_lines(file), HEADER_SEARCH_ROWS)]

        def fit(separator: str) -> tuple[int, int, int]:
            rows = [_split([line], separator) for line in lines]
            header = None if choice.header else find_header(rows, choice.named)
            usual = statistics.median_low([len(row) for row in rows if row] or [0])
            return (header.recognised, header.width, usual) if header else (0, 0, usual)

        separator = max(_SEPARATORS, key=fit)
        # In a file of one column, a comma is part of the text.
        single = len(choice.header) == 1 or fit(separator)[1] == 1
        padded = any(line.rstrip("\r\n").endswith(separator) for line in lines[:1])
        return _NO_SEPARATOR if single and not padded else separator

    def _regular(self, block: str) -> list[pa.Array] | None:
        """The columns of a block whose rows are of one length and whose quotes all pair up."""
        data = pa.array([block.encode()], pa.binary())
        if '"' in block:
            # Arrow lets a stray quote swallow the rows after it, so it never gets to see one.
            end = rf"\x{ord(self._separator):02x}\r\n"
            cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {end}][^{end}]*)?)'
            if not pc.match_substring_regex(data, rf"^(?:{cell}[{end}])*{cell}$")[0].as_py():
                return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data[0].as_buffer()),
                pyarrow.csv.ReadOptions(
                    autogenerate_column_names=True, use_threads=False, block_size=data.nbytes + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                _ALL_TEXT,
            )
        except pa.ArrowInvalid:
            return None
        check_width(table.num_columns)
        return [column.combine_chunks() for column in table.columns]

    def _irregular(self, block: str, file: TextIO, number: int) -> list[pa.Array]:
        """The columns of any block. Reads on in the file if the block ends inside a cell."""
        lines = io.StringIO(block, newline="")
        rows = []
        for row in self._records(itertools.chain(lines, _lines(file)), number):
            rows.append(row)
            if lines.tell() == len(block):
                break
        return transposed(rows)

    def _records(self, lines: Iterator[str], number: int) -> Iterator[list[str]]:
        """Rows of cells. A quote may be sloppy within a line, but not swallow other lines."""
        taken: list[str] = []

        def remembered() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        try:
            for row in csv.reader(remembered(), delimiter=self._separator, skipinitialspace=True):
                if len(taken) > 1:
                    _split(taken, self._separator, strict=True)
                taken.clear()
                yield row
                number += 1
        except csv.Error as error:
            raise InputError(
                f"Row {number:,} opens a quote that it does not close, or has a cell above the "
                f'limit of {MAX_CELL_BYTES:,} bytes. Write a quote inside a quoted cell as "".'
            ) from error


def _split(lines: list[str], separator: str, strict: bool = False) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), [])


def _lines(file: TextIO) -> Iterator[str]:
    return iter(lambda: read_line(file), "")


def _read_block(file: TextIO) -> str:
    """Whole lines, and where possible an even number of quotes, so that no cell is cut in two."""
    parts = [file.read(BLOCK_CHARACTERS), read_line(file)]
    quotes = sum(part.count('"') for part in parts)
    while quotes % 2 and parts[-1] and len(parts) < 100:
        parts.append(read_line(file))
        quotes += parts[-1].count('"')
    return "".join(parts)
