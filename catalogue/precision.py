"""The precision of accepted answers: live, from audits, and on the model's held-out rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

import numpy as np
from scipy.special import betaincinv

from partwise.models.classifier.decisions import Status
from partwise.models.classifier.model import Model
from partwise.schemas.evaluation import Estimate
from partwise.schemas.taxonomy import NO_CATEGORY
from partwise.store.postgres.audits import AuditRow
from partwise.store.postgres.categories import Categories
from partwise.store.postgres.intake import OTHER_SOURCES

DEEPEST = "deepest"
"""Stands beside the levels for each part's whole accepted path, however deep it goes."""
NAMED_SOURCES = 200
_NAMED_MODELS = 20
_TAIL = 0.025


class Outcome(StrEnum):
    RIGHT = auto()
    WRONG = auto()
    UNCLEAR = auto()
    UNANSWERED = auto()
    WITHDRAWN = auto()


@dataclass
class Sample:
    """The audits of one slice of the catalogue. Each stands for 1/probability answers."""

    weights: dict[Outcome, list[float]] = field(default_factory=lambda: defaultdict(list))

    def add(self, outcome: Outcome, probability: float) -> None:
        self.weights[outcome].append(1 / probability)

    def count(self, outcome: Outcome) -> int:
        return len(self.weights[outcome])

    @property
    def effective_size(self) -> float:
        """How many equally likely audits would say as much as the judged ones do (Kish)."""
        judged = np.array(self.weights[Outcome.RIGHT] + self.weights[Outcome.WRONG])
        return float(judged.sum() ** 2 / (judged @ judged)) if len(judged) else 0.0

    def precision(self) -> Estimate:
        """The weighted share that is right, with a 95% interval; all None if nothing is judged.

        With equal weights the interval is Clopper and Pearson's. Each of their bounds supposes one
        more audit against it; here that audit has the greatest weight, since errors may hide
        among the answers that are least often drawn.
        """
        right, wrong = self.weights[Outcome.RIGHT], self.weights[Outcome.WRONG]
        if not right and not wrong:
            return Estimate()
        heaviest = max(max(weights) for weights in self.weights.values() if weights)
        share = sum(right) / (sum(right) + sum(wrong))
        low = _quantile(right, [*wrong, heaviest], _TAIL) if right else 0.0
        high = _quantile([*right, heaviest], wrong, 1 - _TAIL) if wrong else 1.0
        return Estimate(share, min(low, share), max(high, share))


def _quantile(right: list[float], wrong: list[float], level: float) -> float:
    """Of R / (R + W), each a gamma variable with the mean and variance of its weighted count."""
    (right_shape, right_scale), (wrong_shape, wrong_scale) = _gamma(right), _gamma(wrong)
    point = float(betaincinv(right_shape, wrong_shape, level))
    return right_scale * point / (right_scale * point + wrong_scale * (1 - point))


def _gamma(weights: list[float]) -> tuple[float, float]:
    mean, variance = sum(weights), sum(weight * weight for weight in weights)
    return mean * mean / variance, variance / mean


def judge(claim: list[int], audit: AuditRow, answer: list[int]) -> Outcome:
    """What an audit says about one level of the accepted path. Paths run from the top down."""
    if audit.answer is None:
        return Outcome.WITHDRAWN if audit.withdrawn else Outcome.UNANSWERED
    if audit.answer == "not_enough_information":
        return Outcome.UNCLEAR
    if answer[: len(claim)] == claim:
        return Outcome.RIGHT
    if audit.answer == "parent_only" and claim[: len(answer)] == answer:
        return Outcome.UNCLEAR
    return Outcome.WRONG


@dataclass(frozen=True)
class Samples:
    """Keyed by the values of their metrics' labels."""

    levels: dict[tuple[str, ...], Sample]
    categories: dict[tuple[str, ...], Sample]
    """By id and level. A category includes everything under it."""
    sources: dict[tuple[str, ...], Sample]
    models: dict[tuple[str, ...], Sample]


def sample_slices(audits: Sequence[AuditRow], categories: Categories) -> Samples:
    """Judge audits under today's taxonomy, so that they follow renames, moves and merges."""
    taxonomy = categories.taxonomy
    sources = dict(Counter(audit.source for audit in audits).most_common(NAMED_SOURCES))
    models = sorted({audit.model_version for audit in audits})[-_NAMED_MODELS:]
    samples = Samples(*(defaultdict(Sample) for _ in range(4)))
    for audit in audits:
        accepted = taxonomy.lineage(categories.find_id(audit.accepted_id))
        # The catalogue no longer shows such an answer, and no reviewer could confirm it.
        if accepted and taxonomy[accepted[-1]].retired:
            continue
        answer = taxonomy.lineage(categories.find_id(audit.answer_id or ""))
        for level in range(1, len(accepted) + 1):
            claim = accepted[:level]
            category = samples.categories[taxonomy[claim[-1]].id, str(level)]
            slices = [samples.levels[str(level),], category]
            if claim == accepted:
                source = audit.source if audit.source in sources else OTHER_SOURCES
                slices += [samples.levels[DEEPEST,], samples.sources[source,]]
                if audit.model_version in models:
                    slices.append(samples.models[audit.model_version,])
            outcome = judge(claim, audit, answer)
            for sample in slices:
                sample.add(outcome, audit.probability)
    return samples


@dataclass(frozen=True)
class HeldOutFigures:
    """What a model's thresholds achieved on rows that it had not trained on."""

    coverage: float | None
    levels: list[tuple[str, int, int]]
    """Each level, the answers accepted at it, and how many of those were right."""
    categories: list[tuple[str, str, int, int]]
    """The same, after a category's id. Those with no accepted answer are left out."""


def held_out_figures(model: Model) -> HeldOutFigures:
    decisions = model.held_out.decide(model.thresholds, model.examples, model.tree)
    claimed = model.tree.lineages[decisions.accepted]
    made = claimed != NO_CATEGORY
    right = made & (claimed == model.tree.lineages[model.held_out.truth])
    some = made[:, 0]
    levels = [(DEEPEST, int(some.sum()), int((some & (right == made).all(axis=1)).sum()))]
    for level in range(model.tree.depth):
        levels.append((str(level + 1), int(made[:, level].sum()), int(right[:, level].sum())))

    def categories() -> Iterator[tuple[str, str, int, int]]:
        taxonomy = model.taxonomy
        claims, hits = (
            np.bincount(claimed[each], minlength=len(taxonomy)) for each in (made, right)
        )
        for index in np.flatnonzero(claims).tolist():
            level = str(taxonomy.depths[index])
            yield taxonomy[index].id, level, int(claims[index]), int(hits[index])

    coverage = float(np.mean(decisions.status == Status.ACCEPTED)) if len(decisions) else None
    return HeldOutFigures(coverage, [each for each in levels if each[1]], list(categories()))
