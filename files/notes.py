"""Tells parts from the other lines that people put in a sheet: notes, totals, repeated headers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.files.cells import mask, matching, trimmed
from partwise.files.columns import Columns
from partwise.files.source import Chunk
from partwise.schemas.column_names import Kind, kind_of

_REMARK = (
    r"(?i)^(?:#+(?:\s|$)|//|```|[-=*_]{3,}|(?:notes?|nb|remarks?|source|legend)\s*\d*\s*:"
    r"|(?:generated|exported|printed|created|prepared|approved|checked) (?:by|on|at|from|with)\b"
    r"|page \d+|end of (?:report|list|bom|file)|copyright\b|©|[^:]{1,40}:$)"
)
_TOTAL = (
    r"(?i)^(?:(?:sub|grand)[ -]?)?(?:totals?|sum|summe|gesamt|合计)"
    r"(?: (?:parts?|items?|components?|costs?|price|qty|quantity|count|rows|lines|per \w+))*"
    r"(?:\s*[:(].*|[\s\d.,$€£]*)$"
)
_UNIT = r"(?i)^(?:[(\[].{0,12}[)\]]|[-%$€£]|pcs|ea|usd|eur|gbp|mm|kg|g)$"
_SENTENCE = r"(?i)\b(?:is|are|must|should|shall|unless|please|do not)\b"
_NO_WORDS = re.compile(r"[\W\d]*(?:USD|EUR|GBP|pcs)?[\W\d]*")


class NoteFinder:
    """Judges each row by its own cells, against what the first rows of the file look like."""

    def __init__(self, sample: pa.Table, columns: Columns) -> None:
        self._columns = columns
        # What `classify` adds is filled in on note lines too.
        self._names = [name for name in sample.column_names if kind_of(name) is not Kind.PREDICTION]
        self._names += [name for name in columns.features if name not in self._names]
        counts = np.sum([mask(trimmed(sample[name]).is_valid()) for name in self._names], axis=0)
        self._usual = int(np.sort(counts)[len(counts) * 3 // 4]) if len(sample) else 0
        self._is_list = self._usual >= 3 and (
            columns.id is not None
            or any(kind_of(name) in (Kind.POSITION, Kind.REFERENCE) for name in self._names)
        )

    def is_part(self, chunk: Chunk) -> NDArray[np.bool_]:
        cells = {name: trimmed(chunk.rows[name]) for name in self._names}
        filled = {name: mask(column.is_valid()) for name, column in cells.items()}
        count = np.sum(list(filled.values()), axis=0)
        first = pc.coalesce(*cells.values())

        has_text = np.any([filled[name] for name in self._columns.features], axis=0)
        has_id = filled.get(self._columns.id or "", np.zeros(len(count), dtype=bool))
        note = ~has_text & ~has_id & (count <= self._usual / 2)
        if (short := count <= (2 if self._usual > 2 else 1)).any():
            note |= short & matching(first, _REMARK)
        if self._usual >= 2 and (lone := count == 1).any():
            note |= lone & ~self._stands_alone(chunk, first, filled)
        for row in np.flatnonzero(matching(first, _TOTAL)).tolist():
            note[row] |= all(map(_NO_WORDS.fullmatch, _row(cells, row)[1:]))
        for row in np.flatnonzero(matching(first, _UNIT) & (count > 1))[:1].tolist():
            note[row] |= all(re.match(_UNIT, cell) for cell in _row(cells, row))
        return ~(note | self._repeats_header(cells, count))

    def _stands_alone(
        self, chunk: Chunk, cell: pa.Array, filled: dict[str, NDArray[np.bool_]]
    ) -> NDArray[np.bool_]:
        """Whether a row's only cell is a part: a bare number, or a description in a loose list."""
        columns = self._columns
        is_part = np.zeros(len(cell), dtype=bool)
        for name in filter(filled.__contains__, (columns.id or "", columns.mpn or "")):
            is_part |= filled[name] & matching(cell, r"^(?:\S*\d\S*(?: \S+)?|\S{1,4})$")
        if not self._is_list:
            # Under an empty row, lone cells up to the next full row are a footer or a heading.
            position = np.arange(len(cell))
            full = np.sum(list(filled.values()), axis=0) > 1
            after_gap = np.diff(chunk.numbers, prepend=chunk.numbers[0]) > 1
            set_apart = np.maximum.accumulate(np.where(after_gap, position, -1)) > (
                np.maximum.accumulate(np.where(full, position, -1))
            )
            if self._usual >= 3:
                set_apart |= matching(cell, _SENTENCE)
            for name in (*columns.text, *columns.fields.values()):
                is_part |= filled[name] & ~set_apart
        return is_part

    @staticmethod
    def _repeats_header(cells: dict[str, pa.Array], count: NDArray[np.int64]) -> NDArray[np.bool_]:
        same = np.sum([mask(pc.equal(column, name)) for name, column in cells.items()], axis=0)
        return (same >= 2) | ((same == 1) & (count == 1))


def _row(cells: dict[str, pa.Array], row: int) -> list[str]:
    return [text for column in cells.values() if (text := column[row].as_py())]
