"""CSV and TSV. The separator is the one that reveals a header, whatever the file is called."""

import csv
import itertools
import statistics
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from partwise.files.cells import as_text, unescape_formulas
from partwise.files.layout import HEADER_SEARCH_ROWS, find_header, find_layout, transposed
from partwise.files.source import (
    CHUNK_ROWS,
    MAX_CELL_BYTES,
    MAX_COLUMNS,
    Chunk,
    Source,
    check_width,
)
from partwise.files.text_file import TextFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

BLOCK_BYTES = 4_000_000

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LAYOUT_ROWS = 2_000
_MOST_CELLS = 4_000_000
_ALL_TEXT = pyarrow.csv.ConvertOptions(
    column_types={f"f{position}": pa.string() for position in range(MAX_COLUMNS)},
    null_values=[""],
    strings_can_be_null=True,
)

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))


class DelimitedFile(Source):
    is_sheet = True

    def __init__(self, path: Path, choice: ColumnChoice) -> None:
        self._text = TextFile(path, choice.encoding)
        self._separator = self._find_separator(choice)
        head = list(itertools.islice(self._records(0, 1), _LAYOUT_ROWS))
        self._layout = find_layout([row for row, _ in head], choice)
        self._data_start = head[self._layout.skip - 1][1] if self._layout.skip else 0
        names = unescape_formulas(pa.array(self._layout.schema.names)).to_pylist()
        self.schema = pa.schema([(name, pa.string()) for name in names])
        self.overflow = self._layout.overflow
        self.notes = (*self._text.notes, *self._layout.notes)

    def chunks(self) -> Iterator[Chunk]:
        position, number = self._data_start, self._layout.skip + 1
        while data := self._text.read(position, BLOCK_BYTES):
            end = len(data) if len(data) < BLOCK_BYTES else _last_line_end(data, len(data))
            columns = self._regular(data, end)
            if columns is None and (even := _last_even_line_end(data, end)) < end:
                end, columns = even, self._regular(data, even)
            if columns is None:
                columns, end = self._irregular(position, len(data), number)
            chunk = self._layout.chunk([unescape_formulas(cells) for cells in columns], number)
            yield Chunk(chunk.rows.rename_columns(self.schema.names), chunk.numbers)
            position, number = position + end, number + len(columns[0])

    def _find_separator(self, choice: ColumnChoice) -> str:
        lines = [line[:20_000] for line in itertools.islice(self._text.lines(), HEADER_SEARCH_ROWS)]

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

    def _regular(self, data: bytes, size: int) -> list[pa.Array] | None:
        """The columns of `data[:size]`, if its rows are of one length and its quotes pair up."""
        block = pa.py_buffer(data)[:size]
        if b'"' in data:
            # Arrow lets a stray quote swallow the rows after it, so it never gets to see one.
            end = rf"\x{ord(self._separator):02x}\r\n"
            cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {end}][^{end}]*)?)'
            offsets = pa.array([0, size], pa.int32()).buffers()[1]
            whole = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, block])
            if not pc.match_substring_regex(whole, rf"^(?:{cell}[{end}])*{cell}$")[0].as_py():
                return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(
                    autogenerate_column_names=True, use_threads=False, block_size=size + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                _ALL_TEXT,
            )
        except pa.ArrowInvalid:
            return None
        check_width(table.num_columns)
        return [as_text(column) for column in table.columns]

    def _irregular(self, position: int, size: int, number: int) -> tuple[list[pa.Array], int]:
        """The columns of any rows that start within `size` bytes, and the bytes that they take."""
        rows, end = [], position
        width = len(self.schema)
        most = min(CHUNK_ROWS, _MOST_CELLS // width)
        for row, end in self._records(position, number):
            if len(row) > width:
                # One wide row must not widen all the others. Only whether it spills over matters.
                check_width(len(row))
                row[width:] = ["".join(row[width:])]
            rows.append(row)
            if end >= position + size or len(rows) == most:
                break
        return transposed(rows), end - position

    def _records(self, position: int, number: int) -> Iterator[tuple[list[str], int]]:
        """Each row and where it ends. A quote may be sloppy, but not swallow other lines."""
        taken: list[str] = []

        def remembered() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        lines = self._text.lines(position)
        try:
            for row in csv.reader(remembered(), delimiter=self._separator, skipinitialspace=True):
                if len(taken) > 1:
                    _split(taken, self._separator, strict=True)
                position += len("".join(taken).encode())
                taken.clear()
                yield row, position
                number += 1
        except csv.Error as error:
            raise InputError(
                f"Row {number:,} opens a quote that it does not close, or has a cell above the "
                f'limit of {MAX_CELL_BYTES:,} bytes. Write a quote inside a quoted cell as "".'
            ) from error


def _split(lines: list[str], separator: str, strict: bool = False) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), [])


def _last_line_end(data: bytes, before: int) -> int:
    """Just past the last whole line in `data[:before]`, or 0."""
    return data.rfind(b"\n", 0, before) + 1 or data.rfind(b"\r", 0, max(before - 1, 0)) + 1


def _last_even_line_end(data: bytes, end: int) -> int:
    """Step back a few lines, if that pairs the quotes up: the block may end inside a cell."""
    quotes, earlier = data.count(b'"', 0, end), end
    for _ in range(100):
        if quotes % 2 == 0 or not earlier:
            return earlier
        later, earlier = earlier, _last_line_end(data, earlier - 1)
        quotes -= data.count(b'"', earlier, later)
    return end
