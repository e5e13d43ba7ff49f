import pytest

from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Category, Taxonomy, derived_id, split_path
from partwise.schemas.taxonomy_edits import Edit, plan_edits

NAMES = {"a": "A", "ax": "A > X", "ay": "A > Y", "b": "B", "bx": "B > X", "c": "C"}
CURRENT = Taxonomy(Category(own, split_path(name)) for own, name in NAMES.items())


def plan(*rows, current=CURRENT):
    edits = [
        Edit(n, own, split_path(path), **dict(*more)) for n, (own, path, *more) in enumerate(rows)
    ]
    return plan_edits(current, current.find, edits)


def names(planned):
    return {category.id: category.name for category in planned.taxonomy}


def actions(planned):
    return sorted((change.action, change.after) for change in planned.changes)


def test_an_unedited_or_partial_file_changes_nothing():
    assert not plan(*NAMES.items()).changes
    assert names(plan((None, "A > X"))) == NAMES


def test_a_branch_takes_its_subtree_along_whether_or_not_the_file_lists_it():
    for rest in ([], [("ax", "A > X"), ("ay", "Z > Y")]):
        planned = plan(("a", "Z"), *rest)
        assert names(planned) == NAMES | {"a": "Z", "ax": "Z > X", "ay": "Z > Y"}
        assert actions(planned) == [("rename", "Z")]
    assert actions(plan(("a", "New > A"))) == [("add", "New"), ("move", "New > A")]


def test_names_can_be_swapped_and_a_vacated_path_gets_a_new_id():
    assert names(plan(("ax", "A > Y"), ("ay", "A > X"))) == NAMES | {"ax": "A > Y", "ay": "A > X"}
    old = derived_id(("A",))
    planned = plan((None, "A"), (old, "Z"), current=Taxonomy([Category(old, ("A",))]))
    assert actions(planned) == [("add", "A"), ("rename", "Z")]


def test_merges_follow_chains_and_bring_children_and_synonyms():
    planned = plan(
        ("b", "B", {"merge_into": "C", "synonyms": ("bee",)}),
        ("c", "C", {"merge_into": "a"}),
        ("bx", "B > W"),
    )
    assert planned.merged == {"b": "a", "c": "a"}
    assert names(planned)["bx"] == "A > W"
    assert planned.taxonomy[0].synonyms == ("bee",)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("ax", "A > Y")], "Two categories would be called 'A > Y'"),
        ([("b", "B", {"merge_into": "A"})], "Two categories would be called 'A > X'"),
        ([("a", "A > X > A")], "under itself"),
        ([("a", "A", {"merge_into": "A > X"})], "under itself"),
        ([("a", "A", {"merge_into": "C"}), ("c", "C", {"merge_into": "A"})], "into itself"),
        ([("c", "C", {"merge_into": "Nowhere"})], "no 'Nowhere'"),
        ([("c", "D"), ("c", "E")], "Rows 0 and 1"),
    ],
)
def test_an_impossible_edit_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        plan(*rows)
