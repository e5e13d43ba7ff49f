"""A part gets the same decision in a file, through `produce`, and as a plain event."""

import json
from contextlib import closing
from dataclasses import replace
from uuid import UUID

import pytest

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.model_input import model_input
from partwise.catalogue.part_events import part_events
from partwise.files.parts_file import PartsFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.parts import field_name


def read(event, known=()):
    return read_part(json.dumps(event).encode(), None, known)


def shown(event, known=()):
    return model_input([read({"id": "1"} | event, known)], known).to_pylist()[0]


@pytest.mark.parametrize(
    ("table", "choice", "known"),
    [
        ("Qty,Value,Device,Package,Description\n2,10k,R-EU,0603,resistor\n1,~,LED,LED,\n", {}, ()),
        ("Comment,Designator,Footprint\n100nF,C1,0402\n10k,R1,0603\n", {}, ()),
        ("Part,Value,Package\nC1,100nF,0402\nR1,LM358,SO8\nU1,100,\n", {}, ()),
        ("Description,Blurb,Price\nnut,made of solid brass,1\nbolt,long and very thin,2\n", {}, ()),
        ("Description,Type,Category\nnut,hex,Nuts\nbolt,carriage,Bolts\n", {}, ()),
        ("Description,Finish,Size\nnut,zinc,M6\nbolt,brass,M8\n", {}, ("finish",)),
        ("Description,Finish,Size\nnut,zinc,M6\nbolt,brass,M8\n", {"text": ("Size",)}, ()),
    ],
)
def test_produce_shows_the_model_what_classify_does(tmp_path, table, choice, known):
    file = tmp_path / "parts.csv"
    file.write_text(table)
    choice = ColumnChoice(**choice)
    events = part_events(PartsFile(file, choice, labelled=False), None)
    streamed = model_input([read(event, known) for _, event in events], known)
    classified = PartsFile(file, choice, known, labelled=False).read_parts()
    columns = ["description", *known]
    assert streamed.select(columns).to_pylist() == classified.select(columns).to_pylist()


def test_a_plain_event_is_read_by_the_names_of_its_keys():
    event = {"Package": "0603", "price": "3", "value": 10, "description": "resistor", "qty": "2"}
    assert shown(event)["description"] == "resistor\n10\n0603"
    assert shown(event | {"described_by": ["qty"]})["description"] == "resistor\n2"
    assert shown({"name": "hex nut"})["description"] == "hex nut"
    assert shown({"name": "nut", "type": "Hex", "category": "Hex"})["description"] == "nut"
    with pytest.raises(BadEvent, match="No description"):
        read({"id": "1", "name": " ", "price": "3"})


def test_a_placeholder_is_no_value_in_an_event_either():
    event = {"description": "-", "name": "nut", "mpn": "N/A", "manufacturer": "?", "finish": "null"}
    row = shown(event, ("finish",))
    assert row.pop("description") == "nut"
    assert [row[name] for name in ("mpn", "manufacturer", "finish")] == [None] * 3


def test_a_descriptive_field_is_text_but_is_stored_as_a_field(desk, query):
    ingest = Ingest(desk.settings, UUID(int=1))
    offsets = iter(range(9))

    def put(**fields):
        change = Change(read({"id": "k", "mpn": "?"} | fields), False, 0, next(offsets), 0)
        ingest.store(classify_changes(desk.model, UUID(int=1), [change]), {}, {})

    with closing(ingest.database):
        put(name="asdf", price=1)
        assert query("SELECT description, fields->>'name' FROM catalogue") == [(None, "asdf")]
        first = desk.open()["k"]
        desk.say(first, desk.FLAT)
        put(name="asdf", price=2)
        assert desk.shown("k")[2] == "person"
        put(name="qwer", price=2)
        assert desk.shown("k")[2] == "model"
        assert desk.say(first, desk.FLAT, reviewer="late") == "text_changed"
        second = desk.open()["k"]
        put(price=2)
        assert desk.open()["k"] not in (first, second)


@pytest.mark.parametrize("key", ["Shop Section", "Größe", "Kapazität (µF)", "İsim"])
def test_a_verdict_ends_with_a_change_to_any_field_that_the_model_reads(desk, key):
    model = replace(desk.model, version="with-a-field", fields=(field_name(key),))
    ingest = Ingest(desk.settings, UUID(int=1))

    def put(offset, value, price):
        part = read({"id": "k", "description": desk.VAGUE, key: value, f"{key}€ü": price})
        changes = [Change(part, False, 0, offset, 0)]
        ingest.store(classify_changes(model, UUID(int=1), changes), {}, {})
        return desk.shown("k")[2]

    with closing(ingest.database):
        put(0, "qwer", 1)
        desk.say(desk.open()["k"], desk.FLAT)
        assert [put(1, "qwer", 2), put(2, "zxcv", 2)] == ["person", "model"]
