"""What a model says about a batch of parts."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

CANDIDATES = 5


class Status(IntEnum):
    """How much of the predicted path was accepted. Users see the name in lower case."""

    ACCEPTED = 0
    PARTIAL = 1
    REVIEW = 2


class Reason(IntEnum):
    """Why a part was not fully accepted. Users see the name in lower case."""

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
    vectors: NDArray[np.float32]
    """(rows, dimensions): unit length, or all zero for a part with no text."""

    def __len__(self) -> int:
        return len(self.predicted)
