"""The headline figures of an evaluation, each with its 95% interval."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from partwise.schemas.evaluation import Estimate, Headline, LevelFigures
from partwise.schemas.taxonomy import NO_CATEGORY

UNKNOWN = -2
"""Stands for a level that a label has and the taxonomy lacks. No prediction matches it."""

_Z = 1.959964
_RESAMPLES = 200


@dataclass(frozen=True)
class Outcomes:
    """Rows that fared alike, counted once. Paths are (outcomes, levels), padded with -1."""

    rows: NDArray[np.int64]
    truth: NDArray[np.int32]
    predicted: NDArray[np.int32]
    fully_accepted: NDArray[np.bool_]
    truth_path: NDArray[np.int32]
    predicted_path: NDArray[np.int32]
    accepted_path: NDArray[np.int32]


def proportion(hits: int, rows: int) -> Estimate:
    """A share with Wilson's interval, which stays honest near 0 and 1."""
    if not rows:
        return Estimate()
    share, widening = hits / rows, _Z**2 / rows
    centre = (share + widening / 2) / (1 + widening)
    margin = (widening * share * (1 - share) + widening**2 / 4) ** 0.5 / (1 + widening)
    return Estimate(
        share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))
    )


def headline(outcomes: Outcomes) -> Headline:
    def share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> Estimate:
        return proportion(int(rows[hits & among].sum()), int(rows[among].sum()))

    rows = outcomes.rows
    every = np.ones(len(rows), dtype=bool)
    right = outcomes.truth == outcomes.predicted
    reached = (outcomes.truth_path != NO_CATEGORY).T
    scorers = [_F1(outcomes.truth, outcomes.predicted, every, weighted=False)] + [
        _F1(truth, predicted, among, weighted=True)
        for truth, predicted, among in zip(
            outcomes.truth_path.T, outcomes.predicted_path.T, reached, strict=True
        )
    ]
    # Drawing each outcome's count from a Poisson law resamples the rows without touching them.
    random = np.random.default_rng(0)
    samples = (random.poisson(rows) if draw else rows for draw in range(_RESAMPLES + 1))
    scores = np.array([[score(sample) for score in scorers] for sample in samples])

    levels = []
    for level, among in enumerate(reached):
        truth, accepted = outcomes.truth_path[:, level], outcomes.accepted_path[:, level]
        levels.append(
            LevelFigures(
                level=level + 1,
                rows=int(rows[among].sum()),
                accuracy=share(truth == outcomes.predicted_path[:, level], among),
                weighted_f1=_spread(scores[:, level + 1]),
                precision=share(truth == accepted, accepted != NO_CATEGORY),
                coverage=share(accepted != NO_CATEGORY, among),
            )
        )
    scored = scores[:, [level.level for level in levels if level.rows]]
    return Headline(
        rows=int(rows.sum()),
        error=share(~right, every),
        macro_f1=_spread(scores[:, 0]),
        mean_weighted_f1=_spread(scored.mean(axis=1)) if scored.size else Estimate(),
        precision=share(right, outcomes.fully_accepted),
        coverage=share(outcomes.fully_accepted, every),
        levels=levels,
    )


class _F1:
    """Macro or support-weighted F1 as a function of each outcome's count, cheap to resample."""

    def __init__(
        self,
        truth: NDArray[np.int32],
        predicted: NDArray[np.int32],
        among: NDArray[np.bool_],
        weighted: bool,
    ) -> None:
        self._truth, self._predicted = truth[among] - UNKNOWN, predicted[among] - UNKNOWN
        self._among, self._weighted = among, weighted
        self._size = int(max(self._truth.max(initial=1), self._predicted.max(initial=1))) + 1

    def __call__(self, rows: NDArray[np.int64]) -> float:
        rows = rows[self._among]
        support = np.bincount(self._truth, rows, self._size)
        predicted = np.bincount(self._predicted, rows, self._size)
        right = np.bincount(self._truth, rows * (self._truth == self._predicted), self._size)
        predicted[NO_CATEGORY - UNKNOWN] = 0  # No answer is a miss, but not a class.
        weights = support if self._weighted else support + predicted > 0
        f1 = 2 * right / np.maximum(support + predicted, 1)
        return float(np.average(f1, weights=weights)) if weights.any() else np.nan


def _spread(scores: NDArray[np.float64]) -> Estimate:
    """The first score, with a normal interval from the resampled ones after it.

    Percentiles would be off centre, since resampling drops rare classes.
    """
    value = float(scores[0])
    if np.isnan(value):
        return Estimate()
    margin = _Z * float(np.nanstd(scores))
    return Estimate(value, max(0.0, value - margin), min(1.0, value + margin))
