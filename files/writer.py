"""The one writer: a stream of Arrow tables to a file that appears whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Protocol, Self

import msgspec
import pyarrow as pa

from partwise.files.cells import as_text, escape_formulas, to_python
from partwise.files.table_file import JSON_LINES
from partwise.schemas.errors import InputError


class _Format(Protocol):
    def write_table(self, table: pa.Table) -> None: ...
    def close(self) -> None: ...


class _Delimited:
    def __init__(self, file: BinaryIO, schema: pa.Schema, separator: str) -> None:
        import pyarrow.csv

        self._names = escape_formulas(pa.array(schema.names, pa.string())).to_pylist()
        self._writer = pyarrow.csv.CSVWriter(
            file,
            self._as_cells(schema.empty_table()).schema,
            write_options=pyarrow.csv.WriteOptions(delimiter=separator),
        )

    def write_table(self, table: pa.Table) -> None:
        self._writer.write_table(self._as_cells(table))

    def close(self) -> None:
        self._writer.close()

    def _as_cells(self, table: pa.Table) -> pa.Table:
        columns = [
            column
            if pa.types.is_integer(column.type) or pa.types.is_float32(column.type)
            else escape_formulas(as_text(column))
            for column in table.columns
        ]
        return pa.table(columns, names=self._names)


class _JsonLines:
    def __init__(self, file: BinaryIO, schema: pa.Schema) -> None:
        self._file = file
        self._encoder = msgspec.json.Encoder(enc_hook=str)

    def write_table(self, table: pa.Table) -> None:
        for batch in table.to_batches(8192):
            self._file.write(self._encoder.encode_lines(to_python(batch.to_struct_array())))

    def close(self) -> None:
        self._file.flush()


def _parquet(file: BinaryIO, schema: pa.Schema) -> _Format:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetWriter(file, schema)


def _excel(file: BinaryIO, schema: pa.Schema) -> _Format:
    from partwise.files.workbook_writer import WorkbookWriter

    return WorkbookWriter(file, schema)


_FORMATS: dict[str, Callable[[BinaryIO, pa.Schema], _Format]] = {
    ".csv": lambda file, schema: _Delimited(file, schema, ","),
    ".tsv": lambda file, schema: _Delimited(file, schema, "\t"),
    ".xlsx": _excel,
    **dict.fromkeys(JSON_LINES, _JsonLines),
    ".parquet": _parquet,
}


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, and its permissions, once the block succeeds."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, so it cannot be replaced.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partwise-{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class TableWriter:
    """Writes tables of one schema in the format that the extension names.

    Use it in a `with` block. After an error, a file already at the path is as it was.
    Text never becomes a formula in a spreadsheet.
    """

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        if self._path.suffix.lower() not in _FORMATS:
            raise InputError(
                f"Cannot tell which format to write {self._path} in. "
                f"End its name in one of: {', '.join(_FORMATS)}."
            )
        self._format: _Format | None = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._file = self._cleanup.enter_context(replacing(self._path))
        return self

    def write(self, table: pa.Table) -> None:
        if self._format is None:
            self._schema = table.schema
            self._format = _FORMATS[self._path.suffix.lower()](self._file, table.schema)
            self._cleanup.callback(self._format.close)
        self._format.write_table(
            table if table.schema == self._schema else table.cast(self._schema)
        )

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None and self._format is None:
            self.write(pa.table({}))
        self._cleanup.__exit__(kind, error, traceback)


def with_added(rows: pa.Table, added: Mapping[str, pa.Array]) -> pa.Table:
    """`rows` with more columns. An input column whose name is taken becomes `input_<name>`."""
    taken = {*rows.column_names, *added}
    names = []
    for name in rows.column_names:
        if name in added:
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        names.append(name)
    return pa.table([*rows.columns, *added.values()], names=[*names, *added])
