"""Turns the rows of a file into `parts.new` events."""

import hashlib
from collections.abc import Iterator
from typing import Any

import msgspec
import pyarrow as pa

from partwise.files.cells import trimmed
from partwise.files.parts_file import PartsFile
from partwise.schemas.parts import CATEGORY, ID, SOURCE, STANDARD_COLUMNS, field_name


def part_events(file: PartsFile, source: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each part's row number and event, which has every cell that holds a value.

    A row with no id gets one from what describes the part, so sending it again replaces it, even
    with another position, quantity or label. `source` displaces a source column.
    """
    for batch in file.batches():
        further = _further_columns(batch.rows, file.columns.unused, batch.parts.column_names)
        for number, part, kept in zip(
            batch.numbers[batch.is_part].tolist(),
            _values(batch.parts.filter(batch.is_part)),
            _values(pa.table({"": pa.nulls(len(batch.rows))} | further).filter(batch.is_part)),
            strict=True,
        ):
            if ID not in part:
                content = {name: part[name] for name in part.keys() - {SOURCE, CATEGORY}}
                encoded = msgspec.json.encode(content, order="sorted")
                part[ID] = hashlib.blake2b(encoded, digest_size=10).hexdigest()
            if source is not None:
                if part.get(SOURCE, source) != source:
                    kept[f"input_{SOURCE}"] = part[SOURCE]
                part[SOURCE] = source
            yield number, part | kept


def _further_columns(
    rows: pa.Table, columns: tuple[str, ...], taken: list[str]
) -> dict[str, pa.Array]:
    """The columns that no model reads, under names that displace nothing."""
    further: dict[str, pa.Array] = {}
    reserved = {*STANDARD_COLUMNS, *taken, ""} - {CATEGORY}
    for column in columns:
        name = field_name(column)
        while name in reserved or name in further:
            name = f"input_{name}"
        further[name] = trimmed(rows[column])
    return further


def _values(table: pa.Table) -> Iterator[dict[str, Any]]:
    return ({name: value for name, value in row.items() if value} for row in table.to_pylist())
