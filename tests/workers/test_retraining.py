import dataclasses
import threading
import time

import psutil
import pytest

from partwise.models.classifier.model import new_version
from partwise.schemas.errors import ServiceError
from partwise.store.models import ModelStore
from partwise.store.postgres.retraining import only_one
from partwise.workers.retraining import DAY, Schedule, keep_improving


@pytest.fixture
def store(trained, tmp_path):
    made = ModelStore(tmp_path)
    made.publish(trained)
    return made


def switch(store, trained):
    made = dataclasses.replace(trained.model, version=new_version())
    return store.publish_model(made, trained.labelled_rows)


def jobs():
    return [child for child in psutil.Process().children() if "partwise.cli" in child.cmdline()]


def test_a_switch_is_backfilled_and_a_failed_retraining_is_tried_sooner(desk, store, trained):
    desk.put(("a", "asdf"))
    schedule = Schedule(desk.settings, store, threading.Event(), DAY, [], 0)
    schedule.tick()
    assert schedule.retrain_at == store.records()[-1].made_at.timestamp() + DAY

    version = switch(store, trained)
    schedule.tick()
    assert desk.query("SELECT model_version FROM catalogue") == [(version,)]

    schedule.retrain_at = 0
    with only_one(desk.settings, "retraining"), pytest.raises(ServiceError, match="Another retr"):
        schedule.tick()
    assert time.time() < schedule.retrain_at < time.time() + DAY / 2


def test_stopping_ends_a_job_that_is_under_way(desk, store, trained):
    desk.put(("a", "asdf"))
    switch(store, trained)
    stop = threading.Event()
    thread = threading.Thread(target=keep_improving, args=(desk.settings, store, stop, None))
    with only_one(desk.settings, "backfill"):
        thread.start()
        while not jobs():
            time.sleep(0.05)
        stop.set()
        thread.join()
    assert not jobs()
