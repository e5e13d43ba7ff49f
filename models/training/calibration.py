"""Fits the two functions that turn scores into probabilities; see `ranking.rank`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.optimize import minimize

from partwise.models.classifier.features import scan_parts
from partwise.models.classifier.ranking import ELSEWHERE, SHARPNESS
from partwise.models.classifier.weights import BIAS, SIGNALS, Weights
from partwise.models.training.rewording import Rewriter
from partwise.schemas.parts import DESCRIPTION
from partwise.schemas.taxonomy import NO_CATEGORY

# Beside real held-out rows, so that the probabilities also hold for poorer input.
_POORER_SHARE, _NONSENSE_SHARE, _FEWEST_MADE_UP = 0.1, 0.03, 30
_PRIOR_STRENGTH = 0.3


@dataclass(frozen=True)
class Trials:
    """Scored rows whose answer is known. Row `r` has `sizes[r]` consecutive gaps."""

    sizes: NDArray[np.int64]
    gaps: NDArray[np.float32]
    is_right: NDArray[np.bool_]
    signals: NDArray[np.float32]


def trials(
    weights: Weights,
    parts: pa.Table,
    truth: NDArray[np.int32],
    fields: Sequence[str],
    rewriter: Rewriter,
) -> Iterator[Trials]:
    """Score held-out rows as they are, reworded, cut short, and beside nonsense."""
    yield from _scored(weights, parts, truth, fields)
    texts = parts[DESCRIPTION].fill_null("").to_pylist()
    unknown = rewriter.unknown_words(texts)
    some = max(int(_POORER_SHARE * len(texts)), _FEWEST_MADE_UP)
    yield from _scored(
        weights, rewriter.reworded(parts[:some], truth[:some], unknown), truth, fields
    )
    foreign = rewriter.nonsense(unknown, max(int(_NONSENSE_SHARE * len(texts)), _FEWEST_MADE_UP))
    for made_up, answers in (
        (rewriter.shortened(texts[:some]), truth),
        (foreign, np.full(len(foreign), NO_CATEGORY, np.int32)),
    ):
        table = pa.table({DESCRIPTION: pa.array(made_up, pa.string())})
        yield from _scored(weights, table, answers, fields)


def _scored(
    weights: Weights, parts: pa.Table, truth: NDArray[np.int32], fields: Sequence[str]
) -> Iterator[Trials]:
    first = 0
    for tokens in scan_parts(parts, fields):
        scores = weights.score(tokens)
        sizes, used = np.diff(scores.starts), scores.starts[-1]
        answers = np.repeat(truth[first : first + tokens.rows], sizes)
        is_right = weights.categories[scores.classes[:used]] == answers
        has_text = sizes > 0
        yield Trials(sizes[has_text], scores.gaps[:used].copy(), is_right, scores.signals[has_text])
        first += tokens.rows


def cautious() -> NDArray[np.float32]:
    """The calibration for want of any evidence. It is never more than 88% sure."""
    prior = np.zeros((2, SIGNALS), np.float32)
    prior[SHARPNESS, BIAS], prior[ELSEWHERE, BIAS] = -0.5, -2
    return prior


def calibrate(all_trials: Sequence[Trials]) -> NDArray[np.float32]:
    """Maximise the likelihood of the right answers, leaning on a cautious prior when few."""
    sizes, gaps, is_right, signals = (
        np.concatenate([getattr(some, name) for some in all_trials])
        for name in ("sizes", "gaps", "is_right", "signals")
    )
    signals = signals.astype(np.float64)
    firsts = np.cumsum(sizes) - sizes
    right_gap = np.add.reduceat(gaps * is_right, firsts)
    is_elsewhere = ~np.logical_or.reduceat(is_right, firsts)
    prior = cautious().astype(np.float64)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        calibration = flat.reshape(prior.shape)
        sharpness = np.exp((signals @ calibration[SHARPNESS]).clip(-5, 5))
        elsewhere = (signals @ calibration[ELSEWHERE]).clip(-60, 30)
        odds = np.exp(np.repeat(sharpness.astype(np.float32), sizes) * gaps)
        total = np.add.reduceat(odds, firsts) + np.exp(elsewhere)
        expected_gap = np.add.reduceat(odds * gaps, firsts) / total
        misses = np.log(total) - np.where(is_elsewhere, elsewhere, sharpness * right_gap)
        gradient = _PRIOR_STRENGTH * (calibration - prior)
        gradient[SHARPNESS] += (sharpness * (expected_gap - right_gap)) @ signals
        gradient[ELSEWHERE] += (np.exp(elsewhere) / total - is_elsewhere) @ signals
        penalty = _PRIOR_STRENGTH / 2 * np.square(calibration - prior).sum()
        return (misses.sum() + penalty) / len(sizes), gradient.ravel() / len(sizes)

    fitted = minimize(loss, prior.ravel(), jac=True, method="BFGS", options={"maxiter": 200})
    return fitted.x.reshape(prior.shape).astype(np.float32)
