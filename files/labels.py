"""Label columns as category paths."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.files.cells import INVISIBLE, mask, matching, meaningful
from partwise.schemas.column_names import level_columns, path_column
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import MAX_CATEGORIES, SEPARATOR, split_path

_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
# Splits `A>B`, and leaves `Power >1W`, `DC->AC` and `>=5V` alone.
_TIGHT_SEPARATOR = re.compile(r"(?<=[^\s<=>-])>(?![=>])|(?<=\s)>(?=[^\W\d])")


def find_labels(rows: pa.Table) -> tuple[str, ...]:
    """The column of whole paths, or else the columns of levels, going by their usual names."""
    path, levels = path_column(rows.column_names), level_columns(rows.column_names)
    if path and (len(levels) < 2 or matching(meaningful(rows[path]), ">").any()):
        return (path,)
    if path and path not in levels and not matching(meaningful(rows[levels[0]]), r"\pL").any():
        return (path,)  # L1 and L2 may be lengths.
    return levels


def category_paths(
    rows: pa.Table, labels: Sequence[str], numbers: NDArray[np.int64] | None = None
) -> pa.Array:
    """Each row's `A > B > C`, or null. A label may stop early, but not skip a level."""
    levels = [meaningful(rows[name]) for name in labels]
    paths = levels[0]
    for depth in range(1, len(levels)):
        gaps = np.flatnonzero(mask(pc.and_(levels[depth].is_valid(), levels[depth - 1].is_null())))
        if len(gaps):
            row = gaps[0] + 1 if numbers is None else numbers[gaps[0]]
            raise InputError(
                f"Row {row:,} has {labels[depth]!r} but no {labels[depth - 1]!r}. Fill in the "
                "level, or name the level columns from the top down with --label."
            )
        paths = pc.coalesce(pc.binary_join_element_wise(paths, levels[depth], SEPARATOR), paths)
    encoded = paths.dictionary_encode()
    normal = [_normal(label, len(labels) == 1) for label in encoded.dictionary.to_pylist()]
    return pa.array(normal, pa.string()).take(encoded.indices)


@functools.lru_cache(maxsize=MAX_CATEGORIES)
def _normal(label: str, is_path: bool) -> str | None:
    label = unicodedata.normalize("NFC", label).translate(_WITHOUT_INVISIBLE)
    levels = split_path(label)
    if is_path and len(levels) == 1:
        levels = split_path(_TIGHT_SEPARATOR.sub(SEPARATOR, label))
    return SEPARATOR.join(levels) or None
