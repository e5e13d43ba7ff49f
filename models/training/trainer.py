"""Labelled parts in, a calibrated model out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import tee
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.acceptance import MIN_EXAMPLES, accept
from partwise.models.classifier.decisions import Decisions
from partwise.models.classifier.features import columns_for, scan_parts
from partwise.models.classifier.model import Model, new_version, ranked
from partwise.models.classifier.precedents import terms_of
from partwise.models.classifier.ranking import Tree
from partwise.models.classifier.thresholds import DEFAULT_BETA, HeldOut, best_for_f_beta
from partwise.models.classifier.weights import Weights
from partwise.models.text.vectors import WordVectors
from partwise.models.training.blending import BLENDS, second_is_better
from partwise.models.training.calibration import Trials, calibrate, cautious, trials
from partwise.models.training.crew import Progress, crew
from partwise.models.training.examples import Examples
from partwise.models.training.fitting import Device, fit, on_cpu
from partwise.models.training.folds import Folds, codes
from partwise.models.training.known_series import known_series
from partwise.models.training.labelled import Labelled, check_labelled
from partwise.models.training.precedents import index_precedents
from partwise.models.training.rewording import Rewriter
from partwise.models.training.statistics import NO_MAKER
from partwise.models.training.unchecked import evidence, evidence_notes
from partwise.models.training.word_vectors import learn_word_vectors
from partwise.schemas.errors import InputError
from partwise.schemas.parts import MANUFACTURER, RESERVED, UNCHECKED
from partwise.schemas.taxonomy import Taxonomy

SEED = 0
ENOUGH_ROWS = 200
_CALIBRATION_ROWS, _CALIBRATION_SCORES = 40_000, 20_000_000


@dataclass(frozen=True)
class Trained:
    model: Model
    parts: pa.Table
    """Every usable labelled row."""
    reserved: NDArray[np.bool_]
    """The permanent hold-out: rows that no version trains on, for comparing versions."""
    unchecked: NDArray[np.bool_]
    held_out_rows: NDArray[np.int64]
    """The rows of `parts` behind `model.held_out` and `held_out_decisions`."""
    held_out_decisions: Decisions
    grouped_by: str | None
    """The column whose values were held out whole, if any."""
    blend: float
    """See `blending`."""
    notes: list[str]

    @property
    def labelled_rows(self) -> pa.Table:
        """What is stored for retraining."""
        rows = self.parts.append_column(RESERVED, pa.array(self.reserved))
        return rows.append_column(UNCHECKED, [self.unchecked]) if self.unchecked.any() else rows

    def traded_off(self, beta: float | None, precision: float | None) -> "Trained":
        model = self.model.traded_off(beta, precision)
        decisions = Decisions.joined([self.held_out_decisions])
        accept(decisions, model.thresholds, model.examples, model.tree)
        return replace(self, model=model, held_out_decisions=decisions)


class Learner:
    """Fits weights to any subset of some labelled rows, which are scanned only once."""

    def __init__(self, labelled: Labelled, device: Device = on_cpu) -> None:
        self._device = device
        self.labelled = labelled
        self.tree = Tree.of(labelled.taxonomy)
        self.rewriter = Rewriter(labelled.taxonomy, labelled.truth, SEED)
        made_up, truth, donors = self.rewriter.for_training(labelled.parts, labelled.truth)
        series, series_truth = known_series(labelled.parts, labelled.truth, labelled.taxonomy, SEED)
        truth = np.concatenate([truth, series_truth])
        makers = _makers(labelled)
        self._shares = np.concatenate(
            [_evened_out(labelled, makers) * labelled.weights, np.ones(len(truth))]
        )
        self._origins = np.concatenate(
            [np.arange(len(labelled.truth)), donors, np.full(len(series), -1)]
        )
        self._examples = Examples.of(
            pa.concat_tables([labelled.parts, made_up, series]),
            np.concatenate([labelled.truth, truth]),
            labelled.fields,
            # A verdict teaches mostly through its maker's own series, so those are never hidden.
            np.where(labelled.selected, NO_MAKER, makers),
        )

    def fit(
        self, rows: NDArray[np.int64], step: str, progress: Progress, blend: float = BLENDS[0]
    ) -> Weights:
        return self.fit_blends(rows, step, progress, (blend,))[blend]

    def fit_blends(
        self,
        rows: NDArray[np.int64],
        step: str,
        progress: Progress,
        blends: Sequence[float] = BLENDS,
    ) -> dict[float, Weights]:
        """Rows made up from real ones are used only with them, so nothing held out leaks."""
        chosen = np.flatnonzero(np.isin(self._origins, rows) | (self._origins < 0))
        shares, report = self._shares[chosen], partial(progress, step)
        return fit(self._examples, chosen, shares, self.tree, SEED, report, self._device, blends)

    def with_precedents(self, weights: Weights, rows: NDArray[np.int64]) -> Weights:
        """`weights` were fitted to the same rows."""
        keys, contexts = (each[rows] for each in self._terms)
        classes = np.searchsorted(weights.categories, self.labelled.truth[rows])
        precedents = index_precedents(keys, contexts, classes, self.labelled.weights[rows])
        return replace(weights, precedents=precedents)

    @cached_property
    def _terms(self) -> list[NDArray[np.uint64]]:
        chunks = map(terms_of, scan_parts(self.labelled.parts, self.labelled.fields))
        return [np.concatenate(pieces) for pieces in zip(*chunks, strict=True)]


def _makers(labelled: Labelled) -> NDArray[np.int64]:
    if MANUFACTURER not in labelled.parts.column_names:
        return np.full(len(labelled.truth), NO_MAKER)
    names = labelled.parts[MANUFACTURER]
    return np.where(names.is_valid().to_numpy(), codes(names), NO_MAKER)


def _evened_out(labelled: Labelled, makers: NDArray[np.int64]) -> NDArray[np.float64]:
    """How often to show each row, so that one maker's huge series does not define a category."""
    pairs = makers * len(labelled.taxonomy) + labelled.truth
    _, series, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    shares = np.maximum(sizes[series], 20) ** -0.5
    return np.where(makers != NO_MAKER, shares / shares.mean(), 1)


