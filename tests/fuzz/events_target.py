"""Messages in every format, with damage to their bytes, their structure and their schemas."""

import io
import json
from uuid import UUID

import fastavro
import msgspec
from confluent_kafka import Message
from fuzzing import damaged

from partwise.catalogue.unchanged_values import completed
from partwise.schemas.errors import InputError
from partwise.schemas.event_reader import BadEvent
from partwise.schemas.events import MAX_EVENT_BYTES, MAX_ID_LENGTH
from partwise.schemas.formats.avro import AvroReader
from partwise.schemas.formats.connect import DECIMAL, VARIABLE_DECIMAL
from partwise.schemas.settings import FormatSettings
from partwise.workers.batch import BatchDecoder

UNCHANGED = "__debezium_unavailable_value"
PIECES = [
    b"\\u0000",
    b"\\ud800",
    b"\xff" * 9,
    b"\0",
    b"1e999",
    b"9" * 5000,
    b"[",
    b"{",
    b'"',
    b"null",
]
VALUES = [None, True, -1, 2**70, 1.5, "", " ", "\0", "x" * 300, UNCHANGED, [], {}, [[]], {"id": 1}]
VALUES += ["d", "t", "true", "null", "record", "array", "bytes", DECIMAL, VARIABLE_DECIMAL]
PREFIX = b"\0\0\0\0\1"


def record(name, **fields):
    fields = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": fields}


def array(items):
    return {"type": "array", "items": items}


def avro(schema, datum):
    stream = io.BytesIO()
    fastavro.schemaless_writer(stream, schema, datum)
    return stream.getvalue()


