"""The linear model as it is served: small integers, laid out for few cache misses."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from partwise.models.classifier.features import (
    MAKER_COLUMN,
    MPN_COLUMN,
    Features,
    cell_scale,
    extract,
)
from partwise.models.classifier.precedents import Precedents
from partwise.models.kernels import forward_only, inlined, kernel, load_word, prefetch
from partwise.models.lanes import LANES, ROWS_AHEAD, above, sum_byte_rows
from partwise.models.text.key_map import look_up
from partwise.models.text.scanner import Tokens

WINDOW = 14.0
"""Classes that score this far below the best have no probability worth computing."""

# What calibration knows about a row, beside its scores.
BIAS, BEST_SCORE, KNOWN_TEXT, KNOWN_MPN, KNOWN_MAKER, HAS_MPN, HAS_MAKER, BREVITY = range(8)
KNOWN_MPN_AND_MAKER, BORROWED_TEXT = 8, 9
"""Borrowed features come from made-up rows, so no real label has put them to the test."""
SIGNALS = 10

STEP = 0.5
"""What one unit of a stored weight is worth. With one step for all, adding needs only integers."""
LOWEST_DENSE, HIGHEST_DENSE = -20, 43
"""Six bits, so that four rows add up within a byte, 32 classes to a vector instruction."""
BLOCK = 2 * LANES
PAIRS = 4

_RARITY_STEP = np.float32(1 / 1024)
_SCORE_STEP = 2.0**-14
_GROUP = 256  # So many weights cannot overflow a 16-bit sum.
_RUNS_AHEAD = 20


@dataclass(frozen=True)
class Scores:
    """Per row, the classes within `WINDOW` of the best, and how far below it each one scores."""

    starts: NDArray[np.int64]
    classes: NDArray[np.int32]
    gaps: NDArray[np.float32]
    signals: NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    """A feature's weights are a row of `dense`, or a run of rows of `sparse`."""

    pilots: NDArray[np.uint16]
    slots: NDArray[np.int64]
    """With `pilots`, the map from a feature to its header; see `build_map` and `pack_headers`."""
    dense: NDArray[np.uint16]
    """See `pack_dense`."""
    sparse: NDArray[np.int16]
    """(rows, PAIRS, 2): a class and its weight, padded with weights of zero."""
    biases: NDArray[np.int32]
    """See `pack_biases`."""
    categories: NDArray[np.int32]
    """The taxonomy index of each class."""
    precedents: Precedents | None = None

    def score(self, tokens: Tokens) -> Scores:
        """A row with no text gets no classes."""
        features, rows = extract(tokens), tokens.rows
        room = rows * len(self.categories) + 1
        scores = Scores(
            np.zeros(rows + 1, np.int64),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
            np.zeros((rows, SIGNALS), np.float32),
        )
        # Room for `_list`, which pads each group, and for looking ahead in what it lists.
        cells, width = len(features.starts) - 1, len(self.biases)
        groups = cells + len(features.keys) // _GROUP
        lists = (
            np.empty(len(features.keys) + 4 * groups + ROWS_AHEAD, np.uint32),
            np.empty(len(features.keys) + _RUNS_AHEAD, np.int64),
            np.empty((groups, 2), np.int32),
            np.empty((cells, 3), np.float32),
        )
        _score(
            (self.pilots, self.slots),
            (self.dense, self.sparse.reshape(-1), self.biases),
            (features.keys, features.starts),
            lists,
            (np.empty(width, np.int32), np.empty(width, np.int16)),
            (scores.starts, scores.classes, scores.gaps, scores.signals),
        )
        if self.precedents is None:
            return scores
        shortlists = (scores.starts, scores.classes, scores.gaps)
        mixed = self.precedents.consult(tokens, shortlists, len(self.categories))
        return Scores(*mixed, scores.signals)

    def contributions(self, features: Features, classes: NDArray[np.int32]) -> NDArray[np.float32]:
        """What each feature adds to the score of its row's class."""
        added = np.empty(len(features.keys), np.float32)
        _contributions(
            (self.pilots, self.slots),
            (self.dense, self.sparse),
            (features.keys, features.starts),
            classes,
            np.empty(len(features.keys), np.int64),
            added,
        )
        return added


