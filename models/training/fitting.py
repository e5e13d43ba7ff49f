"""Fits the linear model to some of the examples, on the CPU."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.weights import Weights
from partwise.models.kernels import kernel, mix, prefetch
from partwise.models.training.examples import Examples
from partwise.models.training.export import export
from partwise.models.training.statistics import feature_statistics
from partwise.models.training.update import Parameters, Rows, Scratch, update
from partwise.schemas.taxonomy import NO_CATEGORY

# A feature this common, or seen in this many classes, may also count against every other class.
_COMMON_ROWS, _COMMON_CLASSES = 200, 20
_MOST_DENSE_WEIGHTS = 60_000_000
_MOST_FEATURES = 2_000_000
_ROWS_PER_STEP = 50_000
_PRIOR_WEIGHT = 1.0
_FIRST_RATE, _LAST_RATE = 1.5, 0.3


class Step(NamedTuple):
    """Rows to update on, in order. The row at `place` draws on `mix(seed, place)`."""

    order: NDArray[np.int64]
    seed: int
    rate: np.float32


Device = Callable[[Rows, Parameters, Iterable[Step]], None]
"""Applies `update` to the rows of each step, and leaves the result in the parameters given."""


def on_cpu(rows: Rows, model: Parameters, steps: Iterable[Step]) -> None:
    longest = int(np.diff(rows.starts[:: rows.columns]).max())
    classes = len(model.relatives)
    scratch = Scratch(
        np.empty(longest, np.int32),
        np.empty(longest, np.float32),
        np.empty(classes, np.float32),
        np.empty(classes, np.int32),
    )
    for step in steps:
        _learn(rows, *step, model, scratch)


def _epochs_for(rows: int) -> int:
    """Small sets need more passes to settle than large ones."""
    return int(np.clip(round(3000 / rows**0.5), 3, 12))


def fit(
    examples: Examples,
    chosen: NDArray[np.int64],
    shares: NDArray[np.float64],
    tree: Tree,
    seed: int,
    progress: Callable[[int, int], None],
    device: Device,
) -> Weights:
    """Learn from the chosen rows alone, seeing each `shares` times a pass on average."""
    categories = np.unique(examples.truth[chosen])
    classes = np.searchsorted(categories, examples.truth).astype(np.int32)
    rows = Rows(
        examples.features,
        examples.tokens,
        examples.starts,
        classes,
        examples.columns,
        examples.first_made_up,
    )
    model, counts = _lay_out(rows, chosen, len(examples.keys) + 1, categories, tree)
    device(rows, model, _steps(chosen, shares, seed, progress))
    return export(model, counts, examples.keys, categories)


def _steps(
    chosen: NDArray[np.int64],
    shares: NDArray[np.float64],
    seed: int,
    progress: Callable[[int, int], None],
) -> Iterator[Step]:
    random = np.random.default_rng(seed)
    passes = [
        random.permutation(np.repeat(chosen, (shares + random.random(len(chosen))).astype(int)))
        for _ in range(_epochs_for(len(chosen)))
    ]
    order = np.concatenate(passes)
    for first in range(0, len(order), size := min(_ROWS_PER_STEP, len(chosen))):
        rate = np.float32(_FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * first / len(order))
        yield Step(order[first : first + size], int(random.integers(2**62)), rate)
        progress(min(first + size, len(order)), len(order))


def _lay_out(
    rows: Rows, chosen: NDArray[np.int64], features: int, categories: NDArray[np.int32], tree: Tree
) -> tuple[Parameters, NDArray[np.int32]]:
    """Give a rare feature weights only for the classes it occurs in, which keeps memory small."""
    by_class = chosen[np.argsort(rows.classes[chosen], kind="stable")]
    counts, widths, rarities = feature_statistics(rows, by_class, features)
    counts[counts <= _cut_off(counts, _MOST_FEATURES)] = 0
    common = (counts >= _COMMON_ROWS) | (widths >= _COMMON_CLASSES)
    common &= counts > _cut_off(counts * common, _MOST_DENSE_WEIGHTS // len(categories))
    widths = np.where(common, len(categories), widths) * (counts > 0)

    starts = np.concatenate([[0], np.cumsum(widths)])
    slot_classes = np.zeros(starts[-1], np.uint16)
    _name_slots(rows, by_class, starts, len(categories), starts[:-1].copy(), slot_classes)
    weights, squares = np.zeros((2, starts[-1]), np.float32)
    real, made_up = (
        np.bincount(rows.classes[some], minlength=len(categories)) + 1
        for some in (chosen[chosen < rows.first_made_up], chosen[chosen >= rows.first_made_up])
    )
    head_starts = (_PRIOR_WEIGHT * np.log(made_up / real)).astype(np.float32)
    relatives = _relatives(categories, tree)
    model = Parameters(starts, slot_classes, weights, squares, rarities, relatives, head_starts)
    return model, counts


def _cut_off(counts: NDArray[np.int32], most: int) -> int:
    """The count that no more than `most` features exceed."""
    return int(np.partition(counts, -most - 1)[-most - 1]) if len(counts) > most else 0


def _relatives(categories: NDArray[np.int32], tree: Tree) -> NDArray[np.int32]:
    lineages = tree.lineages[categories, :-1]
    relatives = np.zeros((*lineages.shape, 2), np.int32)
    for level, above in enumerate(lineages.T):
        inner = (above != NO_CATEGORY) & ~tree.leaves[above]
        _, first, run, size = np.unique(
            above, return_index=True, return_inverse=True, return_counts=True
        )
        relatives[inner, level] = np.stack([first[run], first[run] + size[run]], axis=1)[inner]
    return relatives


@kernel
def _name_slots(
    rows: Rows, by_class: Any, starts: Any, classes: int, free: Any, slot_classes: Any
) -> None:
    for row in by_class:
        for index in range(rows.starts[row * rows.columns], rows.starts[(row + 1) * rows.columns]):
            feature = rows.features[index]
            start, slot = starts[feature], free[feature]
            is_sparse = 0 < starts[feature + 1] - start < classes
            if is_sparse and (slot == start or slot_classes[slot - 1] != rows.classes[row]):
                slot_classes[slot] = rows.classes[row]
                free[feature] += 1


@kernel
def _learn(
    rows: Rows, order: Any, seed: int, rate: Any, model: Parameters, scratch: Scratch
) -> None:
    last = len(order) - 1
    for place in range(len(order)):
        # Rows come in random order, so fetch each link of the chain a few rows before its turn.
        prefetch(rows.starts, order[min(place + 4, last)] * rows.columns)
        cell = order[min(place + 3, last)] * rows.columns
        for index in range(rows.starts[cell], rows.starts[cell + rows.columns], 16):
            prefetch(rows.features, index)
            prefetch(rows.tokens, index)
        cell = order[min(place + 2, last)] * rows.columns
        for index in range(rows.starts[cell], rows.starts[cell + rows.columns]):
            prefetch(model.starts, rows.features[index])
            prefetch(model.rarities, rows.features[index])
        cell = order[min(place + 1, last)] * rows.columns
        for index in range(rows.starts[cell], rows.starts[cell + rows.columns]):
            slot = model.starts[rows.features[index]]
            prefetch(model.weights, slot)
            prefetch(model.slot_classes, slot)
        update(rows, order[place], mix(seed, place), rate, model, scratch)
