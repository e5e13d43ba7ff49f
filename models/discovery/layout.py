"""A map of the groups: a bubble each, with like groups near each other."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn.cluster import AgglomerativeClustering
from sklearn.manifold import TSNE

from partwise.models.discovery.space import Floats

ASPECT = 1.6
"""The map is this wide, and 1 high."""
REGIONS = 8
_FILLED = 0.36
_GAP = 0.004
_MOST_ROUNDS = 150


def bubbles(directions: Floats, rows: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    """(groups, 3): x, y and radius. Area grows with rows, above a size that can still be seen."""
    areas = rows / rows.sum() + 0.1 / len(rows)
    radii = np.sqrt(_FILLED * ASPECT * areas / areas.sum() / np.pi).clip(max=0.3)
    random = np.random.default_rng(seed)
    places = random.random((len(rows), 2))
    if len(rows) > 3:
        perplexity = min(15, (len(rows) - 1) / 3)
        layout = TSNE(perplexity=perplexity, init="random", max_iter=400, random_state=seed)
        places = layout.fit_transform(directions) + 1e-3 * places
    lowest, highest = radii[:, None], np.array([ASPECT, 1]) - radii[:, None]
    places = lowest + (places - places.min(0)) / np.ptp(places, axis=0).clip(1e-9) * (
        highest - lowest
    )
    return np.column_stack([_spread_out(places, radii, lowest, highest), radii])


def regions(directions: Floats) -> NDArray[np.int64]:
    if len(directions) <= REGIONS:
        return np.arange(len(directions))
    return AgglomerativeClustering(REGIONS).fit_predict(directions)


def _spread_out(
    places: NDArray[np.float64],
    radii: NDArray[np.float64],
    lowest: NDArray[np.float64],
    highest: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Push overlapping bubbles apart, the smaller one further."""
    for _ in range(_MOST_ROUNDS):
        one, other = KDTree(places).query_pairs(2 * radii.max() + _GAP, output_type="ndarray").T
        apart = places[one] - places[other]
        distance = np.hypot(*apart.T).clip(1e-9)
        overlap = radii[one] + radii[other] + _GAP - distance
        if overlap.max(initial=0) < _GAP / 2:
            break
        hit = overlap > 0
        one, other, push = one[hit], other[hit], apart[hit] * (overlap / distance)[hit, None]
        share = (radii[other] / (radii[one] + radii[other]))[:, None]
        np.add.at(places, one, push * share)
        np.add.at(places, other, push * (share - 1))
        places = places.clip(lowest, highest)
    return places