def pack_headers(
    starts: NDArray[Any],
    runs: NDArray[Any],
    is_dense: NDArray[Any],
    rarities: NDArray[Any],
    borrowed: NDArray[Any],
) -> NDArray[np.int64]:
    """From the low bits: start (32), rarity (15), borrowed, sparse rows (14), dense, unknown."""
    steps = np.rint(rarities / _RARITY_STEP).clip(1, 0x7FFF).astype(np.int64)
    flags = borrowed.astype(np.int64) << 47 | is_dense.astype(np.int64) << 62
    headers = starts | steps << 32 | runs << 48 | flags
    headers[-1] |= np.iinfo(np.int64).min
    return headers


def pack_biases(biases: NDArray[np.float64], width: int) -> NDArray[np.int32]:
    """What each class's score starts from. The padding can never be the best."""
    steps = np.rint(biases / _SCORE_STEP).astype(np.int32)
    return np.pad(steps, (0, width - len(steps)), constant_values=-(2**30))


def pack_dense(weights: NDArray[np.int16]) -> NDArray[np.uint16]:
    """The first half of the classes in low bytes, the rest in high ones; then a row of zeros."""
    low, high = np.hsplit(weights.clip(LOWEST_DENSE, HIGHEST_DENSE) - LOWEST_DENSE, 2)
    return np.pad(low | high << 8, ((0, 1), (0, 0))).astype(np.uint16)


@inlined
def _is_dense(header: Any) -> Any:
    return header >> 62 & 1


@inlined
def _run(header: Any) -> tuple[Any, Any]:
    """A feature's first row, and how many rows of `sparse` it has."""
    return np.int64(np.uint32(header)), header >> 48 & 0x3FFF


@inlined
def _squared_rarity(header: Any) -> Any:
    rarity = header >> 32 & 0x7FFF
    return rarity * rarity


@inlined
def _factor(column: int, squares: np.float32) -> np.int16:
    """What one unit of a weight adds to a total, in a cell with these squared rarities."""
    return np.int16(cell_scale(column, squares) * (STEP / _SCORE_STEP) + 0.5)


@inlined
def _list(dense: Any, cells: Any, lists: Any) -> None:
    """Sort the headers that `runs` starts with into two lists, without a branch to mispredict.

    `rows` gets the flat starts of rows of `dense`, in whole fours, and `runs` keeps the headers of
    runs. `sizes` counts both for each group of up to `_GROUP` features of a cell. `measures` has
    the squared rarities of each cell's features: of all, and of the known ones. Then it has the
    number of borrowed ones.
    """
    rows, runs, sizes, measures = forward_only(lists[0]), forward_only(lists[1]), lists[2], lists[3]
    group = row = run = 0
    for cell in range(len(cells) - 1):
        squares = unknown = borrowed = 0
        for first in range(cells[cell], cells[cell + 1], _GROUP):
            first_row, first_run = row, run
            for index in range(first, min(first + _GROUP, cells[cell + 1])):
                header = runs[index]
                start, length = _run(header)
                rows[row], runs[run] = start * dense.shape[1], header
                row += _is_dense(header)
                run += length > 0
                squares += _squared_rarity(header)
                unknown += _squared_rarity(header) & header >> 63
                borrowed += header >> 47 & 1
            sizes[group, 0], sizes[group, 1] = row - first_row, run - first_run
            for spare in range(4):
                rows[row + spare] = dense.size - dense.shape[1]
            group, row = group + 1, row + 3 & -4
        measures[cell, 0] = np.float32(squares) * _RARITY_STEP**2
        measures[cell, 1] = np.float32(squares - unknown) * _RARITY_STEP**2
        measures[cell, 2] = borrowed