def train(
    parts: pa.Table,
    *,
    taxonomy: Taxonomy | None = None,
    progress: Progress | None = None,
    word_vectors: WordVectors | None = None,
    device: Device | None = None,
) -> Trained:
    """Learn from a table of parts with a `category` column. The same rows give the same model.

    See `schemas.parts` for columns that mark rows. Word vectors are learned unless given.
    """
    progress = progress or (lambda step, done, total: None)
    progress("Reading the text", 0, 1)
    labelled = check_labelled(parts, taxonomy)
    learner = Learner(labelled, device or on_cpu)
    progress("Reading the text", 1, 1)

    reserved = labelled.reserved
    rows = np.flatnonzero(~reserved)
    usual, folds = evidence(labelled, SEED)
    splits = _splits(rows, usual, folds)
    with crew(progress) as (threads, report):
        fitting = [
            threads.submit(
                learner.fit_blends, others, f"Holding out part {number} of {len(splits)}", report
            )
            for number, (_, others) in enumerate(splits, 1)
        ]
        final = threads.submit(learner.fit_blends, rows, "Learning from every row", report)
        if word_vectors is None:
            report("Learning word vectors", 0, 1)
            word_vectors = learn_word_vectors(labelled.parts, labelled.fields, SEED)
            report("Learning word vectors", 1, 1)
        blend, fitted = _chosen(learner, usual, splits, [each.result() for each in fitting])
        calibration, held, decisions = _calibrated(learner, usual, folds, fitted)
        weights = final.result()[blend]
    if any(each.precedents for _, each in fitted):
        weights = learner.with_precedents(weights, rows)
    held_out = HeldOut(
        labelled.truth[usual[held]],
        decisions.predicted,
        decisions.confidence,
        decisions.level_probabilities,
        folds.unseen_group[held],
        folds.cluster[held],
    )
    examples = learner.tree.subtree_totals(labelled.truth[rows])
    thresholds = best_for_f_beta(held_out, DEFAULT_BETA, examples, learner.tree)
    accept(decisions, thresholds, examples, learner.tree)
    model = Model(
        version=new_version(),
        taxonomy=labelled.taxonomy,
        fields=labelled.fields,
        filled=_filled(labelled),
        weights=weights,
        calibration=calibration,
        thresholds=thresholds,
        beta=DEFAULT_BETA,
        precision=None,
        examples=examples,
        held_out=held_out,
        word_vectors=word_vectors,
    )
    notes = labelled.notes + evidence_notes(labelled, usual)
    notes += _shortages(model, len(labelled.truth))
    marks = (reserved, labelled.unchecked)
    return Trained(
        model, labelled.parts, *marks, usual[held], decisions, folds.grouped_by, blend, notes
    )


