"""JSON Lines, whose lines may differ in their keys and in the types of their values."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from partwise.files.cells import cell_text
from partwise.files.source import CHUNK_ROWS, Chunk, Source, check_width
from partwise.files.text_file import TextFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError

_TEXTS = pa.list_(pa.string())


class JsonLinesFile(Source):
    """One object per line. Any line may bring a new key, so a first pass collects them."""

    def __init__(self, path: Path, choice: ColumnChoice) -> None:
        self._text = TextFile(path, choice.encoding)
        self.notes = self._text.notes
        self.row_count = 0
        found: dict[str, set[type]] = {}
        for _, record in self._records():
            self.row_count += 1
            for key, value in record.items():
                found.setdefault(key, set()).add(_type_of(value))
            check_width(len(found))
        if not found:
            raise InputError("It is empty.")
        self.schema = pa.schema([(key, _arrow_type(types)) for key, types in found.items()])

    def chunks(self) -> Iterator[Chunk]:
        records = self._records()
        while chunk := list(itertools.islice(records, CHUNK_ROWS)):
            columns = [
                _column([record.get(field.name) for _, record in chunk], field.type)
                for field in self.schema
            ]
            numbers = np.array([number for number, _ in chunk])
            yield Chunk(pa.table(columns, schema=self.schema), numbers)

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        decode = msgspec.json.Decoder(dict[str, Any]).decode
        for number, line in enumerate(self._text.lines(), 1):
            if line.isspace():
                continue
            try:
                record = decode(_without_nan(line))
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"Line {number:,} is not one JSON object ({error}). "
                    "JSON Lines has one whole object on each line, with no list around them."
                ) from error
            yield number, record


def _without_nan(line: str) -> str:
    """Python writes an empty cell of a data frame as NaN, which is not JSON."""
    if "NaN" in line or "Infinity" in line:
        return json.dumps(json.loads(line, parse_constant=lambda _: None))
    return line


def _type_of(value: Any) -> type:
    """A value's type, or `str` where only text can hold it exactly."""
    kind = type(value)
    if kind is int and abs(value) > 2**53:
        return str
    if kind is list and any(isinstance(item, list | dict) for item in value):
        return str
    return kind


def _arrow_type(types: set[type]) -> pa.DataType:
    types = types - {type(None)}
    if list in types:
        return _TEXTS
    if types == {bool}:
        return pa.bool_()
    if types and types <= {int, float}:
        return pa.float64() if float in types else pa.int64()
    return pa.string()


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == _TEXTS:
        values = [
            None if value is None else list(map(_text, value if type(value) is list else [value]))
            for value in values
        ]
    elif kind == pa.string():
        values = list(map(_text, values))
    return pa.array(values, kind)


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else cell_text(value)
