"""A file of parts: its rows as they were, beside the table of parts that a model takes."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.files.cells import mask, trimmed
from partwise.files.column_kinds import SAMPLE_ROWS
from partwise.files.columns import Input, find_columns, to_parts
from partwise.files.layout import too_many_cells
from partwise.files.notes import NoteFinder
from partwise.files.source import Chunk
from partwise.files.table_file import TableFile
from partwise.schemas.column_names import Kind, kind_of
from partwise.schemas.columns import ColumnChoice

_NO_CHOICE = ColumnChoice()


@dataclass(frozen=True)
class Batch:
    """Consecutive rows of a file. All four members have the same length."""

    rows: pa.Table
    """The input rows as they were."""
    parts: pa.Table
    """The table of parts; all null in a row that is not a part."""
    is_part: NDArray[np.bool_]
    """False for notes, totals and repeated headers."""
    numbers: NDArray[np.int64]
    """Row numbers from 1, as a spreadsheet or an editor shows them."""


class PartsFile:
    """Opens a file and finds its columns; see `find_columns` for the meaning of `fields`.

    With `labelled=False`, labels are still kept from the model but are neither read nor checked.
    """

    def __init__(
        self,
        path: Path | str,
        choice: ColumnChoice = _NO_CHOICE,
        fields: Sequence[str] | None = None,
        *,
        labelled: bool = True,
    ) -> None:
        self._file = file = TableFile(path, choice)
        self.row_count = file.row_count
        """The rows that `batches` gives, or None where only reading them all would tell."""
        self.notes = file.notes
        """Sentences on what was assumed or left unread, such as the other sheets of a workbook."""
        first = next(file.chunks(), None)
        sample = first.rows.slice(0, SAMPLE_ROWS) if first else file.schema.empty_table()
        with file.naming_errors():
            self.columns = find_columns(sample, choice, fields)
            if file.is_sheet and first:
                # Look again without the notes, which could pass for a column's content.
                head = Chunk(sample, first.numbers[:SAMPLE_ROWS])
                is_part = NoteFinder(sample, self.columns).is_part(head)
                if not is_part.all():
                    self.columns = find_columns(sample.filter(is_part), choice, fields)
        if self.columns.id is None:
            self.notes += tuple(
                f"{name!r} holds row numbers or designators, so it is no id unless --id names it."
                for name in self.columns.unused
                if kind_of(name) is Kind.ID
            )
        if not labelled:
            unused = (*self.columns.unused, *self.columns.labels)
            self.columns = dataclasses.replace(self.columns, labels=(), unused=unused)
        self._notes = NoteFinder(sample, self.columns) if file.is_sheet else None

    def describe(self) -> str:
        """The columns in use, then any notes, one to a line."""
        return "\n".join((self.columns.describe(), *self.notes))

    def batches(self) -> Iterator[Batch]:
        """Every row below the header that holds anything, in order.

        A file with no rows gives one empty batch, so that its columns still reach an output.
        """
        chunk = None
        for chunk in self._file.chunks():
            yield self._batch(chunk)
        if chunk is None:
            yield self._batch(Chunk(self._file.schema.empty_table(), np.zeros(0, dtype=np.int64)))

    def read_all(self) -> Input:
        """Every row, those that are no parts too."""
        rows, parts = zip(*((batch.rows, batch.parts) for batch in self.batches()), strict=True)
        return Input(pa.concat_tables(rows), pa.concat_tables(parts), self.columns)

    def read_parts(self) -> pa.Table:
        """All real parts."""
        return pa.concat_tables(
            batch.parts if batch.is_part.all() else batch.parts.filter(batch.is_part)
            for batch in self.batches()
        )

    def _batch(self, chunk: Chunk) -> Batch:
        rows = chunk.rows
        is_part = np.ones(len(rows), dtype=bool)
        if self._notes and len(rows):
            is_part = self._notes.is_part(chunk)
        if not is_part.all():
            rows = rows.take(pa.array(np.arange(len(rows)), mask=~is_part))
        with self._file.naming_errors():
            if self.columns.id or self.columns.labels:
                # An unquoted separator shifts cells, which must not become an id or a label.
                for name in self._file.overflow:
                    if len(shifted := chunk.numbers[mask(trimmed(rows[name]).is_valid())]):
                        raise too_many_cells(int(shifted[0]))
            parts = to_parts(rows, self.columns, chunk.numbers)
        return Batch(chunk.rows, parts, is_part, chunk.numbers)
