from types import SimpleNamespace

import msgspec
import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from partwise.models.classifier.decisions import Decisions, Reason, Status
from partwise.models.training.evaluation import evaluate
from partwise.models.training.headline import proportion
from partwise.schemas.evaluation import Evaluation
from partwise.schemas.taxonomy import Taxonomy

TAXONOMY = Taxonomy([]).extended(["A > B > C", "A > B > D", "A > E", "F > G", "F > H"])
MODEL = SimpleNamespace(
    taxonomy=TAXONOMY,
    version="v1",
    thresholds=np.array([0.5] * (len(TAXONOMY) - 1) + [np.inf], dtype=np.float32),
    examples=np.arange(len(TAXONOMY)),
)


def evaluated(rows, **options):
    """Each row is (label, predicted, accepted, confidence)."""
    labels, predicted, accepted, confidence = zip(*rows, strict=True)
    truth, predicted, accepted = (
        np.array([TAXONOMY.find(name) for name in names], dtype=np.int32)
        for names in (labels, predicted, accepted)
    )
    confidence = np.array(confidence, dtype=np.float32)
    status = np.select([accepted < 0, accepted == predicted], [Status.REVIEW, 0], Status.PARTIAL)
    reason = np.select([predicted < 0, status > 0], [Reason.NO_TEXT, Reason.LOW_CONFIDENCE], 0)
    decisions = Decisions(
        predicted=predicted,
        confidence=confidence,
        level_probabilities=np.repeat(confidence[:, None], TAXONOMY.depth, axis=1),
        accepted=accepted,
        status=status.astype(np.uint8),
        reason=reason.astype(np.uint8),
        candidates=predicted[:, None],
        candidate_probabilities=confidence[:, None],
        vectors=np.zeros((len(rows), 0), dtype=np.float32),
        familiarity=np.ones(len(rows), dtype=np.float32),
    )
    ids = [f"P{row}" for row in range(len(rows))]
    parts = pa.table({"id": ids, "description": ids, "category": labels})
    return evaluate(MODEL, truth, decisions, **{"parts": parts} | options)


ROWS = [
    ("A > B > C", "A > B > C", "A > B > C", 0.95),
    ("A > B > C", "A > B > D", "A > B", 0.55),
    ("A > B > D", "F > G", "F > G", 0.91),
    ("A > B", "A > B", "A > B", 0.95),  # A label may end at an inner node,
    ("A > B", "A > B > C", "A > B > C", 0.99),  # and then a deeper answer is wrong.
    ("A > B > D", "A > B", "A", 0.45),
    ("A > E", "", "", 0.0),
    ("F > New", "F > H", "F", 0.85),
]


def test_figures_match_a_count_by_hand():
    result = evaluated(ROWS)
    whole = result.headline
    assert (whole.error.value, whole.coverage.value, whole.precision.value) == (6 / 8, 4 / 8, 2 / 4)
    assert [level.rows for level in whole.levels] == [8, 8, 4]
    assert [level.accuracy.value for level in whole.levels] == [6 / 8, 5 / 8, 1 / 4]
    assert [level.precision.value for level in whole.levels] == [6 / 7, 4 / 5, 1 / 2]
    assert [level.coverage.value for level in whole.levels] == [7 / 8, 5 / 8, 1 / 4]
    assert result.statuses == {"accepted": 4, "partial": 3, "review": 1}
    assert (result.reasons["low_confidence"], result.reasons["no_text"]) == (3, 1)
    assert (result.unknown_rows, result.unknown_labels) == (1, {"F > New": 1})
    assert sum(rows for *_, rows in result.confusions) == 8
    assert (-1, TAXONOMY.find("F > H"), 1) in result.confusions


def test_a_category_counts_everything_under_it():
    result = evaluated(ROWS)
    inner = result.categories[TAXONOMY.find("A > B")]
    assert (inner.support, inner.precision, inner.accepted) == (6, 1.0, 4)
    assert inner.recall == pytest.approx(5 / 6, abs=1e-5)
    leaf = result.categories[TAXONOMY.find("A > B > C")]
    curve = dict(zip(result.curve_thresholds, leaf.predicted_above, strict=True))
    assert (curve[0.0], curve[0.94], curve[0.96], curve[0.99], curve[0.995]) == (2, 2, 1, 1, 0)
    assert (leaf.right_above[0], leaf.accepted_precision) == (1, 0.5)
    assert result.categories[-1].threshold is None


def test_only_contradicted_labels_are_suspects():
    (suspect,) = evaluated(ROWS).suspects
    assert (suspect.id, suspect.label, suspect.predicted) == ("P2", "A > B > D", "F > G")


def test_no_answer_for_an_unknown_label_is_still_an_error():
    result = evaluated([("X", "", "", 0.0)], parts=None)
    assert (result.headline.error.value, result.headline.levels[0].accuracy.value) == (1, 0)
    assert result.headline.precision.value is None
    assert "n/a" in result.summary()


def test_f1_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    labels = random.choice(TAXONOMY.names[:-1], 600).tolist()
    guesses = [name if random.random() < 0.7 else random.choice(TAXONOMY.names) for name in labels]
    whole = evaluated([(a, b, b, 0.9) for a, b in zip(labels, guesses, strict=True)]).headline
    assert whole.macro_f1.value == pytest.approx(metrics.f1_score(labels, guesses, average="macro"))
    assert 0.02 < whole.macro_f1.high - whole.macro_f1.value < 0.06
    expected = []
    for depth in (1, 2, 3):
        pairs = [
            [" > ".join(name.split(" > ")[:depth]) for name in pair]
            for pair in zip(labels, guesses, strict=True)
            if pair[0].count(">") >= depth - 1
        ]
        expected.append(metrics.f1_score(*zip(*pairs, strict=True), average="weighted"))
    assert [level.weighted_f1.value for level in whole.levels] == pytest.approx(expected)
    assert whole.mean_weighted_f1.value == pytest.approx(np.mean(expected))


@pytest.mark.parametrize(("hits", "rows"), [(0, 10), (10, 10), (197, 200)])
def test_intervals_are_wilsons(hits, rows):
    estimate = proportion(hits, rows)
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_calibration_and_trade_off():
    right, wrong = ("A > E", "A > E", ""), ("A > E", "F > G", "")
    result = evaluated([(*right, 0.95)] * 3 + [(*wrong, 0.95)] + [(*wrong, 0.25)] * 4)
    assert result.calibration_error == pytest.approx((0.2 + 0.25) / 2)
    points = [(point.coverage, point.precision) for point in result.trade_offs]
    assert points == [(0.5, 0.75), (1.0, 0.375)]


def test_slices_notes_and_json():
    slices = {"First": np.arange(8) < 2, "Nobody": np.zeros(8, dtype=bool)}
    result = evaluated(ROWS, slices=slices, notes=["Unverified."], learning_curve=[(10, 0, 0.5)])
    assert list(result.slices) == ["First"]
    assert result.brief()["slices"]["First"]["error"]["value"] == 0.5
    assert "Error       75.00%" in result.summary()
    assert result.summary().endswith("Unverified.")
    assert msgspec.json.decode(msgspec.json.encode(result), type=Evaluation) == result


def test_no_rows_give_no_figures():
    result = evaluate(MODEL, np.zeros(0, dtype=np.int32), Decisions.blank(0, TAXONOMY.depth, 0))
    assert (result.headline.precision.value, result.categories[0].precision) == (None, None)
    assert result.summary() == "Error and precision: not measured"
