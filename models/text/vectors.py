"""A part's search vector: the weighted sum of its tokens' word vectors."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import hash_bytes, kernel, prefetch
from partwise.models.text.keys import MISSING, KeyTable
from partwise.models.text.scanner import PART_NUMBER, Tokens

SPARE_ROWS = 4096
_SERIES_LENGTH = 5


@dataclass(frozen=True)
class WordVectors:
    keys: NDArray[np.uint64]
    """The token hash of each word."""
    vectors: NDArray[np.float32]
    """A row per word, as long as the word is informative; then `SPARE_ROWS` for other tokens."""
    words: NDArray[np.uint8]
    """The normal forms, one to a line."""

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def version(self) -> str:
        """Vectors of parts can be compared only when this is the same."""
        digest = hashlib.sha256(self.keys.data)
        digest.update(self.vectors.data)
        return digest.hexdigest()[:12]

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def embed(self, tokens: Tokens, skipped_column: int, out: NDArray[np.float32]) -> None:
        """Write unit vectors into `out`, which is zero and stays so for a row with no text."""
        found = self._table.find(np.ascontiguousarray(tokens.tokens["hash"]))
        _embed(tokens.tokens, tokens.starts, tokens.forms, found, self.vectors, skipped_column, out)


@kernel
def _embed(
    tokens: Any, cells: Any, forms: Any, found: Any, vectors: Any, skipped_column: int, out: Any
) -> None:
    rows, dimensions = out.shape
    for index in range(len(tokens)):
        # An unknown token still matches itself, and a part number matches its series.
        token = tokens[index]
        key = token["hash"]
        if token["kind"] == PART_NUMBER:
            start = token["form_start"]
            key = hash_bytes(forms, start, min(token["form_end"], start + _SERIES_LENGTH), 0)
        if found[index] == MISSING or token["kind"] == PART_NUMBER:
            found[index] = len(vectors) - 1 - np.int64(key % np.uint64(SPARE_ROWS))
    for cell in range(len(cells) - 1):
        if cell // rows == skipped_column:
            continue
        total = out[cell % rows]
        for index in range(cells[cell], cells[cell + 1]):
            prefetch(vectors, found[min(index + 8, len(found) - 1)] * dimensions)
            vector = vectors[np.uint32(found[index])]
            for dimension in range(dimensions):
                total[dimension] += vector[dimension]
    for row in range(rows):
        total = out[row]
        squares = np.float32(0)
        for dimension in range(dimensions):
            squares += total[dimension] * total[dimension]
        scale = np.float32(1 / squares**0.5 if squares > 0 else 0)
        for dimension in range(dimensions):
            total[dimension] *= scale
