"""Classification measures, each with a 95% interval that takes the rows as independent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

RESAMPLES = 400

Weights = NDArray[np.float64]
Statistic = Callable[[Weights], float]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{100 * self.value:.2f} ({100 * self.low:.2f}–{100 * self.high:.2f})"


def share(hits: NDArray[np.bool_]) -> Estimate | None:
    """The share of true values with its exact interval, or None if there are no values."""
    if not len(hits):
        return None
    interval = binomtest(int(hits.sum()), len(hits)).proportion_ci()
    return Estimate(float(hits.mean()), float(interval.low), float(interval.high))


def bootstrap(statistic: Statistic, rows: int) -> Estimate:
    """An interval for a statistic between 0 and 1.

    Rows are reweighted instead of redrawn, so that no rare category drops out of a resample.
    Resampling biases F1 downwards, so the resamples' spread is centred on the measured value.
    """
    random = np.random.default_rng(0)
    value = statistic(np.ones(rows))
    resampled = [statistic(random.exponential(size=rows)) for _ in range(RESAMPLES)]
    low, middle, high = np.quantile(resampled, [0.025, 0.5, 0.975])
    return Estimate(value, max(0.0, value + low - middle), min(1.0, value + high - middle))


def f1(truth: Sequence[str], predicted: Sequence[str], *, by_support: bool) -> Statistic:
    """F1 averaged over the categories present in the truth, equally or by their support."""
    codes = {category: code for code, category in enumerate(dict.fromkeys(truth))}
    wanted = np.array([codes[category] for category in truth])
    given = np.array([codes.get(category, len(codes)) for category in predicted])

    def statistic(weights: Weights) -> float:
        support = np.bincount(wanted, weights)
        right = np.bincount(wanted, weights * (wanted == given))
        claimed = np.bincount(given, weights, minlength=len(codes))[: len(codes)]
        scores = 2 * right / (support + claimed)
        return float(np.average(scores, weights=support if by_support else None))

    return statistic


def best_coverage(
    right: NDArray[np.bool_], confidence: NDArray[np.float64], precision: float
) -> Statistic:
    """The most rows that any one confidence threshold accepts at `precision`.

    The threshold is picked with hindsight, so this compares rankings and promises nothing.
    """
    order = np.argsort(-confidence)
    last_of_ties = np.append(np.diff(confidence[order]) != 0, True)
    ranked = right[order]

    def statistic(weights: Weights) -> float:
        accepted = np.cumsum(weights[order])
        precise = np.cumsum(weights[order] * ranked) >= precision * accepted
        return float(accepted[precise & last_of_ties].max(initial=0) / accepted[-1])

    return statistic
