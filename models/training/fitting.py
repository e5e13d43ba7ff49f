"""Fits the linear model to some of the examples, on the CPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.weights import Weights
from partwise.models.kernels import inlined, kernel, prefetch
from partwise.models.training.examples import Examples
from partwise.models.training.export import export
from partwise.models.training.statistics import Statistics, feature_statistics
from partwise.models.training.update import Parameters, Rows, Scratch, scratch_layout, update_by
from partwise.schemas.taxonomy import NO_CATEGORY

# A feature this common, or seen in this many classes, may also count against every other class.
_COMMON_ROWS, _COMMON_CLASSES = 200, 20
_MOST_DENSE_WEIGHTS = 60_000_000
_MOST_FEATURES = 2_000_000
_ROWS_PER_STEP = 50_000
_SOFTMAX_RATE, _HINGE_RATE, _LAST_SHARE_OF_RATE = 1.5, 0.35, 0.2
_HINGE_SHARE_OF_MADE_UP = 0.3
_HINGE_SCALE = 30  # Brings its scores to the softmax's range.
# Margins leave the softmax too fond of large classes, so their scores are lowered when served.
_SIZE_PENALTY = 0.5


class Step(NamedTuple):
    """Rows to update on, in order, and the seed of each one's random draws."""

    order: NDArray[np.int64]
    seeds: NDArray[np.uint64]
    rate: np.float32


Device = Callable[[Rows, Parameters, Iterable[Step]], None]
"""Applies `update` to the rows of each step, and leaves the result in the parameters given.

Their `calm` must be current before it asks for the next step.
"""


def on_cpu(rows: Rows, model: Parameters, steps: Iterable[Step]) -> None:
    scratch = Scratch(*(np.empty(*array) for array in scratch_layout(rows, model)))
    for step in steps:
        _learn(rows, *step, model, scratch)


def _epochs_for(rows: int) -> int:
    """Small sets need more passes to settle than large ones."""
    return int(np.clip(round(7500 / rows**0.5), 3, 14))


def fit(
    examples: Examples,
    chosen: NDArray[np.int64],
    shares: NDArray[np.float64],
    tree: Tree,
    seed: int,
    progress: Callable[[int, int], None],
    device: Device,
    blends: Sequence[float],
) -> dict[float, Weights]:
    """Learn from the chosen rows alone, seeing each `shares` times a pass on average.

    A blend is how much of the hinge model is added to the softmax one.
    """
    categories = np.unique(examples.truth[chosen])
    classes = np.searchsorted(categories, examples.truth).astype(np.int32)
    rows = Rows(
        examples.features,
        examples.tokens,
        examples.starts,
        classes,
        examples.columns,
        len(examples.makers),
    )
    seen = feature_statistics(rows, chosen, examples.makers, len(examples.keys) + 1)
    softmax, counts, biases = _lay_out(rows, chosen, seen, categories, tree)
    random, epochs = np.random.default_rng(seed), _epochs_for(len(chosen))
    hinge = softmax._replace(
        weights=np.zeros_like(softmax.weights), calm=np.zeros_like(softmax.calm), hinge=True
    )
    hinge_shares = shares * np.where(chosen < rows.first_made_up, 1, _HINGE_SHARE_OF_MADE_UP)
    runs = [
        (softmax, _SOFTMAX_RATE, _order(chosen, shares, epochs, random)),
        (hinge, _HINGE_RATE, _order(chosen, hinge_shares, -(-epochs // 2), random)),
    ]
    done, total = 0, sum(len(order) for _, _, order in runs)

    def steps(model: Parameters, order: NDArray[np.int64], rate: float) -> Iterator[Step]:
        nonlocal done
        for first in range(0, len(order), size := min(_ROWS_PER_STEP, len(chosen))):
            share = 1 - (1 - _LAST_SHARE_OF_RATE) * first / len(order)
            some = order[first : first + size]
            seeds = random.integers(2**64, size=len(some), dtype=np.uint64)
            # Most rows are soon learned. Seeing those seldom halves the time, and loses nothing.
            due = random.random(len(some)) * (1 + model.calm[some].astype(int) ** 2) < 1
            yield Step(some[due], seeds[due], np.float32(rate * share))
            progress(done := done + len(some), total)

    for model, rate, order in runs:
        device(rows, model, steps(model, order, rate))

    def blended(blend: float) -> Weights:
        shrink = 1 / (1 + blend**0.5)  # The scores keep their range, and so their precision.
        weights = (softmax.weights + blend * _HINGE_SCALE * hinge.weights) * shrink
        model = softmax._replace(weights=weights)
        return export(model, biases * shrink, counts, seen.borrowed, examples.keys, categories)

    return {blend: blended(blend) for blend in blends}


def _order(
    chosen: NDArray[np.int64], shares: NDArray[np.float64], epochs: int, random: np.random.Generator
) -> NDArray[np.int64]:
    passes = [
        random.permutation(np.repeat(chosen, (shares + random.random(len(chosen))).astype(int)))
        for _ in range(epochs)
    ]
    return np.concatenate(passes)


def _lay_out(
    rows: Rows,
    chosen: NDArray[np.int64],
    seen: Statistics,
    categories: NDArray[np.int32],
    tree: Tree,
) -> tuple[Parameters, NDArray[np.int32], NDArray[np.float64]]:
    """A blank softmax, each feature's rows, and each class's bias.

    A rare feature gets weights only for the classes it occurs in, which keeps memory small.
    """
    counts, widths = seen.rows, np.diff(seen.classes.indptr)
    counts[counts <= _cut_off(counts, _MOST_FEATURES)] = 0
    common = (counts >= _COMMON_ROWS) | (widths >= _COMMON_CLASSES)
    common &= counts > _cut_off(counts * common, _MOST_DENSE_WEIGHTS // len(categories))
    widths = np.where(common, len(categories), widths) * (counts > 0)

    starts = np.concatenate([[0], np.cumsum(widths)])
    slot_classes = np.zeros(starts[-1], np.uint16)
    is_sparse = (widths > 0) & (widths < len(categories))
    slot_classes[np.repeat(is_sparse, widths)] = seen.classes[is_sparse].indices
    weights, squares = np.zeros((2, starts[-1]), np.float32)
    is_real = chosen < rows.first_made_up
    real, made_up = (
        np.bincount(rows.classes[some], minlength=len(categories)) + 1
        for some in (chosen[is_real], chosen[~is_real])
    )
    biases = -_SIZE_PENALTY * np.log(real + 9)
    biases -= biases.mean()
    model = Parameters(
        starts,
        slot_classes,
        weights,
        squares,
        seen.rarities,
        seen.exclusive,
        _relatives(categories, tree),
        head_starts=(np.log(made_up / real) + biases).astype(np.float32),
        hinge=False,
        calm=np.zeros(len(rows.classes), np.uint8),
    )
    return model, counts, biases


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


@inlined
def _meet_nobody() -> None:
    pass


_update = inlined(update_by(1, _meet_nobody))


@kernel
def _learn(
    rows: Rows, order: Any, seeds: Any, rate: Any, model: Parameters, scratch: Scratch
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
            prefetch(model.exclusive, rows.features[index])
        cell = order[min(place + 1, last)] * rows.columns
        for index in range(rows.starts[cell], rows.starts[cell + rows.columns]):
            slot = model.starts[rows.features[index]]
            prefetch(model.weights, slot)
            prefetch(model.slot_classes, slot)
        _update(rows, order[place], seeds[place], rate, model, scratch, 0)
