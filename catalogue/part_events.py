"""Turns the rows of a file into `parts.new` events."""

import hashlib
from collections.abc import Iterator
from typing import Any

import msgspec
import pyarrow as pa

from partwise.files.cells import trimmed
from partwise.files.parts_file import PartsFile
from partwise.schemas.descriptive import DESCRIBED_BY, descriptive_by_name
from partwise.schemas.parts import CATEGORY, ID, SOURCE, STANDARD_COLUMNS, field_name


def part_events(file: PartsFile, source: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each part's row number and event, which has every cell that holds a value.

    A row with no id gets one from what describes the part, so sending it again replaces it, even
    with another position, quantity or label. `source` displaces a source column. Where the keys'
    names would mislead a worker about which fields are descriptive, the event lists them.
    """
    for batch in file.batches():
        keys = _further_keys(file.columns.unused, batch.parts.column_names)
        further = {key: trimmed(batch.rows[column]) for column, key in keys.items()}
        keys |= {column: key for key, column in file.columns.fields.items()}
        details = [keys[column] for column in file.columns.details]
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
            yield number, _with_details(part | kept, details)


def _with_details(event: dict[str, Any], details: list[str]) -> dict[str, Any]:
    present = tuple(key for key in details if key in event)
    further = tuple(key for key in event if key == CATEGORY or key not in STANDARD_COLUMNS)
    return event if descriptive_by_name(further) == present else event | {DESCRIBED_BY: present}


def _further_keys(columns: tuple[str, ...], taken: list[str]) -> dict[str, str]:
    """A key for each column that has no role, which displaces nothing."""
    keys: dict[str, str] = {}
    reserved = {*STANDARD_COLUMNS, *taken, DESCRIBED_BY, ""} - {CATEGORY}
    for column in columns:
        key = field_name(column)
        while key in reserved:
            key = f"input_{key}"
        keys[column] = key
        reserved.add(key)
    return keys


def _values(table: pa.Table) -> Iterator[dict[str, Any]]:
    return ({name: value for name, value in row.items() if value} for row in table.to_pylist())
