"""What every file format gives the reader, and the limits that hold for all of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.schemas.errors import InputError

MAX_COLUMNS = 2_000
MAX_CELL_BYTES = 1_000_000
CHUNK_ROWS = 32_768
# A compressed file may unpack to this, and to so much more for each of its bytes.
UNPACKED_BYTES = 100_000_000
UNPACKED_PER_BYTE = 300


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


def check_unpacked(unpacked: int, file_size: int) -> None:
    limit = UNPACKED_BYTES + UNPACKED_PER_BYTE * file_size
    if unpacked > limit:
        raise InputError(
            f"It unpacks to over {limit:,} bytes, the limit for a file of its size. Save it as CSV."
        )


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
