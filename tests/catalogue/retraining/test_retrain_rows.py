import pyarrow as pa
import pytest

from partwise.catalogue.retraining.retrain_rows import VERDICT_WEIGHT, Verdicts, labelled_rows
from partwise.catalogue.review.corrections import Label, correct_parts
from partwise.catalogue.review.verdicts import Import
from partwise.schemas.parts import RESERVED, SELECTED, WEIGHT

SPRING = "Fasteners > Washers > Spring"


@pytest.fixture
def rows(desk, trained):
    def read():
        verdicts = Verdicts.read(desk.settings, desk.model)
        return labelled_rows(trained.labelled_rows, verdicts, desk.model.fields)

    return read


def added(table):
    return table.filter(table[SELECTED].is_valid()).to_pylist()


def vague(count):
    return [(f"v{number}", f"asdf qq{number}") for number in range(count)]


def test_only_categories_that_people_gave_and_stand_by_are_learned(desk, rows):
    desk.put(*vague(5), *desk.certain(5))
    asked = desk.open()
    desk.say(asked["v0"], desk.FLAT)
    desk.say(asked["v1"], answer="not_enough_information")
    desk.say(asked["v2"], "Fasteners", answer="parent_only")
    desk.say(asked["v3"], desk.FLAT)
    desk.say(asked["v3"], answer="undo")
    desk.put(("v0", "other words now"))
    [row] = added(rows())
    assert (row["description"], row["category"]) == ("asdf qq0", desk.FLAT)
    assert (row[WEIGHT], row[SELECTED]) == (VERDICT_WEIGHT, True)


def test_the_last_word_on_a_part_counts(desk, rows):
    desk.put(*vague(1))
    desk.say(desk.open()["v0"], desk.FLAT)
    desk.run(correct_parts, [Label("", "v0", SPRING)], "bob")
    assert [row["category"] for row in added(rows())] == [SPRING]


def test_a_group_verdict_weighs_one_judgement_and_is_never_evidence(desk, rows):
    desk.put(*vague(40))
    for review_id in desk.open().values():
        desk.say(review_id, desk.FLAT, group_id="one")
    members = added(rows())
    assert sum(row[WEIGHT] for row in members) == pytest.approx(VERDICT_WEIGHT)
    assert len(members) == 3
    assert not any(row[RESERVED] for row in members)


def test_imported_labels_are_ordinary_rows_and_a_share_stays_reserved(desk, rows):
    desk.put(*vague(300))
    labels = [Label("", part_id, desk.FLAT) for part_id, _ in vague(300)]
    desk.run(correct_parts, labels[:150], "ann", Import("first", True))
    before = {row["id"]: row[RESERVED] for row in added(rows())}
    desk.run(correct_parts, labels[::-1], "ann", Import("second", True))
    after = added(rows())
    assert {(row[WEIGHT], row[SELECTED]) for row in after} == {(1, False)}
    assert before.items() <= {row["id"]: row[RESERVED] for row in after}.items()
    assert 6 < sum(row[RESERVED] for row in after) < 25


def test_a_verdict_replaces_an_original_label_on_its_side_of_the_hold_out(desk, rows, trained):
    original = trained.labelled_rows
    chosen = pa.concat_tables(
        original.filter(trained.reserved == side)[:30] for side in (True, False)
    ).to_pylist()
    desk.put(*((r["id"], r["description"], r["mpn"], r["manufacturer"]) for r in chosen))
    desk.run(correct_parts, [Label("", row["id"], SPRING) for row in chosen], "ann")
    joined = rows()
    assert len(joined) == len(original)
    assert {row["id"]: (row["category"], row[RESERVED]) for row in added(joined)} == {
        row["id"]: (SPRING, row[RESERVED]) for row in chosen
    }
