import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import MAX_EVENT_BYTES, MAX_NESTING, Part, json_schemas

DOCS = Path(__file__).parents[2] / "docs"


def nested(depth):
    return b'{"id": "1", "mpn": "X", "a": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


def test_the_published_schemas_are_current():
    published = {file.stem: json.loads(file.read_text()) for file in DOCS.glob("schemas/*.json")}
    assert published == json_schemas(), "Run `make schemas`."


def test_a_full_event():
    event = {"id": 7, "description": ["a", "b"], "mpn": 555, "source": "s", "category": "A > B"}
    jsonschema.validate(event, json_schemas()["parts.new"])
    part = read_part(json.dumps(event).encode(), b"ignored", ())
    assert part == Part("s", "7", "a\nb", "555", None, {"category": "A > B"})


def test_the_header_names_the_source_when_the_value_does_not():
    assert read_part(b'{"id": "1", "mpn": "X"}', b"acme", ()).source == "acme"


def test_a_field_is_text_only_if_the_model_reads_it():
    value = b'{"id": "1", "Long Name": "hex nut"}'
    assert read_part(value, None, ("long_name",)).fields == {"Long Name": "hex nut"}
    with pytest.raises(BadEvent, match="No description"):
        read_part(value, None, ("colour",))


def test_the_nesting_limit_is_exact():
    assert read_part(nested(MAX_NESTING), None, ()).id == "1"
    with pytest.raises(BadEvent, match="Nested"):
        read_part(nested(MAX_NESTING + 1), None, ())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "empty"),
        (b"null", "not_an_object"),
        (b"[]", "not_an_object"),
        (b'{"id": "1", "mpn": "\\ud800"}', "not_json"),
        (b'{"id": "1", "mpn": "\xff"}', "not_json"),
        (b'{"id": "1", "mpn": "X", "a": NaN}', "not_json"),
        (b'{"id": "1", "mpn": "X", "a": 1e999}', "not_json"),
        (b'{"mpn": "X"}', "bad_id"),
        (b'{"id": " ", "mpn": "X"}', "bad_id"),
        (b'{"id": 1.5, "mpn": "X"}', "bad_id"),
        (b'{"id": true, "mpn": "X"}', "bad_id"),
        (b'{"id": "a\\u0000", "mpn": "X"}', "bad_id"),
        (b'{"id": "%s", "mpn": "X"}' % (b"x" * 257), "bad_id"),
        (b'{"id": "1", "description": {"en": "nut"}}', "bad_field"),
        (b'{"id": "1", "description": " \\u0000"}', "no_text"),
        (nested(50_000), "too_deep"),
        (b" " * (MAX_EVENT_BYTES + 1), "too_large"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_each_bad_event_has_its_cause(value, cause):
    with pytest.raises(BadEvent) as caught:
        read_part(value, None, ())
    assert caught.value.cause == cause


@given(st.integers(0, 60), st.binary(max_size=4))
def test_a_damaged_event_is_read_or_refused_but_never_crashes(place, damage):
    whole = b'{"id": "1", "description": ["a"], "source": "s", "x": {"y": 1}}'
    try:
        assert read_part(whole[:place] + damage + whole[place + 1 :], None, ()).id
    except BadEvent as error:
        assert str(error)