ROW = {"id": 7, "sku": "A", "source": "erp", "description": "nut", "item": {"maker": "Oxenfold"}}
PRICED = ROW | {"price": "BOI=", "mass": {"scale": 1, "value": "BQ=="}}
PRICE = {"field": "price", "type": "bytes", "name": DECIMAL, "parameters": {"scale": "2"}}
MASS = {"field": "mass", "type": "struct", "name": VARIABLE_DECIMAL}
DOCUMENTS = [
    ROW,
    ROW | {"description": ["a", "b"], "described_by": ["item"], "__deleted": "false"},
    {"schema": {"type": "struct", "fields": [PRICE, MASS]}, "payload": PRICED},
    {"op": "u", "before": ROW, "after": ROW | {"description": UNCHANGED}, "source": {}},
    {"op": "c", "before": None, "after": ROW | {"drawing": UNCHANGED}, "source": {}},
    {"op": "d", "before": {"id": 7, "description": ""}, "after": None, "source": {}},
]
KEYS = [b"7", b'"7"', b'{"id": 7, "sku": "A"}', b'{"schema": null, "payload": {"id": 7}}']
KEYS += [b"Struct{id=7,source=erp}", b'{"id": 7}']
SCHEMA = record(
    "Part",
    id="long",
    description=["null", "string"],
    price={"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2},
    unit={"type": "enum", "name": "Unit", "symbols": ["mm"]},
    sizes={"type": "map", "values": "double"},
    parts=array("Part"),
)
LEAF = {"id": 7, "description": "nut", "price": b"\4", "unit": "mm", "sizes": {"d": 6}, "parts": []}
DATUM = avro(SCHEMA, LEAF | {"parts": [LEAF]})


def reshaped(value, draw):
    """`value` with one member somewhere replaced or dropped."""
    if not value or type(value) not in (dict, list) or draw.random() < 0.1:
        return draw.choice(VALUES)
    copy = value.copy()
    place = draw.choice(list(copy) if type(copy) is dict else range(len(copy)))
    if draw.random() < 0.15:
        del copy[place]
    else:
        copy[place] = reshaped(copy[place], draw)
    return copy


class Target:
    def __init__(self, _):
        maps = ("", "id=sku+id,source=source,manufacturer=item.maker")
        self._decoders = [BatchDecoder("t", UUID(int=1), 0, FormatSettings(each)) for each in maps]

    def case(self, draw):
        key, headers, schema = draw.choice(KEYS), [], SCHEMA
        value = json.dumps(reshaped(draw.choice(DOCUMENTS), draw)).encode()
        match draw.randrange(8):
            case 0:
                value = damaged(json.dumps(draw.choice(DOCUMENTS)).encode(), PIECES, draw)
            case 1:
                key, value = damaged(key, PIECES, draw), draw.choice([None, value])
            case 2:
                value = damaged(PREFIX + DATUM, PIECES, draw)
            case 3:
                value, schema = PREFIX + DATUM, reshaped(SCHEMA, draw)
            case 4:
                name = draw.choice(["source", "__key_schema_id", "__value_schema_id"])
                headers = [(name, draw.choice([None, damaged(PREFIX, PIECES, draw)]))]
        return key, value, headers, schema, draw.randrange(2)

    def bombs(self):
        def count(number):
            return avro("long", number)

        doubling = record("R0", a="null")
        for level in range(1, 60):
            doubling = record(f"R{level}", a=doubling, b=f"R{level - 1}")
        decimal = {"type": "bytes", "logicalType": "decimal", "precision": 5}
        for name, (kind, data) in {
            "long text": ("string", count(2**40)),
            "nulls": (array("null"), count(9_000_000) + b"\0"),
            "empty records": (array(record("Empty")), count(9_000_000) + b"\0"),
            "doubling records": (doubling, b""),
            "long names": (
                array(record("R", **{"n" * 10**6: "int"})),
                count(10**5) + bytes(10**5 + 1),
            ),
            "long symbols": (
                array({"type": "enum", "name": "E", "symbols": ["s" * 10**6]}),
                count(10**5) + bytes(10**5 + 1),
            ),
            "recursion": (record("R", next=["null", "R"]), b"\2" * 900_000),
            "long decimal": (decimal, count(900_000) + b"\x11" * 900_000),
        }.items():
            schema = record("Part", id="string", mpn="string", bomb=kind)
            yield name, (b"k", PREFIX + b"\2a\2b" + data, [], schema, 0)
        scaled = {"fields": [PRICE | {"parameters": {"scale": "-999999999"}}]}
        many = {
            "fields": [
                {"field": "a", "type": "array", "items": PRICE | {"parameters": {"scale": "-1000"}}}
            ]
        }
        for name, value in {
            "deep list": b'{"id": 1, "mpn": "X", "a": ' + b"[" * 90_000 + b"]" * 90_000 + b"}",
            "deep change": b'{"op": "c", "after": ' + b'{"a":' * 900 + b"1" + b"}" * 901,
            "deep schema": b'{"payload": {}, "schema": ' + b'{"items":' * 900 + b"{}" + b"}" * 901,
            "long number": b'{"id": 1, "mpn": "X", "a": ' + b"9" * 190_000 + b"}",
            "far scale": json.dumps({"schema": scaled, "payload": PRICED}).encode(),
            "many scales": json.dumps(
                {"schema": many, "payload": ROW | {"a": ["AQ=="] * 120_000}}
            ).encode(),
            "large": b'{"id": 1, "mpn": "' + b"x" * 50_000_000 + b'"}',
        }.items():
            yield name, (b"k", value, [], SCHEMA, 0)
        yield "deep key", (b'{"id":' * 100_000, None, [], SCHEMA, 0)

    def read(self, case):
        key, value, headers, schema, mapped = case
        decoder = self._decoders[mapped]
        decoder._reader._find_schema = lambda _: AvroReader([json.dumps(schema)]).to_json
        message = Message(
            partition=0, offset=0, key=key, value=value, headers=headers, timestamp=(1, 0)
        )
        try:
            batch = decoder.decode([message], ())
        except BadEvent as error:
            raise AssertionError("It would have stopped the worker.") from error
        for letter in batch.dead:
            assert len(msgspec.json.encode(letter)) < 1_000_000
            raise InputError(letter.detail)
        filled = [completed(*each[:2], UUID(int=1), None, [], ()) for each in batch.incomplete]
        for change in batch.changes + filled:
            part, text = change.part, msgspec.json.encode(change.part)
            assert part.id.strip() and max(len(part.id), len(part.source)) <= MAX_ID_LENGTH
            assert b"\\u0000" not in text.replace(b"\\\\", b"") and len(text) < 2 * MAX_EVENT_BYTES
            assert UNCHANGED not in (part.description, part.mpn, part.manufacturer)