class _Split(NamedTuple):
    held: NDArray[np.int64]
    """A fold's places in the `usual` rows, which the folds divide."""
    others: NDArray[np.int64]
    """The rows to train on without it."""


def _splits(rows: NDArray[np.int64], usual: NDArray[np.int64], folds: Folds) -> list[_Split]:
    splits = []
    for fold in range(folds.count):
        held = np.flatnonzero(folds.fold == fold)
        others = np.setdiff1d(rows, usual[held], assume_unique=True)
        if len(held) and len(others):
            splits.append(_Split(held, others))
    if len(usual) and not splits:
        raise InputError("Every row has the same text, so there is nothing to learn from.")
    return splits


def _chosen(
    learner: Learner,
    usual: NDArray[np.int64],
    splits: list[_Split],
    fitted: list[dict[float, Weights]],
) -> tuple[float, list[tuple[NDArray[np.int64], Weights]]]:
    """The blend that held-out rows favour, and each fold's places with its weights.

    Those have precedents if the same rows favour that.
    """
    labelled = learner.labelled
    tests = [(labelled.parts.take(usual[held]), labelled.truth[usual[held]]) for held, _ in splits]
    is_better = partial(second_is_better, labelled.fields, learner.tree, tests)
    light, heavy = ([blends[blend] for blends in fitted] for blend in BLENDS)
    blend, plain = (BLENDS[1], heavy) if is_better(light, heavy) else (BLENDS[0], light)
    # A fold's precedents are indexed once, and only if the comparison or the result needs them.
    tried, kept = tee(map(learner.with_precedents, plain, (split.others for split in splits)))
    chosen = kept if is_better(plain, tried) else plain
    return blend, [(split.held, weights) for split, weights in zip(splits, chosen, strict=True)]


def _calibrated(
    learner: Learner,
    usual: NDArray[np.int64],
    folds: Folds,
    fitted: list[tuple[NDArray[np.int64], Weights]],
) -> tuple[NDArray[np.float32], NDArray[np.int64], Decisions]:
    """The calibration, the held-out places in `usual`, and their calibrated predictions."""
    if not fitted:
        return cautious(), usual, Decisions.blank(0, learner.tree.depth, 0)
    labelled = learner.labelled
    random = np.random.default_rng(SEED)
    most = min(_CALIBRATION_ROWS, _CALIBRATION_SCORES // len(labelled.taxonomy)) // folds.count
    scored = list[Trials]()
    for held, weights in fitted:
        sample = usual[random.permutation(held)[:most]]
        parts, truth = labelled.parts.take(sample), labelled.truth[sample]
        scored += trials(weights, parts, truth, labelled.fields, learner.rewriter)
    calibration = calibrate(scored)
    pieces = [
        ranked(
            labelled.parts.take(usual[held]), labelled.fields, weights, calibration, learner.tree
        )
        for held, weights in fitted
    ]
    return calibration, np.concatenate([held for held, _ in fitted]), Decisions.joined(pieces)


def _filled(labelled: Labelled) -> tuple[str, ...]:
    parts = labelled.parts
    present = (name for name in columns_for(labelled.fields) if name in parts.column_names)
    return tuple(name for name in present if parts[name].null_count < len(parts) / 2)


def _shortages(model: Model, rows: int) -> list[str]:
    notes = []
    if rows < ENOUGH_ROWS:
        notes.append(
            f"{rows} labelled rows are too few to measure precision well, so expect most parts "
            f"to go to review. Label at least {ENOUGH_ROWS}."
        )
    leaves = model.tree.leaves & ~model.tree.retired
    thin = np.flatnonzero(leaves & (model.examples < MIN_EXAMPLES))
    if len(thin):
        notes.append(
            f"{len(thin):,} of {leaves.sum():,} leaves have too few examples (under "
            f"{MIN_EXAMPLES}), such as {model.taxonomy.names[thin[0]]!r}. "
            "They are suggested for review, never accepted."
        )
    return notes
