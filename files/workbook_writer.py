"""Writes .xlsx row by row, in constant memory. What Excel cannot hold is refused, never cut."""

import math
from typing import Any, BinaryIO

import pyarrow as pa
import xlsxwriter

from partwise.files.cells import as_text
from partwise.schemas.errors import InputError

MAX_ROWS = 1_048_576
MAX_CHARACTERS = 32_767
_LARGEST_EXACT = 10**15
_ADVICE = "Write .csv or .parquet instead."


class WorkbookWriter:
    def __init__(self, file: BinaryIO, schema: pa.Schema) -> None:
        self._workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        self._sheet = self._workbook.add_worksheet("Parts")
        self._names = schema.names
        self._row = 0
        self._sheet.set_row(0, None, self._workbook.add_format({"bold": True}))
        self._sheet.freeze_panes(1, 0)
        self._write_row(self._names)

    def write_table(self, table: pa.Table) -> None:
        if self._row + len(table) > MAX_ROWS:
            raise InputError(f"An Excel sheet holds {MAX_ROWS - 1:,} rows at most. {_ADVICE}")
        columns = [_values(column) for column in table.columns]
        if self._row == 1:
            for position, (name, values) in enumerate(zip(self._names, columns, strict=True)):
                longest = max(len(str(value or "")) for value in [name, *values[:200]])
                self._sheet.set_column(position, position, min(longest + 2, 60))
        for row in zip(*columns, strict=True):
            self._write_row(row)

    def close(self) -> None:
        if self._names:
            self._sheet.autofilter(0, 0, self._row - 1, len(self._names) - 1)
        self._workbook.close()

    def _write_row(self, values: Any) -> None:
        for column, value in enumerate(values):
            if isinstance(value, str):
                self._write_text(column, value)
            elif isinstance(value, bool):
                self._sheet.write_boolean(self._row, column, value)
            elif value is None or math.isnan(value):
                continue
            elif abs(value) < _LARGEST_EXACT:
                self._sheet.write_number(self._row, column, value)
            else:
                self._write_text(column, str(value))
        self._row += 1

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"Row {self._row + 1:,} has {len(text):,} characters in {self._names[column]!r}; "
                f"an Excel cell holds {MAX_CHARACTERS:,}. {_ADVICE}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # The library copies such text into the sheet as raw XML, unless it comes in pieces.
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, column, text)


def _values(column: pa.ChunkedArray) -> list[Any]:
    kind = column.type
    if pa.types.is_float32(kind):
        column = as_text(column).cast(pa.float64())  # 0.97, not 0.9700000286102295
    elif not (pa.types.is_integer(kind) or pa.types.is_float64(kind) or pa.types.is_boolean(kind)):
        column = as_text(column)
    return column.to_pylist()
