"""What a worker does with events when nothing is failing."""

import base64
import json
import shutil
import urllib.error
import urllib.request
from collections import Counter
from functools import partial

import jsonschema
import pytest
from confluent_kafka import Producer
from prometheus_client.parser import text_string_to_metric_families

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.training.trainer import train
from partwise.schemas.errors import ServiceError
from partwise.schemas.events import MAX_EVENT_BYTES, json_schemas
from partwise.store.models import ModelStore
from partwise.workers.publisher import Publisher

NUT = "hex nut M6 A2 stainless"


def get(url):
    try:
        with urllib.request.urlopen(url) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""


def test_parts_reach_postgres_the_review_topic_and_the_metrics(stream, model):
    table = synthetic_catalogue(2_000, seed=1)
    stream.send(*table.to_pylist())
    started = stream.start(batch_size=300)
    stream.settle()

    decisions = model.decide(table.drop_columns("category"))
    expected = {
        part_id: (
            model.taxonomy.names[accepted] if accepted >= 0 else None,
            ("accepted", "partial", "review")[status],
        )
        for part_id, accepted, status in zip(
            table["id"].to_pylist(), decisions.accepted, decisions.status, strict=True
        )
    }
    rows = stream.query("SELECT id, category, status FROM catalogue WHERE vector IS NOT NULL")
    assert {part_id: tuple(rest) for part_id, *rest in rows} == expected

    requests = stream.open_requests()
    uncertain = [part_id for part_id, (_, status) in expected.items() if status != "accepted"]
    assert uncertain
    assert sorted(request["part"]["id"] for request in requests) == sorted(uncertain)
    for request in requests:
        jsonschema.validate(request, json_schemas()["parts.review"])
        assert request["accepted"] == (expected[request["part"]["id"]][0] or "")

    scraped = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(get(f"{started.url}/metrics")[1])
        for sample in family.samples
    }
    statuses = Counter(status for _, status in expected.values())
    for outcome in ("accepted", "partial", "review", "deleted", "superseded", "dead"):
        assert scraped["partwise_events_total", outcome] == statuses[outcome]
    assert scraped["partwise_review_messages_total", "request"] == len(uncertain)
    assert scraped[("partwise_confidence_count",)] == 2_000
    assert scraped["partwise_model_info", model.vectors_version, model.version] == 1
    assert {value for key, value in scraped.items() if key[0] == "partwise_lag_events"} == {0}
    assert [get(started.url + path)[0] for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]


def test_a_tombstone_deletes_its_part_and_withdraws_its_request(stream, each_protocol):
    started = stream.start()  # It joins a group with no commits, and empty partitions.
    stream.send({"id": "A", "description": "asdf"}, {"id": "A", "source": "x", "mpn": "qwer"})
    stream.settle()
    assert len(stream.open_requests()) == 2

    stream.send(("A", None, [("source", "x")]), {"id": "B", "description": NUT})
    stream.settle()
    assert stream.query("SELECT source, id FROM catalogue ORDER BY id") == [("", "A"), ("", "B")]
    sources = [
        each["part"]["source"] for each in stream.open_requests() if each["part"]["id"] == "A"
    ]
    assert sources == [""]
    assert set(started.worker.lag().values()) == {0}


def test_bad_events_are_dead_lettered_and_their_neighbours_stored(stream, each_protocol):
    huge = json.dumps({"id": "big", "description": "x" * 900_000})
    stream.send(
        (None, json.dumps({"id": "keyless", "description": NUT})),
        (None, None),
        ("k", b""),
        ("k", b"null"),
        ("k", b"\xff\xfe"),
        ("k", huge),
        ("k", b'{"id": "k", "description": "nul \\u0000 inside", "note": {"a\\u0000": 1e300}}'),
        *({"id": part_id, "description": NUT} for part_id in ("00123", "123", "1E5")),
    )
    started = stream.start()
    stream.settle()

    assert stream.ids() == {"keyless", "k", "00123", "123", "1E5"}
    letters = {letter["cause"]: letter for _, letter in stream.read(stream.kafka.dead_topic)}
    assert set(letters) == {"bad_id", "empty", "not_an_object", "not_json", "too_large"}
    for letter in letters.values():
        jsonschema.validate(letter, json_schemas()["parts.dead"])
        assert letter["origin"]["topic"] == stream.kafka.parts_topic
    assert base64.b64decode(letters["not_json"]["value"]) == b"\xff\xfe"
    assert letters["too_large"]["truncated"]
    assert len(base64.b64decode(letters["too_large"]["value"])) == MAX_EVENT_BYTES
    assert stream.metric(started, "events_total", outcome="dead") == 5


