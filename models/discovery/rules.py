"""A fitted tree in plain sentences, and as the boxes of a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from partwise.models.discovery.tree import FIRST_COLUMN, GROUP, SUBGROUP, Codes, Tree
from partwise.schemas.discovery import Node, Rule

_NAMED_IN_RULE, _NAMED_IN_BOX = 3, 2
# Nodes are numbered in the order of their worth, so these are the ones that matter most.
_MOST_DRAWN = 255
_LEAF = -1

Bounds = dict[int, tuple[float, float]]
"""For each column asked about so far, the ranks that pass: above one value, up to another."""


@dataclass(frozen=True)
class Wording:
    """What to call the values of a tree's columns. Each list starts with the name for none."""

    groups: Sequence[str]
    subgroups: Sequence[str]
    """The commonest text of each."""
    columns: dict[str, Sequence[str]]


def describe_tree(
    tree: Tree, rows: Codes, wording: Wording, tier: str, categories: Sequence[str]
) -> tuple[list[Rule], list[Node]]:
    """Every rule, the widest first, and the nodes to draw, the root first."""
    structure, conditions = tree.fitted.tree_, _Conditions(tree, rows, wording)
    left, right = structure.children_left.tolist(), structure.children_right.tolist()
    leaves = [1] * len(left)
    for node in reversed(range(len(left))):
        if left[node] != _LEAF:
            leaves[node] = leaves[left[node]] + leaves[right[node]]

    rules, boxes = [], {}
    for node, asked, bounds in _walk(tree):
        shares = structure.value[node, 0]
        category = categories[tree.fitted.classes_[shares.argmax()]]
        size, share = round(structure.weighted_n_node_samples[node]), round(float(shares.max()), 4)
        if node < _MOST_DRAWN:
            answer = "All rows" if asked is None else conditions.on(asked, bounds, _NAMED_IN_BOX)
            children = [left[node], right[node]] if 0 < right[node] < _MOST_DRAWN else []
            boxes[node] = Node(answer, category, size, share, children, leaves[node])
        if left[node] == _LEAF:
            subjects = sorted({max(column, SUBGROUP) for column in bounds})
            clauses = "; and ".join(
                conditions.on(each, bounds, _NAMED_IN_RULE) for each in subjects
            )
            sentence = f"If {clauses}, then {tier} is" if clauses else f"{tier} is always"
            groups = conditions.groups(bounds)
            rules.append(Rule(f"{sentence} {category}.", category, size, share, groups))
    return sorted(rules, key=lambda rule: -rule.rows), [boxes[node] for node in sorted(boxes)]


def _walk(tree: Tree) -> Iterator[tuple[int, int | None, Bounds]]:
    """Each node, the column that its parent asked about, and all that is known on reaching it."""
    structure, columns = tree.fitted.tree_, list(tree.ranks)
    waiting: list[tuple[int, int | None, Bounds]] = [(0, None, {})]
    while waiting:
        node, _, bounds = entry = waiting.pop()
        yield entry
        if structure.children_left[node] != _LEAF:
            column, cut = columns[structure.feature[node]], structure.threshold[node]
            low, high = bounds.get(column, (-np.inf, np.inf))
            waiting.append((structure.children_left[node], column, bounds | {column: (low, cut)}))
            waiting.append((structure.children_right[node], column, bounds | {column: (cut, high)}))


class _Conditions:
    def __init__(self, tree: Tree, rows: Codes, wording: Wording) -> None:
        self._ranks, self._rows, self._wording = tree.ranks, rows, wording
        _, firsts, self._sizes = np.unique(rows[:, SUBGROUP], return_index=True, return_counts=True)
        self._subgroups = rows[firsts]
        self._counts = {column: np.bincount(rows[:, column]) for column in tree.ranks}

    def groups(self, bounds: Bounds) -> list[int]:
        groups = np.unique(self._subgroups[self._passing_subgroups(bounds), GROUP])
        return groups[groups > 0].tolist()

    def on(self, column: int, bounds: Bounds, most: int) -> str:
        """What the bounds say of one categorical column, or of the text."""
        if column < FIRST_COLUMN:
            return self._on_text(bounds, most)
        name, values = list(self._wording.columns.items())[column - FIRST_COLUMN]
        counts = self._counts[column]
        seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        passing = seen[self._passes(column, seen, bounds)]
        named = [values[value] for value in passing[:most]]
        return f"{name} is {_either(named, len(passing), 'value')}"

    def _on_text(self, bounds: Bounds, most: int) -> str:
        passes, wording = self._passing_subgroups(bounds), self._wording
        group, subgroup = self._subgroups[:, GROUP], self._subgroups[:, SUBGROUP]
        is_whole = np.bincount(group, ~passes) == 0
        whole = np.flatnonzero(is_whole & (self._counts[GROUP] > 0))
        parts = np.flatnonzero(passes & ~is_whole[group])
        sizes = np.concatenate([self._counts[GROUP][whole], self._sizes[parts]])

        def name(item: int) -> str:
            if item < len(whole):
                return f"in {wording.groups[whole[item]]}"
            part = parts[item - len(whole)]
            return f"like “{wording.subgroups[subgroup[part]]}” in group {group[part]}"

        named = [name(item) for item in np.argsort(-sizes, kind="stable")[:most].tolist()]
        kind = "subgroup" if len(parts) else "group"
        return f"the text is {_either(named, len(sizes), kind, 'in ')}"

    def _passing_subgroups(self, bounds: Bounds) -> NDArray[np.bool_]:
        by_group, by_subgroup = (
            self._passes(column, self._subgroups[:, column], bounds) for column in (GROUP, SUBGROUP)
        )
        return by_group & by_subgroup

    def _passes(self, column: int, values: Codes, bounds: Bounds) -> NDArray[np.bool_]:
        if column not in bounds:
            return np.ones(len(values), bool)
        ranks, (low, high) = self._ranks[column][values], bounds[column]
        return (low < ranks) & (ranks <= high)


def _either(named: list[str], total: int, kind: str, preposition: str = "") -> str:
    if rest := total - len(named):
        others = f"1 other {kind}" if rest == 1 else f"one of {rest:,} other {kind}s"
        named = [*named, preposition + others]
    return " or ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
