"""What was learned about a catalogue's words. Using it needs no training library."""

from collections import defaultdict
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from partwise.models.search.terms import stem

VOCABULARY_FORMAT = 1
LIKELY = 0.3
"""A link with less confidence is kept only for a word that is seldom spelt out."""


class Link(msgspec.Struct, frozen=True):
    """`variant` is a way of writing `word`, or of a phrase that holds it."""

    variant: str
    word: str
    meaning: str
    """What the variant is written for: `word` itself, or the whole phrase."""
    kind: str
    confidence: float
    uses: int


class Base(msgspec.Struct, frozen=True):
    """The start of several part numbers, and the word that marks those parts out."""

    base: str
    word: str
    uses: int


class Vocabulary(msgspec.Struct, frozen=True, dict=True):
    links: tuple[Link, ...] = ()
    bases: tuple[Base, ...] = ()
    words: tuple[str, ...] = ()
    """The usual spelling of each word, the commonest word first."""
    uses: tuple[int, ...] = ()
    packed_vectors: bytes = b""
    """Half-precision unit vectors, for as many of `words` as were seen often enough."""
    dimensions: int = 1

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def decode(cls, data: bytes) -> "Vocabulary":
        return msgspec.msgpack.decode(data, type=cls)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        flat = np.frombuffer(self.packed_vectors, "<f2").astype(np.float32)
        return flat.reshape(-1, self.dimensions)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The place in `words` of each stem."""
        return {stem(word): position for position, word in enumerate(self.words)}

    def variants(self, word: str) -> list[Link]:
        """The other ways in which `word` is written."""
        return self._links_by["word"].get(stem(word), [])

    def meanings(self, variant: str) -> list[Link]:
        return self._links_by["variant"].get(stem(variant), [])

    @cached_property
    def _links_by(self) -> dict[str, dict[str, list[Link]]]:
        found: dict[str, dict[str, list[Link]]] = defaultdict(dict)
        for link in self.links:
            found["word"].setdefault(stem(link.word), []).append(link)
            found["variant"].setdefault(stem(link.variant), []).append(link)
        return found
