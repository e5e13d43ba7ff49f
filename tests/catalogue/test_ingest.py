"""The rules that keep the data right, on real Postgres."""

import json
from collections import Counter
from contextlib import closing
from itertools import count
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.training.trainer import train
from partwise.schemas.errors import ServiceError
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import Part
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate

TOPIC = UUID(int=1)
VAGUE = "asdf"


@pytest.fixture
def apply(database, model):
    with closing(Database(database)) as connection:
        migrate(connection)
    ingest = Ingest(database, TOPIC)

    def store(*changes, topic=TOPIC, model=model):
        return ingest.store(classify_changes(model, topic, changes), {}, {})

    with closing(ingest.database):
        yield store


def put(description, offset, *, partition=0, time_ms=0, part_id="k", source="", **fields):
    """A change; with no description, a delete."""
    part = Part(source, part_id, description, fields=fields)
    return Change(part, description is None, partition, offset, time_ms)


def judge(query, category="Fasteners > Washers > Flat"):
    query(
        """WITH answered AS (UPDATE requests SET state = 'answered' RETURNING *),
           added AS (INSERT INTO verdicts
                         (verdict_id, review_id, answer, category_id, reviewer, source, id)
                     SELECT 'v', review_id, 'category', categories.id, 'tester', source, answered.id
                     FROM answered, categories WHERE array_to_string(levels, ' > ') = %s
                     RETURNING number)
           UPDATE parts SET verdict = (SELECT number FROM added)""",
        category,
    )


def test_the_newest_event_wins_however_events_are_ordered_batched_or_repeated(apply, query):
    runs = count()

    @given(
        st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["a", "b", None])), min_size=1),
        st.data(),
    )
    def check(history, data):
        source = str(next(runs))
        events = [
            put(text, time, partition=partition, time_ms=time, source=source)
            for time, (partition, text) in enumerate(history)
        ]
        arrivals = data.draw(st.permutations(events + events[::2]))
        size = data.draw(st.integers(1, len(arrivals)))
        outcomes = Counter()
        for start in range(0, len(arrivals), size):
            outcomes += apply(*arrivals[start : start + size])

        last = history[-1][1]
        expected = [] if last is None else [(last,)]
        assert query("SELECT description FROM catalogue WHERE source = %s", source) == expected
        asked = "SELECT description FROM requests WHERE state = 'open' AND source = %s"
        assert query(asked, source) == expected
        assert outcomes.total() == len(arrivals)

    check()


def test_offsets_order_a_partition_and_timestamps_order_the_rest(apply, query):
    for change, topic, expected in [
        (put("first", 5, time_ms=900), TOPIC, "first"),
        (put("slow clock", 6, time_ms=100), TOPIC, "slow clock"),
        (put("earlier elsewhere", 99, partition=1, time_ms=50), TOPIC, "slow clock"),
        (put("new topic", 0, time_ms=200), UUID(int=2), "new topic"),
    ]:
        apply(change, topic=topic)
        assert query("SELECT description FROM catalogue") == [(expected,)]


def test_a_delete_leaves_no_text(apply, query):
    apply(put("hex nut M6", 0, price=3))
    assert apply(put(None, 1))["deleted"] == 1
    assert query("SELECT description, fields, vector, accepted_id FROM parts") == [(None,) * 4]


def test_a_request_lasts_as_long_as_its_text(apply, query):
    requests = "SELECT description, state FROM requests ORDER BY description"
    apply(put(VAGUE, 0))
    query("UPDATE requests SET unsent = false")
    apply(put(VAGUE, 1, price=2))
    assert query("SELECT state, unsent, fields FROM requests") == [("open", False, None)]
    apply(put("qwer", 2))
    assert query(requests) == [(VAGUE, "withdrawn"), ("qwer", "open")]
    apply(put(VAGUE, 3))
    assert query(requests) == [(VAGUE, "open"), ("qwer", "withdrawn")]


def test_a_verdict_outranks_the_model_until_the_text_changes(apply, query):
    decided = "SELECT category, status, decided_by FROM catalogue"
    apply(put(VAGUE, 0))
    judge(query)
    apply(put(VAGUE, 1, price=2))
    assert query(decided) == [("Fasteners > Washers > Flat", "accepted", "person")]
    assert query("SELECT state FROM requests") == [("answered",)]
    apply(put("qwer", 2))
    assert query(decided) == [(None, "review", "model")]
    for change in ("UPDATE verdicts SET reviewer = 'x'", "DELETE FROM verdicts"):
        with pytest.raises(ServiceError, match="append-only"):
            query(change)


def test_fields_that_the_model_reads_are_text(apply, query):
    parts = synthetic_catalogue(2_000, seed=2)
    table = pa.table({"long_name": parts["description"], "category": parts["category"]})
    model = train(table).model

    def named(name, offset):
        return Change(Part("", "k", fields={"Long Name": name}), False, 0, offset, 0)

    apply(named(VAGUE, 0), model=model)
    judge(query)
    apply(named("NUT HEX M6 DIN 934", 1), model=model)
    assert query("SELECT levels[1:2], decided_by FROM catalogue") == [
        (["Fasteners", "Nuts"], "model")
    ]


def test_awkward_category_names_and_vectors_survive(apply, query, model):
    table = synthetic_catalogue(1_000, seed=4)
    rows = table.drop_columns("category").to_pylist()
    apply(*(Change(Part("", **row), False, 0, offset, 0) for offset, row in enumerate(rows)))
    stored = dict(query("SELECT DISTINCT category, levels FROM catalogue"))
    assert stored["Power > Converters > AC/DC"] == ["Power", "Converters", "AC/DC"]
    assert stored['Fasteners > Nuts > Nuts, Locking "Nyloc"'][2] == 'Nuts, Locking "Nyloc"'
    accessories = query("SELECT DISTINCT id FROM categories WHERE levels[2] = 'Accessories'")
    assert len(accessories) == 2

    vectors = [json.loads(text) for (text,) in query("SELECT vector FROM catalogue ORDER BY id")]
    expected = model.decide(table.take(pc.sort_indices(table["id"]))).vectors
    np.testing.assert_allclose(vectors, expected, atol=1e-3)


def test_whatever_is_readable_can_be_stored(apply, query):
    text = st.text(st.characters(codec="utf-8") | st.sampled_from("\0\\\t\n"))
    leaves = text | st.none() | st.booleans() | st.integers() | st.floats()
    values = st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(text, inner), max_leaves=5
    )
    offsets = count()

    @given(text, text, st.dictionaries(text, values, max_size=3))
    def check(part_id, description, fields):
        event = fields | {"id": part_id, "description": description, "mpn": "X1"}
        try:
            part = read_part(json.dumps(event).encode(), None, ())
        except BadEvent:
            return
        apply(Change(part, False, 0, next(offsets), 0))
        stored = query("SELECT description FROM catalogue WHERE id = %s", part_id)
        assert stored == [(description.replace("\0", " "),)]

    check()


def test_the_longest_id_and_source_fit_the_index(apply):
    letters = np.random.default_rng(0).integers(0x10000, 0x10FFFF, 512)
    name = "".join(map(chr, letters))
    assert apply(put(VAGUE, 0, part_id=name[:256], source=name[256:]))["review"] == 1
