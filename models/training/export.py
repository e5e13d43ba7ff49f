"""Shrinks trained weights into the form that is served."""

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.weights import DENSE, Weights, pack_headers
from partwise.models.training.update import Parameters

# A weight this small, times its feature's rarity, changes no decision.
_NEGLIGIBLE = 0.05
# Vector instructions add a whole row in about the time of this share of it added one by one.
_DENSE_SHARE = 1 / 10
_VECTOR_WIDTH = 32


def export(
    model: Parameters,
    counts: NDArray[np.int32],
    keys: NDArray[np.uint64],
    categories: NDArray[np.int32],
) -> Weights:
    """Drop negligible weights and round the rest to 8 bits, each feature on its own scale."""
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

    scales = np.zeros(len(kept), np.float32)
    np.maximum.at(scales, owners, np.abs(weights) / 127)
    steps = np.rint(weights / scales[owners]).astype(np.int8)

    width = -(-len(categories) // _VECTOR_WIDTH) * _VECTOR_WIDTH
    is_dense = sizes > width * _DENSE_SHARE
    sparse_sizes = sizes * ~is_dense
    starts = np.where(is_dense, np.cumsum(is_dense) - 1, np.cumsum(sparse_sizes) - sparse_sizes)
    dense = np.zeros((is_dense.sum(), width), np.int8)
    in_dense = is_dense[owners]
    dense[starts[owners[in_dense]], classes[in_dense]] = steps[in_dense]
    sparse = np.stack([classes[~in_dense], steps[~in_dense]], axis=1).astype(np.int16)
    headers = pack_headers(starts, np.where(is_dense, DENSE, sizes), scales, model.rarities[kept])
    return Weights(keys[kept[:-1]], headers, dense, sparse, categories)
