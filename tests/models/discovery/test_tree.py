import numpy as np
import pytest

from partwise.models.discovery.rules import Wording, describe_tree
from partwise.models.discovery.tree import FIRST_COLUMN, GROUP, SUBGROUP, search_tree

PARENTS = np.array([0, 1, 1, 2, 3])
WORDING = Wording(
    ["no group", "group 1 (hire)", "group 2 (legal)", "group 3 (software)"],
    ["", "Labour hire", "Car hire", "Legal advice", "Software"],
    {"band": ["empty", "“low”", "“high”"]},
)
NAMES = ["People", "Travel", "Law", "Licences", "Projects"]


@pytest.fixture(scope="module")
def purchases():
    """Car hire is the exception in its group, and what software is depends on its price."""
    subgroup = np.repeat([1, 2, 3, 4, 4], [200, 40, 120, 90, 50])
    band = np.concatenate([np.arange(360) % 2 + 1, [1] * 90, [2] * 50])
    return np.column_stack([PARENTS[subgroup], subgroup, band]), np.repeat(
        range(5), [200, 40, 120, 90, 50]
    )


def test_rules_say_in_sentences_what_the_tree_does(purchases):
    rows, labels = purchases
    tree, grid = search_tree(rows, labels, PARENTS, [GROUP, SUBGROUP, FIRST_COLUMN], 0)
    assert {(settings.subgroups, accuracy) for settings, accuracy in grid} == {
        (False, 0.92),
        (True, 1),
    }
    rules, nodes = describe_tree(tree, rows, WORDING, "segment", NAMES)
    assert [(rule.sentence, rule.rows, rule.groups) for rule in rules] == [
        ("If the text is like “Labour hire” in group 1, then segment is People.", 200, [1]),
        ("If the text is in group 2 (legal), then segment is Law.", 120, [2]),
        (
            "If the text is in group 3 (software); and band is “low”, then segment is Licences.",
            90,
            [3],
        ),
        (
            "If the text is in group 3 (software); and band is “high”, then segment is Projects.",
            50,
            [3],
        ),
        ("If the text is like “Car hire” in group 1, then segment is Travel.", 40, [1]),
    ]
    assert (nodes[0].rows, nodes[0].rules) == (500, 5)
    for node in nodes:
        assert not node.children or node.rows == sum(nodes[child].rows for child in node.children)


def test_the_control_sees_no_text_and_unseen_values_get_an_answer(purchases):
    rows, labels = purchases
    for columns in ([FIRST_COLUMN], []):
        control, _ = search_tree(rows, labels, PARENTS, columns, 0)
        assert set(control.predict(np.vstack([rows, [[9, 9, 9]]]))) == {0}
    rules, _ = describe_tree(control, rows, WORDING, "segment", NAMES)
    assert [(rule.sentence, rule.right) for rule in rules] == [("segment is always People.", 0.4)]


def test_validation_does_not_reward_learning_by_heart():
    """With a subgroup per row and labels at random, a leak in the ranking would score near 1."""
    labels = np.random.default_rng(0).integers(4, size=600)
    rows = np.column_stack([np.ones(600, int), np.arange(1, 601)])
    _, grid = search_tree(rows, labels, np.minimum(np.arange(601), 1), [GROUP, SUBGROUP], 0)
    assert max(accuracy for _, accuracy in grid) < 0.33
