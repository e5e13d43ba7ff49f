import dataclasses

import pytest

from partwise.catalogue.retraining.backfill import backfill
from partwise.catalogue.retraining.promotion import roll_back
from partwise.catalogue.retraining.retrain import retrain
from partwise.catalogue.review.corrections import Label, correct_parts, revert_verdicts
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.model import new_version
from partwise.models.training.trainer import train
from partwise.schemas.parts import UNCHECKED
from partwise.store.models import ModelStore
from partwise.store.postgres.retraining import Busy, only_one


@pytest.fixture
def store(trained, tmp_path):
    made = ModelStore(tmp_path)
    made.publish(trained.traded_off(beta=0.2, precision=None))
    return made


def teach(desk, answered=20):
    """Sixty parts in a supplier's own words, some of them answered."""
    desk.put(*((f"n{n}", f"Zorblat quux {n}x{n + 3}", f"ZQ77-{n}", "Novum") for n in range(60)))
    asked = desk.open()
    assert len(asked) == 60
    for n in range(answered):
        desk.say(asked[f"n{n}"], desk.FLAT)
    return asked


def test_verdicts_teach_the_model_and_a_rollback_holds(desk, store):
    first = store.load()
    assert retrain(store, desk.settings).comparison is None

    asked = teach(desk)
    result = retrain(store, desk.settings)
    assert result.promoted, result.comparison.objections
    assert (store.load().beta, store.load().vectors_version) == (0.2, first.vectors_version)
    assert backfill(store, desk.settings).queue_after == 0
    assert desk.shown("n59") == (desk.FLAT, "accepted", "model")
    assert retrain(store, desk.settings).comparison is None

    roll_back(store)
    assert backfill(store, desk.settings).queue_after == 40
    assert retrain(store, desk.settings).comparison is None
    desk.say(asked["n20"], desk.FLAT)
    assert "rolled back" in retrain(store, desk.settings).comparison.objections[0]
    assert store.current_version() == first.version
    assert retrain(store, desk.settings).comparison is None

    revert_verdicts(desk.database, "bob", reviewer="ann")
    for n in range(30, 50):
        desk.say(asked[f"n{n}"], desk.FLAT, reviewer="bob")
    assert retrain(store, desk.settings).promoted


def test_a_model_spoilt_by_wrong_verdicts_is_not_promoted(desk, store):
    parts = desk.certain(1_500)
    desk.put(*parts)
    desk.run(correct_parts, [Label("", part[0], desk.FLAT) for part in parts], "ann")
    first, result = store.current_version(), retrain(store, desk.settings)
    assert not result.promoted
    assert store.current_version() == first
    assert "A loss of" in store.record(result.comparison.candidate).note


def test_a_model_that_is_published_during_the_training_is_left_in_place(desk, store, trained):
    def publish_another(step, done, total):
        if store.current_version() == trained.model.version:
            store.publish_model(another, trained.labelled_rows[:5_000])

    another = dataclasses.replace(trained.model, version=new_version())
    result = retrain(store, desk.settings, again=True, progress=publish_another)
    assert "other labels meanwhile" in result.comparison.objections[0]
    assert store.current_version() == another.version


def test_new_vectors_know_the_words_of_stored_parts(desk, store):
    teach(desk, answered=0)
    assert b"zorblat" not in store.load().word_vectors.words.tobytes()
    assert retrain(store, desk.settings, new_vectors=True).promoted
    assert b"zorblat" in store.load().word_vectors.words.tobytes()


def test_a_store_with_no_hold_out_has_no_evidence_and_keeps_its_fields(desk, tmp_path):
    parts = synthetic_catalogue(60, seed=0).select(["description", "category"])
    store = ModelStore(tmp_path)
    store.publish(train(parts.append_column("aisle", [["north"] * 60])))
    desk.model = store.load()
    desk.put(("a", "asdf", None, None, {"Aisle": "south", "price": 3}))
    desk.say(desk.open()["a"], parts["category"][0].as_py())
    result = retrain(store, desk.settings)
    assert (result.verdicts, result.promoted) == (1, False)
    assert "cannot be ruled out" in result.comparison.objections[0]
    assert store.load(result.comparison.candidate).fields == ("aisle",)


def test_a_model_from_group_labels_starts_to_accept_once_people_have_answered(desk, tmp_path):
    parts = synthetic_catalogue(1_000, seed=0)
    store = ModelStore(tmp_path)
    store.publish(train(parts.append_column(UNCHECKED, [[True] * len(parts)])))
    desk.model = store.load()
    new = {row["id"]: row for row in synthetic_catalogue(300, seed=1).to_pylist()}
    desk.put(*((r["id"], r["description"], r["mpn"], r["manufacturer"]) for r in new.values()))
    asked = desk.open()
    assert len(asked) == 300
    labels = [Label("", part, new[part]["category"]) for part in sorted(asked)[:150]]
    desk.run(correct_parts, labels, "ann")
    assert retrain(store, desk.settings).promoted
    assert len(store.load().held_out.truth) <= 150
    assert backfill(store, desk.settings).queue_after < 75


def test_only_one_runs_at_a_time(desk, store):
    with only_one(desk.settings, "retraining"), pytest.raises(Busy, match="Another retraining"):
        retrain(store, desk.settings)
    assert retrain(store, desk.settings).current == store.current_version()
