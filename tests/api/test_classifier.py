import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from partwise import api
from partwise.api.estimator import PartClassifier
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:.*too few examples")

CERAMIC = "Passives > Capacitors > Ceramic"


@pytest.fixture(scope="module")
def classifier(model_store):
    return api.load(model_store)


def test_train_save_load_and_classify_lists(tmp_path):
    parts = synthetic_catalogue(800, seed=1)
    trained = api.train(parts["description"].to_pylist(), parts["category"].to_pylist())
    trained.save(tmp_path / "first")
    api.load(tmp_path / "first").save(tmp_path / "second")
    texts = ["CAP CER 10uF 25V X7R 0805", None, ["CAP CER", "10uF X7R"]]
    answers = api.load(tmp_path / "second").classify(texts)
    assert answers == trained.classify(texts)
    assert [answer["predicted"] for answer in answers] == [CERAMIC, "", CERAMIC]


def test_a_pandas_frame_keeps_its_index_and_columns(classifier):
    frame = pd.DataFrame(
        {"Description": ["CAP CER 10uF 25V X7R 0805", np.nan], "qty": [1, 2], "status": ["a", "b"]},
        index=[7, 3],
    )
    answer = classifier.classify(frame)
    assert answer["accepted"].to_dict() == {7: CERAMIC, 3: ""}
    assert answer["qty"].tolist() == [1, 2]
    assert answer["input_status"].tolist() == ["a", "b"]
    assert "predicted" not in frame


def test_dicts_tables_and_files_agree(classifier, tmp_path):
    parts = synthetic_catalogue(50, seed=5)
    parts.to_pandas().to_csv(tmp_path / "parts.csv", index=False)
    from_table = classifier.classify(parts)
    assert isinstance(from_table, pa.Table)
    assert classifier.classify(parts.to_pylist()) == from_table.to_pylist()
    assert classifier.classify(tmp_path / "parts.csv").equals(from_table)


def test_nothing_in_gives_nothing_out(classifier):
    assert classifier.classify([]) == []


def test_one_string_is_refused_rather_than_read_as_letters(classifier):
    with pytest.raises(InputError, match="got one str"):
        classifier.classify("hex nut")


def test_a_promise_is_unverified_on_other_wording(classifier):
    with pytest.warns(UserWarning, match="unverified"):
        classifier.classify(["office chair"] * 50, precision=0.95)


def test_evaluate(classifier):
    assert classifier.evaluate(synthetic_catalogue(500, seed=5)).headline.error.value < 0.05


def test_the_estimator_works_in_a_pipeline_and_cross_validation():
    frame = synthetic_catalogue(900, seed=1).to_pandas()
    pipeline = make_pipeline(
        FunctionTransformer(lambda rows: rows["description"]), PartClassifier()
    )
    assert cross_val_score(pipeline, frame, frame["category"], cv=2).min() > 0.9


def test_the_estimator_keeps_the_type_of_its_labels():
    frame = synthetic_catalogue(600, seed=1).to_pandas()
    labels = frame.pop("category").astype("category").cat.codes.to_numpy()
    estimator = PartClassifier().fit(frame, labels)
    probabilities = estimator.predict_proba(frame)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (estimator.classes_[probabilities.argmax(axis=1)] == labels).mean() > 0.95
    assert (estimator.predict(frame) == labels).mean() > 0.95
