import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.retraining.promotion_evidence import (
    COVERAGE,
    MEASURES,
    PRECISION,
    RIGHT,
    UNANSWERED,
    WRONG,
    difference,
)


def compared(measure, pairs):
    """`pairs` counts the rows with each (old, new) outcome."""
    rows = np.repeat(np.array(list(pairs)), list(pairs.values()), axis=0)
    return difference(measure, "rows", "old", rows[:, 0], rows[:, 1])


@pytest.mark.parametrize("measure", MEASURES)
def test_agreement_is_evidence_only_on_enough_rows(measure):
    assert compared(measure, {(RIGHT, RIGHT): 100}).no_worse
    assert not compared(measure, {(RIGHT, RIGHT): 100}).better
    assert not compared(measure, {(RIGHT, RIGHT): 10}).no_worse


@pytest.mark.parametrize("measure", MEASURES)
def test_no_rows_prove_nothing(measure):
    found = difference(measure, "rows", "old", np.empty(0, int), np.empty(0, int))
    assert not found.no_worse
    assert found.candidate_value is None


def test_a_gain_in_coverage_does_not_excuse_a_loss_of_precision():
    bolder = {(RIGHT, RIGHT): 4_500, (UNANSWERED, RIGHT): 440, (UNANSWERED, WRONG): 60}
    assert compared(COVERAGE, bolder).better
    assert compared(PRECISION, bolder).candidate_value == pytest.approx(0.988)
    assert not compared(PRECISION, bolder).no_worse


def test_errors_that_both_models_make_do_not_blur_the_difference():
    shared = compared(PRECISION, {(RIGHT, RIGHT): 800, (WRONG, WRONG): 200})
    assert shared.lower_bound > -0.003


def test_a_loss_as_large_as_the_margin_passes_at_most_one_time_in_twenty():
    random, passed = np.random.default_rng(0), 0
    for _ in range(100):
        kept, lost, gained = random.multinomial(5_000, [0.985, 0.01, 0.005])
        pairs = {(RIGHT, RIGHT): kept, (RIGHT, UNANSWERED): lost, (UNANSWERED, RIGHT): gained}
        passed += compared(COVERAGE, pairs).lower_bound >= -0.005
    assert 1 <= passed <= 10


@given(st.sampled_from(MEASURES), st.lists(st.integers(1, 300), min_size=9, max_size=9))
def test_the_bound_is_below_what_was_seen(measure, counts):
    found = compared(measure, {divmod(cell, 3): count for cell, count in enumerate(counts)})
    assert found.lower_bound < found.candidate_value - found.reference_value
