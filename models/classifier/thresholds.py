"""Thresholds from held-out predictions. They need no retraining, so a trade-off is a flag."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.acceptance import MIN_EXAMPLES, accept
from partwise.models.classifier.decisions import Decisions, Status
from partwise.models.classifier.ranking import Tree
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import NO_CATEGORY

DEFAULT_BETA = 0.35
# From 0.5, below which an answer is more likely wrong than right, to 0.9999.
GRID = (1 / (1 + np.exp(-np.linspace(0, 9.2, 93)))).astype(np.float32)
# Each category's curve is blended with this many rows of the curve that its level shares.
_SHARED_ROWS = 1000
_CONFIDENCE = 0.95


@dataclass(frozen=True)
class HeldOut:
    """Predictions for labelled rows, each from a model that had not trained on that row."""

    truth: NDArray[np.int32]
    predicted: NDArray[np.int32]
    confidence: NDArray[np.float32]
    level_probabilities: NDArray[np.float32]
    unseen_group: NDArray[np.bool_]
    """Whether the row's whole maker or source was held out with it."""
    cluster: NDArray[np.int32]
    """Rows that were held out as one, and so tend to be right or wrong together."""

    def decide(
        self, thresholds: NDArray[np.float32], examples: NDArray[np.int64], tree: Tree
    ) -> Decisions:
        decisions = Decisions.blank(len(self.truth), self.level_probabilities.shape[1], 0)
        decisions.predicted[:], decisions.confidence[:] = self.predicted, self.confidence
        decisions.level_probabilities[:], decisions.familiarity[:] = self.level_probabilities, 1
        accept(decisions, thresholds, examples, tree)
        return decisions

    def slices(self) -> list[NDArray[np.bool_]]:
        """The rows of known groups and of unseen ones, where there are any."""
        return [rows for rows in (~self.unseen_group, self.unseen_group) if rows.any()]


def check_trade_off(beta: float | None, precision: float | None) -> None:
    if beta is not None and precision is not None:
        raise InputError("Give a beta or a precision, not both: each sets the thresholds.")
    if beta is not None and not 0 < beta <= 10:
        raise InputError(f"Beta is {beta:g}; it must be above 0 and at most 10.")
    if precision is not None and not 0.5 <= precision < 1:
        raise InputError(f"Precision is {precision:g}; give a share from 0.5 up to 1, like 0.99.")


def best_for_f_beta(
    held_out: HeldOut, beta: float, examples: NDArray[np.int64], tree: Tree
) -> NDArray[np.float32]:
    """Per category, the threshold with the highest F-beta. Thin categories follow their level."""
    size = len(examples)
    if not len(held_out.truth):
        return np.full(size, np.inf, np.float32)
    thresholds = np.full(size, GRID[-1], np.float32)
    positives = tree.subtree_totals(held_out.truth)
    for level in range(held_out.level_probabilities.shape[1]):
        predicted = tree.lineages[held_out.predicted, level]
        right = predicted == tree.lineages[held_out.truth, level]
        step = np.searchsorted(GRID, held_out.level_probabilities[:, level], side="right") - 1
        counted = (predicted != NO_CATEGORY) & (step >= 0)
        members = np.unique(tree.lineages[:-1, level])
        members = members[members != NO_CATEGORY]
        if not (counted & right).any():
            continue

        cell = np.searchsorted(members, predicted) * len(GRID) + step
        hits, claims = (
            np.bincount(cell[rows], minlength=len(members) * len(GRID))
            .reshape(len(members), len(GRID))[:, ::-1]
            .cumsum(axis=1, dtype=np.float64)
            for rows in (counted & right, counted)
        )
        share = _SHARED_ROWS / positives[members].sum()
        hits, claims = hits + share * hits.sum(axis=0), claims + share * claims.sum(axis=0)
        wanted = positives[members, None] + _SHARED_ROWS
        # Thresholds run downward here, so a tie goes to the higher one.
        thresholds[members] = GRID[::-1][np.argmax(hits / (beta**2 * wanted + claims), axis=1)]
    # Held-out rows are worded like the training rows, and can excuse a boldness that others do not.
    lowest = 1 / (1 + 1.5 * beta**2)
    return barred(np.maximum(thresholds, np.float32(lowest)), examples, tree)


def lowest_for_precision(
    held_out: HeldOut, precision: float, examples: NDArray[np.int64], tree: Tree
) -> NDArray[np.float32]:
    """The lowest shared threshold at which the held-out rows prove this precision.

    It must hold with 95% confidence for final answers and for accepted paths of any depth, among
    known makers and among unseen ones.
    """
    if not len(held_out.truth):
        raise InputError(
            f"The model learned from labels given to groups, and too few rows were checked to "
            f"prove a precision of {precision:g}, or any other. Fill in the check sheet that "
            "`discover` wrote, and train again."
        )
    most = 0.0
    for value in GRID:
        thresholds = barred(np.full(len(examples), value), examples, tree)
        decisions = held_out.decide(thresholds, examples, tree)
        final = decisions.status == Status.ACCEPTED
        on_path = (tree.lineages[held_out.truth] == decisions.accepted[:, None]).any(axis=1)
        right = np.where(final, decisions.accepted == held_out.truth, on_path)
        proven = min(
            _lower_bound(right[rows & claimed], held_out.cluster[rows & claimed])
            for rows in held_out.slices()
            for claimed in (final, decisions.accepted != NO_CATEGORY)
        )
        if proven >= precision:
            return thresholds
        most = max(most, proven)
    raise InputError(
        f"The model's {len(held_out.truth):,} held-out rows cannot prove a precision of "
        f"{precision:g} at any threshold; the most they prove is {np.floor(most * 1e4) / 1e4:g}. "
        "Ask for less, or train on more labelled rows."
    )


def barred(
    thresholds: NDArray[np.float32], examples: NDArray[np.int64], tree: Tree
) -> NDArray[np.float32]:
    """The thresholds, out of reach for retired categories and those with too few examples."""
    return np.where(tree.retired | (examples < MIN_EXAMPLES), np.inf, thresholds).astype(np.float32)


def _lower_bound(right: NDArray[np.bool_], cluster: NDArray[np.int32]) -> float:
    """Clopper-Pearson, on the sample size that is left once clustering is allowed for."""
    from scipy.special import betaincinv

    if not right.any():
        return 0.0
    share = right.mean()
    spread = np.square(np.bincount(cluster, weights=right - share)).sum()
    size = min(len(right), share * (1 - share) * len(right) ** 2 / spread) if spread else len(right)
    return float(betaincinv(size * share, size * (1 - share) + 1, 1 - _CONFIDENCE))
