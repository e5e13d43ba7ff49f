import json
import shutil

import pytest

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.errors import ModelError
from partwise.schemas.parts import RESERVED
from partwise.store.models import ModelStore


@pytest.fixture
def copy(model_store, tmp_path):
    return shutil.copytree(model_store, tmp_path / "store")


@pytest.mark.parametrize("location", ["{}/models", "memory:/{}"])
def test_a_stored_model_decides_the_same(trained, tmp_path, location):
    store = ModelStore(location.format(tmp_path))
    assert store.publish(trained) == store.current_version() == trained.model.version
    parts = synthetic_catalogue(500, seed=2)
    before, after = trained.model.decide(parts), store.load().decide(parts)
    assert (before.confidence == after.confidence).all()
    assert (before.accepted == after.accepted).all()
    assert (before.vectors == after.vectors).all()
    assert store.load().taxonomy.categories == trained.model.taxonomy.categories
    assert store.labelled_rows()[RESERVED].to_pylist() == trained.reserved.tolist()


def test_an_empty_store_says_how_to_fill_it(tmp_path):
    with pytest.raises(ModelError, match="partwise train"):
        ModelStore(tmp_path).load()


@pytest.mark.parametrize("name", ["classifier.safetensors", "manifest.json"])
def test_a_truncated_file_is_named(copy, name):
    (file,) = copy.rglob(name)
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ModelError, match="truncated or damaged"):
        ModelStore(copy).load()


def test_an_edited_manifest_is_refused(copy):
    (file,) = copy.rglob("manifest.json")
    file.write_text(file.read_text().replace("Ceramic", "Zirconia"))
    with pytest.raises(ModelError, match="checksum"):
        ModelStore(copy).load()


def test_a_newer_format_asks_for_an_upgrade(copy):
    (file,) = copy.rglob("manifest.json")
    file.write_text(json.dumps({"format": 99, "unheard_of": True}))
    with pytest.raises(ModelError, match="newer format 99"):
        ModelStore(copy).load()


def test_a_version_name_cannot_leave_the_store(copy):
    with pytest.raises(ModelError, match="not the name of a version"):
        ModelStore(copy).load("../../elsewhere")
