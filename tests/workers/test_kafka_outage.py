"""The broker stops answering for a while. It runs in a process of its own, which can be paused."""

import signal
import subprocess
import sys
import time
from contextlib import closing

import psycopg2
import pytest

from partwise.schemas.settings import KafkaSettings

BROKER = """
from partwise.workers.local.broker import local_broker
with local_broker() as address:
    print(address, flush=True)
    input()
"""


@pytest.fixture
def own_broker():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", BROKER], **pipes) as process:
        yield process
        process.kill()


@pytest.fixture
def kafka(own_broker):
    return KafkaSettings(own_broker.stdout.readline().strip())


def test_an_idle_worker_is_not_ready_while_kafka_is_away(stream, own_broker):
    started = stream.start()
    own_broker.send_signal(signal.SIGSTOP)
    stream.wait_for(lambda: not started.worker.ready())
    assert started.worker.alive()
    own_broker.send_signal(signal.SIGCONT)
    stream.wait_for(started.worker.ready)


def test_a_kafka_outage_in_the_middle_of_a_commit_loses_nothing(stream, own_broker, database):
    vague = [{"id": f"v{number}", "description": "asdf"} for number in range(20)]
    later = stream.parts(50)
    started = stream.start()
    with closing(psycopg2.connect(database.url)) as holder:
        holder.cursor().execute(f"LOCK {database.schema}.parts")
        stream.send(*vague, ("bad", b"not json"))
        stream.wait_for(lambda: stream.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        own_broker.send_signal(signal.SIGSTOP)
    try:
        # The rows are stored, but their requests cannot be confirmed.
        stream.wait_for(stream.ids)
        time.sleep(3)
        assert stream.query("SELECT count(*) FROM requests WHERE NOT unsent") == [(0,)]
        assert started.worker.alive()
    finally:
        own_broker.send_signal(signal.SIGCONT)
    stream.send(*later)
    stream.settle()
    assert stream.ids() == {part["id"] for part in vague + later}
    asked = {request["part"]["id"] for request in stream.open_requests()}
    assert asked == stream.ids("status <> 'accepted'") >= {part["id"] for part in vague}
    assert len(dict(stream.read(stream.kafka.dead_topic))) == 1
