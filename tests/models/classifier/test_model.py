import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.decisions import Reason, Status
from partwise.models.classifier.explanation import explain
from partwise.models.classifier.features import extract, scan_parts
from partwise.models.classifier.model import class_probabilities
from partwise.models.classifier.remap import remapped
from partwise.models.training.labelled import find_labels
from partwise.schemas.taxonomy import NO_CATEGORY, Category, Taxonomy


@pytest.fixture(scope="module")
def unseen():
    return synthetic_catalogue(3000, seed=9)


def described(*texts):
    return pa.table({"description": pa.array(texts, pa.string())})


def test_unseen_parts_are_classified_and_calibrated(model, unseen):
    decisions = model.decide(unseen)
    right = decisions.predicted == find_labels(unseen["category"], model.taxonomy)
    accepted = decisions.status == Status.ACCEPTED
    assert accepted.mean() > 0.9
    assert right[accepted].mean() > 0.99
    assert decisions.confidence.mean() == pytest.approx(right.mean(), abs=0.02)


def test_nonsense_goes_to_review(model):
    decisions = model.decide(described("asdf", "misc item", "banana bread 500g", "legal advice"))
    assert (decisions.status == Status.REVIEW).all()
    assert (decisions.accepted == NO_CATEGORY).all()


def test_no_text_gets_no_prediction_and_no_vector(model):
    parts = described("", None, " -- ").append_column("manufacturer", pa.array(["Fenquist"] * 3))
    decisions = model.decide(parts)
    assert (decisions.reason == Reason.NO_TEXT).all()
    assert (decisions.candidates == NO_CATEGORY).all()
    assert not decisions.vectors.any()
    assert not decisions.confidence.any()


def test_a_vague_part_gets_its_parent_only(model):
    decisions = model.decide(described("capacitor 10uF"))
    assert model.taxonomy.names[decisions.accepted[0]] == "Passives > Capacitors"
    assert decisions.status[0] == Status.PARTIAL


def test_a_shallow_leaf_is_accepted(model):
    decisions = model.decide(described("FUSE 2A 250V slow blow 5x20mm"))
    assert model.taxonomy.names[decisions.accepted[0]] == "Power > Fuses"
    assert decisions.status[0] == Status.ACCEPTED
    assert decisions.level_probabilities[0, 2] == 0


def test_a_part_scores_the_same_alone_in_a_batch_and_with_a_line_end(model, unseen):
    alone = model.decide(described("hex nut M6"))
    batch = model.decide(described(*unseen["description"].to_pylist(), "HEX NUT m6\r\n"))
    assert batch.confidence[-1] == alone.confidence[0]
    assert (batch.vectors[-1] == alone.vectors[0]).all()


def test_labels_are_not_features(model, unseen):
    without = model.decide(unseen.drop_columns(["category", "id"]))
    assert (without.confidence == model.decide(unseen).confidence).all()


def test_vectors_put_like_parts_together(model):
    texts = ("CAP CER 10uF 25V X7R 0805", "MLCC 1uF 16V X5R 0603", "hex nut M6 steel")
    first, like, unlike = model.decide(described(*texts)).vectors
    assert np.linalg.norm(first) == pytest.approx(1, abs=1e-5)
    assert first @ like > first @ unlike + 0.3


@given(st.lists(st.sampled_from(["cap", "nut", "10uF", "USB", "with", "4k7"]) | st.text()))
def test_probabilities_agree_across_levels(model, words):
    parts = described(" ".join(words))
    decisions, own = model.decide(parts), class_probabilities(model, parts)[0]
    assert own.sum() <= 1 + 1e-5
    path = model.taxonomy.lineage(decisions.predicted[0])
    for level, category in enumerate(path):
        subtree = own[model.tree.lineages[:-1, level] == category].sum()
        assert decisions.level_probabilities[0, level] == pytest.approx(subtree, abs=1e-5)
    assert decisions.accepted[0] in [NO_CATEGORY, *path]


def evidence(model, parts):
    texts = explain(model, parts, model.decide(parts).predicted).to_pylist()
    items = [re.findall(r"(.+?) \(\+(\d+\.\d)\)(?:; |$)", text) for text in texts]
    return [[(words, float(weight)) for words, weight in row] for row in items]


def test_an_explanation_quotes_the_deciding_words(model):
    long = "Schottky diode 40V Schottky rectifier SMA 1A SOD-123 zener diode"
    short, nothing, repeated = evidence(model, described("qqq Schottky diode 40V", "", long))
    assert short[0][0] == "Schottky"
    assert "qqq" not in [words for words, _ in short[:3]]
    assert nothing == [] and evidence(model, described("")) == [[]]
    assert len(dict(repeated)) == len(repeated) == 5
    assert repeated == sorted(repeated, key=lambda item: -item[1])


def test_contributions_add_up_to_the_scores_also_in_a_very_long_cell(model, unseen):
    texts = unseen["description"].to_pylist()[:200]
    tokens = next(scan_parts(described(*texts, "", " ".join(texts)), model.fields))
    features = extract(tokens)
    assert np.diff(features.starts).max() > 512
    weights, bounds = model.weights, features.starts[:: features.columns]
    scores, rows = weights.score(tokens), len(bounds) - 1
    owners = np.repeat(np.arange(rows), np.diff(bounds))
    totals = np.transpose(
        [
            np.bincount(owners, weights.contributions(features, np.full(rows, each, np.int32)))
            + weights.biases[each] / 2**14
            for each in range(len(weights.categories))
        ]
    )
    gaps = totals - totals.max(axis=1, keepdims=True)
    listed = np.repeat(np.arange(rows), np.diff(scores.starts))
    found = gaps[listed, scores.classes[: len(listed)]]
    assert scores.gaps[: len(listed)] == pytest.approx(found, abs=1e-3)


def test_inserting_and_retiring_leaves_other_predictions_alone(model, unseen):
    categories = [
        Category(category.id, category.path, retired=category.name == "Power > Fuses")
        for category in model.taxonomy
    ]
    taxonomy = Taxonomy([Category("new", ("Aardvarks", "First")), *categories])
    moved = np.array([taxonomy.find_id(category.id) for category in model.taxonomy])
    before, after = model.decide(unseen), remapped(model, taxonomy, moved).decide(unseen)
    assert (after.predicted == moved[before.predicted]).all()
    retired = after.predicted == taxonomy.find("Power > Fuses")
    assert retired.any()
    assert (after.reason[retired] == Reason.RETIRED_CATEGORY).all()
    assert (after.status == np.where(retired, Status.REVIEW, before.status)).all()


def test_merged_categories_add_their_probabilities(model):
    kept = "Passives > Capacitors > Ceramic"
    gone = {name for name in model.taxonomy.names if "Capacitors >" in name} - {kept}
    taxonomy = Taxonomy(category for category in model.taxonomy if category.name not in gone)
    moved = [taxonomy.find(kept if name in gone else name) for name in model.taxonomy.names]
    parts = described("capacitor 10uF")
    after = remapped(model, taxonomy, moved).decide(parts)
    assert taxonomy.names[after.accepted[0]] == kept
    assert after.confidence[0] == pytest.approx(model.decide(parts).level_probabilities[0, 1])
    assert after.candidates[0].tolist().count(taxonomy.find(kept)) == 1
