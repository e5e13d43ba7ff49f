"""`partwise dead`, as an operator uses it."""

import json

from partwise.schemas.events import MAX_EVENT_BYTES
from partwise.schemas.settings import FormatSettings
from partwise.workers.publisher import Outgoing

UNCHANGED = "__debezium_unavailable_value"


def theirs(sku, title, **more):
    return sku, json.dumps({"sku": sku, "title": title} | more)


def counts(result):
    return {total["cause"]: total["count"] for total in json.loads(result.stdout)}


def test_a_replay_stores_what_is_now_readable_but_never_over_something_newer(stream, command):
    stream.send(
        theirs("waiting", "asdf"),
        theirs("waiting", UNCHANGED, price=2),
        theirs("updated", "old text"),
        {"id": "updated", "description": "new text"},
        theirs("deleted", "old text"),
        ("deleted", None),
        ("junk", b"\x1b[2Jjunk"),
    )
    worker = stream.start()
    stream.settle()
    repeats = [
        Outgoing(key, json.dumps(each)) for key, each in stream.read(stream.kafka.dead_topic)
    ]
    stream.publisher.deliver(stream.kafka.dead_topic, [*repeats, Outgoing("k", "another tool's")])

    assert counts(command(stream, "dead", "--json")) == {"bad_id": 4, "not_json": 1}
    assert "4  bad_id" in command(stream, "dead").stdout
    assert "\\x1b[2Jjunk" in command(stream, "dead", "--cause", "not_json").stdout
    assert "Dead letters: 4 bad_id, 1 not_json" in command(stream, "status").stdout

    replay = ["dead", "replay", "--model", stream.model_store, "--json"]
    unchanged = command(stream, *replay)
    assert (unchanged.exit_code, json.loads(unchanged.stdout)["replayed"]) == (1, 0)
    assert "5 still unreadable" in unchanged.stderr

    replay += ["--cause", "bad_id", "--field-map", "id=sku,description=title"]
    cured = json.loads(command(stream, *replay).stdout)
    assert (cured["replayed"], cured["outcomes"]) == (4, {"review": 1, "superseded": 3})
    assert stream.query("SELECT id, description, fields FROM catalogue ORDER BY id") == [
        ("updated", "new text", {}),
        ("waiting", "asdf", {"price": 2}),
    ]
    stream.wait_for(lambda: "waiting" in {each["part"]["id"] for each in stream.open_requests()})
    assert json.loads(command(stream, *replay).stdout)["replayed"] == 0
    assert worker.worker.ready()

    assert "Say which" in command(stream, "dead", "discard").stderr
    (letter,) = command(stream, "dead", "--cause", "not_json", "--json").stdout.splitlines()
    discarded = command(stream, "dead", "discard", "--id", json.loads(letter)["dead_id"])
    assert discarded.stdout == "Discarded 1.\n"
    assert command(stream, "dead").stdout == "No open dead letters.\n"


def test_a_letter_that_was_cut_is_replayed_from_its_origin(stream, command):
    row = {"sku": "big", "description": "hex nut", "drawing": "x" * (MAX_EVENT_BYTES - 1_000)}
    stream.send(("big", json.dumps({"op": "u", "before": row, "after": row})))
    stream.start()
    stream.settle()
    assert stream.read(stream.kafka.dead_topic)[0][1]["truncated"]
    replay = ["dead", "replay", "--model", stream.model_store, "--field-map", "id=sku"]
    assert command(stream, *replay).exit_code == 0
    assert stream.query("SELECT fields FROM catalogue") == [({"drawing": row["drawing"]},)]


def test_a_placeholder_takes_its_value_from_the_batch_before(stream):
    formats = FormatSettings("id=sku,description=title", "erp")
    steps = [theirs("A", "hex nut"), theirs("A", UNCHANGED, price=1), theirs("A", "washer")]
    stream.send(*steps, theirs("A", UNCHANGED, price=2), theirs("never seen", UNCHANGED))
    stream.start(batch_size=1, formats=formats)
    stream.settle()
    rows = stream.query("SELECT source, id, description, fields FROM catalogue")
    assert rows == [("erp", "A", "washer", {"price": 2})]
    ((_, letter),) = stream.read(stream.kafka.dead_topic)
    assert letter["cause"] == "unavailable_value"
