"""Two processes that switch models at once."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from partwise.store import model_files
from partwise.store.model_records import Record
from partwise.store.models import ModelStore


@pytest.mark.parametrize("location", ["{}/models", "memory:/{}"])
def test_only_one_of_two_switches_from_the_same_version_succeeds(
    trained, tmp_path, location, monkeypatch
):
    store = ModelStore(location.format(tmp_path))
    first, read = store.publish(trained), ModelStore.current_version
    monkeypatch.setattr(ModelStore, "current_version", lambda s: (read(s), time.sleep(0.2))[0])
    with ThreadPoolExecutor(2) as threads:
        switches = {name: threads.submit(store.switch, Record(name), first) for name in "ab"}
    (winner,) = (name for name, switch in switches.items() if not switch.exception())
    assert store.current_version() == winner


def test_a_lock_left_by_a_killed_process_is_outwaited(model_store, tmp_path, monkeypatch):
    monkeypatch.setattr(model_files, "_LOCK_SECONDS", 0.1)
    folder = shutil.copytree(model_store, tmp_path / "store")
    (folder / "current.lock").touch()
    store = ModelStore(folder)
    store.switch(Record("next"), store.current_version())
    assert store.current_version() == "next"
    assert not (folder / "current.lock").exists()
