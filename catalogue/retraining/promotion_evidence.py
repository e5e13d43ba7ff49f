"""A paired test of whether one model is no worse than another, in precision and in coverage."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.decisions import Status
from partwise.models.classifier.model import Model
from partwise.models.training.labelled import find_labels
from partwise.schemas.parts import CATEGORY

PRECISION, COVERAGE = MEASURES = ("precision", "coverage")
UNANSWERED, RIGHT, WRONG = range(3)

CONFIDENCE = 0.95
# No sample proves that a loss is zero. The margin is the loss that must be ruled out: a few
# standard errors of the figure itself, which is as finely as these rows can know it.
_MARGIN_ERRORS, _LEAST_MARGIN, _WIDEST_MARGIN = 3, 0.005, 0.05
# Models that agree on every row of a sample may still differ, and more so if it is small.
_PRIOR_PER_DISAGREEMENT, _PRIOR_PER_AGREEMENT = 0.25, 0.01
_DRAWS = 10_000


@dataclass(frozen=True)
class Difference:
    """One measure of a candidate beside a reference version, on one set of rows."""

    measure: str
    rows: str
    count: int
    reference: str
    reference_value: float | None
    candidate_value: float | None
    lower_bound: float
    """Of the candidate's value less the reference's, at `CONFIDENCE`."""
    margin: float

    @property
    def no_worse(self) -> bool:
        return self.lower_bound >= -self.margin

    @property
    def better(self) -> bool:
        return self.lower_bound > 0

    @property
    def ahead(self) -> bool:
        return (self.candidate_value or 0) >= (self.reference_value or 0)


def outcomes(model: Model, parts: pa.Table) -> NDArray[np.int64]:
    """For each labelled part, whether the model's final answer is right, wrong or withheld."""
    decisions = model.decide(parts, embed=False)
    is_right = decisions.accepted == find_labels(parts[CATEGORY], model.taxonomy)
    answers = np.where(is_right, RIGHT, WRONG)
    return np.where(decisions.status == Status.ACCEPTED, answers, UNANSWERED)


def difference(
    measure: str, rows: str, reference: str, old: NDArray[np.int64], new: NDArray[np.int64]
) -> Difference:
    """Compare two models' `outcomes` on the same rows, by a Bayesian bootstrap of the pairs."""
    pairs = np.bincount(old * 3 + new, minlength=9).reshape(3, 3)
    prior = np.where(np.eye(3, dtype=bool), _PRIOR_PER_AGREEMENT, _PRIOR_PER_DISAGREEMENT)
    draws = np.random.default_rng(0).gamma(pairs + prior, size=(_DRAWS, 3, 3))
    gains = np.divide(*_share(measure, draws.sum(1))) - np.divide(*_share(measure, draws.sum(2)))

    (hits, trials), (new_hits, new_trials) = (_share(measure, pairs.sum(axis)) for axis in (1, 0))
    smoothed = (hits + 2) / (trials + 4)
    error = np.sqrt(smoothed * (1 - smoothed) / (trials + 4))
    return Difference(
        measure=measure,
        rows=rows,
        count=len(old),
        reference=reference,
        reference_value=float(hits / trials) if trials else None,
        candidate_value=float(new_hits / new_trials) if new_trials else None,
        lower_bound=float(np.quantile(gains, 1 - CONFIDENCE)),
        margin=float(np.clip(_MARGIN_ERRORS * error, _LEAST_MARGIN, _WIDEST_MARGIN)),
    )


def _share(measure: str, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numerator and denominator of a measure, from counts by outcome on the last axis."""
    answered = counts[..., RIGHT] + counts[..., WRONG]
    return (counts[..., RIGHT], answered) if measure == PRECISION else (answered, counts.sum(-1))
