"""Compares a model's decisions with labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.decisions import Decisions, Reason, Status
from partwise.models.training.headline import UNKNOWN, Outcomes, headline, proportion
from partwise.schemas.evaluation import (
    CalibrationBin,
    CategoryFigures,
    Evaluation,
    LearningPoint,
    Suspect,
    TradeOff,
)
from partwise.schemas.parts import CATEGORY, ID, SOURCE
from partwise.schemas.taxonomy import NO_CATEGORY, SEPARATOR, Taxonomy, split_path

CURVE_THRESHOLDS = [step / 50 for step in range(50)] + [0.99, 0.995, 0.999]
CALIBRATION_BINS = 10
MAX_SUSPECTS = 200
SUSPECT_CONFIDENCE = 0.8


class Evaluated(Protocol):
    """What an evaluation needs of a model."""

    @property
    def taxonomy(self) -> Taxonomy: ...
    @property
    def version(self) -> str: ...
    @property
    def thresholds(self) -> NDArray[np.float32]: ...
    @property
    def examples(self) -> NDArray[np.integer]: ...


def evaluate(
    model: Evaluated,
    truth: NDArray[np.int32],
    decisions: Decisions,
    *,
    title: str = "Evaluation",
    beta: float = 0.25,
    parts: pa.Table | None = None,
    slices: Mapping[str, NDArray[np.bool_]] | None = None,
    learning_curve: Sequence[tuple[int, float, float]] = (),
    notes: Sequence[str] = (),
) -> Evaluation:
    """Score `decisions` against `truth`, the taxonomy index of each labelled row.

    A label that the model lacks is `NO_CATEGORY` and counts as an error. Given `parts`, aligned
    with `truth`, such labels are listed and their known upper levels still count, and the rows
    most likely to be mislabelled are listed too. `slices` are named row masks. Each point of
    `learning_curve` is (training rows, training error, held-out error).
    """
    taxonomy = model.taxonomy
    labels, paths, unknown = _with_unknown_labels(taxonomy, truth, parts)
    right = (truth == decisions.predicted) & (truth != NO_CATEGORY)
    outcomes = _outcomes(labels, decisions, paths, slice(None))
    answered = decisions.predicted != NO_CATEGORY
    calibration = _calibration(decisions.confidence[answered], right[answered])
    gap = sum(b.rows * abs(b.confidence - (b.accuracy.value or 0.0)) for b in calibration)
    statuses = np.bincount(decisions.status, minlength=len(Status))
    reasons = np.bincount(decisions.reason, minlength=len(Reason))
    return Evaluation(
        title=title,
        model_version=model.version,
        beta=beta,
        notes=list(notes),
        headline=headline(outcomes),
        slices={
            name: headline(_outcomes(labels, decisions, paths, rows))
            for name, rows in (slices or {}).items()
            if rows.any()
        },
        statuses={status.label: int(statuses[status]) for status in Status},
        reasons={reason.label: int(reasons[reason]) for reason in Reason if reason},
        categories=_categories(
            model, outcomes, _curves(labels, decisions, paths, len(taxonomy)), beta
        ),
        curve_thresholds=CURVE_THRESHOLDS,
        trade_offs=_trade_offs(decisions.confidence[answered], right[answered], len(truth)),
        confusions=_confusions(outcomes),
        calibration=calibration,
        calibration_error=gap / int(answered.sum()) if calibration else None,
        learning_curve=[LearningPoint(int(n), float(a), float(b)) for n, a, b in learning_curve],
        suspects=[] if parts is None else _suspects(taxonomy, truth, decisions, paths, parts),
        unknown_rows=int((truth == NO_CATEGORY).sum()),
        unknown_labels=dict(unknown.most_common()),
    )


def _with_unknown_labels(
    taxonomy: Taxonomy, truth: NDArray[np.int32], parts: pa.Table | None
) -> tuple[NDArray[np.int32], NDArray[np.int32], Counter[str]]:
    """Each row's label as an index into a table of paths, that table, and the unknown labels.

    The table has the taxonomy, then the unknown labels, then an empty path for `NO_CATEGORY`.
    """
    missing = np.flatnonzero(truth == NO_CATEGORY)
    names = [""] * len(missing)
    if parts is not None and CATEGORY in parts.column_names:
        names = [name or "" for name in parts[CATEGORY].take(missing).to_pylist()]
    unknown = Counter(names)
    lineages = [taxonomy.lineage(index) for index in range(len(taxonomy))]
    for name in unknown:
        path = split_path(name)[: taxonomy.depth]
        found = (taxonomy.find(SEPARATOR.join(path[: depth + 1])) for depth in range(len(path)))
        lineages.append([UNKNOWN if i == NO_CATEGORY else i for i in found] or [UNKNOWN])
    paths = np.full((len(lineages) + 1, taxonomy.depth), NO_CATEGORY, dtype=np.int32)
    for index, lineage in enumerate(lineages):
        paths[index, : len(lineage)] = lineage
    position = {name: index for index, name in enumerate(unknown, len(taxonomy))}
    labels = truth.copy()
    labels[missing] = [position[name] for name in names]
    del unknown[""]
    return labels, paths, unknown


def _outcomes(
    labels: NDArray[np.int32],
    decisions: Decisions,
    paths: NDArray[np.int32],
    rows: NDArray[np.bool_] | slice,
) -> Outcomes:
    """Collapse the rows to their distinct outcomes, of which there are far fewer."""
    shape = (len(paths), len(paths), len(paths), 2)
    columns = (labels, decisions.predicted, decisions.accepted, decisions.status == Status.ACCEPTED)
    keys = np.ravel_multi_index([column[rows] for column in columns], shape, mode="wrap")
    keys, counts = np.unique(keys, return_counts=True)
    label, predicted, accepted, fully = np.unravel_index(keys, shape)
    return Outcomes(
        rows=counts,
        truth=label.astype(np.int32),
        predicted=np.where(predicted == len(paths) - 1, NO_CATEGORY, predicted).astype(np.int32),
        fully_accepted=fully == 1,
        truth_path=paths[label],
        predicted_path=paths[predicted],
        accepted_path=paths[accepted],
    )


def _curves(
    labels: NDArray[np.int32], decisions: Decisions, paths: NDArray[np.int32], categories: int
) -> NDArray[np.int64]:
    """(categories, thresholds, wrong or right): the predictions at or above each threshold."""
    thresholds = np.array(CURVE_THRESHOLDS, dtype=np.float32)
    counts = np.zeros(categories * len(thresholds) * 2, dtype=np.int64)
    for level, at_level in enumerate(paths.T):
        predicted = at_level[decisions.predicted]
        step = np.searchsorted(thresholds[1:], decisions.level_probabilities[:, level], "right")
        keys = (predicted * len(thresholds) + step) * 2 + (predicted == at_level[labels])
        counts += np.bincount(keys[predicted != NO_CATEGORY], minlength=len(counts))
    return counts.reshape(categories, -1, 2)[:, ::-1].cumsum(axis=1)[:, ::-1]


def _categories(
    model: Evaluated, outcomes: Outcomes, curves: NDArray[np.int64], beta: float
) -> list[CategoryFigures]:
    taxonomy = model.taxonomy

    def count(path: NDArray[np.int32], where: NDArray[np.bool_] | bool = True) -> NDArray[np.int64]:
        """Rows per category. Each has one level, so the levels can be counted together."""
        rows = np.broadcast_to(outcomes.rows[:, None], path.shape)
        counted = (path >= 0) & where
        return np.bincount(path[counted], rows[counted], len(taxonomy)).astype(np.int64)

    def shares(part: NDArray[np.number], whole: NDArray[np.number]) -> list[float | None]:
        pairs = zip(part.tolist(), whole.tolist(), strict=True)
        return [round(some / every, 5) if every else None for some, every in pairs]

    # Counted here, since importing scikit-learn for it would double the time of a small evaluation.
    paths = (outcomes.truth_path, outcomes.predicted_path, outcomes.accepted_path)
    support, predicted, accepted = map(count, paths)
    right, accepted_right = (count(path, path == outcomes.truth_path) for path in paths[1:])
    precision, recall = shares(right, predicted), shares(right, support)
    f1, f_beta = (shares((1 + b * b) * right, b * b * support + predicted) for b in (1.0, beta))
    accepted_precision = shares(accepted_right, accepted)
    thresholds, examples = model.thresholds.tolist(), model.examples.tolist()
    return [
        CategoryFigures(
            id=category.id,
            name=category.name,
            parent=taxonomy.parents[i],
            examples=int(examples[i]),
            support=int(support[i]),
            precision=precision[i],
            recall=recall[i],
            f1=f1[i],
            f_beta=f_beta[i],
            threshold=round(thresholds[i], 5) if thresholds[i] <= 1 else None,
            accepted=int(accepted[i]),
            accepted_precision=accepted_precision[i],
            predicted_above=curves[i].sum(axis=1).tolist() if curves[i, 0].any() else [],
            right_above=curves[i, :, 1].tolist() if curves[i, 0].any() else [],
        )
        for i, category in enumerate(taxonomy)
    ]


def _trade_offs(
    confidence: NDArray[np.float32], right: NDArray[np.bool_], rows: int
) -> list[TradeOff]:
    if not len(confidence):
        return []
    every, hits = np.sort(confidence), np.sort(confidence[right])
    # Most of the change is among the least confident rows, so the points crowd there.
    ranks = (np.linspace(0, 0.99, 200) ** 2 * len(every)).astype(int)
    thresholds = np.unique(every[ranks])
    taken = len(every) - np.searchsorted(every, thresholds)
    taken_right = len(hits) - np.searchsorted(hits, thresholds)
    points = np.column_stack([thresholds, taken / rows, taken_right / taken]).round(6)
    return [TradeOff(*point) for point in points[::-1].tolist()]


def _calibration(confidence: NDArray[np.float32], right: NDArray[np.bool_]) -> list[CalibrationBin]:
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    totals = zip(
        *(np.bincount(bins, weights) for weights in (None, confidence, right)), strict=True
    )
    return [
        CalibrationBin(int(rows), float(summed / rows), proportion(int(hits), int(rows)))
        for rows, summed, hits in totals
        if rows
    ]


def _confusions(outcomes: Outcomes) -> list[tuple[int, int, int]]:
    # A label is known exactly when it is the last level of its own path.
    known = (outcomes.truth_path == outcomes.truth[:, None]).any(axis=1)
    truth = np.where(known, outcomes.truth, NO_CATEGORY)
    pairs: Counter[tuple[int, int]] = Counter()
    for label, predicted, rows in np.column_stack(
        [truth, outcomes.predicted, outcomes.rows]
    ).tolist():
        pairs[label, predicted] += rows
    return [(label, predicted, rows) for (label, predicted), rows in pairs.most_common()]


def _suspects(
    taxonomy: Taxonomy,
    truth: NDArray[np.int32],
    decisions: Decisions,
    paths: NDArray[np.int32],
    parts: pa.Table,
) -> list[Suspect]:
    sure = decisions.confidence >= SUSPECT_CONFIDENCE
    rows = np.flatnonzero(sure & (truth != decisions.predicted))
    labelled, predicted = paths[truth[rows]], paths[decisions.predicted[rows]]
    # A label that only stops earlier or later than the prediction is not contradicted by it.
    rows = rows[((labelled != predicted) & (np.minimum(labelled, predicted) >= 0)).any(axis=1)]
    rows = rows[np.argsort(-decisions.confidence[rows], kind="stable")[:MAX_SUSPECTS]]
    shown = [name for name in parts.column_names if name not in (ID, SOURCE, CATEGORY)]
    return [
        Suspect(
            row=row + 1,
            id=part.get(ID),
            text=" · ".join(" ".join(part[name].split())[:200] for name in shown if part[name]),
            label=taxonomy.names[truth[row]],
            predicted=taxonomy.names[decisions.predicted[row]],
            confidence=round(float(decisions.confidence[row]), 5),
        )
        for row, part in zip(rows.tolist(), parts.take(rows).to_pylist(), strict=True)
    ]
