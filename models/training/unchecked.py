"""Which labelled rows may vouch for a model. A label given to a whole group is never evidence."""

import numpy as np
from numpy.typing import NDArray

from partwise.models.training.folds import Folds, make_folds
from partwise.models.training.labelled import Labelled
from partwise.schemas.parts import MANUFACTURER, SOURCE

FEWEST_CHECKED = 100
"""Beside group labels, fewer checked rows than this set no threshold, so nothing is accepted."""


def evidence(labelled: Labelled, seed: int) -> tuple[NDArray[np.int64], Folds]:
    """The rows to calibrate and measure on, which may be none, and their folds."""
    checked = ~labelled.reserved & ~labelled.unchecked
    usual = np.flatnonzero(checked & ~labelled.selected)
    if not labelled.unchecked.any():
        return usual, make_folds(labelled.parts.take(usual), seed)
    if len(usual) < FEWEST_CHECKED:
        # Reviewers' answers are all there is. They are the hard cases, so they err on the low side.
        usual = np.flatnonzero(checked)
    if len(usual) < FEWEST_CHECKED:
        none = usual[:0]
        return none, Folds(0, none, none.astype(bool), none.astype(np.int32), None)
    # No maker can pass for a new one, since its unchecked rows are always trained on.
    names = [name for name in labelled.parts.column_names if name not in (MANUFACTURER, SOURCE)]
    return usual, make_folds(labelled.parts.select(names).take(usual), seed)


def evidence_notes(labelled: Labelled, usual: NDArray[np.int64]) -> list[str]:
    if not labelled.unchecked.any():
        return []
    grouped = (
        f"{labelled.unchecked.sum():,} rows have the label of their group, which nobody checked."
    )
    if len(usual):
        return [
            f"{grouped} Every figure and threshold rests on {len(usual):,} checked rows alone, "
            "and says nothing about another supplier's wording."
        ]
    return [
        f"{grouped} With {(~labelled.unchecked).sum():,} checked rows, of the {FEWEST_CHECKED} "
        "needed, precision is unknown: the model suggests categories but accepts none, and its "
        "confidence is only a ranking. Fill in the check sheet that `discover` wrote and train "
        "again, or review parts and retrain."
    ]
