import numpy as np
import pyarrow as pa
import pytest

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.model import ranked
from partwise.models.training.blending import second_is_better
from partwise.models.training.calibration import cautious
from partwise.models.training.fitting import on_cpu
from partwise.models.training.labelled import check_labelled, find_labels
from partwise.models.training.trainer import Learner


def quiet(*_):
    pass


@pytest.fixture(scope="module")
def learner():
    return Learner(check_labelled(synthetic_catalogue(1_000, seed=0), None))


@pytest.fixture(scope="module")
def unseen(learner):
    parts = synthetic_catalogue(1_000, seed=1)
    return parts, find_labels(parts["category"], learner.labelled.taxonomy)


def test_the_hinge_learns_on_its_own(learner, unseen):
    parts, truth = unseen
    nearly_all_hinge = learner.fit(np.arange(1_000), "", quiet, blend=1_000)
    predicted = ranked(parts, (), nearly_all_hinge, cautious(), learner.tree).predicted
    assert np.mean(predicted == truth) > 0.85


@pytest.mark.parametrize(
    ("first_rows", "second_rows", "better"),
    [(10, 1_000, True), (1_000, 10, False), (10, 10, False)],
)
def test_the_second_weights_must_clearly_win(learner, unseen, first_rows, second_rows, better):
    first, second = (learner.fit(np.arange(rows), "", quiet) for rows in (first_rows, second_rows))
    assert second_is_better((), learner.tree, [unseen], [first], [second]) == better


def test_without_held_out_rows_nothing_is_added(learner):
    assert not second_is_better((), learner.tree, [], [], [])


@pytest.mark.parametrize(("makers", "hides"), [(2, False), (40, True)])
def test_a_makers_own_features_are_hidden_only_among_many_makers(makers, hides):
    names = [f"maker{row % makers}" for row in range(200)]
    texts = ["bolt", "bolt", "bolt", "washer"] * 50
    parts = pa.table({"description": texts, "manufacturer": names, "category": texts})
    seen = []

    def watched(rows, model, steps):
        first_row = rows.starts[: rows.columns + 1]
        seen.append(np.split(model.exclusive[rows.features[: first_row[-1]]], first_row[1:-1]))
        on_cpu(rows, model, steps)

    Learner(check_labelled(parts, None), watched).fit(np.arange(200), "", quiet)
    description, _, maker = seen[0]
    assert not description.any()
    assert maker.any() == hides
