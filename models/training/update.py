"""The training update: one row's step for a linear model, under either of two losses.

The softmax, fitted by AdaGrad, ranks the classes against each other. The squared hinge asks of each
class alone whether the row belongs to it, and takes plain steps scaled by the row's length.

It allocates nothing, draws its randomness from a hash, and uses only scalar arithmetic on arrays
that it is given, so the same function can be compiled for a GPU. There a team of threads shares
each row's work; on a CPU the team is one thread.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.features import MAKER_COLUMN, MPN_COLUMN, cell_scale
from partwise.models.kernels import inlined, mix

SMOOTHING = 0.01
SMALLEST_GRADIENT = 0.005
# The right class must win by a margin, and by more over classes that are further away in the tree.
# Made-up rows need more, so that a category's name outweighs the prose around it in real text.
MARGIN, MADE_UP_MARGIN = 6.0, 8.0
MARGIN_PER_LEVEL = 1.25
# Rows are seen with pieces missing, as other suppliers' rows will be.
DROPPED_FEATURES = 0.1
DROPPED_TOKENS = 0.15
DROPPED_DESCRIPTIONS, DROPPED_NUMBERS_AND_MAKERS, DROPPED_FIELDS = 0.1, 0.3, 0.2
AS_FROM_A_NEW_MAKER = 0.5
# The hinge wants the right class to score 1 and others 0, or this much per level that they share.
HINGE_PER_LEVEL = 0.1
SMALLEST_HINGE, HINGE_SMOOTHING = 0.01, 0.5
_CALMEST = 100


class Rows(NamedTuple):
    features: NDArray[np.int32]
    tokens: NDArray[np.uint8]
    starts: NDArray[np.int64]
    classes: NDArray[np.int32]
    columns: int
    first_made_up: int


class Parameters(NamedTuple):
    """Feature `f` owns slots `starts[f]` to `starts[f + 1]`: one per class, or a few by name."""

    starts: NDArray[np.int64]
    slot_classes: NDArray[np.uint16]
    weights: NDArray[np.float32]
    squares: NDArray[np.float32]
    rarities: NDArray[np.float32]
    exclusive: NDArray[np.bool_]
    """Whether a feature occurs under one maker only."""
    relatives: NDArray[np.int32]
    """(classes, depth, 2): the run of classes under each inner category on a class's path."""
    head_starts: NDArray[np.float32]
    """Per class, added to the scores of made-up rows. Those favour small classes, and this keeps
    the softmax from learning that small classes are common."""
    hinge: bool
    calm: NDArray[np.uint8]
    """Per row, how many times running it has needed no step."""


class Scratch(NamedTuple):
    """One team's working space."""

    features: NDArray[np.int32]
    values: NDArray[np.float32]
    scores: NDArray[np.float32]
    active: NDArray[np.int32]
    counts: NDArray[np.int32]
    """How many of `features`, then of `active`, are in use."""


def scratch_layout(rows: Rows, model: Parameters) -> list[tuple[int, type]]:
    """The length and type of each array of a `Scratch`."""
    longest, classes = int(np.diff(rows.starts[:: rows.columns]).max()), len(model.relatives)
    per_feature = [(longest, np.int32), (longest, np.float32)]
    return [*per_feature, (classes, np.float32), (classes, np.int32), (2, np.int32)]


@inlined
def _uniform(state: Any, draw: int) -> np.float32:
    return np.float32(mix(state, draw) >> np.uint64(40)) * np.float32(2**-24)


@inlined
def _sample(rows: Rows, row: int, seed: Any, model: Parameters, scratch: Scratch) -> int:
    """Put a random share of the row's features, with their values, in the scratch space."""
    first = row * rows.columns
    remaining = rows.starts[first + rows.columns] - rows.starts[first]
    noise = 0.0 if model.hinge else 1.0  # The hinge does better on whole rows.
    maker_is_new = _uniform(seed, -1) < noise * AS_FROM_A_NEW_MAKER
    count = 0
    for column in range(rows.columns):
        start, end = rows.starts[first + column], rows.starts[first + column + 1]
        state = mix(seed, column)
        is_text = column != MPN_COLUMN and column != MAKER_COLUMN
        dropped = DROPPED_FIELDS if is_text else DROPPED_NUMBERS_AND_MAKERS
        if column == 0:
            dropped = DROPPED_DESCRIPTIONS
        if _uniform(state, -1) < noise * dropped and remaining > end - start:
            remaining -= end - start
            continue
        dropped_tokens = noise * 2 * DROPPED_TOKENS * _uniform(state, -2) if is_text else 0.0
        cell_start, squares = count, np.float32(0)
        for index in range(start, end):
            if (
                _uniform(state, index + 256) >= noise * DROPPED_FEATURES
                and _uniform(state, rows.tokens[np.uint64(index)]) >= dropped_tokens
            ):
                feature = rows.features[np.uint64(index)]
                if maker_is_new and model.exclusive[np.uint32(feature)]:
                    feature = np.int32(len(model.rarities) - 1)
                rarity = model.rarities[np.uint32(feature)]
                scratch.features[np.uint64(count)] = feature
                scratch.values[np.uint64(count)] = rarity
                squares += rarity * rarity
                count += 1
        scale = cell_scale(column, squares)
        for index in range(cell_start, count):
            scratch.values[np.uint64(index)] *= scale
    return count


