"""Searches a plain file or table, with no server and no trained model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from partwise.catalogue.search.base import Search, View
from partwise.files.cells import trimmed
from partwise.files.parts_file import PartsFile
from partwise.models.search.execution import Categories
from partwise.models.search.guidance import with_concepts
from partwise.models.search.index import Index, Ranking, Shelf
from partwise.models.search.segment import MAX_PARTS, Segment
from partwise.models.search.terms import is_searched, text_column
from partwise.models.search.vocabulary import Vocabulary
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.parts import CATEGORY, ID, field_name
from partwise.schemas.search import Guidance
from partwise.schemas.taxonomy import split_path
from partwise.store.vocabulary import WordsFolder

_ACCEPTED = "accepted"
_MOST_THREADS = 4  # Building a segment takes many times its own memory.


class FileSearch(Search):
    """Searches a table of parts, whose `category` holds paths.

    `rows` are the same parts as the user gave them. The vocabulary is learned from the parts
    unless one is given. `guidance` and `concepts` replace what is stored.
    """

    def __init__(
        self,
        parts: pa.Table,
        rows: pa.Table | None = None,
        *,
        home: Path | str | None = None,
        vocabulary: Vocabulary | None = None,
        guidance: Guidance | None = None,
        concepts: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        # Taking even one row from a table of several chunks would copy all of them.
        self._parts = parts = parts.combine_chunks()
        self._given_rows = parts if rows is None else rows
        self._folder, self._concepts = WordsFolder(home), concepts
        self._vocabulary, self._guidance = vocabulary, guidance
        self._names = text_column(parts, ID)
        self.description = ""
        """Which columns of the file are read as what."""

    @classmethod
    def open(
        cls,
        path: Path | str,
        choice: ColumnChoice,
        *,
        home: Path | str | None = None,
        concepts: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        """A part's category is its label, or else what `classify` accepted."""
        file = PartsFile(path, choice)
        batches = list(file.batches())
        is_part = np.concatenate([batch.is_part for batch in batches])
        parts = pa.concat_tables(batch.parts for batch in batches)
        rows = pa.concat_tables(batch.rows for batch in batches)
        if not is_part.all():
            parts, rows = parts.filter(is_part), rows.filter(is_part)
        for column in () if choice.text else file.columns.unused:
            if is_searched(name := field_name(column)) and name not in parts.column_names:
                parts = parts.append_column(name, trimmed(rows[column]))
        if CATEGORY not in parts.column_names and _ACCEPTED in rows.column_names:
            parts = parts.append_column(CATEGORY, trimmed(rows[_ACCEPTED]))
        search = cls(parts, rows, home=home, concepts=concepts)
        search.description = file.describe()
        if ID not in parts.column_names:
            numbers = np.concatenate([batch.numbers for batch in batches])[is_part]
            search._names = pa.array([f"row {number}" for number in numbers], pa.string())
        return search

    @contextmanager
    def view(self) -> Iterator[View]:
        guidance = self._guidance or self._folder.guidance()
        if self._concepts is not None:
            guidance = with_concepts(guidance, self._concepts)
        if self._vocabulary is None:
            self._vocabulary = self._folder.vocabulary(self._parts)

        def parts(ranking: Ranking) -> pa.Table:
            found = self._parts.take(_row_numbers(ranking))
            found = found.select([name for name in found.column_names if name != ID])
            return found.append_column(ID, self._names.take(_row_numbers(ranking)))

        index = Index(self._shelves, self._categories, self._vocabulary, guidance)
        yield View(index, parts, lambda ranking: self._rows.take(_row_numbers(ranking)))

    def revise(self, change: Callable[[Guidance], Guidance]) -> None:
        self._folder.revise(change)

    @cached_property
    def _rows(self) -> pa.Table:
        return self._given_rows.combine_chunks()

    @cached_property
    def _shelves(self) -> list[Shelf]:
        def shelf(start: int) -> Shelf:
            segment = Segment.build(self._parts.slice(start, MAX_PARTS))
            rows = np.arange(start, start + len(segment), dtype=np.uint32)
            return Shelf(segment, np.ones(len(segment), bool), rows)

        with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS)) as threads:
            return list(threads.map(shelf, range(0, len(self._parts), MAX_PARTS)))

    @cached_property
    def _categories(self) -> Categories:
        labels = text_column(self._parts, CATEGORY).unique().drop_null().to_pylist()
        return Categories({label: path for label in labels if (path := split_path(label))})


def _row_numbers(ranking: Ranking) -> np.ndarray:
    """The place of each ranked part in the table that a `FileSearch` was given."""
    return ranking.shelves * MAX_PARTS + ranking.parts
