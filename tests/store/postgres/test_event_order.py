from uuid import UUID

from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.schemas.events import Origin, Part
from partwise.store.postgres.earlier_parts import ids_before, read_stored
from partwise.store.postgres.event_order import Position

# The topics differ in their first bit and in their last, where byte orders would disagree.
TOPICS = st.sampled_from([UUID(int=1), UUID(int=1 << 127)])
POSITIONS = st.builds(Position, TOPICS, st.integers(0, 1), st.integers(0, 2), st.integers(-1, 1))


def test_postgres_and_python_agree_on_which_event_is_newer(desk, model):
    ingest = Ingest(desk.settings, UUID(int=0))

    def store(position):
        change = Change(Part("", "k", "hex nut"), False, *position[1:])
        ingest.store(classify_changes(model, position.topic, [change]), {}, {})

    @given(POSITIONS, POSITIONS)
    def check(held, new):
        desk.query("DELETE FROM parts")
        store(held)
        is_tie = new.time_ms == held.time_ms and new[:2] != held[:2]
        older = desk.run(ids_before, "", Origin("", str(new.topic), *new[1:]), "", 1)
        assert bool(older) == (new.follows(held) and not is_tie)
        store(new)
        stored = desk.run(read_stored, [("", "k")])["", "k"]
        assert stored.position == (new if new.follows(held) else held)

    check()
    ingest.database.close()
