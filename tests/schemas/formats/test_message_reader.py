"""What each shape of message says. Real producers' bytes are in tests/workers/producers."""

import json
from pathlib import Path
from typing import get_args

import pytest

from partwise.schemas.errors import InputError
from partwise.schemas.event_reader import BadEvent
from partwise.schemas.events import Cause, Part
from partwise.schemas.formats.connect import DECIMAL
from partwise.schemas.formats.message_reader import MessageReader
from partwise.schemas.settings import FormatSettings

NUT = {"id": 7, "description": "nut"}


def read(value, key=None, field_map="", default_source="", **headers):
    key, value = (
        json.dumps(each).encode() if type(each) is dict else each for each in (key, value)
    )
    return MessageReader(FormatSettings(field_map, default_source)).read(key, value, headers, ())


def deleted(*arguments, **options):
    (reading,) = read(*arguments, **options)
    assert reading.deleted
    return reading.part.source, reading.part.id


def change(op, before=None, after=None):
    return {"op": op, "before": before, "after": after, "source": {"db": "erp"}}


@pytest.mark.parametrize(
    ("field_map", "row", "expected"),
    [
        ("id=sku,mpn=sku", {"sku": "A", "id": 1}, Part("", "A", None, "A", None, {"input_id": 1})),
        ("id=sku,id=no,description=title", {"no": 7, "title": "nut"}, Part("", "7", "nut")),
        ("id=sku,description=title", NUT, Part("", "7", "nut")),
        ("id=a+b", {"a": "x:y", "b": 1, "mpn": "M"}, Part("", r"x\:y:1", None, "M")),
        ("mpn=description,description=mpn", NUT | {"mpn": "M"}, Part("", "7", "M", "nut")),
        ("source=", NUT | {"source": "web"}, Part("", "7", "nut", fields={"input_source": "web"})),
        ("mpn=a.b", {"id": 7, "a": {"b": "M"}}, Part("", "7", None, "M", None, {"a": {"b": "M"}})),
    ],
)
def test_field_maps(field_map, row, expected):
    assert read(row, field_map=field_map)[0].part == expected


@pytest.mark.parametrize("field_map", ["sku", "=sku", "id=", "id=a+", "description=a+b"])
def test_a_wrong_field_map_is_refused_at_start(field_map):
    with pytest.raises(InputError, match="field map"):
        FormatSettings(field_map)


def test_the_source_is_the_values_then_the_headers_then_the_default():
    def source(row, **headers):
        return read(change("c", after=row), default_source="c", **headers)[0].part.source

    assert [source(NUT | {"source": "a"}, source=b"b"), source(NUT, source=b"b"), source(NUT)] == [
        *"abc"
    ]


@pytest.mark.parametrize(
    ("key", "field_map", "expected"),
    [
        (b"007", "", ("", "007")),
        (b"{6F96-19FF}", "", ("", "{6F96-19FF}")),
        (b'"C1"', "id=sku", ("", "C1")),
        ({"id": 7, "source": "erp"}, "", ("erp", "7")),
        ({"schema": {"type": "int64"}, "payload": 7}, "", ("", "7")),
        ({"sku": "A"}, "id=item.sku", ("", "A")),
        (b"Struct{plant=P1,no=7}", "id=no,source=plant", ("P1", "7")),
        (b'\0\0\0\0\1{"plant": "P1", "no": 7}', "id=plant+no", ("", "P1:7")),
    ],
)
def test_a_tombstones_key(key, field_map, expected):
    assert deleted(None, key, field_map) == expected
    assert deleted({"schema": None, "payload": None}, key, field_map) == expected


def test_a_decimal_with_no_places_is_an_id():
    field = {"field": "id", "type": "bytes", "name": DECIMAL, "parameters": {"scale": "0"}}
    event = {"schema": {"type": "struct", "fields": [field]}, "payload": NUT | {"id": "BOI="}}
    assert read(event)[0].part.id == "1250"


def test_a_delete_believes_the_old_row_only_if_it_is_whole():
    padded = {"id": 7, "description": "", "state": "active"}
    assert deleted(change("d", padded), {"id": 7}) == deleted(change("d", padded)) == ("", "7")
    assert deleted(change("d", NUT | {"source": "erp"}), {"id": 7}) == ("erp", "7")


def test_a_placeholder_is_filled_from_the_old_row_or_left_to_the_catalogue():
    after = NUT | {"description": "__debezium_unavailable_value"}
    assert read(change("u", NUT, after))[0].part.description == "nut"
    assert read(change("u", None, after))[0].incomplete.missing == ("description",)


@pytest.mark.parametrize(
    ("value", "key", "field_map", "cause", "words"),
    [
        # Each of these would otherwise write over, delete or spare the wrong part.
        (change("c", after=NUT), {"plant": "P1", "id": 7}, "", "bad_id", r"id=plant\+id"),
        (None, {"id": 7}, "id=sku", "bad_id", "names only `id`"),
        (change("d", {"id": 7, "no": 0}), {"id": 7}, "id=no", "bad_id", "names only `id`"),
        (change("d", {"id": 7, "source": None}), {"id": 7}, "", "bad_id", "which source"),
        (None, b"7", "source=plant", "bad_id", "which source"),
        (None, (7).to_bytes(4), "", "bad_id", "NUL"),
        (change("t"), None, "", "truncate", "--truncate-source"),
        (change("u", after='{"_id": 7}'), None, "", "bad_field", "no row"),
        (b"\0\0\0\0\1\2a", None, "", "unknown_schema", "--registry-url"),
        (change("c", after=NUT | {"a": "x" * 200_000}), None, "", "too_large", "200,000"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_refusals(value, key, field_map, cause, words):
    with pytest.raises(BadEvent, match=words) as caught:
        read(value, key, field_map)
    assert caught.value.cause == cause


def test_every_cause_is_documented():
    manual = (Path(__file__).parents[3] / "docs/events.md").read_text()
    assert [cause for cause in get_args(Cause) if f"| `{cause}` |" not in manual] == []
