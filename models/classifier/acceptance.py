"""Which levels of a prediction are sure enough to store without a person."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.decisions import Decisions, Reason, Status
from partwise.models.classifier.ranking import Tree
from partwise.models.kernels import kernel
from partwise.schemas.taxonomy import NO_CATEGORY

MIN_EXAMPLES = 10
"""A category with fewer training rows is suggested to people, but never accepted."""
_FAMILIAR = 0.25


def accept(
    decisions: Decisions, thresholds: NDArray[np.float32], examples: NDArray[np.int64], tree: Tree
) -> None:
    """Fill in `accepted`, `status` and `reason`: back off to the deepest confident level."""
    _accept(
        (decisions.predicted, decisions.confidence, decisions.level_probabilities),
        decisions.familiarity,
        thresholds,
        examples,
        (tree.lineages, tree.retired),
        (decisions.accepted, decisions.status, decisions.reason),
    )


@kernel
def _accept(
    ranked: Any, familiarity: Any, thresholds: Any, examples: Any, tree: Any, out: Any
) -> None:
    predicted, confidence, levels = ranked
    lineages, retired = tree
    accepted, status, reason = out
    for row in range(len(predicted)):
        best = predicted[row]
        accepted[row], status[row] = NO_CATEGORY, Status.REVIEW.value
        if best == NO_CATEGORY or retired[best]:
            unusable = Reason.NO_TEXT if best == NO_CATEGORY else Reason.RETIRED_CATEGORY
            reason[row] = unusable.value
            continue
        for level in range(levels.shape[1]):
            category = lineages[best, level]
            if category != NO_CATEGORY and levels[row, level] >= thresholds[category]:
                accepted[row], status[row] = category, Status.PARTIAL.value
        # An inner category is a final answer only if ending there is itself confident.
        if accepted[row] == best and confidence[row] >= thresholds[best]:
            status[row], reason[row] = Status.ACCEPTED.value, Reason.NONE.value
        elif accepted[row] == NO_CATEGORY and familiarity[row] < _FAMILIAR:
            reason[row] = Reason.UNFAMILIAR.value
        elif examples[best] < MIN_EXAMPLES:
            reason[row] = Reason.TOO_FEW_EXAMPLES.value
        else:
            reason[row] = Reason.LOW_CONFIDENCE.value
