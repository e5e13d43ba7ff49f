"""Whether more labels would help: error against the number of training rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.model import ranked
from partwise.models.classifier.weights import Weights
from partwise.models.training.crew import Progress
from partwise.models.training.folds import make_folds
from partwise.models.training.labelled import FEWEST_ROWS, check_labelled
from partwise.models.training.trainer import SEED, Learner, Trained
from partwise.schemas.errors import InputError

_SHARES = (1 / 64, 1 / 16, 1 / 4, 1 / 2, 1)
_MOST_SCORED = 30_000


class Point(NamedTuple):
    rows: int
    training_error: float
    held_out_error: float


def learning_curve(trained: Trained, progress: Progress) -> list[Point]:
    """Train on growing samples, and score each on the same held-out rows."""
    if trained.unchecked.any():
        raise InputError("A learning curve needs checked labels, and these were given to groups.")
    model = trained.model
    labelled = check_labelled(trained.parts, model.taxonomy)
    learner = Learner(labelled)
    random = np.random.default_rng(SEED)
    is_held = make_folds(labelled.parts, SEED).fold == 0
    held, others = (random.permutation(np.flatnonzero(rows)) for rows in (is_held, ~is_held))

    def error(weights: Weights, rows: NDArray[np.int64]) -> float:
        rows = rows[:_MOST_SCORED]
        parts = labelled.parts.take(rows)
        decisions = ranked(parts, model.fields, weights, model.calibration, model.tree)
        return float((decisions.predicted != labelled.truth[rows]).mean())

    points = []
    for size in (round(share * len(others)) for share in _SHARES):
        if size >= FEWEST_ROWS:
            step = f"Learning curve at {size:,} rows"
            weights = learner.fit(others[:size], step, progress, trained.blend)
            if model.weights.precedents:
                weights = learner.with_precedents(weights, others[:size])
            points.append(Point(size, error(weights, others[:size]), error(weights, held)))
    return points
