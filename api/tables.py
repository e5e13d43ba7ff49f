"""Whatever a Python caller has, as Arrow rows, and the answer back in the caller's own kind."""

import dataclasses
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from partwise.files.cells import cell_text
from partwise.files.column_kinds import SAMPLE_ROWS
from partwise.files.columns import Input, find_columns, to_parts
from partwise.files.parts_file import PartsFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.parts import DESCRIPTION

Names = str | Sequence[str]


def listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def read_input(
    data: Any, choice: ColumnChoice, fields: Sequence[str] | None, *, labelled: bool
) -> Input:
    if isinstance(data, os.PathLike):
        return PartsFile(os.fspath(data), choice, fields, labelled=labelled).read_all()
    rows = _as_table(data)
    columns = find_columns(rows.slice(0, SAMPLE_ROWS), choice, fields)
    columns = columns if labelled else dataclasses.replace(columns, labels=())
    return Input(rows, to_parts(rows, columns), columns)


def like(data: Any, table: pa.Table, given_columns: int) -> Any:
    """A pandas frame for pandas, an Arrow table for a file or any other frame, else dicts."""
    if _is_pandas(data, "DataFrame"):
        frame = data.set_axis(table.column_names[:given_columns], axis="columns")
        added = table.column_names[given_columns:]
        return frame.assign(**{name: table[name].to_numpy() for name in added})
    if _is_pandas(data, "Series"):
        return table.to_pandas().set_axis(data.index)
    return table if isinstance(data, os.PathLike) or _is_frame(data) else table.to_pylist()


def text_column(values: Any) -> pa.Array:
    """Values as strings. A list is several descriptions; None and NaN are empty."""
    try:
        return pa.array(values, pa.string(), from_pandas=True)
    except (pa.ArrowException, TypeError, UnicodeEncodeError):
        return pa.array([_text(value) for value in values], pa.string())


def _text(value: Any) -> str | None:
    if isinstance(value, list | tuple | np.ndarray):
        return "\n".join(filter(None, map(_text, value))) or None
    if isinstance(value, float) and np.isnan(value):
        return None
    text = cell_text(value)
    return text and text.encode(errors="replace").decode()


def _as_table(data: Any) -> pa.Table:
    if isinstance(data, str | bytes | Mapping):
        raise InputError(
            "Give a list of descriptions or of dicts, a data frame, or a pathlib.Path to a file; "
            f"got one {type(data).__name__}."
        )
    if _is_pandas(data, "DataFrame"):
        columns = [text_column(column) for _, column in data.items()]
        return pa.table(columns, names=[str(name) for name in data.columns])
    if _is_frame(data):
        return pa.table(data)
    values = list(data)
    if values and all(isinstance(value, Mapping) for value in values):
        names = dict.fromkeys(name for value in values for name in value)
        return pa.table({str(n): text_column([value.get(n) for value in values]) for n in names})
    return pa.table({DESCRIPTION: text_column(values)})


def _is_frame(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns")


def _is_pandas(data: Any, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(data, getattr(sys.modules["pandas"], kind))
