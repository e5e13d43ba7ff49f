"""Turns the rows of a file into `parts.new` events, or into labels for the same parts."""

import hashlib
from collections.abc import Iterator
from functools import cache, partial
from itertools import compress
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from partwise.files.cells import as_text, blanked, mask, trimmed
from partwise.files.parts_file import Batch, PartsFile
from partwise.schemas.descriptive import DESCRIBED_BY, descriptive_by_name
from partwise.schemas.parts import CATEGORY, ID, SOURCE, STANDARD_COLUMNS, field_name
from partwise.schemas.review import Label

_DISPLACED = f"input_{SOURCE}"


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
        columns = _identified(batch, source)
        for key, column in further.items():
            columns[key] = pc.coalesce(columns[key], column) if key in columns else column
        listed = cache(partial(_listed_details, details))
        rows = _values(pa.table(columns).filter(batch.is_part))
        for number, event in zip(batch.numbers[batch.is_part].tolist(), rows, strict=True):
            if source == "":  # Left out, it would become the worker's default source.
                event[SOURCE] = source
            if (described_by := listed(tuple(event))) is not None:
                event[DESCRIBED_BY] = described_by
            yield number, event


def part_labels(file: PartsFile, source: str | None) -> Iterator[tuple[int, Label]]:
    """Each labelled part's row number and label, under the key that `part_events` gives it."""
    for batch in file.batches():
        columns = {SOURCE: pa.nulls(len(batch.parts), pa.string())} | _identified(batch, source)
        kept = batch.is_part & mask(pc.not_equal(columns[CATEGORY], ""))
        texts = (columns[name].filter(kept).fill_null("") for name in (SOURCE, ID, CATEGORY))
        labels = map(Label, *(each.to_pylist() for each in texts))
        yield from zip(batch.numbers[kept].tolist(), labels, strict=True)


def _identified(batch: Batch, source: str | None) -> dict[str, pa.Array]:
    """The columns of the parts, with an id in every row, and with `source` if one is given."""
    parts = batch.parts
    columns = {name: as_text(parts[name]) for name in parts.column_names}
    nothing = pa.nulls(len(parts), pa.string())
    ids = columns.get(ID, nothing)
    if (lacking := ~mask(pc.not_equal(ids, ""))).any():
        content = parts.select([name for name in columns if name not in (SOURCE, CATEGORY)])
        encoded = (msgspec.json.encode(r, order="sorted") for r in _values(content.filter(lacking)))
        made = [hashlib.blake2b(each, digest_size=10).hexdigest() for each in encoded]
        columns[ID] = pc.replace_with_mask(ids, lacking, pa.array(made, pa.string()))
    if source is not None:
        own = columns.get(SOURCE, nothing)
        columns[_DISPLACED] = blanked(own, pc.equal(own, source))
        columns[SOURCE] = pa.repeat(source, len(parts))
    return columns


def _listed_details(details: list[str], keys: tuple[str, ...]) -> tuple[str, ...] | None:
    present = tuple(key for key in details if key in keys)
    further = tuple(key for key in keys if key == CATEGORY or key not in STANDARD_COLUMNS)
    return None if descriptive_by_name(further) == present else present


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
    names = table.column_names
    for row in zip(*(column.to_pylist() for column in table.columns), strict=True):
        yield dict(compress(zip(names, row, strict=False), row))
