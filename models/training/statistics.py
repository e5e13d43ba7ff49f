"""What the training rows say about each feature before any weight is learned."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import kernel
from partwise.models.training.update import Rows

NO_MAKER = -1
# Among fewer makers, most of what there is to learn occurs under only one.
_FEWEST_MAKERS = 10
_UNSEEN = -2

_TALLY = np.dtype(
    [
        ("rows", "i4"),
        ("classes", "i4"),
        ("last_class", "i4"),
        ("mass", "f4"),  # Of the last class.
        ("total", "f4"),  # Of earlier classes' masses.
        ("total_log", "f4"),  # Of each mass times its logarithm.
    ]
)


def feature_statistics(
    rows: Rows, by_class: NDArray[np.int64], features: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    """Per feature: its rows, its classes and its rarity, given rows in order of class.

    Rarity is inverse frequency, lowered for a feature that is spread evenly over the classes.
    The last feature stands for every unknown one.
    """
    lengths = np.diff(rows.starts[:: rows.columns])[by_class]
    # Damped, so that a feature is not taken as telling just because its class is huge.
    damping = (np.bincount(rows.classes[by_class], lengths) + 1) ** -0.5
    tallies = np.zeros(features, _TALLY)
    _tally(rows, by_class, damping, tallies)
    tallies[-1] = 0
    counts, mass = tallies["rows"].copy(), tallies["mass"].clip(1e-9)
    total = tallies["total"] + mass
    entropy = np.log(total) - (tallies["total_log"] + mass * np.log(mass)) / total
    even = 1 / damping / (1 / damping).sum()
    focus = (1 - entropy / max(-(even * np.log(even)).sum(), 0.1)).clip(0.02)
    seen = counts.clip(1)
    inverse_frequency = np.log((len(by_class) / seen).clip(2)) + 1
    rarities = inverse_frequency * np.sqrt(focus * seen / (seen + 1))
    rarities /= np.average(rarities, weights=counts)
    return counts, tallies["classes"], rarities.astype(np.float32)


def exclusive_features(
    rows: Rows, real: NDArray[np.int64], makers: NDArray[np.int64], features: int
) -> NDArray[np.bool_]:
    """Per feature, whether all of these rows that have it come from one named maker."""
    owners = np.full(features, _UNSEEN, np.int32)
    if len(np.unique(makers[real])) >= _FEWEST_MAKERS:
        _find_owners(rows, real, makers, owners)
    return owners >= 0


@kernel
def _find_owners(rows: Rows, real: Any, makers: Any, owners: Any) -> None:
    for row in real:
        maker = makers[row]
        for index in range(rows.starts[row * rows.columns], rows.starts[(row + 1) * rows.columns]):
            owner = owners[rows.features[index]]
            owners[rows.features[index]] = maker if owner in (_UNSEEN, maker) else NO_MAKER


@kernel
def _tally(rows: Rows, by_class: Any, damping: Any, tallies: Any) -> None:
    for row in by_class:
        label = rows.classes[row]
        for index in range(rows.starts[row * rows.columns], rows.starts[(row + 1) * rows.columns]):
            tally = tallies[rows.features[index]]
            if tally["rows"] == 0:
                tally["classes"] = 1
            elif tally["last_class"] != label:
                tally["classes"] += 1
                tally["total"] += tally["mass"]
                tally["total_log"] += tally["mass"] * math.log(tally["mass"])
                tally["mass"] = 0
            tally["rows"] += 1
            tally["last_class"] = label
            tally["mass"] += damping[label]