@inlined
def _score(model: Parameters, made_up: bool, scratch: Scratch, member: int, team: int) -> None:
    """Each member of the team keeps to its own classes."""
    scores = scratch.scores
    for index in range(member, len(scores), team):
        scores[np.uint64(index)] = model.head_starts[np.uint64(index)] if made_up else np.float32(0)
    for kept in range(scratch.counts[0]):
        feature, value = scratch.features[kept], scratch.values[kept]
        start, end = model.starts[feature], model.starts[feature + 1]
        if end - start == len(scores):
            for index in range(member, len(scores), team):
                scores[np.uint64(index)] += value * model.weights[np.uint64(start + index)]
        else:
            for slot in range(start, end):
                own, weight = model.slot_classes[np.uint64(slot)], model.weights[np.uint64(slot)]
                if own % team == member:
                    scores[own] += value * weight


@inlined
def _softmax_gradient(model: Parameters, truth: int, made_up: bool, scratch: Scratch) -> int:
    """Turn scores into gradients, and list the classes whose gradient is worth applying."""
    scores = scratch.scores
    scores[truth] -= MADE_UP_MARGIN if made_up else MARGIN
    for level in range(model.relatives.shape[1]):
        for index in range(model.relatives[truth, level, 0], model.relatives[truth, level, 1]):
            scores[np.uint64(index)] -= np.float32(MARGIN_PER_LEVEL)
    best = scores[0]
    for index in range(len(scores)):
        best = max(best, scores[index])
    total = np.float32(0)
    for index in range(len(scores)):
        gap = scores[index] - best
        scores[index] = math.exp(gap) if gap > -10 else np.float32(0)
        total += scores[index]
    scores[truth] -= total
    active = 0
    for index in range(len(scores)):
        if abs(scores[index]) > np.float32(SMALLEST_GRADIENT) * total:
            scores[index] /= total
            scratch.active[active] = index
            active += 1
        else:
            scores[index] = 0
    return active


@inlined
def _hinge_gradient(model: Parameters, truth: int, scratch: Scratch) -> int:
    """Like `_softmax_gradient`."""
    scores = scratch.scores
    shortfall = min(scores[truth] - np.float32(1), np.float32(0))
    for level in range(model.relatives.shape[1]):
        for index in range(model.relatives[truth, level, 0], model.relatives[truth, level, 1]):
            scores[np.uint64(index)] -= np.float32(HINGE_PER_LEVEL)
    active = 0
    for index in range(len(scores)):
        gradient = shortfall if index == truth else max(scores[index], np.float32(0))
        scores[index] = gradient if abs(gradient) > np.float32(SMALLEST_HINGE) else np.float32(0)
        if scores[index] != 0:
            scratch.active[active] = index
            active += 1
    return active


@inlined
def _step(model: Parameters, slot: np.uint64, gradient: np.float32, rate: np.float32) -> None:
    if model.hinge:
        model.weights[slot] -= rate * gradient
    else:
        squares = model.squares[slot] + gradient * gradient
        model.squares[slot] = squares
        model.weights[slot] -= rate * gradient / math.sqrt(squares + np.float32(SMOOTHING))


@inlined
def _descend(model: Parameters, rate: np.float32, scratch: Scratch, member: int, team: int) -> None:
    """Each member of the team keeps to its own features."""
    count, active, gradients = scratch.counts[0], scratch.counts[1], scratch.scores
    if model.hinge:
        length = np.float32(HINGE_SMOOTHING)
        for kept in range(count):
            length += scratch.values[kept] * scratch.values[kept]
        rate = rate / length
    for kept in range(member, count if active else 0, team):
        feature, value = scratch.features[kept], scratch.values[kept]
        start, end = model.starts[feature], model.starts[feature + 1]
        if end - start == len(gradients):
            for index in range(active):
                chosen = scratch.active[index]
                _step(model, np.uint64(start + chosen), value * gradients[np.uint32(chosen)], rate)
        else:
            for slot in range(start, end):
                gradient = gradients[model.slot_classes[np.uint64(slot)]]
                if gradient != 0:
                    _step(model, np.uint64(slot), value * gradient, rate)


def update_by(team: int, meet: Callable[[], None]) -> Callable[..., None]:
    """The update, not yet compiled, for a team whose members wait for each other in `meet`."""

    def update(
        rows: Rows, row: int, seed: Any, rate: Any, model: Parameters, scratch: Scratch, member: int
    ) -> None:
        """Move the weights toward getting this row right."""
        truth, made_up = rows.classes[row], row >= rows.first_made_up
        if member == 0:
            scratch.counts[0] = _sample(rows, row, seed, model, scratch)
        meet()
        _score(model, made_up and not model.hinge, scratch, member, team)
        meet()
        if member == 0 and model.hinge:
            scratch.counts[1] = _hinge_gradient(model, truth, scratch)
        elif member == 0:
            scratch.counts[1] = _softmax_gradient(model, truth, made_up, scratch)
        if member == 0:
            model.calm[row] = 0 if scratch.counts[1] else min(model.calm[row] + 1, _CALMEST)
        meet()
        _descend(model, rate, scratch, member, team)
        meet()

    return update
