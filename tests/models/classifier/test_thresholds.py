from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import fbeta_score

from partwise.models.classifier.decisions import Status
from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.thresholds import (
    GRID,
    HeldOut,
    best_for_f_beta,
    lowest_for_precision,
)
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Taxonomy

TREE = Tree.of(Taxonomy([]).extended(["Bold", "Honest", "Thin"]))
EXAMPLES = np.array([1000, 1000, 10])


def simulated(rows, seed):
    """The model overstates its confidence in the first category, and is honest about the second."""
    random = np.random.default_rng(seed)
    predicted = random.integers(0, 2, rows).astype(np.int32)
    confidence = random.beta(3, 0.3, rows).astype(np.float32)
    right = random.random(rows) < np.where(predicted == 0, confidence**4, confidence)
    truth = np.where(right, predicted, 1 - predicted).astype(np.int32)
    clusters = np.arange(rows, dtype=np.int32)
    return HeldOut(truth, predicted, confidence, confidence[:, None], clusters < 0, clusters)


@pytest.mark.parametrize("beta", [0.25, 1])
def test_each_threshold_maximises_f_beta(beta):
    held = simulated(10_000, seed=0)
    thresholds = best_for_f_beta(held, beta, EXAMPLES, TREE)
    for category in (0, 1):
        scores = [
            fbeta_score(
                held.truth == category,
                (held.predicted == category) & (held.confidence >= threshold),
                beta=beta,
            )
            for threshold in (thresholds[category], *GRID[:60:4])
            if threshold >= min(thresholds[category], 1 / (1 + 1.5 * beta**2))
        ]
        assert scores[0] > max(scores) - 0.001
    assert thresholds[0] > thresholds[1]


def test_flawless_held_out_rows_do_not_excuse_a_guess():
    held = simulated(10_000, seed=0)
    flawless = replace(held, truth=held.predicted)
    assert best_for_f_beta(flawless, 0.35, EXAMPLES, TREE) == pytest.approx(0.84, abs=0.01)


def test_a_category_without_held_out_rows_follows_its_level():
    bold, honest, thin = best_for_f_beta(simulated(10_000, seed=0), 0.25, EXAMPLES, TREE)
    assert honest <= thin <= bold


def test_a_promised_precision_holds_on_new_rows():
    fresh = simulated(200_000, seed=99)
    kept = 0
    for seed in range(20):
        thresholds = lowest_for_precision(simulated(5000, seed), 0.97, EXAMPLES, TREE)
        accepted = fresh.decide(thresholds, EXAMPLES, TREE).status == Status.ACCEPTED
        assert accepted.mean() > 0.3
        kept += (fresh.truth == fresh.predicted)[accepted].mean() >= 0.97
    assert kept >= 18


def test_too_few_rows_cannot_promise():
    with pytest.raises(InputError, match=r"100 held-out rows cannot prove a precision of 0\.99"):
        lowest_for_precision(simulated(100, seed=0), 0.99, EXAMPLES, TREE)
