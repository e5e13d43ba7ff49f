"""Outages, rebalances, restores and signals. None may lose a part or bring an old one back."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import psycopg2
import pytest
from confluent_kafka import TopicPartition

from partwise.catalogue.ingest import Ingest
from partwise.schemas.errors import ServiceError, Unavailable
from partwise.workers.publisher import Publisher


@contextmanager
def parts_locked(stream):
    with closing(psycopg2.connect(stream.database.url)) as connection:
        connection.cursor().execute(f"LOCK {stream.database.schema}.parts")
        yield


def is_blocked(stream):
    return stream.query("SELECT count(*) FROM pg_locks WHERE NOT granted")[0][0] > 0


def test_a_database_outage_is_waited_out(stream, each_protocol, postgres):
    parts = stream.parts(100)
    started = stream.start()
    stream.send(*parts[:50])
    stream.settle()
    postgres.stop()
    try:
        stream.send(*parts[50:])
        stream.wait_for(lambda: not started.worker.ready())
        assert started.worker.alive()
        assert sum(started.worker.lag().values()) == 50
        assert sum(stream.committed().values()) == 50
    finally:
        postgres.start()
    stream.settle()
    assert stream.ids() == {part["id"] for part in parts}
    assert started.worker.ready()


def test_a_lock_that_outlasts_the_poll_interval(stream, each_protocol):
    parts = stream.parts(200)
    stream.start(max_poll_seconds=3, batch_size=10)
    with parts_locked(stream):
        stream.send(*parts)
        stream.wait_for(lambda: is_blocked(stream))
        time.sleep(6)  # Past the poll interval, and past the worker's own lock timeout.
        assert stream.committed() == {}
    stream.settle()
    assert stream.ids() == {part["id"] for part in parts}


def test_a_second_worker_joins_and_leaves(stream, each_protocol):
    parts = stream.parts(300)
    first = stream.start()
    stream.send(*parts[:100])
    second = stream.start()
    stream.wait_for(second.worker.lag)
    stream.send(*parts[100:200])
    stream.settle()
    stream.stop(second)
    stream.send(*parts[200:])
    stream.settle()
    assert stream.ids() == {part["id"] for part in parts}
    assert stream.metric(first, "events_total", outcome="accepted") > 0
    assert stream.metric(second, "events_total", outcome="accepted") > 0


def test_a_batch_held_through_a_rebalance_does_not_overwrite_newer_data(
    stream, each_protocol, monkeypatch
):
    store, cut_off = Ingest.store, []

    def store_unless_cut_off(ingest, batch, *offsets):
        if batch.events and not cut_off:
            cut_off.append(ingest)
        if ingest in cut_off:
            raise Unavailable("cut off")
        return store(ingest, batch, *offsets)

    monkeypatch.setattr(Ingest, "store", store_unless_cut_off)
    ids = [str(number) for number in range(60)]
    stream.start()
    stream.send(*({"id": part_id, "description": "old"} for part_id in ids))
    stream.wait_for(lambda: cut_off)
    stream.start()
    stream.send(*({"id": part_id, "description": "new"} for part_id in ids))
    stream.wait_for(lambda: stream.ids("description = 'new'"))
    cut_off[0] = None
    stream.settle()
    assert stream.ids("description = 'new'") == set(ids)
    assert [request["part"]["description"] for request in stream.open_requests()] == ["new"] * 60


def test_undelivered_requests_and_dead_letters_survive_a_crash(stream, monkeypatch):
    stream.send({"id": "k", "description": "asdf"}, ("k", b"bad"))

    def refuse(*_):
        raise ServiceError("refused")

    with monkeypatch.context() as patch, pytest.raises(ServiceError, match="refused"):
        patch.setattr(Publisher, "deliver", refuse)
        stream.worker().run()
    assert stream.committed() == {}

    stream.start()
    stream.settle()
    assert [request["part"]["id"] for request in stream.open_requests()] == ["k"]
    assert len(stream.read(stream.kafka.dead_topic)) == 1


def test_a_replay_from_the_start_changes_nothing(stream, each_protocol):
    stream.send(*stream.parts(200), ("S1-1", None), {"id": "S1-2", "description": "asdf"})
    started = stream.start()
    stream.settle()
    stream.stop(started)
    before = stream.query("SELECT * FROM parts ORDER BY id"), stream.ends(stream.kafka.review_topic)

    stream.kafka = replace(stream.kafka, group=f"{stream.kafka.group}-again")
    started = stream.start(batch_size=7)
    stream.settle()
    after = stream.query("SELECT * FROM parts ORDER BY id"), stream.ends(stream.kafka.review_topic)
    assert after == before
    assert stream.metric(started, "events_total", outcome="superseded") == 202


def test_a_database_restored_under_a_running_worker_catches_up(stream):
    parts = stream.parts(100)
    stream.start()
    stream.send(*parts[:50])
    stream.settle()
    stream.query("CREATE TABLE old_parts AS TABLE parts; CREATE TABLE old_offsets AS TABLE offsets")
    stream.send(*parts[50:])
    stream.settle()
    stream.query("""DELETE FROM parts; INSERT INTO parts TABLE old_parts;
                    DELETE FROM offsets; INSERT INTO offsets TABLE old_offsets""")
    stream.wait_for(lambda: len(stream.ids()) == 100)


def test_expired_events_stop_the_worker(stream):
    started = stream.start()
    stream.send({"id": "k", "description": "first"})
    stream.settle()
    stream.stop(started)
    for _ in range(40):  # More than the local broker keeps.
        stream.send({"id": "k", "description": "lost", "padding": "x" * 190_000})
    stream.send({"id": "k", "description": "last"})
    if not stream.cluster.is_local:
        ((partition, end),) = stream.ends().items()
        place = TopicPartition(stream.kafka.parts_topic, partition, end - 1)
        stream.admin.delete_records([place])[place].result(10)

    with pytest.raises(ServiceError, match=r"from offset 1, but Kafka holds only"):
        stream.worker().run()
    stream.start(skip_expired=True)
    stream.settle()
    assert stream.ids("description = 'last'") == {"k"}


def test_a_recreated_topic_is_read_from_its_start(stream, each_protocol, apache_kafka):
    stream.start()
    stream.send(*[{"id": "k", "description": "old"}] * 3)
    stream.settle()
    stream.recreate(stream.kafka.parts_topic)
    stream.send({"id": "k", "description": "new"})
    stream.wait_for(lambda: stream.ids("description = 'new'"))


def test_sigterm_finishes_the_batch_and_the_log_has_no_secrets(stream, each_protocol):
    kafka = stream.kafka
    settings = {
        "KAFKA": kafka.servers,
        "PARTS_TOPIC": kafka.parts_topic,
        "REVIEW_TOPIC": kafka.review_topic,
        "DEAD_TOPIC": kafka.dead_topic,
        "GROUP": kafka.group,
        "GROUP_PROTOCOL": stream.protocol,
        "DATABASE_URL": stream.database.url.replace("partwise@", "partwise:hunter2@"),
        "SCHEMA": stream.database.schema,
        "MODEL": str(stream.model_store),
        "METRICS_PORT": "0",
    }
    environment = os.environ | {f"PARTWISE_{name}": value for name, value in settings.items()}
    command = [sys.executable, "-m", "partwise.cli", "worker"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as worker:
        try:
            log = [worker.stderr.readline()]
            while "partitions_assigned" not in log[-1]:
                assert log[-1], log
                log.append(worker.stderr.readline())
            with parts_locked(stream):
                stream.send({"id": "k", "description": "asdf"})
                stream.wait_for(lambda: is_blocked(stream))
                worker.send_signal(signal.SIGTERM)
                time.sleep(0.3)
            log += worker.stderr.readlines()
            assert worker.wait() == 0
        finally:
            worker.kill()
    assert [request["part"]["id"] for request in stream.open_requests()] == ["k"]
    assert stream.committed() == stream.ends()
    assert json.loads(log[-1])["event"] == "stopped"
    assert not [line for line in log if "hunter2" in line or "event" not in json.loads(line)]
