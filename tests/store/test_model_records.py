import dataclasses
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.models.classifier.model import new_version
from partwise.schemas.errors import ModelError
from partwise.store.model_records import Record, expendable
from partwise.store.models import ModelStore


@given(st.lists(st.sampled_from(["promoted", "rejected"]), min_size=40, max_size=365))
def test_a_year_of_retraining_keeps_few_versions_and_those_that_matter(outcomes):
    records, line = [Record("first")], ["first"]
    for day, state in enumerate(outcomes):
        made_at = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(day)
        anchors = {"coverage": line[1]} if len(line) > 1 else {}
        records.append(
            Record(str(day), made_at, "retrain", state, previous=line[-1], anchors=anchors)
        )
        line += [str(day)] * (state == "promoted")
        gone = expendable(records, line[-1])
        records = [record for record in records if record.version not in gone]
    assert len(records) <= 11
    assert {*line[:2], *line[-6:]} <= {record.version for record in records}


@pytest.mark.parametrize("kind", ["", "memory://"])
def test_pruning_deletes_only_what_no_kept_version_uses(kind, trained, tmp_path):
    store, model = ModelStore(f"{kind}{tmp_path}"), trained.model
    store.publish_model(model, trained.labelled_rows[:10])
    store.keep_report("20000101-000000-crashed", "report.html", b"")
    store.keep_report(in_progress := new_version(), "report.html", b"")
    added = []
    for size in (8, 9, 9, 10, 11):
        words = model.word_vectors
        words = dataclasses.replace(words, vectors=words.vectors[:, :size].copy())
        made = dataclasses.replace(model, version=new_version(), word_vectors=words)
        added.append(store.add(made, Record("", origin="retrain"), model.version).version)

    assert store.prune() == added[:2]
    kept = [model.version, *added[2:]]
    assert [store.load(record.version).version for record in store.records()] == kept
    assert len(store.labelled_rows()) == 10
    assert sorted(store._version_folders()) == sorted([*kept, in_progress])
    assert len(store._files.names_in("vectors")) == 4


def test_a_version_that_cannot_be_looked_at_is_not_taken_for_abandoned(
    trained, tmp_path, monkeypatch
):
    store, stat = ModelStore(tmp_path), Path.stat
    old = dataclasses.replace(trained.model, version="20000101-000000-old")
    store.publish_model(old, trained.labelled_rows[:10])

    def failing(path, **options):
        if str(path).endswith("manifest.json"):
            raise OSError("Input/output error")
        return stat(path, **options)

    with monkeypatch.context() as patch, pytest.raises(ModelError, match="Input/output error"):
        patch.setattr(Path, "stat", failing)
        store.prune()
    assert store.load().version == old.version
