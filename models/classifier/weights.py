"""The linear model as it is served: small integers, laid out for few cache misses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.features import MAKER_COLUMN, MPN_COLUMN, Features, cell_scale
from partwise.models.kernels import inlined, kernel, prefetch
from partwise.models.text.keys import MISSING, KeyTable

DENSE = -1
WINDOW = 14.0
"""Classes that score this far below the best have no probability worth computing."""

# What calibration knows about a row, beside its scores.
BIAS, BEST_SCORE, KNOWN_TEXT, KNOWN_MPN, KNOWN_MAKER, HAS_MPN, HAS_MAKER, BREVITY = range(8)
SIGNALS = 8

_HEADER = np.dtype([("start", "i4"), ("count", "i4"), ("scale", "f4"), ("rarity", "f4")])
_AHEAD = 24


@dataclass(frozen=True)
class Scores:
    """Per row, the classes within `WINDOW` of the best, and how far below it each one scores."""

    starts: NDArray[np.int64]
    classes: NDArray[np.int32]
    gaps: NDArray[np.float32]
    signals: NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    """A feature's weights are a row of `dense`, or a run of (class, weight) pairs in `sparse`."""

    keys: NDArray[np.uint64]
    headers: NDArray[np.int32]
    """(features + 1, 4), see `pack_headers`. The last row stands for every unknown feature."""
    dense: NDArray[np.int8]
    sparse: NDArray[np.int16]
    categories: NDArray[np.int32]
    """The taxonomy index of each class."""

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def _arrays(self) -> tuple[Any, ...]:
        return self.headers.reshape(-1).view(_HEADER), self.dense, self.sparse.reshape(-1)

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
        _score(
            self._arrays,
            self._table.find(features.keys),
            features.starts,
            len(self.categories),
            np.empty(self.dense.shape[1], np.float32),
            (scores.starts, scores.classes, scores.gaps, scores.signals),
        )
        return scores

    def contributions(self, features: Features, classes: NDArray[np.int32]) -> NDArray[np.float32]:
        """What each feature adds to the score of its row's class."""
        added = np.zeros(len(features.keys), np.float32)
        totals = np.empty(self.dense.shape[1], np.float32)
        found = self._table.find(features.keys)
        _contributions(self._arrays, found, features.starts, classes, totals, added)
        return added


def pack_headers(
    starts: NDArray[Any], counts: NDArray[Any], scales: NDArray[Any], rarities: NDArray[Any]
) -> NDArray[np.int32]:
    """A feature's start, count (or `DENSE`), step size and rarity, side by side in 16 bytes."""
    headers = np.rec.fromarrays([starts, counts, scales, rarities], dtype=_HEADER)
    return np.asarray(headers).view(np.int32).reshape(-1, 4)


@inlined
def _measure(arrays: Any, found: NDArray[np.int32], start: int, end: int) -> tuple[Any, Any]:
    """A cell's squared rarities, in all and of known features. Also fetches what comes next."""
    headers, _, sparse = arrays
    squares = known = np.float32(0)
    for index in range(start, end):
        prefetch(headers, found[np.uint64(min(index + _AHEAD, len(found) - 1))])
        feature = found[np.uint64(index)]
        header = headers[feature]
        square = header["rarity"] * header["rarity"]
        squares += square
        known += np.float32(0) if feature == MISSING else square
        prefetch(sparse, 2 * header["start"])
    return squares, known


@inlined
def _add(arrays: Any, feature: int, scale: np.float32, totals: NDArray[np.float32]) -> None:
    headers, dense, sparse = arrays
    header = headers[feature]
    step = scale * header["scale"]
    if header["count"] == DENSE:
        row = dense[np.uint64(header["start"])]
        for index in range(len(totals)):
            totals[index] += step * np.float32(row[index])
    else:
        for pair in range(header["start"], header["start"] + header["count"]):
            at = np.uint64(2 * pair)
            totals[np.uint16(sparse[at])] += step * np.float32(sparse[at + np.uint64(1)])


@kernel
def _score(
    arrays: Any, found: NDArray[np.int32], cells: Any, classes: int, totals: Any, out: Any
) -> None:
    starts, kept, gaps, signals = out
    columns = (len(cells) - 1) // len(signals)
    count = 0
    for row in range(len(signals)):
        totals[:] = 0
        text = known_text = np.float32(0)
        for column in range(columns):
            start, end = cells[row * columns + column], cells[row * columns + column + 1]
            if start == end:
                continue
            squares, known = _measure(arrays, found, start, end)
            scale = cell_scale(column, squares)
            for index in range(start, end):
                _add(arrays, found[np.uint64(index)], scale, totals)
            if column == MPN_COLUMN:
                signals[row, HAS_MPN], signals[row, KNOWN_MPN] = 1, known / squares
            elif column == MAKER_COLUMN:
                signals[row, HAS_MAKER], signals[row, KNOWN_MAKER] = 1, known / squares
            else:
                text += squares
                known_text += known

        if text > 0 or signals[row, HAS_MPN]:
            best = totals[0]
            for index in range(classes):
                best = max(best, totals[index])
            for index in range(classes):
                if totals[index] > best - np.float32(WINDOW):
                    kept[count], gaps[count] = index, totals[index] - best
                    count += 1
            signals[row, BIAS], signals[row, BEST_SCORE] = 1, min(best, 20.0) / 10
            signals[row, KNOWN_TEXT] = known_text / text if text > 0 else 0
            signals[row, BREVITY] = 2 / (text + 4) ** 0.5
        starts[row + 1] = count


@kernel
def _contributions(
    arrays: Any, found: NDArray[np.int32], cells: Any, classes: Any, totals: Any, added: Any
) -> None:
    columns = (len(cells) - 1) // len(classes)
    for cell in range(len(cells) - 1):
        squares, _ = _measure(arrays, found, cells[cell], cells[cell + 1])
        scale = cell_scale(cell % columns, squares)
        chosen = classes[cell // columns]
        for index in range(cells[cell], cells[cell + 1]):
            totals[chosen] = 0
            _add(arrays, found[index], scale, totals)
            added[index] = totals[chosen]
