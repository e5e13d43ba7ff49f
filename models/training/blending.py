"""What to add to the softmax model: how much of the hinge one (see `update`), and precedents.

On prose, such as shop listings, softmax and hinge together are right more often than either. On
terse, regular text the hinge only blurs the probabilities, and precedents only cost time. So
held-out rows decide, and each addition must earn its place.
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

_BLENDS = (0.0, 0.8, 3.0)
_SMALLEST_GAIN, _STANDARD_ERRORS = 0.001, 1.5
_ENOUGH_ROWS = 50_000


class BlendChoice:
    def __init__(self, fields: tuple[str, ...], tree: Tree) -> None:
        self._fields, self._tree = fields, tree
        self._credit = np.zeros((len(_BLENDS), 0))

    @property
    def open(self) -> tuple[float, ...]:
        """The blends still worth fitting."""
        return _BLENDS if self._credit.shape[1] < _ENOUGH_ROWS else (self.best,)

    @property
    def best(self) -> float:
        """Each blend must clearly beat the best lighter one."""
        best = 0
        for other in range(1, len(_BLENDS)):
            if _are_clear(self._credit[other] - self._credit[best]):
                best = other
        return _BLENDS[best]

    def compare(
        self, fitted: dict[float, Weights], parts: pa.Table, truth: NDArray[np.int32]
    ) -> None:
        """Weigh what was fitted for the `open` blends, on rows that it did not train on."""
        if len(fitted) > 1:
            credit = [self._levels_right(fitted[blend], parts, truth) for blend in _BLENDS]
            self._credit = np.hstack([self._credit, credit])

    def favours_second(
        self, pairs: Iterable[tuple[Weights, Weights, pa.Table, NDArray[np.int32]]]
    ) -> bool:
        """Whether the second weights clearly beat the first, each on its held-out rows."""
        gains = np.zeros(0)
        for first, second, *rows in pairs:
            gained = self._levels_right(second, *rows) - self._levels_right(first, *rows)
            if len(gains := np.append(gains, gained)) >= _ENOUGH_ROWS:
                break
        return _are_clear(gains)

    def _levels_right(
        self, weights: Weights, parts: pa.Table, truth: NDArray[np.int32]
    ) -> NDArray[np.float64]:
        predicted = ranked(parts, self._fields, weights, cautious(), self._tree).predicted
        given, wanted = self._tree.lineages[predicted], self._tree.lineages[truth]
        counted = (given != NO_CATEGORY) | (wanted != NO_CATEGORY)
        return (counted & (given == wanted)).sum(axis=1) / counted.sum(axis=1)


def _are_clear(gains: NDArray[np.float64]) -> bool:
    if not len(gains):
        return False
    noise = _STANDARD_ERRORS * gains.std() / len(gains) ** 0.5
    return bool(gains.mean() > max(_SMALLEST_GAIN, noise))
