"""What operators and hardware do to Kafka and Postgres. Each is survived, or named."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from uuid import UUID

import pytest
from aiokafka.errors import CommitFailedError
from confluent_kafka import OFFSET_INVALID, KafkaError, Producer, TopicPartition
from confluent_kafka.admin import ListOffsetsResultInfo, NewPartitions, NewTopic
from structlog.testing import capture_logs

from partwise.catalogue.ingest import Ingest
from partwise.schemas.errors import ServiceError, Unavailable
from partwise.workers.cluster import service_error
from partwise.workers.monitor.service import Monitor
from partwise.workers.publisher import Outgoing
from partwise.workers.reader import Reader

FLAT = "Fasteners > Washers > Flat"


def vague(part_id, text="asdf"):
    return {"id": part_id, "description": text}


def verdict(review_id):
    return json.dumps({"review_id": review_id, "category": FLAT, "reviewer": "ann"})


def answer(stream, *review_ids):
    messages = (Outgoing("k", verdict(each)) for each in review_ids)
    stream.publisher.deliver(stream.kafka.verdicts_topic, messages)


def asked(stream):
    return {request["part"]["id"] for request in stream.open_requests()}


def test_a_restore_loses_no_verdict_even_on_a_request_that_a_replay_skips(stream, desk):
    worker, monitor = stream.start(audits_per_day=1_000_000), stream.start_monitor()
    stream.send(vague("before"), vague("answered on the page"))
    stream.settle()
    tables = ["parts", "requests", "offsets"]
    stream.query("".join(f"CREATE TABLE old_{name} AS TABLE {name};" for name in tables))

    ((part_id, *text),) = desk.certain(1)
    audited = dict(zip(("description", "mpn", "manufacturer"), text, strict=True), id=part_id)
    stream.send(vague("after"), vague("edited"), vague("deleted"), audited)
    stream.settle()
    requests = desk.open() | desk.open("audit")
    desk.say(requests["answered on the page"], FLAT)
    answer(stream, *(requests[each] for each in ("before", "after", "edited", part_id)))
    stream.wait_for(lambda: asked(stream) == {"deleted"})
    stream.stop(worker)
    stream.send(vague("edited", "qwerty"), ("deleted", None))
    stream.query(
        "SET LOCAL session_replication_role = replica; DELETE FROM verdicts;"
        + "".join(f"DELETE FROM {name}; INSERT INTO {name} TABLE old_{name};" for name in tables)
    )

    stream.wait_for(lambda: not monitor.monitor.ready())
    stream.start()  # This one draws no audit, and reads both texts of "edited" in one batch.
    stream.wait_for(lambda: stream.ids("decided_by = 'person'") == {"before", "after", part_id})
    labels = "SELECT description FROM verdicts_in_force WHERE id = 'edited'"
    stream.wait_for(lambda: stream.query(labels) == [("asdf",)])
    # The page's verdict was never on a topic, so it is asked for again.
    stream.wait_for(lambda: asked(stream) == {"edited", "answered on the page"})
    assert stream.query("SELECT count(*) FROM refused_verdicts") == [(0,)]


def test_recreated_review_and_verdicts_topics(stream, desk, apache_kafka):
    stream.start()
    stream.start_monitor()
    stream.send(*map(vague, "abcd"))
    stream.settle()
    requests = desk.open()
    answer(stream, requests["a"])
    stream.wait_for(lambda: asked(stream) == set("bcd"))
    stream.recreate(stream.kafka.review_topic)
    stream.recreate(stream.kafka.verdicts_topic)
    answer(stream, requests["b"], requests["c"])  # The first has an offset that was seen before.
    stream.wait_for(lambda: stream.ids("decided_by = 'person'") == set("abc"))
    stream.wait_for(lambda: asked(stream) == {"d"})


def test_added_partitions_are_read(stream, desk, apache_kafka):
    stream.start()
    monitor = stream.start_monitor()
    stream.send(vague("k", "old"), vague("asked"))
    stream.settle()
    stream.wait_for(monitor.monitor.ready)
    topics = (stream.kafka.parts_topic, stream.kafka.verdicts_topic)
    for added in stream.admin.create_partitions([NewPartitions(t, 13) for t in topics]).values():
        added.result()
    stream.wait_for(lambda: all(12 in stream.cluster.partitions(topic) for topic in topics))
    producer = Producer({"bootstrap.servers": stream.kafka.servers})
    producer.produce(topics[0], json.dumps(vague("k", "new")), "k", partition=12)
    producer.produce(topics[1], verdict(desk.open()["asked"]), partition=12)
    producer.flush()
    stream.wait_for(lambda: stream.ids("description = 'new'") == {"k"})
    stream.wait_for(lambda: stream.ids("decided_by = 'person'") == {"asked"})


def test_a_group_whose_offsets_have_expired_skips_nothing(stream, apache_kafka):
    started = stream.start()
    stream.send(vague("a"), vague("gone"), ("gone", None))
    stream.settle()
    stream.stop(started)
    stream.admin.delete_consumer_groups([stream.kafka.group])[stream.kafka.group].result()
    stream.send(vague("b"))
    stream.start()
    stream.settle()
    assert stream.ids() == asked(stream) == {"a", "b"}


def test_the_monitor_names_expired_verdicts_and_outlives_a_crash_of_faust(
    stream, desk, apache_kafka, monkeypatch
):
    desk.put(*((name, desk.VAGUE) for name in "abc"))
    requests, topic = desk.open(), stream.kafka.verdicts_topic
    answer(stream, requests["a"], requests["b"])
    (partition,) = stream.ends(topic)
    stream.query(
        "INSERT INTO offsets VALUES (%s, %s, 0)", str(stream.cluster.topic_id(topic)), partition
    )
    place = TopicPartition(topic, partition, 1)
    stream.admin.delete_records([place])[place].result(10)

    async def fail_once(*_):
        monkeypatch.undo()
        raise CommitFailedError("the coordinator has gone")

    monkeypatch.setattr("aiokafka.AIOKafkaConsumer.commit", fail_once)
    with capture_logs() as logs:
        stream.start_monitor()
        stream.wait_for(lambda: "the coordinator has gone" in str(logs))
    assert "from offset 0, but Kafka holds only 1 to 2" in str(logs)
    answer(stream, requests["c"])
    stream.wait_for(lambda: desk.open().keys() == {"a"})


def test_a_message_that_the_broker_refuses_stops_the_worker_before_its_offset(stream, apache_kafka):
    stream.kafka = replace(stream.kafka, dead_topic=f"{stream.kafka.dead_topic}.small")
    small = NewTopic(stream.kafka.dead_topic, 1, config={"max.message.bytes": "200"})
    stream.admin.create_topics([small])[small.topic].result()
    stream.send(("k", b"bad"))
    with pytest.raises(ServiceError, match=r"dead\.small.*too large"):
        stream.worker().run()
    assert stream.committed() == {}


def test_offsets_given_during_a_change_of_leader_are_not_believed(stream, monkeypatch):
    started = stream.start()
    stream.send(vague("a"))
    stream.settle()
    stream.stop(started)
    result, wrong = ListOffsetsResultInfo.__init__, []

    def doubtful(self, offset, **rest):
        result(self, wrong.pop() if wrong and offset else offset, **rest)

    monkeypatch.setattr(ListOffsetsResultInfo, "__init__", doubtful)
    wrong += [0, OFFSET_INVALID]  # An old leader's end, after the client's placeholder.
    started = stream.start()
    stream.wait_for(lambda: not wrong and started.worker.lag())
    assert stream.metric(started, "retries_total") >= 2


def test_a_fatal_client_error_stops_the_worker(stream, monkeypatch):
    fenced = KafkaError(KafkaError._FATAL, "Static consumer fenced", fatal=True)
    monkeypatch.setattr(Reader, "read", lambda reader: reader._is_progress(fenced) or [])
    with pytest.raises(ServiceError, match="fenced"):
        stream.worker().run()


def test_a_full_disk_is_named_and_waited_out(stream, postgres):
    started = stream.start()
    ((file,),) = stream.query("SELECT pg_relation_filepath('parts')")
    table = postgres.folder / "data" / file
    empty = shutil.move(table, table.with_suffix(".aside"))
    table.symlink_to("/dev/full")  # Every write to it fails, as on a full disk.
    try:
        stream.query("""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                        WHERE application_name = 'partwise' AND pid <> pg_backend_pid()""")
        with capture_logs() as logs:
            stream.send(vague("k"))
            stream.wait_for(lambda: "No space left on device" in str(logs))
        assert started.worker.alive() and not started.worker.ready()
    finally:
        empty.replace(table)
    stream.settle()
    assert stream.ids() == asked(stream) == {"k"}


def test_a_wrong_database_password_is_named_and_not_quoted(stream, postgres, monkeypatch):
    role, rules = stream.database.schema, postgres.folder / "data" / "pg_hba.conf"
    rules.write_text(f"local all {role} scram-sha-256\n{rules.read_text()}")
    stream.query(f"CREATE ROLE {role} LOGIN PASSWORD 'right'; SELECT pg_reload_conf()")
    stream.database = replace(stream.database, url=f"{postgres.url}&user={role}&password=hunter2")
    for process in ("worker", "monitor.service"):
        monkeypatch.setattr(f"partwise.workers.{process}._STARTUP_SECONDS", 0.5)
    for process in (stream.worker(), Monitor(stream.kafka, stream.database)):
        with pytest.raises(ServiceError, match="password authentication failed") as caught:
            process.run()
        assert "hunter2" not in str(caught.value)


def test_a_frozen_workers_locks_expire(database, desk, monkeypatch):
    monkeypatch.setattr("partwise.store.postgres.database._FROZEN_SECONDS", 1)
    frozen = Ingest(database, UUID(int=1)).database
    with closing(frozen), pytest.raises(Unavailable), frozen.transaction() as cursor:
        cursor.execute("LOCK parts")
        desk.put(("k", desk.VAGUE))
    assert desk.open().keys() == {"k"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("_UNKNOWN_PARTITION", Unavailable),
        ("_NOENT", Unavailable),  # No leaders found.
        ("OFFSET_NOT_AVAILABLE", Unavailable),
        ("KAFKA_STORAGE_ERROR", Unavailable),
        ("TOPIC_AUTHORIZATION_FAILED", ServiceError),
        ("MSG_SIZE_TOO_LARGE", ServiceError),
        ("_INVALID_ARG", ServiceError),
    ],
)
def test_a_kafka_error_is_waited_out_unless_it_cannot_pass(name, kind):
    assert type(service_error(KafkaError(getattr(KafkaError, name)), "ask")) is kind
