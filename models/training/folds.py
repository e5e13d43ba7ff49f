"""Splits training rows so that held-out scores resemble the parts that will really arrive."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.text.codes import text_codes
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN, SOURCE

_MOST_HELD_OUT = 300_000
_FEWEST_GROUPS = 6
# A text this common will be seen again, so hiding every copy would understate the model.
_STOCK_PHRASE = 20


@dataclass(frozen=True)
class Folds:
    count: int
    fold: NDArray[np.int64]
    """Per row. In a set too large to need them all, folds from `count` on are never held out."""
    unseen_group: NDArray[np.bool_]
    cluster: NDArray[np.int32]
    grouped_by: str | None


def make_folds(parts: pa.Table, seed: int) -> Folds:
    """Hold out half the sources or makers whole, and the other rows with their duplicates."""
    random = np.random.default_rng(seed)
    rows = len(parts)
    texts = parts[DESCRIPTION]
    if MPN in parts.column_names:
        texts = pc.coalesce(texts, parts[MPN])
    cluster = codes(texts)
    stock = np.bincount(cluster)[cluster] > _STOCK_PHRASE
    cluster = np.where(stock, rows + np.arange(rows), cluster)

    unseen_group, grouped_by = np.zeros(rows, bool), None
    for column in (SOURCE, MANUFACTURER):
        if (
            column in parts.column_names
            and (groups := codes(parts[column])).max() >= _FEWEST_GROUPS
        ):
            sizes = np.bincount(groups)
            whole = (random.permutation(len(sizes)) % 2 == 0) & (sizes <= rows / 4)
            unseen_group = whole[groups] & parts[column].is_valid().to_numpy(zero_copy_only=False)
            cluster, grouped_by = np.where(unseen_group, 2 * rows + groups, cluster), column
            break

    cluster = np.unique(cluster, return_inverse=True)[1]
    pieces = 5 if rows < 50_000 else max(3, -(-rows // _MOST_HELD_OUT))
    count = pieces if rows <= _MOST_HELD_OUT else max(1, pieces * _MOST_HELD_OUT // rows)
    fold = (random.permutation(cluster.max() + 1) % pieces)[cluster]
    return Folds(count, fold, unseen_group, cluster.astype(np.int32), grouped_by)


def codes(column: pa.ChunkedArray) -> NDArray[np.int64]:
    """A number per distinct value, whatever its letter case."""
    return text_codes(pc.utf8_lower(column.fill_null("").cast(pa.large_string())))
