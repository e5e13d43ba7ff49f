import numpy as np
import pytest
from scipy.stats import binomtest

from partwise.catalogue.precision import Outcome, Sample, held_out_figures, judge
from partwise.models.training.evaluation import evaluate
from partwise.store.postgres.audits import AuditRow


def sample_of(rights, probabilities):
    sample = Sample()
    for right, probability in zip(rights, probabilities, strict=True):
        sample.add(Outcome.RIGHT if right else Outcome.WRONG, probability)
    return sample


@pytest.mark.parametrize(("right", "size"), [(0, 1), (1, 1), (0, 7), (19, 20), (300, 300)])
def test_with_equal_weights_the_interval_is_clopper_pearsons(right, size):
    sample = sample_of(np.arange(size) < right, [0.03] * size)
    found, exact = sample.precision(), binomtest(right, size).proportion_ci(method="exact")
    assert (found.value, found.low, found.high) == pytest.approx((right / size, *exact))
    assert sample.effective_size == pytest.approx(size)


@pytest.mark.parametrize(
    ("rarely_drawn_error", "often_drawn_error"), [(0.02, 0.02), (0.001, 0.3), (0.08, 0), (0.5, 0.1)]
)
def test_intervals_cover_wherever_the_errors_hide(rarely_drawn_error, often_drawn_error):
    random = np.random.default_rng(0)
    probabilities = np.repeat([0.002, 0.1], [20_000, 3_000])
    errors = np.repeat([rarely_drawn_error, often_drawn_error], [20_000, 3_000])
    rights = random.random(len(errors)) >= errors
    estimates = []
    for _ in range(300):
        drawn = random.random(len(rights)) < probabilities
        estimates.append(sample_of(rights[drawn], probabilities[drawn]).precision())
    assert np.mean([each.low <= rights.mean() <= each.high for each in estimates]) >= 0.95
    assert np.mean([each.value for each in estimates]) == pytest.approx(rights.mean(), abs=0.02)
    assert np.median([each.high - each.low for each in estimates]) < 0.35


def test_with_nothing_judged_precision_is_unknown():
    sample = Sample()
    sample.add(Outcome.UNANSWERED, 0.5)
    sample.add(Outcome.UNCLEAR, 0.5)
    assert sample.precision().value is None


@pytest.mark.parametrize(
    ("answer", "path", "expected"),
    [
        ("category", "ABC", "right right"),
        ("category", "AX", "right wrong"),
        ("category", "A", "right wrong"),
        ("parent_only", "A", "right unclear"),
        ("parent_only", "X", "wrong wrong"),
        ("not_enough_information", "", "unclear unclear"),
        ("new_category", "", "wrong wrong"),
        (None, "", "unanswered unanswered"),
    ],
)
def test_each_answer_is_judged_level_by_level(answer, path, expected):
    audit = AuditRow("", "v", "id", 1, False, answer, None)
    assert [judge(list(claim), audit, list(path)) for claim in ("A", "AB")] == expected.split()


def test_held_out_precision_is_the_training_reports(trained):
    model = trained.model
    report = evaluate(model, model.held_out.truth, trained.held_out_decisions)
    expected = {each.id: each.accepted_precision for each in report.categories if each.accepted}
    figures = held_out_figures(model)
    found = {key: right / accepted for key, _, accepted, right in figures.categories}
    assert found == pytest.approx(expected, abs=1e-5)
    assert figures.coverage == pytest.approx(report.headline.coverage.value)
