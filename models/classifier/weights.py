"""The linear model as it is served: small integers, laid out for few cache misses."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from partwise.models.classifier.features import MAKER_COLUMN, MPN_COLUMN, Features, cell_scale
from partwise.models.kernels import forward_only, inlined, kernel, load_word, prefetch
from partwise.models.lanes import LANES, above, sum_byte_rows
from partwise.models.text.key_map import collect, request

WINDOW = 14.0
"""Classes that score this far below the best have no probability worth computing."""

# What calibration knows about a row, beside its scores.
BIAS, BEST_SCORE, KNOWN_TEXT, KNOWN_MPN, KNOWN_MAKER, HAS_MPN, HAS_MAKER, BREVITY = range(8)
SIGNALS = 8

STEP = 0.5
"""What one unit of a stored weight is worth. With one step for all, adding needs only integers."""
LOWEST_DENSE, HIGHEST_DENSE = -20, 43
"""Six bits, so that four rows add up within a byte, 32 classes to a vector instruction."""
BLOCK = 2 * LANES
PAIRS = 4
USUAL_RUN = 4
"""With few classes no run is longer, and the loop over a run is never mispredicted."""

_RARITY_STEP = np.float32(1 / 1024)
_SCORE_STEP = 2.0**-14
_GROUP = 256  # So many weights cannot overflow a 16-bit sum.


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

    def score(self, features: Features) -> Scores:
        """A row with no text gets no classes."""
        rows = (len(features.starts) - 1) // features.columns
        room = rows * len(self.categories) + 1
        scores = Scores(
            np.zeros(rows + 1, np.int64),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
            np.zeros((rows, SIGNALS), np.float32),
        )
        out = (scores.starts, scores.classes, scores.gaps, scores.signals)
        _score(*self._arguments(features), self.biases, out)
        return scores

    def contributions(self, features: Features, classes: NDArray[np.int32]) -> NDArray[np.float32]:
        """What each feature adds to the score of its row's class."""
        added = np.zeros(len(features.keys), np.float32)
        _contributions(*self._arguments(features), classes, added)
        return added

    def _arguments(self, features: Features) -> tuple[Any, Any, Any, Any]:
        """For either kernel: the map, the weights, the features with room for headers, scratch."""
        width = 2 * self.dense.shape[1]
        rows, runs = np.empty(_GROUP + 4, np.uint32), np.empty(_GROUP * width // PAIRS, np.uint32)
        return (
            (self.pilots, self.slots),
            (self.dense, self.sparse.reshape(-1)),
            (features.keys, features.starts, np.empty(len(features.keys), np.int64)),
            (np.empty(width, np.int32), np.empty(width, np.int16), rows, runs),
        )


def pack_headers(
    starts: NDArray[Any], runs: NDArray[Any], is_dense: NDArray[Any], rarities: NDArray[Any]
) -> NDArray[np.int64]:
    """From the low bits up: start (32), rarity (16), rows of `sparse` (14), dense, unknown."""
    steps = np.rint(rarities / _RARITY_STEP).clip(1, 0x7FFF).astype(np.int64)
    headers = starts | steps << 32 | runs << 48 | is_dense.astype(np.int64) << 62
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
def _measure(headers: NDArray[np.int64]) -> tuple[Any, Any]:
    """The squared rarities of a cell's features: of all, and of the known ones."""
    squares = unknown = np.int64(0)
    for index in range(len(headers)):
        rarity = np.uint16(headers[index] >> 32)
        square = np.int64(rarity) * np.int64(rarity)
        squares += square
        unknown += square & headers[index] >> 63
    return np.float32(squares) * _RARITY_STEP**2, np.float32(squares - unknown) * _RARITY_STEP**2


@inlined
def _add(arrays: Any, headers: NDArray[np.int64], scale: np.float32, scratch: Any) -> None:
    """Add up to `_GROUP` features' weights, times `scale`, to the totals."""
    dense, sparse = arrays
    totals, sums = scratch[:2]
    rows, runs = forward_only(scratch[2]), forward_only(scratch[3])
    row_count = run_count = np.uint64(0)
    for index in range(len(headers)):  # Sorted into two lists without a branch to mispredict.
        header = headers[index]
        start, length = np.uint32(header), header >> 48 & 0x3FFF
        rows[row_count] = start * dense.shape[1]
        row_count += np.uint64(header >> 62 & 1)
        for offset in range(USUAL_RUN):
            runs[run_count + np.uint64(offset)] = start + offset
        for offset in range(USUAL_RUN, length):
            runs[run_count + np.uint64(offset)] = start + offset
        run_count += np.uint64(length)
    for spare in range(4):
        rows[row_count + np.uint64(spare)] = dense.size - dense.shape[1]

    sum_byte_rows(dense, rows, np.int64(row_count), sums)
    for run in range(run_count):
        for half in range(PAIRS // 2):  # Two pairs to a load.
            pairs = load_word(sparse, 2 * PAIRS * runs[run] + 4 * half)
            sums[np.uint16(pairs)] += np.int16(pairs >> np.uint64(16))
            sums[np.uint16(pairs >> np.uint64(32))] += np.int16(pairs >> np.uint64(48))
    factor = np.int16(scale * (STEP / _SCORE_STEP) + 0.5)
    lowest = np.int16(np.int64(row_count) * LOWEST_DENSE)
    for index in range(len(totals)):
        totals[index] += np.int16(sums[index] + lowest) * factor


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
def _score(key_map: Any, arrays: Any, features: Any, scratch: Any, biases: Any, out: Any) -> None:
    keys, cells, headers = features
    starts, kept, gaps, signals = out
    totals, rows = scratch[0], len(signals)
    columns = (len(cells) - 1) // rows
    count = 0
    for row in range(-2, rows):
        # Rare features are far from the cache. Their slots are asked for two rows ahead, and their
        # weights one row ahead, so that both arrive while other rows are added up.
        if 0 <= row + 1 < rows:
            start, end = cells[(row + 1) * columns], cells[(row + 2) * columns]
            collect(key_map, keys[start:end], headers[start:end])
            for header in headers[start:end]:
                prefetch(arrays[1], 2 * PAIRS * np.uint32(header))
        if row + 2 < rows:
            start, end = cells[(row + 2) * columns], cells[(row + 3) * columns]
            request(key_map, keys[start:end], headers[start:end])
        if row < 0:
            continue
        for index in range(len(totals)):
            totals[index] = biases[index]
        text = known_text = np.float32(0)
        for column in range(columns):
            start, end = cells[row * columns + column], cells[row * columns + column + 1]
            if start == end:
                continue
            squares, known = _measure(headers[start:end])
            scale = cell_scale(column, squares)
            for first in range(start, end, _GROUP):
                _add(arrays, headers[first : min(first + _GROUP, end)], scale, scratch)
            if column == MPN_COLUMN:
                signals[row, HAS_MPN], signals[row, KNOWN_MPN] = 1, known / squares
            elif column == MAKER_COLUMN:
                signals[row, HAS_MAKER], signals[row, KNOWN_MAKER] = 1, known / squares
            else:
                text += squares
                known_text += known

        if text > 0 or signals[row, HAS_MPN]:
            count, best = _shortlist(totals, count, kept, gaps)
            signals[row, BIAS], signals[row, BEST_SCORE] = 1, min(best, 20.0) / 10
            signals[row, KNOWN_TEXT] = known_text / text if text > 0 else 0
            signals[row, BREVITY] = 2 / math.sqrt(text + 4)
        starts[row + 1] = count


@kernel
def _contributions(
    key_map: Any, arrays: Any, features: Any, scratch: Any, classes: Any, added: Any
) -> None:
    keys, cells, headers = features
    request(key_map, keys, headers)
    collect(key_map, keys, headers)
    totals = scratch[0]
    columns = (len(cells) - 1) // len(classes)
    for cell in range(len(cells) - 1):
        squares, _ = _measure(headers[cells[cell] : cells[cell + 1]])
        scale = cell_scale(cell % columns, squares)
        for index in range(cells[cell], cells[cell + 1]):
            totals[:] = 0
            _add(arrays, headers[index : index + 1], scale, scratch)
            added[index] = totals[classes[cell // columns]] * _SCORE_STEP