def test_a_topic_in_the_wrong_format_stops_the_worker(stream, each_protocol):
    stream.send({"id": "k", "description": NUT}, *[("k", b"\0avro")] * 10_000)
    with pytest.raises(ServiceError, match=r"1,000 events in a row .*not_json"):
        stream.worker().run()
    assert stream.ids() == {"k"}
    assert len(stream.read(stream.kafka.dead_topic)) < 1_000

    stream.start(max_unreadable=0)
    stream.settle()
    assert len(dict(stream.read(stream.kafka.dead_topic))) == 10_000


def test_the_count_of_unreadable_events_outlives_a_restart(stream):
    for _ in range(2):
        stream.send(*[("k", b"bad")] * 2)
        started = stream.start(max_unreadable=5)
        stream.settle()
        stream.stop(started)
    stream.send(("k", b"bad"))
    for _ in range(2):
        with pytest.raises(ServiceError, match="5 events in a row"):
            stream.worker(max_unreadable=5).run()
    assert len(dict(stream.read(stream.kafka.dead_topic))) == 4


def test_a_full_producer_queue_loses_nothing(stream, each_protocol, monkeypatch):
    monkeypatch.setattr("partwise.workers.worker.Publisher", partial(Publisher, queue_size=10))
    stream.send(*({"id": str(number), "description": "asdf"} for number in range(500)))
    stream.start()
    stream.settle()
    assert len(stream.open_requests()) == 500


def test_a_new_model_is_taken_up_and_a_damaged_one_is_not(stream, model, tmp_path):
    folder = shutil.copytree(stream.model_store, tmp_path / "store")
    elsewhere = shutil.copytree(stream.model_store, tmp_path / "elsewhere")
    newer = ModelStore(str(elsewhere)).publish(train(synthetic_catalogue(1_000, seed=5)))
    started = stream.start(folder)

    damaged = shutil.copytree(elsewhere, tmp_path / "damaged")
    for file in damaged.rglob("*.safetensors"):
        if newer in str(file):
            file.write_bytes(file.read_bytes()[:100])
    shutil.copytree(damaged, folder, dirs_exist_ok=True)
    stream.wait_for(lambda: stream.metric(started, "model_failures_total"))
    stream.send({"id": "before", "description": NUT})
    stream.settle()

    newest = ModelStore(str(folder)).publish(train(synthetic_catalogue(1_000, seed=6)))
    vectors = ModelStore(str(folder)).load().vectors_version
    stream.wait_for(
        lambda: stream.metric(started, "model_info", version=newest, vectors_version=vectors)
    )
    stream.send({"id": "after", "description": NUT})
    stream.settle()
    versions = dict(stream.query("SELECT id, model_version FROM catalogue"))
    assert versions == {"before": model.version, "after": newest}


def test_aborted_transactions_are_skipped_and_leave_no_lag(stream, apache_kafka):
    producer = Producer({"bootstrap.servers": stream.kafka.servers, "transactional.id": "test"})
    producer.init_transactions()
    for part_id, end in (("kept", producer.commit_transaction), ("no", producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(stream.kafka.parts_topic, json.dumps({"id": part_id, "mpn": "X1"}), "k")
        producer.flush()
        end()
    stream.start()
    stream.wait_for(lambda: sum(stream.committed().values()) == 4)  # Two events, two markers.
    assert stream.ids() == {"kept"}
