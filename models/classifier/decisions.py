"""What a model says about a batch of parts."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

CANDIDATES = 5


class _Labelled(IntEnum):
    @property
    def label(self) -> str:
        """As users see it."""
        return self.name.lower()

    @classmethod
    def labels(cls) -> list[str]:
        """Indexed by value."""
        return [member.label for member in cls]


class Status(_Labelled):
    """How much of the predicted path was accepted."""

    ACCEPTED = 0
    PARTIAL = 1
    REVIEW = 2


class Reason(_Labelled):
    """Why a part was not fully accepted."""

    NONE = 0
    LOW_CONFIDENCE = 1
    UNFAMILIAR = 2
    NO_TEXT = 3
    TOO_FEW_EXAMPLES = 4
    RETIRED_CATEGORY = 5


@dataclass(frozen=True)
class Decisions:
    """One row per part. Categories are indexes into the model's taxonomy, or `NO_CATEGORY`."""

    predicted: NDArray[np.int32]
    """The best full path; `NO_CATEGORY` only for a part with no text."""
    confidence: NDArray[np.float32]
    """The probability that `predicted` is right."""
    level_probabilities: NDArray[np.float32]
    """(rows, taxonomy depth): the probability of each level of `predicted`, then zeros."""
    accepted: NDArray[np.int32]
    """The deepest accepted level of `predicted`."""
    status: NDArray[np.uint8]
    reason: NDArray[np.uint8]
    candidates: NDArray[np.int32]
    """(rows, CANDIDATES): `predicted`, then the next most probable, padded with `NO_CATEGORY`."""
    candidate_probabilities: NDArray[np.float32]
    familiarity: NDArray[np.float32]
    """The share of the part's wording that the model has seen before."""
    vectors: NDArray[np.float32]
    """(rows, dimensions): unit length, or all zero for a part with no text or not embedded."""

    def __len__(self) -> int:
        return len(self.predicted)

    @classmethod
    def blank(cls, rows: int, depth: int, dimensions: int) -> "Decisions":
        """Room for kernels to fill."""
        return cls(
            predicted=np.empty(rows, np.int32),
            confidence=np.empty(rows, np.float32),
            level_probabilities=np.empty((rows, depth), np.float32),
            accepted=np.empty(rows, np.int32),
            status=np.empty(rows, np.uint8),
            reason=np.empty(rows, np.uint8),
            candidates=np.empty((rows, CANDIDATES), np.int32),
            candidate_probabilities=np.empty((rows, CANDIDATES), np.float32),
            familiarity=np.empty(rows, np.float32),
            vectors=np.zeros((rows, dimensions), np.float32),
        )

    @classmethod
    def joined(cls, pieces: Sequence["Decisions"]) -> "Decisions":
        names = [member.name for member in fields(cls)]
        return cls(*(np.concatenate([getattr(piece, name) for piece in pieces]) for name in names))

    def __getitem__(self, rows: slice | NDArray[np.integer] | NDArray[np.bool_]) -> "Decisions":
        """Some of the rows. A slice shares its memory."""
        return Decisions(*(getattr(self, member.name)[rows] for member in fields(self)))