@inlined
def _add_runs(sparse: Any, runs: Any, count: int, sums: Any) -> None:
    for index in range(count):
        # Rare features' weights are far from the cache, so ask for both ends of a later run.
        start, length = _run(runs[index + _RUNS_AHEAD])
        prefetch(sparse, 2 * PAIRS * start)
        prefetch(sparse, 2 * PAIRS * (start + length) - 1)
        start, length = _run(runs[index])
        for row in range(start, start + length):
            for half in range(PAIRS // 2):  # Two pairs to a load.
                pairs = load_word(sparse, 2 * PAIRS * row + 4 * half)
                sums[np.uint16(pairs)] += np.int16(pairs >> np.uint64(16))
                sums[np.uint16(pairs >> np.uint64(32))] += np.int16(pairs >> np.uint64(48))


@inlined
def _shortlist(totals: NDArray[np.int32], count: int, kept: Any, gaps: Any) -> Any:
    """Append the classes within `WINDOW` of the best: (their new count, the best score)."""
    best = totals[0]
    for index in range(len(totals)):
        best = max(best, totals[index])
    floor = np.int32(best - np.int32(WINDOW / _SCORE_STEP))
    for first in range(0, len(totals), LANES):
        near = above(totals, first, floor)
        while near:
            place = np.uint64(first + trailing_zeros(near))
            kept[count], gaps[count] = place, (totals[place] - best) * _SCORE_STEP
            count += 1
            near &= near - 1
    return count, best * _SCORE_STEP


@kernel
def _score(key_map: Any, weights: Any, features: Any, lists: Any, scratch: Any, out: Any) -> None:
    """All is listed before any is added, so that the adding can ask for weights well ahead."""
    dense, sparse, biases = weights
    keys, cells = features
    rows, runs, sizes, measures = lists
    totals, sums = scratch
    starts, kept, gaps, signals = out
    look_up(key_map, keys, runs)
    _list(dense, cells, lists)
    columns = (len(cells) - 1) // len(signals)
    count = group = next_row = next_run = 0
    for row in range(len(signals)):
        for index in range(len(totals)):
            totals[index] = biases[index]
        text = known_text = borrowed = np.float32(0)
        for column in range(columns):
            cell = row * columns + column
            if cells[cell] == cells[cell + 1]:
                continue
            squares, known = measures[cell, 0], measures[cell, 1]
            factor = _factor(column, squares)
            for _ in range(cells[cell], cells[cell + 1], _GROUP):
                row_count, run_count = sizes[group, 0], sizes[group, 1]
                sum_byte_rows(dense, forward_only(rows[next_row:]), row_count, sums)
                _add_runs(sparse, forward_only(runs[next_run:]), run_count, sums)
                lowest = np.int16(row_count * LOWEST_DENSE)
                for index in range(len(totals)):
                    totals[index] += np.int16(sums[index] + lowest) * factor
                group += 1
                next_row, next_run = next_row + row_count + 3 & -4, next_run + run_count
            if column == MPN_COLUMN:
                signals[row, HAS_MPN], signals[row, KNOWN_MPN] = 1, known / squares
            elif column == MAKER_COLUMN:
                signals[row, HAS_MAKER], signals[row, KNOWN_MAKER] = 1, known / squares
            else:
                text += squares
                known_text += known
                borrowed = max(borrowed, measures[cell, 2] / (cells[cell + 1] - cells[cell]))

        if text > 0 or signals[row, HAS_MPN]:
            count, best = _shortlist(totals, count, kept, gaps)
            signals[row, BIAS], signals[row, BEST_SCORE] = 1, min(best, 24.0) / 12
            signals[row, KNOWN_TEXT] = known_text / text if text > 0 else 0
            signals[row, BREVITY] = 2 / math.sqrt(text + 4)
            signals[row, KNOWN_MPN_AND_MAKER] = signals[row, KNOWN_MPN] * signals[row, KNOWN_MAKER]
            signals[row, BORROWED_TEXT] = min(5 * borrowed, 1)
        starts[row + 1] = count


@inlined
def _weight(dense: Any, sparse: Any, header: Any, wanted: int) -> int:
    """A feature's weight for one class."""
    start, length = _run(header)
    if _is_dense(header):
        byte, place = divmod(wanted, dense.shape[1])
        return (np.int64(dense[start, place]) >> 8 * byte & 0xFF) + LOWEST_DENSE
    weight = 0
    for row in range(start, start + length):
        for pair in range(PAIRS):
            weight += sparse[row, pair, 1] * (sparse[row, pair, 0] == wanted)
    return weight


@kernel
def _contributions(
    key_map: Any, weights: Any, features: Any, classes: Any, headers: Any, added: Any
) -> None:
    dense, sparse = weights
    keys, cells = features
    look_up(key_map, keys, headers)
    columns = (len(cells) - 1) // len(classes)
    for cell in range(len(cells) - 1):
        squares = 0
        for header in headers[cells[cell] : cells[cell + 1]]:
            squares += _squared_rarity(header)
            prefetch(sparse, 2 * PAIRS * _run(header)[0])
        factor = _factor(cell % columns, np.float32(squares) * _RARITY_STEP**2)
        wanted = classes[cell // columns]
        for index in range(cells[cell], cells[cell + 1]):
            added[index] = _weight(dense, sparse, headers[index], wanted) * factor * _SCORE_STEP
