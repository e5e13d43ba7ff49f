import dataclasses

import numpy as np
import pytest

from partwise.catalogue.retraining import backfill as backfilling
from partwise.catalogue.retraining.backfill import backfill
from partwise.catalogue.review.corrections import Label, correct_parts
from partwise.models.classifier.model import new_version
from partwise.store.models import ModelStore


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path)


@pytest.fixture
def publish(store, model, trained):
    def run(**changes):
        made = dataclasses.replace(model, version=new_version(), **changes)
        store.publish_model(made, trained.labelled_rows[:10])
        return made

    return run


@pytest.fixture
def timid(model):
    return {"thresholds": np.full_like(model.thresholds, np.inf)}


def versions(desk):
    return {version for (version,) in desk.query("SELECT model_version FROM catalogue")}


def between_read_and_write(monkeypatch, action):
    """Run `action` once, after the first page has been read."""
    classify, pending = backfilling.classify_changes, [action]

    def interfering(*arguments):
        while pending:
            pending.pop()()
        return classify(*arguments)

    monkeypatch.setattr(backfilling, "classify_changes", interfering)


def test_requests_follow_the_new_model_while_audits_and_people_stand(desk, store, publish, timid):
    parts = desk.certain(6)
    desk.put(*parts, ("gone", "asdf"), audited=True)
    desk.put(("gone",))
    judged, audits = parts[0][0], desk.open("audit")
    desk.run(correct_parts, [Label("", judged, desk.FLAT)], "ann")
    frozen = desk.query("SELECT * FROM requests WHERE kind = 'audit' ORDER BY 1")
    assert len(audits) == 6

    for changes, waiting in ((timid, {part[0] for part in parts[1:]}), ({}, set())):
        desk.query("UPDATE requests SET unsent = false WHERE kind = 'uncertain'")
        version, result = publish(**changes).version, backfill(store, desk.settings)
        assert (result.parts, result.stale, versions(desk)) == (6, 0, {version})
        assert set(desk.open()) == waiting
        assert len(desk.query("SELECT id FROM requests WHERE unsent AND kind = 'uncertain'")) == 5
        assert desk.shown(judged) == (desk.FLAT, "accepted", "person")
        assert desk.query("SELECT * FROM requests WHERE kind = 'audit' ORDER BY 1") == frozen
    assert backfill(store, desk.settings).parts == 0


def test_only_newly_accepted_answers_are_drawn_for_audit(desk, store, publish, timid):
    old, new = desk.certain(2)
    desk.put(old)
    desk.model = publish(**timid)
    desk.put(new)
    publish()
    backfill(store, desk.settings, audits_per_day=10**7)
    assert set(desk.open("audit")) == {new[0]}


def test_an_open_request_gets_the_new_models_accepted_parent(desk, store, publish, model, timid):
    parts = desk.certain(1)
    desk.model = publish(**timid)
    desk.put(*parts)
    asked = desk.open()
    desk.query("UPDATE requests SET unsent = false")
    publish(thresholds=np.where(model.tree.leaves, np.inf, 0.5).astype(np.float32))
    backfill(store, desk.settings)
    [(parent, unsent)] = desk.query("SELECT message ->> 'accepted', unsent FROM requests")
    assert (desk.open(), unsent) == (asked, True)
    assert parent == desk.shown(*asked)[0]


def test_a_part_that_changes_meanwhile_is_decided_afresh(desk, store, publish, monkeypatch):
    changed, deleted, _ = parts = desk.certain(3)
    desk.put(*parts)
    between_read_and_write(monkeypatch, lambda: desk.put((changed[0], "asdf"), deleted[:1]))
    version = publish().version
    backfill(store, desk.settings)
    assert desk.shown(changed[0]) == (None, "review", "model")
    assert len(desk.query("SELECT id FROM catalogue")) == 2
    assert (versions(desk), set(desk.open())) == ({version}, {changed[0]})


def test_a_verdict_given_meanwhile_stands(desk, store, publish, monkeypatch):
    desk.put(("a", "asdf"))
    between_read_and_write(monkeypatch, lambda: desk.say(desk.open()["a"], desk.FLAT))
    publish()
    backfill(store, desk.settings)
    assert (desk.shown("a"), desk.open()) == ((desk.FLAT, "accepted", "person"), {})


def test_a_switch_of_model_meanwhile_is_followed(desk, store, publish, monkeypatch):
    desk.put(*desk.certain(3))
    publish()
    between_read_and_write(monkeypatch, publish)
    backfill(store, desk.settings)
    assert versions(desk) == {store.current_version()}


def test_an_interrupted_run_resumes_and_no_row_mixes_vectors(
    desk, store, publish, model, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    desk.put(*desk.certain(10))
    shorter = dataclasses.replace(
        model.word_vectors, vectors=model.word_vectors.vectors[:, :8].copy()
    )
    new = publish(word_vectors=shorter)
    monkeypatch.setattr(backfilling, "_PAGE", 4)
    with pytest.raises(KeyboardInterrupt):
        backfill(store, desk.settings, progress=interrupt)
    spaces = "SELECT vectors_version, vector_dims(vector), count(*) FROM catalogue GROUP BY 1, 2"
    assert set(desk.query(spaces)) == {(new.vectors_version, 8, 4), (model.vectors_version, 64, 6)}
    assert backfill(store, desk.settings).parts == 6
    assert desk.query(spaces) == [(new.vectors_version, 8, 10)]
