"""What to add to the softmax model: how much of the hinge one (see `update`), and precedents.

Softmax and hinge together are right more often than either. Prose, such as shop listings, wants
much of the hinge; on terse, regular text that only blurs the probabilities, and precedents only
cost time. So held-out rows decide, and each addition must earn its place.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.model import ranked
from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.weights import Weights
from partwise.models.training.calibration import cautious
from partwise.schemas.taxonomy import NO_CATEGORY

BLENDS = (0.5, 3.0)
"""The usual one, and the one for prose."""
_SMALLEST_GAIN, _STANDARD_ERRORS = 0.001, 1.5
_ENOUGH_ROWS = 50_000

Test = tuple[pa.Table, NDArray[np.int32]]
"""Held-out parts and their truth."""


def second_is_better(
    fields: tuple[str, ...],
    tree: Tree,
    tests: Iterable[Test],
    firsts: Iterable[Weights],
    seconds: Iterable[Weights],
) -> bool:
    """Whether the second weights clearly beat the first, each pair on its own test."""

    def levels_right(weights: Weights, test: Test) -> NDArray[np.float64]:
        predicted = ranked(test[0], fields, weights, cautious(), tree).predicted
        given, wanted = tree.lineages[predicted], tree.lineages[test[1]]
        counted = (given != NO_CATEGORY) | (wanted != NO_CATEGORY)
        return (counted & (given == wanted)).sum(axis=1) / counted.sum(axis=1)

    gains = np.zeros(0)
    for test, first, second in zip(tests, firsts, seconds, strict=True):
        gains = np.append(gains, levels_right(second, test) - levels_right(first, test))
        if len(gains) >= _ENOUGH_ROWS:
            break
    if not len(gains):
        return False
    noise = _STANDARD_ERRORS * gains.std() / len(gains) ** 0.5
    return bool(gains.mean() > max(_SMALLEST_GAIN, noise))
