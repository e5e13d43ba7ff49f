"""Divides each group by wording, so that a rule can make an exception for part of a group."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from partwise.models.discovery.clustering import drawn_order
from partwise.models.discovery.grouping import NO_GROUP, Grouping, placed
from partwise.models.discovery.space import sums_by

_WORDINGS_EACH, _MOST_SUBGROUPS = 4, 7_000
_ROUNDS = 2


@dataclass(frozen=True)
class Subgroups:
    """Spherical k-means on tf-idf inside each group. Like the groups, it never sees a label."""

    grouping: Grouping
    centres: sparse.csr_array
    parent: NDArray[np.int64]
    """The group of each subgroup, in rising order."""

    @classmethod
    def of(cls, grouping: Grouping, seed: int) -> "Subgroups":
        matrix, weights = grouping.wordings.matrix, grouping.wordings.weights
        groups = grouping.wording_groups()
        drawn = drawn_order(weights, seed)
        count = min(len(weights) // _WORDINGS_EACH, _MOST_SUBGROUPS)
        one_of_each = drawn[np.unique(groups[drawn], return_index=True)[1]]
        starts = np.union1d(drawn[:count], one_of_each)
        starts = starts[np.argsort(groups[starts], kind="stable")]
        found = cls(grouping, matrix[starts], groups[starts])
        for _ in range(_ROUNDS):
            sums = sums_by(found._nearest(matrix, groups), weights, len(starts)) @ matrix
            found = cls(grouping, normalize(sums), found.parent)
        return found

    def place(self, parts: pa.Table) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The group and the subgroup of each row, or `NO_GROUP` for both."""
        group, subgroup = np.empty((2, len(parts)), np.int64)
        for rows, weighted, groups, _ in placed(parts, self.grouping.space, self.grouping.centres):
            group[rows], subgroup[rows] = groups, self._nearest(weighted, groups)
        return group, subgroup

    def _nearest(self, weighted: sparse.csr_array, groups: NDArray[np.int64]) -> NDArray[np.int64]:
        nearest = np.full(len(groups), NO_GROUP)
        for group in np.intersect1d(groups, self.parent):
            rows = np.flatnonzero(groups == group)
            first, end = np.searchsorted(self.parent, [group, group + 1])
            cosines = (weighted[rows] @ self.centres[first:end].T).toarray()
            nearest[rows] = first + cosines.argmax(axis=1)
        return nearest
