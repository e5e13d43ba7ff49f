"""A byte-a-dimension copy of the parts' vectors, which is quick enough to scan whole.

A scan sees every part that a filter allows, so no neighbour is lost to filtering or paging.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.kernels import kernel
from partwise.models.search.segment import part_numbers
from partwise.models.search.terms import forms_of, is_word, text_column
from partwise.schemas.parts import DESCRIPTION

_ALIKE_ENOUGH = 0.9


@dataclass(frozen=True, eq=False)
class Sketches:
    codes: NDArray[np.int8]
    """A row per part."""
    scales: NDArray[np.float32]
    """What makes each row a unit vector; zero for a part with no vector."""
    spaces: pa.DictionaryArray
    """The version of the word vectors behind each row. Different versions do not compare."""

    @classmethod
    def build(cls, vectors: NDArray[np.float32], spaces: pa.Array) -> Self:
        peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
        codes = np.rint(vectors * (127 / peaks))
        lengths = np.linalg.norm(codes, axis=1)
        scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        return cls(codes.astype(np.int8), scales, spaces.fill_null("").dictionary_encode())

    def arrays(self) -> dict[str, pa.Array]:
        own = {"codes": self.codes.ravel(), "scales": self.scales}
        return {name: pa.array(array) for name, array in own.items()} | {"spaces": self.spaces}

    @classmethod
    def from_arrays(cls, arrays: dict[str, pa.Array]) -> Self:
        scales = arrays["scales"].to_numpy()
        return cls(arrays["codes"].to_numpy().reshape(len(scales), -1), scales, arrays["spaces"])

    def closeness(self, vector: NDArray[np.float32], space: str) -> NDArray[np.float32]:
        """Two plus the cosine with a unit vector, or zero where that cannot be known."""
        scores = np.zeros(len(self.scales), np.float32)
        spaces = self.spaces.dictionary.to_pylist()
        if space in spaces and len(vector) <= self.codes.shape[1]:
            _closeness(self.codes, self.scales, vector, scores)
            if len(spaces) > 1:
                scores *= self.spaces.indices.to_numpy() == spaces.index(space)
        return scores


@kernel
def _closeness(codes: Any, scales: Any, vector: Any, scores: Any) -> None:
    for part in range(len(scales)):
        row, total = codes[part], np.float32(0)
        for dimension in range(len(vector)):
            total += np.float32(row[dimension]) * vector[dimension]
        if scales[part] > 0:
            scores[part] = np.float32(2) + total * scales[part]


def likely_duplicates(part: pa.Table, others: pa.Table, cosines: NDArray[np.float32]) -> list[bool]:
    """Part numbers decide where both have one. Otherwise the sizes and codes must all agree."""

    def traits(parts: pa.Table) -> list[tuple[set[str], set[str]]]:
        numbers, texts = (
            part_numbers(parts).to_pylist(),
            text_column(parts, DESCRIPTION).to_pylist(),
        )
        return [
            (
                {each for each in number.split() if not each.isalpha()},  # N/A and TBD are none.
                {form for form in forms_of(text or "") if not is_word(form)},
            )
            for number, text in zip(numbers, texts, strict=True)
        ]

    if not len(others):
        return []
    [(own_numbers, own_figures)] = traits(part)
    return [
        bool(numbers & own_numbers)
        if numbers and own_numbers
        else figures == own_figures and bool(cosine >= _ALIKE_ENOUGH)
        for (numbers, figures), cosine in zip(traits(others), cosines, strict=True)
    ]
