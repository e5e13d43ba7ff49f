"""What every file format gives the reader, and the limits that hold for all of them."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.schemas.errors import InputError

MAX_COLUMNS = 2_000
MAX_CELL_BYTES = 1_000_000
MAX_LINE_CHARACTERS = 8_000_000
CHUNK_ROWS = 32_768
BLOCK_CHARACTERS = 4_000_000
HEAD_BYTES = 1 << 20


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of a file."""

    rows: pa.Table
    numbers: NDArray[np.int64]
    """Each row's number from 1, as a spreadsheet or an editor shows it."""


class Source(ABC):
    """One table in a file, with distinct column names."""

    schema: pa.Schema
    row_count: int | None = None
    """None where only reading the whole file would tell."""
    notes: tuple[str, ...] = ()
    """Sentences on what was assumed or left unread."""
    is_sheet = False
    """Whether people may have typed notes and totals between the rows."""
    overflow: tuple[str, ...] = ()
    """Columns that exist only because some rows are longer than the header."""

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """Every row below the header, in order, from the start on each call."""


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"It has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def distinct_names(names: Iterable[str]) -> list[str]:
    """Name the unnamed columns by position, and number the repeats: `MPN`, `MPN_2`."""
    given = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    check_width(len(given))
    taken = set(given)
    distinct: dict[str, None] = {}
    for name in given:
        candidate, repeat = name, 1
        while candidate in distinct or (repeat > 1 and candidate in taken):
            repeat += 1
            candidate = f"{name}_{repeat}"
        distinct[candidate] = None
    return list(distinct)


class TextFile:
    """A text file in UTF-8, UTF-16 or Windows-1252, unless the user names another encoding."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self._encoding = encoding or _encoding_of(path)
        guessed = self._encoding == "cp1252" and not encoding
        self.notes = ("Read as Windows-1252; --encoding names another.",) if guessed else ()

    @contextlib.contextmanager
    def open(self) -> Iterator[TextIO]:
        """The text after any byte-order mark, with its line ends as they are."""
        try:
            file = self._path.open(encoding=self._encoding, newline="")
        except LookupError:
            raise InputError(f"--encoding {self._encoding} is not a known encoding.") from None
        try:
            with file:
                if file.read(1) != "\ufeff":
                    file.seek(0)
                yield file
        except UnicodeError as error:
            raise InputError(
                f"It is not {self._encoding} text throughout. Save it as UTF-8, "
                "or name its encoding, as in --encoding cp1252."
            ) from error


def read_line(file: TextIO) -> str:
    line = file.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"A line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
    return line


def _encoding_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    end = len(head)
    while len(head) == HEAD_BYTES and end and head[end - 1] > 127:
        end -= 2  # A sample must not stop inside a character.
    # Part descriptions look like noise to the library's judge of prose, so it gets next to no
    # text to judge: the first of these encodings that can decode the sample wins.
    match = from_bytes(
        head[:end], steps=1, chunk_size=1, threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None:
        raise InputError(
            "It is not text in UTF-8, UTF-16 or Windows-1252, nor an Excel or Parquet file. "
            "Name any other encoding with --encoding."
        )
    return match.encoding
