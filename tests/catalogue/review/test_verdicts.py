"""What each kind of verdict does, on real Postgres."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from partwise.catalogue.review.corrections import correct_parts, revert_verdicts
from partwise.catalogue.review.verdicts import Import, apply_verdicts
from partwise.schemas.events import Verdict
from partwise.schemas.review import Label

FLAT = "Fasteners > Washers > Flat"
WASHERS = "Fasteners > Washers"
UNDECIDED = (None, "review", "model")


@pytest.fixture
def other(model):
    taxonomy = model.taxonomy
    return next(n for i, n in enumerate(taxonomy.names) if taxonomy.is_leaf(i) and n != FLAT)


@pytest.fixture
def asked(desk):
    desk.put(("k", desk.VAGUE))
    return desk.open()["k"]


def test_each_answer_decides_the_part_and_withdraws_the_message(desk, asked):
    desk.query("UPDATE requests SET unsent = false")
    for verdict, shown in [
        ({"category": FLAT.lower()}, (FLAT, "accepted")),
        ({"category": WASHERS}, (WASHERS, "partial")),
        ({"category": WASHERS, "answer": "category"}, (WASHERS, "accepted")),
        ({"answer": "not_enough_information"}, (None, "review")),
        ({"answer": "new_category", "note": "Widgets"}, (None, "review")),
    ]:
        assert desk.say(asked, **verdict) == "applied"
        assert desk.shown("k") == (*shown, "person")
    assert desk.query("SELECT state, unsent FROM requests") == [("answered", True)]
    assert desk.query("SELECT description, note FROM verdicts_in_force") == [("asdf", "Widgets")]


@pytest.mark.parametrize(
    ("label", "ending"),
    [
        ("mosfet", "Did you mean 'Semiconductors > Transistors > MOSFETs'?"),
        ("Power > Acessories", "'Connectors > Accessories' or 'Power > Accessories'?"),
        ("Bananas", "There is no category 'Bananas'."),
    ],
)
def test_an_unknown_category_is_refused_with_the_closest_paths(desk, asked, label, ending):
    (result,) = desk.run(apply_verdicts, [Verdict(review_id=asked, category=label, reviewer="a")])
    assert result.refusal.endswith(ending)


def test_a_bad_verdict_is_refused_alone_and_leaves_the_request_open(desk, asked):
    desk.put(("good", desk.VAGUE))
    bad = [
        ({"category": "No > Such"}, "unknown_category"),
        ({"category": FLAT, "review_id": "nobody"}, "unknown_request"),
        ({}, "invalid"),
        ({"category": FLAT, "reviewer": " "}, "invalid"),
        ({"category": FLAT, "verdict_id": "a\0"}, "invalid"),
        ({"category": FLAT, "review_id": "a\0"}, "invalid"),
        ({"category": FLAT, "answer": "new_category"}, "invalid"),
        ({"answer": "undo"}, "nothing_to_undo"),
    ]
    verdicts = [Verdict(**{"review_id": asked, "reviewer": "ann"} | given) for given, _ in bad]
    good = Verdict(review_id=desk.open()["good"], category=FLAT, reviewer="ann")
    *refused, applied = desk.run(apply_verdicts, [*verdicts, good])
    assert [each.outcome for each in refused] == [outcome for _, outcome in bad]
    assert all(each.refusal for each in refused)
    assert applied.outcome == "applied"
    assert list(desk.open()) == ["k"]


def test_a_verdict_on_old_text_is_kept_as_a_label_but_leaves_the_part_alone(desk, asked):
    desk.put(("k", "qwerty zxcv"))
    assert desk.say(asked, FLAT) == "text_changed"
    assert desk.shown("k") == UNDECIDED
    assert desk.open()["k"] != asked
    assert desk.query("SELECT description FROM verdicts_in_force") == [(desk.VAGUE,)]

    newer = desk.open()["k"]
    desk.put(("k",))
    assert desk.say(newer, FLAT) == "text_changed"
    assert desk.say(newer, answer="undo") == "undone"
    assert not desk.query("SELECT FROM catalogue") and not desk.open()


def test_a_late_verdict_yields_to_a_later_decision_but_not_to_the_model(desk, asked, other):
    desk.query("UPDATE parts SET status = 0; UPDATE requests SET state = 'withdrawn'")
    assert desk.say(asked, FLAT) == "applied"
    late = Verdict(review_id=asked, category=other, reviewer="bob")
    yesterday = datetime.now(UTC) - timedelta(days=1)
    assert desk.run(apply_verdicts, [late], decided_at=[yesterday])[0].outcome == "superseded"
    assert desk.shown("k")[0] == FLAT

    desk.run(apply_verdicts, [late], decided_at=[yesterday + timedelta(days=999)])
    assert desk.say(asked, FLAT) == "applied", "A wrong clock must not make a verdict final."


def test_the_log_of_answers_and_undos_decides_however_it_is_batched_or_replayed(desk, other):
    runs = count()
    steps = st.tuples(st.sampled_from(["ann", "bob"]), st.sampled_from([FLAT, other, None]))

    @settings(max_examples=15)
    @given(st.lists(steps, min_size=1, max_size=6), st.integers(0, 6))
    def check(history, cut):
        part = str(next(runs))
        desk.put((part, desk.VAGUE))
        asked, start = desk.open()[part], datetime.now(UTC) - timedelta(hours=1)
        verdicts, standing = [], []
        for number, (reviewer, category) in enumerate(history):
            said = {"category": category} if category else {"answer": "undo"}
            own = f"{part}-{number}"
            verdicts.append(Verdict(review_id=asked, reviewer=reviewer, verdict_id=own, **said))
            kept = [each for each in standing if each[0] != reviewer]
            standing = [*standing, (reviewer, category)] if category else kept
        times = [start + timedelta(seconds=number) for number in range(len(history))]

        for piece in (slice(cut), slice(cut, None)):
            desk.run(apply_verdicts, verdicts[piece], decided_at=times[piece])
        rows = desk.query("SELECT count(*) FROM verdicts")
        desk.run(apply_verdicts, verdicts, decided_at=times)
        assert desk.query("SELECT count(*) FROM verdicts") == rows
        assert desk.shown(part) == (
            (standing[-1][1], "accepted", "person") if standing else UNDECIDED
        )
        assert (part in desk.open()) == (not standing)

    check()


def test_a_group_is_one_judgement_and_reaches_only_open_uncertain_requests(desk, other):
    audited = desk.certain(1)[0]
    desk.put(("a", desk.VAGUE), ("b", desk.VAGUE), ("taken", desk.VAGUE), audited, audited=True)
    requests = desk.open() | {"audit": desk.open("audit")[audited[0]]}
    desk.say(requests["taken"], other, "bob")

    outcomes = {part: desk.say(request, FLAT, group_id="g") for part, request in requests.items()}
    assert outcomes == {
        "a": "applied",
        "b": "applied",
        "taken": "already_closed",
        "audit": "audit_in_group",
    }
    assert audited[0] in desk.open("audit")
    assert desk.query("SELECT count(*), count(DISTINCT judgement) FROM verdicts_in_force") == [
        (3, 2)
    ]


def test_an_audit_is_closed_only_by_its_own_answer_and_reopened_by_an_undo(desk, other):
    part = desk.certain(1)[0]
    desk.put(part, audited=True)
    before, audit = desk.shown(part[0]), desk.open("audit")[part[0]]

    assert desk.run(correct_parts, [Label("", part[0], FLAT)], "bob")[0].outcome == "applied"
    assert desk.shown(part[0]) == (FLAT, "accepted", "person")
    assert desk.open("audit") == {part[0]: audit}

    assert desk.say(audit, other) == "applied"
    assert not desk.open("audit") and desk.shown(part[0])[0] == other
    assert desk.say(audit, answer="undo") == "undone"
    assert desk.open("audit") == {part[0]: audit} and desk.shown(part[0])[0] == FLAT
    assert revert_verdicts(desk.database, "admin", reviewer="bob") == 1
    assert desk.shown(part[0]) == before


def test_reverting_an_import_brings_back_what_it_replaced(desk, asked, other):
    desk.put(("unanswered", desk.VAGUE))
    waiting = desk.open()["unanswered"]
    desk.say(asked, FLAT)
    labels = [Label("", part, other) for part in ("k", "unanswered", "absent")]

    results = desk.run(correct_parts, labels, "erp", Import("one", trusted=True))
    assert [each.outcome for each in results] == ["applied", "applied", "unknown_part"]
    assert not desk.open()
    again = desk.run(correct_parts, labels[:2], "erp", Import("two", trusted=True))
    assert {each.outcome for each in again} == {"repeated"}

    assert revert_verdicts(desk.database, "admin", import_id="one") == 2
    assert desk.shown("k")[0] == FLAT
    assert desk.open() == {"unanswered": waiting}
    assert desk.query("SELECT reviewer, trusted FROM verdicts_in_force") == [("ann", False)]
