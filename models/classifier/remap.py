"""Carries a model over to a changed taxonomy, without retraining."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.model import Model, new_version
from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.thresholds import barred
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy


def remapped(model: Model, taxonomy: Taxonomy, new_index_of_old: Sequence[int]) -> Model:
    """A new version with the same weights. Categories merged into one add their probabilities.

    A category keeps its threshold, or the strictest of those merged into it. A new leaf has no
    examples, so it is neither predicted nor accepted until the next training.
    """
    moved = np.array([*new_index_of_old, NO_CATEGORY], np.int32)
    old, tree = model.tree, Tree.of(taxonomy)
    own_examples = np.append(model.examples, 0)
    np.subtract.at(own_examples, model.taxonomy.parents, model.examples)
    examples = tree.subtree_totals(moved[:-1], own_examples[:-1])

    thresholds = np.zeros(len(taxonomy), np.float32)
    usable = np.isfinite(model.thresholds)
    np.maximum.at(thresholds, moved[:-1][usable], model.thresholds[usable])
    thresholds[thresholds == 0] = model.thresholds[usable].max() if usable.any() else np.inf

    held_out = model.held_out
    predicted = moved[held_out.predicted]
    levels = _levels(
        held_out.level_probabilities, moved[old.lineages[held_out.predicted]], tree, predicted
    )
    return replace(
        model,
        version=new_version(),
        taxonomy=taxonomy,
        weights=replace(model.weights, categories=moved[model.weights.categories]),
        thresholds=barred(thresholds, examples, tree),
        examples=examples,
        held_out=replace(
            held_out, truth=moved[held_out.truth], predicted=predicted, level_probabilities=levels
        ),
    )


def _levels(
    old_levels: NDArray[np.float32],
    old_paths: NDArray[np.int32],
    tree: Tree,
    predicted: NDArray[np.int32],
) -> NDArray[np.float32]:
    """Each level's known probability; one new to the path is as probable as the level below."""
    paths = tree.lineages[predicted, :-1]
    levels = np.zeros(paths.shape, np.float32)
    for level in range(old_levels.shape[1]):
        same = (paths == old_paths[:, level, None]) & (paths != NO_CATEGORY)
        levels = np.maximum(levels, same * old_levels[:, level, None])
    return np.ascontiguousarray(np.maximum.accumulate(levels[:, ::-1], axis=1)[:, ::-1])
