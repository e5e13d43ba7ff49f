"""Shrinks trained weights into the form that is served."""

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.weights import (
    BLOCK,
    PAIRS,
    STEP,
    Weights,
    pack_biases,
    pack_dense,
    pack_headers,
)
from partwise.models.text.key_map import build_map
from partwise.models.training.update import Parameters

# A weight this small, times its feature's rarity, changes next to no decision.
_NEGLIGIBLE = 0.5
# Vector instructions add a whole row in about the time of this share of it added one by one.
_DENSE_SHARE = 1 / 40
_FEWEST_DENSE = 16
# The row of a feature this common stays in the cache, and is cheaper still.
_IN_CACHE = 1000


def export(
    model: Parameters,
    biases: NDArray[np.float64],
    counts: NDArray[np.int32],
    borrowed: NDArray[np.bool_],
    keys: NDArray[np.uint64],
    categories: NDArray[np.int32],
) -> Weights:
    """Drop negligible weights and round the rest to small integers."""
    slots = np.flatnonzero(model.weights)
    owners = np.searchsorted(model.starts, slots, side="right") - 1
    weights = model.weights[slots] * model.rarities[owners]
    matter = np.abs(weights) >= _NEGLIGIBLE
    slots, owners, weights = slots[matter], owners[matter], weights[matter]
    has_every_class = np.diff(model.starts)[owners] == len(categories)
    classes = np.where(has_every_class, slots - model.starts[owners], model.slot_classes[slots])

    sizes = np.bincount(owners, minlength=len(counts))
    # Commonest first, so that the hot weights are neighbours. The unknown feature stays last.
    kept = np.flatnonzero((sizes > 0) | (counts > 1))
    kept = np.append(kept[np.argsort(-counts[kept], kind="stable")], len(keys))
    position = np.empty(len(counts), np.int64)
    position[kept] = np.arange(len(kept))
    order = np.argsort(position[owners], kind="stable")
    owners, classes, weights = position[owners][order], classes[order], weights[order]
    sizes = sizes[kept]

    steps = np.rint(weights / STEP).clip(-127, 127).astype(np.int16)
    width = -(-len(categories) // BLOCK) * BLOCK
    is_dense = sizes > max(width * _DENSE_SHARE, _FEWEST_DENSE)
    is_dense |= (sizes > max(width * _DENSE_SHARE / 4, PAIRS)) & (counts[kept] >= _IN_CACHE)
    runs = -(-sizes // PAIRS) * ~is_dense
    starts = np.where(is_dense, np.cumsum(is_dense) - 1, np.cumsum(runs) - runs)
    in_dense = is_dense[owners]
    dense = np.zeros((is_dense.sum(), width), np.int16)
    dense[starts[owners[in_dense]], classes[in_dense]] = steps[in_dense]

    # Padding names different classes, since additions to one class would wait for each other.
    sparse = np.zeros((runs.sum(), PAIRS, 2), np.int16)
    sparse[:, :, 0] = np.arange(runs.sum() * PAIRS).reshape(-1, PAIRS) % BLOCK
    places = PAIRS * starts[owners] + np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
    sparse.reshape(-1, 2)[places[~in_dense]] = np.stack([classes, steps], axis=1)[~in_dense]
    headers = pack_headers(starts, runs, is_dense, model.rarities[kept], borrowed[kept])
    packed = (pack_dense(dense), sparse, pack_biases(biases, width))
    pilots, slots = build_map(keys[kept[:-1]], headers)
    return Weights(pilots, slots, *packed, categories)
