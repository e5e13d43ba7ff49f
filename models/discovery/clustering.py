"""Clusters unit vectors into groups of very unequal sizes, as the categories of a catalogue are.

Plain k-means cuts a common kind of row into many groups, and lumps the rare kinds together. So it
is asked for far too many, the closest are merged, and rows then settle with a pull to large groups.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from partwise.models.discovery.space import Floats, sums_by, unit_rows

_PIECES_PER_GROUP, _MOST_PIECES = 4, 4_000
# At 1, merging is Ward's and evens out sizes; at 0, it goes by distance alone.
_SIZE_POWER = 0.4
# How much a group's log size counts, in units of the mean distance from a row to its centre.
_PULL = 0.2
# A loose group that grows raises that distance, and so its own pull, unless there is a cap.
_MOST_SPREAD = 0.1
_SETTLING_ROUNDS = 4
_BLOCK_ROWS = 1024


@dataclass(frozen=True)
class Centres:
    directions: Floats
    """(groups, dimensions), of unit length."""
    pulls: Floats

    def nearest(self, vectors: Floats) -> tuple[NDArray[np.int64], Floats]:
        """Each vector's group, and its cosine with that group's centre."""
        groups, cosines = np.empty(len(vectors), np.int64), np.empty(len(vectors), np.float32)
        for first in range(0, len(vectors), _BLOCK_ROWS):
            block = slice(first, first + _BLOCK_ROWS)
            scores = vectors[block] @ self.directions.T
            scores += self.pulls
            groups[block] = best = scores.argmax(axis=1)
            cosines[block] = scores[np.arange(len(best)), best] - self.pulls[best]
        return groups, cosines

    def take(self, groups: NDArray[np.int64]) -> "Centres":
        return Centres(self.directions[groups], self.pulls[groups])


def cluster(vectors: Floats, weights: Floats, count: int, seed: int) -> Centres:
    """`count` centres, which is at most the number of vectors."""
    pieces = min(count * _PIECES_PER_GROUP, max(count, _MOST_PIECES), len(vectors))
    starts = drawn_order(weights, seed)[:pieces]
    k_means = KMeans(pieces, init=vectors[starts], n_init=1, max_iter=2)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        piece = k_means.fit(vectors, sample_weight=weights).labels_
    piece = np.unique(piece, return_inverse=True)[1]
    directions = _directions(vectors, weights, piece, piece.max() + 1)
    groups = _merged(directions, np.bincount(piece, weights).astype(float), count)[piece]

    cosines = np.einsum("ij,ij->i", vectors, _directions(vectors, weights, groups, count)[groups])
    for _ in range(_SETTLING_ROUNDS):
        # A group that has emptied starts again, from one of the rows that fit worst.
        empty = np.flatnonzero(np.bincount(groups, minlength=count) == 0)
        groups[np.argsort(cosines, kind="stable")[: len(empty)]] = empty
        spread = np.clip(1 - np.average(cosines, weights=weights), 0, _MOST_SPREAD)
        pulls = _PULL * spread * np.log(np.bincount(groups, weights, count).clip(1))
        centres = Centres(_directions(vectors, weights, groups, count), pulls.astype(np.float32))
        groups, cosines = centres.nearest(vectors)
    return centres


def drawn_order(weights: Floats, seed: int) -> NDArray[np.int64]:
    """The order in which items come when drawn by weight, without replacement."""
    return np.argsort(np.random.default_rng(seed).exponential(size=len(weights)) / weights)


def _directions(vectors: Floats, weights: Floats, groups: NDArray[np.int64], count: int) -> Floats:
    return unit_rows(sums_by(groups, weights, count) @ vectors)


def _merged(directions: Floats, sizes: NDArray[np.float64], count: int) -> NDArray[np.int64]:
    """Each piece's group, once the cheapest pair has been merged until `count` are left."""
    sums, directions, sizes = directions * sizes[:, None], directions.copy(), sizes.copy()
    owner, gone = np.arange(len(sizes)), np.zeros(len(sizes), bool)

    def cheapest(piece: int) -> tuple[int, float]:
        joint_sizes = sizes * sizes[piece] / (sizes + sizes[piece])
        costs = (1 - directions @ directions[piece]) * joint_sizes**_SIZE_POWER
        costs[gone] = costs[piece] = np.inf
        return int(costs.argmin()), costs.min()

    partner, cost = (
        np.array(column) for column in zip(*map(cheapest, owner.tolist()), strict=True)
    )
    # A merge seldom makes another cheaper, so a stale cost is renewed only when it comes up.
    stale = np.zeros(len(sizes), bool)
    for _ in range(len(sizes) - count):
        while stale[kept := int(cost.argmin())]:
            (partner[kept], cost[kept]), stale[kept] = cheapest(kept), False
        other = partner[kept]
        sums[kept] += sums[other]
        sizes[kept] += sizes[other]
        directions[kept] = sums[kept] / max(np.linalg.norm(sums[kept]), 1e-12)
        owner[owner == other], gone[other], cost[other] = kept, True, np.inf
        stale |= (partner == kept) | (partner == other)
    return np.unique(owner, return_inverse=True)[1]
