"""The words behind a decision: what each one added to the score of the predicted category."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.features import (
    DESCRIPTION_COLUMN,
    MAKER_COLUMN,
    MPN_COLUMN,
    WHOLE_CELL,
    extract,
    scan_parts,
)
from partwise.models.classifier.model import Model
from partwise.models.text.scanner import Tokens

MOST_WORDS = 5
_NOTICEABLE = 0.05


class Evidence(NamedTuple):
    words: str
    """As they stand in the part's text."""
    weight: float


def explain(model: Model, parts: pa.Table, predicted: NDArray[np.int32]) -> list[list[Evidence]]:
    """For each part, the strongest evidence for its predicted category, strongest first."""
    count = len(model.weights.categories)
    # Of classes merged into one category, the one with the most weights speaks for it.
    by_size = np.argsort(np.bincount(model.weights.sparse[:, 0, 0], minlength=count)[:count])
    class_of = np.zeros(len(model.taxonomy) + 1, np.int32)
    class_of[model.weights.categories[by_size]] = by_size
    classes = class_of[predicted]
    explanations: list[list[Evidence]] = []
    for tokens in scan_parts(parts, model.fields):
        first = len(explanations)
        weights = _token_weights(model, tokens, classes[first : first + tokens.rows]).tolist()
        explanations += [_strongest(tokens, weights, row) for row in range(tokens.rows)]
    return explanations


def _token_weights(model: Model, tokens: Tokens, classes: NDArray[np.int32]) -> NDArray[Any]:
    features = extract(tokens)
    added = model.weights.contributions(features, classes)
    sizes = np.diff(tokens.starts)
    owners = np.repeat(np.arange(len(features.starts) - 1), np.diff(features.starts))
    rows, columns = np.divmod(owners, features.columns)
    # With no part number of its own, a part borrows one from its description.
    borrowed = (columns == MPN_COLUMN) & (sizes[MPN_COLUMN * tokens.rows + rows] == 0)
    cells = np.where(borrowed, DESCRIPTION_COLUMN, columns) * tokens.rows + rows
    whole = features.tokens == WHOLE_CELL
    own = np.bincount(
        (tokens.starts[cells] + features.tokens)[~whole], added[~whole], len(tokens.tokens)
    )
    shared = np.bincount(cells[whole], added[whole], len(sizes))
    return own + np.repeat(shared / np.maximum(sizes, 1), sizes)


def _strongest(tokens: Tokens, weights: list[float], row: int) -> list[Evidence]:
    totals: dict[str, float] = {}
    for column in range(tokens.columns):
        cell = tokens.of_cell(column, row)
        phrases = [cell] if column == MAKER_COLUMN else [range(at, at + 1) for at in cell]
        for phrase in filter(None, phrases):
            words = tokens.source(column, row, phrase)
            totals[words] = totals.get(words, 0) + sum(weights[at] for at in phrase)
    strongest = sorted(totals.items(), key=lambda entry: -entry[1])[:MOST_WORDS]
    return [Evidence(words, weight) for words, weight in strongest if weight >= _NOTICEABLE]
