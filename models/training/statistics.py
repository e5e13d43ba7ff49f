"""What the training rows say about each feature before any weight is learned."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.kernels import kernel, prefetch
from partwise.models.training.update import Rows

NO_MAKER = -1
# Among fewer makers, most of what there is to learn occurs under only one.
_FEWEST_MAKERS = 10

_TALLY = np.dtype(
    [
        ("rows", "i4"),
        ("real_rows", "i4"),
        ("maker", "i4"),  # Of all the real rows, or else `NO_MAKER`.
        ("last_class", "i4"),
        ("mass", "f4"),  # Of the last class.
        ("total", "f4"),  # Of earlier classes' masses.
        ("total_log", "f4"),  # Of each mass times its logarithm.
    ]
)


class Statistics(NamedTuple):
    """One entry per feature. The last feature stands for every unknown one."""

    rows: NDArray[np.int32]
    classes: sparse.csr_array
    """The classes that it occurs in."""
    rarities: NDArray[np.float32]
    """Inverse frequency, lowered for a feature that is spread evenly over the classes."""
    exclusive: NDArray[np.bool_]
    """Whether all the real rows that have it come from one named maker."""
    borrowed: NDArray[np.bool_]
    """Whether most of the rows that have it are made up."""


def feature_statistics(
    rows: Rows, chosen: NDArray[np.int64], makers: NDArray[np.int64], features: int
) -> Statistics:
    by_class = chosen[np.argsort(rows.classes[chosen].astype(np.uint16), kind="stable")]
    lengths = np.diff(rows.starts[:: rows.columns])[by_class]
    # Damped, so that a feature is not taken as telling just because its class is huge.
    damping = np.power(np.bincount(rows.classes[by_class], lengths) + 1, -0.5, dtype=np.float64)
    tallies = np.zeros(features, _TALLY)
    # The worst case; pages that are never written cost nothing.
    members, ends = np.empty(lengths.sum(), np.int32), np.zeros(len(damping) + 1, np.int64)
    _tally(rows, by_class, makers, damping, tallies, members, ends)
    present = np.ones(ends[-1], bool)
    classes = sparse.csc_array((present, members[: ends[-1]], ends), (features, len(damping)))

    maker_count = np.count_nonzero(np.bincount(makers[chosen[chosen < len(makers)]] - NO_MAKER))
    exclusive = (tallies["real_rows"] > 0) & (tallies["maker"] != NO_MAKER)
    exclusive &= maker_count >= _FEWEST_MAKERS
    tallies[-1] = 0
    rarities = _rarities(tallies, damping, len(chosen))
    borrowed = (tallies["rows"] > 4 * tallies["real_rows"]) & (tallies["rows"] > 2)
    return Statistics(tallies["rows"].copy(), classes.tocsr(), rarities, exclusive, borrowed)


def _rarities(tallies: Any, damping: NDArray[np.float64], rows: int) -> NDArray[np.float32]:
    counts, mass = tallies["rows"], tallies["mass"].clip(1e-9)
    total = tallies["total"] + mass
    entropy = np.log(total) - (tallies["total_log"] + mass * np.log(mass)) / total
    even = 1 / damping / (1 / damping).sum()
    focus = (1 - entropy / max(-(even * np.log(even)).sum(), 0.1)).clip(0.02)
    seen = counts.clip(1)
    inverse_frequency = np.log((rows / seen).clip(2)) + 1
    rarities = inverse_frequency * np.sqrt(focus * seen / (seen + 1))
    rarities /= np.average(rarities, weights=counts)
    return rarities.astype(np.float32)


@kernel
def _tally(
    rows: Rows, by_class: Any, makers: Any, damping: Any, tallies: Any, members: Any, ends: Any
) -> None:
    """Also list each class's features once in `members`, up to `ends[class + 1]`."""
    count, last = 0, len(by_class) - 1
    for place, row in enumerate(by_class):
        prefetch(rows.starts, by_class[min(place + 3, last)] * rows.columns)
        cell = by_class[min(place + 2, last)] * rows.columns
        for index in range(rows.starts[cell], rows.starts[cell + rows.columns], 16):
            prefetch(rows.features, index)
        label, is_real = rows.classes[row], row < rows.first_made_up
        maker = makers[row] if is_real else NO_MAKER
        for index in range(rows.starts[row * rows.columns], rows.starts[(row + 1) * rows.columns]):
            feature = rows.features[np.uint64(index)]
            tally = tallies[np.uint32(feature)]
            if tally["rows"] == 0 or tally["last_class"] != label:
                members[count] = feature
                count += 1
                if tally["rows"]:
                    tally["total"] += tally["mass"]
                    tally["total_log"] += tally["mass"] * math.log(tally["mass"])
                    tally["mass"] = 0
                tally["last_class"] = label
            tally["rows"] += 1
            tally["mass"] += damping[label]
            if is_real:
                is_same = (tally["real_rows"] == 0) | (tally["maker"] == maker)
                tally["maker"] = maker if is_same else NO_MAKER
                tally["real_rows"] += 1
        ends[label + 1] = count
