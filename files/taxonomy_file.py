"""A taxonomy from a file with one category per row."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from partwise.files.cells import trimmed
from partwise.files.columns import Columns
from partwise.files.labels import category_paths, find_labels
from partwise.files.layout import too_many_cells
from partwise.files.notes import NoteFinder
from partwise.files.source import Chunk
from partwise.files.table_file import TableFile
from partwise.schemas.column_names import listed, plain_name
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Category, Taxonomy, derived_id, split_path

_ID_NAMES = ("id", "category_id", "code", "category_code")
_SYNONYM_NAMES = ("synonyms", "synonym", "aliases")
_YES = {"true", "yes", "y", "1", "1.0", "x", "retired"}
_NO = {"false", "no", "n", "0", "0.0", "active", ""}


def read_taxonomy(path: Path | str) -> Taxonomy:
    """Read `path` (or `category`, or one column per level) and any `id`, `synonyms`, `retired`."""
    # Naming the columns lets the reader know the header row by them.
    file = TableFile(path, ColumnChoice(text=("path", "retired", *_ID_NAMES, *_SYNONYM_NAMES)))
    chunks = list(file.chunks())
    found: dict[str, tuple[int, Category]] = {}
    with file.naming_errors():
        for chunk in chunks:
            for number, category in _categories(chunk, file):
                first, earlier = found.setdefault(category.name.casefold(), (number, category))
                if (earlier.id, earlier.retired) != (category.id, category.retired):
                    raise InputError(
                        f"Rows {first:,} and {number:,} disagree about {category.name!r}."
                    )
                synonyms = tuple(dict.fromkeys(earlier.synonyms + category.synonyms))
                merged = Category(earlier.id, earlier.path, synonyms, earlier.retired)
                found[category.name.casefold()] = first, merged
        if not found:
            raise InputError("It lists no categories.")
        return Taxonomy(category for _, category in found.values())


def _categories(chunk: Chunk, file: TableFile) -> list[tuple[int, Category]]:
    names = chunk.rows.column_names
    id_column, labels = _named(names, *_ID_NAMES), _label_columns(chunk.rows)
    if file.is_sheet:
        # Empty rows only separate branches here, so the finder is not told where they were.
        unbroken = Chunk(chunk.rows, np.arange(len(chunk.rows)))
        is_category = NoteFinder(chunk.rows, Columns(text=labels)).is_part(unbroken)
        chunk = Chunk(chunk.rows.filter(is_category), chunk.numbers[is_category])
    rows = chunk.rows

    def cells(name: str | None) -> list[str | None]:
        return trimmed(rows[name]).to_pylist() if name else [None] * len(rows)

    categories = []
    for number, label, given_id, synonyms, retired, *spilled in zip(
        chunk.numbers.tolist(),
        category_paths(rows, labels, chunk.numbers).to_pylist(),
        cells(id_column),
        cells(_named(names, *_SYNONYM_NAMES)),
        cells(_named(names, "retired")),
        *map(cells, file.overflow),
        strict=True,
    ):
        if any(spilled):
            raise too_many_cells(number)
        if label is None:
            raise InputError(f"Row {number:,} names no category.")
        levels, words = split_path(label), split_synonyms(synonyms or "")
        flag = is_retired(retired or "", f"Row {number:,}")
        categories.append((number, Category(given_id or derived_id(levels), levels, words, flag)))
    return categories


def split_synonyms(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(word.split()) for word in re.split(r"[;|,\n]", cell))))


def is_retired(cell: str, where: str) -> bool:
    if cell.casefold() not in _YES | _NO:
        raise InputError(f"{where} has {cell!r} under retired; write yes or no.")
    return cell.casefold() in _YES


def _named(names: list[str], *wanted: str) -> str | None:
    return next((name for key in wanted for name in names if plain_name(name) == key), None)


def _label_columns(rows: pa.Table) -> tuple[str, ...]:
    names = rows.column_names
    if path := _named(names, "path"):
        return (path,)
    levels = find_labels(rows)
    if not levels:
        raise InputError(
            "A taxonomy needs a column `path`, or one per level (`level1`, `level2`), "
            f"but the columns are: {listed(names)}."
        )
    return levels
