"""A trained model: one pure function from a batch of parts to decisions."""

import dataclasses
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.acceptance import accept
from partwise.models.classifier.decisions import Decisions
from partwise.models.classifier.features import MAKER_COLUMN, scan_parts
from partwise.models.classifier.ranking import Tree, probabilities, rank
from partwise.models.classifier.thresholds import (
    HeldOut,
    best_for_f_beta,
    check_trade_off,
    lowest_for_precision,
)
from partwise.models.classifier.weights import Weights
from partwise.models.text.vectors import WordVectors
from partwise.schemas.parts import DESCRIPTION
from partwise.schemas.taxonomy import Taxonomy


@dataclass(frozen=True)
class Model:
    version: str
    taxonomy: Taxonomy
    fields: tuple[str, ...]
    """The further fields that it was trained on, beside description, mpn and manufacturer."""
    filled: tuple[str, ...]
    """The columns that most training rows had a value in."""
    weights: Weights
    calibration: NDArray[np.float32]
    thresholds: NDArray[np.float32]
    """Per category; infinite for one that is never accepted."""
    beta: float
    precision: float | None
    """The precision that the thresholds promise. Without one, they maximise F-beta."""
    examples: NDArray[np.int64]
    """Training rows per category, its subtree included."""
    held_out: HeldOut
    word_vectors: WordVectors

    @property
    def vectors_version(self) -> str:
        return self.word_vectors.version

    @property
    def dimensions(self) -> int:
        return self.word_vectors.dimensions

    @cached_property
    def tree(self) -> Tree:
        return Tree.of(self.taxonomy)

    def decide(self, parts: pa.Table | pa.RecordBatch, *, embed: bool = True) -> Decisions:
        """Classify a table of parts. A row's result does not depend on the rest of the batch."""
        vectors = self.word_vectors if embed else None
        decisions = ranked(parts, self.fields, self.weights, self.calibration, self.tree, vectors)
        accept(decisions, self.thresholds, self.examples, self.tree)
        return decisions

    def warm_up(self) -> None:
        """Load the kernels and build the words' table now, rather than on the first batch."""
        self.decide(pa.table({DESCRIPTION: ["1 µF"]}))

    def traded_off(self, beta: float | None = None, precision: float | None = None) -> "Model":
        """This model with other thresholds, found from its held-out predictions."""
        check_trade_off(beta, precision)
        if precision is not None:
            thresholds = lowest_for_precision(self.held_out, precision, self.examples, self.tree)
            return dataclasses.replace(self, thresholds=thresholds, precision=precision)
        if beta is not None:
            thresholds = best_for_f_beta(self.held_out, beta, self.examples, self.tree)
            return dataclasses.replace(self, thresholds=thresholds, beta=beta, precision=None)
        return self


def new_version() -> str:
    """Names sort by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def ranked(
    parts: pa.Table | pa.RecordBatch,
    fields: tuple[str, ...],
    weights: Weights,
    calibration: NDArray[np.float32],
    tree: Tree,
    word_vectors: WordVectors | None = None,
) -> Decisions:
    """Scan, score, rank and embed in one pass. Acceptance is left to fill in."""
    dimensions = word_vectors.dimensions if word_vectors else 0
    decisions = Decisions.blank(len(parts), tree.depth, dimensions)
    first = 0
    for tokens in scan_parts(parts, fields):
        chunk = decisions[first : first + tokens.rows]
        rank(weights.score(tokens), weights.categories, calibration, tree, chunk)
        if word_vectors:
            word_vectors.embed(tokens, MAKER_COLUMN, chunk.vectors)
        first += tokens.rows
    return decisions


def class_probabilities(model: Model, parts: pa.Table) -> NDArray[np.float64]:
    """(rows, categories): the probability that each category is a part's whole label."""
    table = np.zeros((len(parts), len(model.taxonomy)))
    first = 0
    for tokens in scan_parts(parts, model.fields):
        scores = model.weights.score(tokens)
        rows = first + np.repeat(np.arange(tokens.rows), np.diff(scores.starts))
        categories = model.weights.categories[scores.classes[: len(rows)]]
        np.add.at(table, (rows, categories), probabilities(scores, model.calibration))
        first += tokens.rows
    return table
