"""The decision tree on groups and categorical columns, with its grid search.

scikit-learn's trees cannot ask "is it one of these groups?", and with a column per group they
peel off one group at a time. So each column's values are ranked by their usual label, and a cut
in that ranking is such a question.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.model_selection import KFold, ParameterGrid
from sklearn.tree import DecisionTreeClassifier

from partwise.schemas.discovery import TreeSettings

Codes = NDArray[np.int64]

GROUP, SUBGROUP, FIRST_COLUMN = range(3)
"""The columns of the rows that a tree takes. Values are numbered from 1, and 0 is "none"."""

_GRID = {"leaves_per_label": [1, 3], "fewest_rows": [1, 10]}
_FEWEST_LEAVES, _MOST_LEAVES = 8, 1_500
_FOLDS, _ROWS_FOR_ONE_FOLD = 3, 20_000
# A subgroup leans to its group's usual label, as if it had this many more rows of it.
_LEANING = 1.5


@dataclass(frozen=True)
class Tree:
    ranks: dict[int, Codes]
    """For each column that it may ask about, the rank of each value, then of any other value."""
    fitted: Any
    settings: TreeSettings

    def ranked(self, rows: Codes) -> NDArray[np.float32]:
        ranked = np.zeros((len(rows), max(len(self.ranks), 1)), np.float32)
        for place, (column, ranks) in enumerate(self.ranks.items()):
            ranked[:, place] = ranks.take(rows[:, column], mode="clip")
        return ranked

    def predict(self, rows: Codes) -> Codes:
        return self.fitted.predict(self.ranked(rows))


def search_tree(
    rows: Codes, labels: Codes, parents: Codes, columns: list[int], seed: int
) -> tuple[Tree, list[tuple[TreeSettings, float]]]:
    """The best tree that asks only about `columns`, and each setting's validation accuracy.

    `parents` has the group of each subgroup. Of equally good settings, the simpler wins.
    """
    choices = [False, True] if SUBGROUP in columns else [False]
    kinds = len(np.unique(labels))
    grid = dict.fromkeys(
        TreeSettings(
            int(np.clip(kinds * point["leaves_per_label"], _FEWEST_LEAVES, _MOST_LEAVES)),
            point["fewest_rows"],
            subgroups,
        )
        for subgroups in choices
        for point in ParameterGrid(_GRID)
    )
    folds = list(KFold(_FOLDS, shuffle=True, random_state=seed).split(rows))
    folds = folds[:1] if len(rows) >= _ROWS_FOR_ONE_FOLD else folds
    right = dict.fromkeys(grid, 0)
    for learned, scored in folds:
        ranks = _ranks(rows[learned], labels[learned], parents, columns)
        for settings in grid:
            tree = _fit(rows[learned], labels[learned], ranks, settings, seed)
            right[settings] += int((tree.predict(rows[scored]) == labels[scored]).sum())
    best = max(grid, key=lambda each: (right[each], -each.most_leaves, each.fewest_rows))
    total = sum(len(scored) for _, scored in folds)
    tree = _fit(rows, labels, _ranks(rows, labels, parents, columns), best, seed)
    return tree, [(settings, count / total) for settings, count in right.items()]


def _fit(
    rows: Codes, labels: Codes, ranks: dict[int, Codes], settings: TreeSettings, seed: int
) -> Tree:
    asked = {key: each for key, each in ranks.items() if settings.subgroups or key != SUBGROUP}
    fitted = DecisionTreeClassifier(
        max_leaf_nodes=settings.most_leaves,
        min_weight_fraction_leaf=min((settings.fewest_rows - 0.5) / len(rows), 0.5),
        random_state=seed,
    )
    tree = Tree(asked, fitted, settings)
    # Rows that are alike in all that the tree sees become one weighted row.
    key = labels
    for column in asked:
        key = np.unique(key * (rows[:, column].max() + 1) + rows[:, column], return_inverse=True)[1]
    _, firsts, repeats = np.unique(key, return_index=True, return_counts=True)
    with warnings.catch_warnings():
        # So few are left that scikit-learn suspects their labels of being measurements.
        warnings.filterwarnings("ignore", "The number of unique classes")
        fitted.fit(tree.ranked(rows[firsts]), labels[firsts], sample_weight=repeats)
    return tree


def _ranks(rows: Codes, labels: Codes, parents: Codes, columns: list[int]) -> dict[int, Codes]:
    """Values in the order of their usual label, and then of how usual it is."""
    kinds = labels.max() + 1

    def table(column: int, size: int, prior: Codes, strength: float) -> sparse.csr_array:
        seen = sparse.csr_array((np.ones(len(rows)), (rows[:, column], labels)), (size, kinds))
        leaning = (np.full(size, strength), (np.arange(size), prior))
        return seen + sparse.csr_array(leaning, seen.shape)

    ranks, commonest = {}, np.bincount(labels).argmax()
    usual: dict[int, Codes] = {}
    for column in columns:
        if column == SUBGROUP:
            prior = usual[GROUP].take(parents, mode="clip")
            counts = table(column, len(parents), prior, _LEANING)
        else:
            size = rows[:, column].max() + 2
            counts = table(column, size, np.full(size, commonest), 0.5)
        usual[column] = counts.argmax(axis=1)
        share = counts.max(axis=1).toarray() / (counts.sum(axis=1) + 1)
        ranks[column] = np.argsort(np.lexsort((share, usual[column])))
    return ranks
