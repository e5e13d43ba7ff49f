"""From scores to calibrated probabilities at every level, and the best path through them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.decisions import CANDIDATES, Decisions
from partwise.models.classifier.weights import KNOWN_TEXT, SIGNALS, Scores
from partwise.models.kernels import inlined, kernel
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy

SHARPNESS, ELSEWHERE = range(2)


@dataclass(frozen=True)
class Tree:
    """A taxonomy as arrays."""

    lineages: NDArray[np.int32]
    """(categories + 1, depth + 1), padded with `NO_CATEGORY`, whose own row is the last."""
    leaves: NDArray[np.bool_]
    retired: NDArray[np.bool_]

    @classmethod
    def of(cls, taxonomy: Taxonomy) -> "Tree":
        lineages = np.full((len(taxonomy) + 1, taxonomy.depth + 1), NO_CATEGORY, np.int32)
        for index, depth in enumerate(taxonomy.depths):
            lineages[index, :depth] = taxonomy.lineage(index)
        leaves = np.array([taxonomy.is_leaf(index) for index in range(len(taxonomy))])
        return cls(lineages, leaves, np.array([category.retired for category in taxonomy]))

    @property
    def depth(self) -> int:
        return int(self.lineages.shape[1]) - 1

    def subtree_totals(
        self, categories: NDArray[np.int32], counts: NDArray[np.int64] | int = 1
    ) -> NDArray[np.int64]:
        """How many of these categories lie at or under each one of the taxonomy."""
        own = np.zeros(len(self.lineages), np.int64)
        np.add.at(own, categories, counts)
        totals = np.zeros(len(self.lineages), np.int64)
        np.add.at(totals, self.lineages, own[:, None])
        return totals[:-1]


def probabilities(scores: Scores, calibration: NDArray[np.float32]) -> NDArray[np.float32]:
    """The probability of each scored class.

    `calibration` is two linear functions of a row's signals. One is the logarithm of what the
    scores are multiplied by. The other is the score of "none of these categories", so a part
    unlike any in training is improbable everywhere.
    """
    found = np.empty(scores.starts[-1], np.float32)
    _probabilities(scores.starts, scores.gaps, scores.signals, calibration, found)
    return found


def rank(
    scores: Scores,
    categories: NDArray[np.int32],
    calibration: NDArray[np.float32],
    tree: Tree,
    out: Decisions,
) -> None:
    """Fill in everything but acceptance. A parent's probability is its subtree's."""
    size = len(tree.lineages)
    _rank(
        (scores.starts, scores.classes, probabilities(scores, calibration)),
        categories,
        tree.lineages,
        (np.zeros(size, np.float32), np.zeros(size, np.int32), np.empty(size, np.int32)),
        (out.predicted, out.confidence, out.level_probabilities),
        (out.candidates, out.candidate_probabilities),
    )
    out.familiarity[:] = scores.signals[:, KNOWN_TEXT]


@kernel
def _probabilities(starts: Any, gaps: Any, signals: Any, calibration: Any, found: Any) -> None:
    for row in range(len(signals)):
        sharpness = elsewhere = np.float32(0)
        for signal in range(SIGNALS):
            sharpness += calibration[SHARPNESS, signal] * signals[row, signal]
            elsewhere += calibration[ELSEWHERE, signal] * signals[row, signal]
        sharpness = np.float32(math.exp(sharpness))
        total = np.float32(math.exp(min(elsewhere, np.float32(30))))
        for index in range(starts[row], starts[row + 1]):
            found[np.uint64(index)] = math.exp(sharpness * gaps[np.uint64(index)])
            total += found[np.uint64(index)]
        for index in range(starts[row], starts[row + 1]):
            found[np.uint64(index)] /= total


@inlined
def _gather(classes: Any, categories: Any, chances: Any, places: Any, found: Any) -> int:
    """List the scored categories once each, in place. After a merge, classes share a category."""
    count = 0
    for index in range(len(classes)):
        category = categories[np.uint32(classes[index])]
        place = places[np.uint32(category)]
        if place < count and found[place] == category:
            chances[place] += chances[index]
        else:
            places[category], found[count], chances[count] = count, category, chances[index]
            count += 1
    return count


@inlined
def _descend(found: Any, chances: Any, lineages: Any, masses: Any, levels: Any) -> tuple[int, Any]:
    """Follow the most probable child, until ending here is likelier than all children together."""
    here, ending = NO_CATEGORY, np.float32(0)
    for level in range(len(levels)):
        levels[level] = 0
    for level in range(len(levels)):
        best, below, ending = NO_CATEGORY, np.float32(0), np.float32(0)
        for index in range(len(found)):
            lineage = lineages[np.uint32(found[index])]
            child = lineage[level]
            if level > 0 and lineage[level - 1] != here:
                continue
            if child == NO_CATEGORY:
                ending = chances[index]
                continue
            masses[child] += chances[index]
            below += chances[index]
            if best == NO_CATEGORY or masses[child] > masses[best]:
                best = child
        if best == NO_CATEGORY:
            break
        mass = min(masses[best], np.float32(1))
        for index in range(len(found)):
            masses[lineages[np.uint32(found[index]), level]] = 0
        if ending > below:
            break
        here, levels[level] = best, mass
        if lineages[best + 1, level] != best:  # A leaf: the next category is not its child.
            return here, mass
    return here, min(ending, np.float32(1))


@inlined
def _list_candidates(found: Any, chances: Any, candidates: Any, listed: Any) -> None:
    """Insert the most probable other categories after the first candidate."""
    for place in range(1, CANDIDATES):
        candidates[place], listed[place] = NO_CATEGORY, 0
    for index in range(len(found)):
        category, chance = found[index], chances[index]
        if chance > listed[CANDIDATES - 1] and category != candidates[0]:
            place = CANDIDATES - 1
            while place > 1 and chance > listed[place - 1]:
                candidates[place], listed[place] = candidates[place - 1], listed[place - 1]
                place -= 1
            candidates[place], listed[place] = category, chance


@kernel
def _rank(
    scores: Any, categories: Any, lineages: Any, scratch: Any, path: Any, shortlist: Any
) -> None:
    starts, classes, all_chances = scores
    masses, places, room = scratch
    predicted, confidence, levels = path
    candidates, listed = shortlist
    for row in range(len(predicted)):
        start, end = starts[row], starts[row + 1]
        chances = all_chances[start:end]
        found = room[: _gather(classes[start:end], categories, chances, places, room)]
        best, chance = _descend(found, chances, lineages, masses, levels[row])
        predicted[row] = candidates[row, 0] = best
        confidence[row] = listed[row, 0] = chance
        _list_candidates(found, chances, candidates[row], listed[row])
