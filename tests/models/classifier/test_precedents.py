from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.models.classifier.model import class_probabilities
from partwise.models.training.trainer import train
from partwise.store.models import ModelStore

WORDS = ["legal", "cleaning", "travel", "vehicle", "software", "audit", "print", "rental", "survey"]
WORDS += ["catering", "freight", "storage"]


def orders(rows, seed):
    """Each set of three words has its own usual label, which no single word hints at."""
    random = np.random.default_rng(seed)
    usual = np.random.default_rng(0).integers(6, size=(len(WORDS),) * 3)
    picks = [random.permutation(len(WORDS))[:3] for _ in range(rows)]
    return pa.table(
        {
            "description": [" ".join(WORDS[word] for word in pick) for pick in picks],
            "category": [f"Kind {usual[tuple(sorted(pick))]}" for pick in picks],
        }
    )


@pytest.fixture(scope="module")
def consulting():
    return train(orders(2_000, seed=1))


def right_share(model, parts):
    names = np.array(model.taxonomy.names)[model.decide(parts).predicted]
    return np.mean(names == parts["category"].to_numpy())


def test_precedents_are_kept_where_they_beat_the_weights(consulting):
    model, unseen = consulting.model, orders(500, seed=2)
    alone = replace(model, weights=replace(model.weights, precedents=None))
    assert right_share(model, unseen) > right_share(alone, unseen) + 0.03


def test_a_catalogue_that_weights_explain_gets_none(model):
    assert model.weights.precedents is None


def test_precedents_are_stored_with_the_model(consulting, tmp_path):
    ModelStore(tmp_path).publish(consulting)
    unseen = orders(100, seed=3)
    stored = class_probabilities(ModelStore(tmp_path).load(), unseen)
    assert np.array_equal(stored, class_probabilities(consulting.model, unseen))


def test_text_like_no_precedent_is_not_accepted(consulting):
    parts = pa.table({"description": ["banana bread 500g", "", None, "legal asdf qwer zxcv"]})
    assert (consulting.model.decide(parts).accepted < 0).all()


phrases = st.lists(st.sampled_from([*WORDS, "unheard", "10uF", "\n", "-"]), max_size=30).map(
    " ".join
)


@given(st.lists(phrases, min_size=1, max_size=6))
def test_a_row_gets_the_same_probabilities_in_any_batch(consulting, texts):
    def table(some):
        return class_probabilities(consulting.model, pa.table({"description": some}))

    together = table(texts)
    assert np.array_equal(together, np.vstack([table([text]) for text in texts]))
    assert (together >= 0).all()
    assert (together.sum(axis=1) < 1.0001).all()
