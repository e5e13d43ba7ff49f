"""The words behind a decision: what each one added to the score of the predicted category."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
from partwise.models.kernels import kernel
from partwise.models.text.scanner import Tokens

_MOST_WORDS = 5
_NOTICEABLE = 0.05


def explain(model: Model, parts: pa.Table, predicted: NDArray[np.int32]) -> pa.Array:
    """For each part, its strongest evidence first, as in `Schottky (+6.1); 40V (+0.4)`."""
    classes = _speakers(model)[predicted]
    pieces, first = [], 0
    for tokens in scan_parts(parts, model.fields):
        features, weights = extract(tokens), np.zeros(len(tokens.tokens))
        added = model.weights.contributions(features, classes[first : first + tokens.rows])
        _credit((features.starts, features.tokens, added), tokens.starts, tokens.rows, weights)
        pieces.append(_evidence(tokens, weights))
        first += tokens.rows
    return pa.chunked_array(pieces, pa.string()).combine_chunks()


def _speakers(model: Model) -> NDArray[np.int32]:
    """Each category's class. Of those merged into one, the class with the most weights."""
    categories = model.weights.categories
    order = np.arange(len(categories))
    if len(set(categories.tolist())) < len(categories):
        sizes = np.bincount(model.weights.sparse[:, 0, 0], minlength=len(categories))
        order = np.argsort(sizes[: len(categories)])
    class_of = np.zeros(len(model.taxonomy) + 1, np.int32)
    class_of[categories[order]] = order
    return class_of


def _evidence(tokens: Tokens, weights: NDArray[np.float64]) -> pa.Array:
    """A phrase is one token, or a maker's whole name. Those that are written alike add up."""
    makers = MAKER_COLUMN * tokens.rows
    opens = np.ones(len(weights) + 1, np.bool_)
    opens[tokens.starts[makers] : tokens.starts[makers + tokens.rows]] = False
    opens[tokens.starts] = True
    bounds = np.flatnonzero(opens)
    phrases = tokens.sources(bounds[:-1], bounds[1:] - 1).dictionary_encode()
    distinct = len(phrases.dictionary)

    starts = np.zeros(tokens.rows + 1, np.int32)
    room = tokens.rows * _MOST_WORDS
    chosen, totals = np.empty(room, np.int32), np.empty(room)
    _strongest(
        (phrases.indices.to_numpy(), bounds, weights),
        np.searchsorted(bounds, tokens.starts),
        np.zeros(distinct),
        (starts, chosen, totals),
    )
    tenths = pa.array(np.rint(10 * totals[: starts[-1]])).dictionary_encode()
    figures = [f"(+{each / 10:.1f})" for each in tenths.dictionary.to_pylist()]
    items = pc.binary_join_element_wise(
        phrases.dictionary.take(chosen[: starts[-1]]),
        pa.array(figures, pa.string()).take(tenths.indices),
        " ",
    )
    return pc.binary_join(pa.ListArray.from_arrays(starts, items), "; ")


@kernel
def _credit(features: Any, cells: Any, rows: int, weights: Any) -> None:
    """Give each token what its features added, and an even share of what its whole cell did."""
    starts, sources, added = features
    columns = (len(cells) - 1) // rows
    for row in range(rows):
        for column in range(columns):
            cell = column * rows + row
            # With no part number of its own, a part borrows one from its description.
            if column == MPN_COLUMN and cells[cell] == cells[cell + 1]:
                cell = DESCRIPTION_COLUMN * rows + row
            own, shared = weights[cells[cell] : cells[cell + 1]], 0.0
            for index in range(starts[row * columns + column], starts[row * columns + column + 1]):
                if sources[index] == WHOLE_CELL:
                    shared += added[index]
                else:
                    own[sources[index]] += added[index]
            for index in range(len(own)):
                own[index] += shared / len(own)


@kernel
def _strongest(phrases: Any, cells: Any, sums: Any, out: Any) -> None:
    """List each row's best phrases. `sums` has a zero for each distinct phrase, and is left so."""
    codes, bounds, weights = phrases
    starts, chosen, totals = out
    rows = len(starts) - 1
    for row in range(rows):
        for cell in range(row, len(cells) - 1, rows):
            for phrase in range(cells[cell], cells[cell + 1]):
                for token in range(bounds[phrase], bounds[phrase + 1]):
                    sums[codes[phrase]] += weights[token]
        first = end = np.int64(starts[row])
        for cell in range(row, len(cells) - 1, rows):
            for code in codes[cells[cell] : cells[cell + 1]]:
                total, sums[code] = sums[code], 0
                full = end - first == _MOST_WORDS
                if total < _NOTICEABLE or (full and total <= totals[end - 1]):
                    continue
                end += not full
                place = end - 1
                while place > first and total > totals[place - 1]:
                    chosen[place], totals[place] = chosen[place - 1], totals[place - 1]
                    place -= 1
                chosen[place], totals[place] = code, total
        starts[row + 1] = end
