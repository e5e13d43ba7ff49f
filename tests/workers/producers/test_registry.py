"""Schema Registry framing, as Confluent's own serializers write it."""

import io
import json
from decimal import Decimal

import fastavro
import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from partwise.schemas.errors import InputError, ServiceError, Unavailable
from partwise.schemas.event_reader import BadEvent
from partwise.schemas.settings import FormatSettings, RegistrySettings
from partwise.workers.registry import Registry

PRICE = {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}


def record(name, **fields):
    fields = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": fields}


def avro(schema, datum):
    stream = io.BytesIO()
    fastavro.schemaless_writer(stream, schema, datum)
    return stream.getvalue()


PART = record("Part", id="string", description="string")


def test_avro_and_json_with_the_id_ahead_or_in_a_header(stream, registry):
    client = SchemaRegistryClient({"url": registry.url})
    priced = json.dumps(record("Part", id="string", description="string", price=PRICE))
    messages = []
    for name, serializer, key_schema, schema, price in (
        ("avro", AvroSerializer, '"string"', priced, Decimal("12.50")),
        ("json", JSONSerializer, '{"type": "string"}', '{"type": "object"}', "12.50"),
    ):
        for place, more in (
            ("ahead", {}),
            ("header", {"schema.id.serializer": header_schema_id_serializer}),
        ):
            options = {
                "schema_registry_client": client,
                "conf": more | {"subject.name.strategy.type": "TOPIC"},
            }
            keys, values = (serializer(schema_str=each, **options) for each in (key_schema, schema))
            for part_id, deleted in (("kept", False), ("gone", False), ("gone", True)):
                headers = [("source", f"{name} {place}")]
                key = keys(part_id, SerializationContext(name, MessageField.KEY, headers))
                part = None if deleted else {"id": part_id, "description": "nut", "price": price}
                value = values(part, SerializationContext(name, MessageField.VALUE, headers))
                messages.append((key, value, headers))
    stream.send(*messages)
    stream.start(formats=FormatSettings(registry=RegistrySettings(registry.url)))
    stream.settle()
    assert stream.query("SELECT source, id, description, fields FROM catalogue ORDER BY 1") == [
        (source, "kept", "nut", {"price": "12.50"})
        for source in ("avro ahead", "avro header", "json ahead", "json header")
    ]
    assert stream.read(stream.kafka.dead_topic) == []


def test_an_outage_is_waited_out_and_only_an_unknown_schema_is_dead(stream, registry):
    prefix = registry.register(PART)
    registry.outage = (503, b"<html>")
    started = stream.start(formats=FormatSettings(registry=RegistrySettings(registry.url)))
    parts = [{"id": f"P{number}", "description": "hex nut"} for number in range(50)]
    stream.send(*((part["id"], prefix + avro(PART, part)) for part in parts))
    stream.send(("k", b"\0\0\0\0\x63" + avro(PART, parts[0])), ("k", prefix + b"\x7f"))
    stream.wait_for(lambda: len(registry.asked) > 2)
    assert not started.worker.ready()
    assert (stream.ids(), stream.ends(stream.kafka.dead_topic)) == (set(), {})

    registry.outage = None
    stream.settle()
    assert stream.ids() == {part["id"] for part in parts}
    causes = [letter["cause"] for _, letter in stream.read(stream.kafka.dead_topic)]
    assert sorted(causes) == ["not_avro", "unknown_schema"]


@pytest.mark.parametrize(
    "outage",
    [
        (404, b"<html>No such site</html>"),
        (404, {"error_code": 404, "message": "HTTP 404 Not Found"}),
        (429, b""),
        (500, {"error_code": 50001, "message": "Error in the backend data store"}),
        (200, b"<html>Please log in</html>"),
    ],
)
def test_only_the_registrys_own_word_makes_a_schema_unknown(registry, outage):
    registry.outage = outage
    with pytest.raises(Unavailable, match=f"HTTP {outage[0]}"):
        Registry(RegistrySettings(registry.url)).find_schema(1)


def test_another_server_answers_for_one_that_is_down_or_behind(start_registry):
    down, behind, current = (start_registry() for _ in range(3))
    down.shutdown()
    down.server_close()
    current.register(PART)
    with pytest.raises(Unavailable, match="refused"):
        Registry(RegistrySettings(down.url)).find_schema(1)
    client = Registry(RegistrySettings(f"{down.url}, {behind.url}/,{current.url}"))
    assert client.find_schema(1)(b"\2a\2b") == b'{"id":"a","description":"b"}'


def test_each_schema_is_asked_for_once(registry):
    registry.register(PART)
    registry.register("syntax = 'proto3';", schemaType="PROTOBUF")
    client = Registry(RegistrySettings(registry.url))
    for _ in range(3):
        client.find_schema(1)
        for number, words in ((2, "PROTOBUF, not Avro"), (3, "has no schemas/ids/3")):
            with pytest.raises(BadEvent, match=words):
                client.find_schema(number)
    assert len(registry.asked) == 3


def test_references_are_followed(registry):
    def refers(*subjects):
        return {"references": [{"name": each, "subject": each, "version": 1} for each in subjects]}

    registry.register({"type": "enum", "name": "a.Unit", "symbols": ["mm"]}, "a/unit")
    registry.register(record("a.Size", unit="Unit"), "size", **refers("a/unit"))
    registry.register(record("b.Part", size="a.Size", unit="a.Unit"), **refers("size", "a/unit"))
    to_json = Registry(RegistrySettings(registry.url)).find_schema(3)
    assert to_json(b"\0\0") == b'{"size":{"unit":"mm"},"unit":"mm"}'


def test_credentials_and_tls(start_registry, certificate):
    registry = start_registry(certificate)
    registry.register(PART)
    tls = {"ca": certificate[0], "certificate": certificate[0], "key": certificate[1]}
    for header, given in (
        ("Basic YW5uOmh1bnRlcjI=", {"username": "ann", "password": "hunter2"}),
        ("Bearer abc", {"token": "abc"}),
    ):
        registry.authorization = header
        assert Registry(RegistrySettings(registry.url, **tls, **given)).find_schema(1)
    for wrong, words in ((tls | {"token": "hunter2"}, "credentials"), ({}, "--registry-ca")):
        with pytest.raises(ServiceError, match=words) as caught:
            Registry(RegistrySettings(registry.url, **wrong)).find_schema(1)
        assert caught.type is ServiceError
        assert "hunter2" not in str(caught.value)


def test_a_password_in_the_url_is_refused_without_being_shown():
    with pytest.raises(InputError, match="PARTWISE_REGISTRY_PASSWORD") as caught:
        RegistrySettings("https://ann:hunter2@127.0.0.1")
    assert "hunter2" not in str(caught.value)
