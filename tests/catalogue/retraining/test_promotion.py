import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from partwise.catalogue.retraining.promotion import compare, promote, roll_back
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.model import new_version
from partwise.models.classifier.remap import remapped
from partwise.schemas.errors import InputError, ModelError
from partwise.schemas.parts import RESERVED
from partwise.schemas.taxonomy import Taxonomy
from partwise.store.model_records import Learned, Record
from partwise.store.models import ModelStore

FLAT, SPRING = "Fasteners > Washers > Flat", "Fasteners > Washers > Spring"


@pytest.fixture(scope="module")
def hold_out():
    parts = synthetic_catalogue(4_000, seed=5)
    return parts.append_column(RESERVED, [[True] * len(parts)])


@pytest.fixture
def store(model, hold_out, tmp_path):
    made = ModelStore(tmp_path)
    made.publish_model(model, hold_out)
    return made


def candidate(store, model, threshold=0.0, learned=None):
    """A version like `model` that accepts nothing below `threshold`."""
    stricter = np.maximum(model.thresholds, np.float32(threshold))
    made = dataclasses.replace(model, version=new_version(), thresholds=stricter)
    record = Record(made.version, origin="retrain", state="rejected", learned=learned)
    return store.add(made, record, store.current_version()).version


def against_current(store, version):
    return compare(store, None, version, store.current_version())


def losing(model, parts, share):
    """The threshold that withholds this share of `parts` more."""
    decisions = model.decide(parts)
    levels = decisions.confidence[decisions.status == 0]
    return np.sort(levels)[int(share * len(parts))]


def rename_and_merge(store):
    model = store.load()
    old = model.taxonomy
    flat, spring = old[old.find(FLAT)], old[old.find(SPRING)]
    plain = replace(flat, path=(*flat.path[:-1], "Plain"))
    new = Taxonomy(plain if each == flat else each for each in old if each != spring)
    indexes = [new.find_id(flat.id if each == spring else each.id) for each in old]
    store.publish_remapped(remapped(model, new, indexes), model.version, {spring.id: flat.id})
    return plain.name


def test_small_losses_cannot_pile_up(store, model, hold_out):
    first, promoted = model.version, 0
    for step in range(1, 12):
        version = candidate(store, model, losing(model, hold_out, 0.002 * step))
        found = against_current(store, version)
        if found.objections:
            break
        promote(store, found)
        promoted += 1
    assert 1 <= promoted <= 5
    assert all(f"coverage against {first}" in objection for objection in found.objections)

    promote(store, found)
    assert not against_current(store, candidate(store, store.load())).objections


def test_a_promised_precision_is_not_given_up(store, model, hold_out):
    promising = dataclasses.replace(model, version=new_version(), precision=0.99)
    store.publish_model(promising, hold_out)
    assert not against_current(store, candidate(store, promising)).objections
    assert against_current(store, candidate(store, model)).objections == [
        "It does not prove the promised precision of 0.99."
    ]


def test_labels_follow_a_rename_and_a_merge(store, hold_out):
    plain = rename_and_merge(store)
    expected = [plain if c in (FLAT, SPRING) else c for c in hold_out["category"].to_pylist()]
    assert store.labelled_rows()["category"].to_pylist() == expected


def test_a_rollback_keeps_a_change_of_taxonomy(store, model):
    promote(store, against_current(store, candidate(store, model, 0.999)))
    plain = rename_and_merge(store)
    roll_back(store)
    restored = store.load()
    assert plain in restored.taxonomy.names
    assert not {FLAT, SPRING} & set(restored.taxonomy.names)
    assert restored.thresholds.min() == model.thresholds.min() < 0.999
    assert store.labelled_rows()["category"].null_count == 0


def test_a_candidate_from_before_a_change_of_taxonomy_is_carried_over(store, model):
    version = candidate(store, model)
    plain = rename_and_merge(store)
    found = against_current(store, version)
    assert not found.objections
    promote(store, found)
    assert plain in store.load().taxonomy.names


def test_rollbacks_walk_back_and_end_at_the_first_version(store, model):
    second = promote(store, against_current(store, candidate(store, model)))
    promote(store, against_current(store, candidate(store, model)))
    assert [roll_back(store), roll_back(store)] == [second, model.version]
    with pytest.raises(InputError, match="no version from before"):
        roll_back(store)


def test_what_was_rolled_back_is_replaced_only_by_something_better(store, model, hold_out):
    strict, learned = losing(model, hold_out, 0.05), Learned(0, 0, "some")
    promote(store, against_current(store, bad := candidate(store, model, strict, learned)))
    roll_back(store)
    assert not against_current(store, candidate(store, model)).objections
    twin = against_current(store, candidate(store, model, strict))
    assert f"It is not shown to be better than {bad}, which was rolled back." in twin.objections


def test_rows_that_either_version_trained_on_are_no_evidence(store, model, hold_out):
    seen = hold_out.drop_columns(RESERVED).append_column(RESERVED, [np.arange(4_000) >= 3_000])
    store.publish_model(dataclasses.replace(model, version=new_version()), seen)
    counts = {each.count for each in against_current(store, model.version).differences}
    assert len(counts) == 1
    assert 950 < counts.pop() <= 1_000


def test_a_damaged_version_is_never_made_current(store, model, tmp_path):
    current = promote(store, against_current(store, candidate(store, model)))
    (tmp_path / "versions" / model.version / "classifier.safetensors").write_bytes(b"")
    with pytest.raises(ModelError, match="truncated or damaged"):
        roll_back(store)
    assert store.current_version() == current


def test_a_promotion_does_not_overwrite_a_switch_made_meanwhile(store, model):
    found = against_current(store, candidate(store, model))
    other = promote(store, against_current(store, candidate(store, model)))
    with pytest.raises(ModelError, match="changed meanwhile"):
        promote(store, found)
    assert store.current_version() == other
