"""Groups a table of parts by its text alone. The same rows and seed give the same groups."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.discovery.clustering import Centres, cluster
from partwise.models.discovery.names import name_groups
from partwise.models.discovery.space import Floats, Space, Wordings, learn_space, sums_by
from partwise.models.discovery.terms import MOST_CHARACTERS, count_terms
from partwise.schemas.discovery import MOST_DIMENSIONS, MOST_GROUPS, Sizes
from partwise.schemas.errors import InputError
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN

NO_GROUP = -1
"""For a row with no text, or with none of the terms that the groups were learned from."""

_USUAL_GROUPS, _USUAL_DIMENSIONS = 350, 100
# Groups are learned from a sample of this size, and every row is then placed in one.
_MOST_ROWS, _MOST_CHARACTERS = 100_000, 12_000_000
_CHUNK_ROWS = 20_000


@dataclass(frozen=True)
class Grouping:
    """Groups are numbered from 0, the largest first."""

    space: Space
    centres: Centres
    wordings: Wordings
    names: list[str]
    group: NDArray[np.int64]
    """Per row."""
    typicality: Floats
    """Per row: its cosine with the centre of its group."""

    def __len__(self) -> int:
        return len(self.names)

    def members(self) -> list[NDArray[np.int64]]:
        """The rows of each group, the most typical first."""
        order = np.lexsort((-self.typicality, self.group))
        return np.split(order, np.searchsorted(self.group[order], np.arange(len(self))))[1:]

    def wording_groups(self) -> NDArray[np.int64]:
        return self.centres.nearest(self.space.reduced(self.wordings.matrix))[0]

    def profiles(self) -> sparse.csr_array:
        """(groups, terms): the sum of each group's tf-idf rows."""
        wordings = self.wordings
        return sums_by(self.wording_groups(), wordings.weights, len(self)) @ wordings.matrix


def group_parts(
    parts: pa.Table, sizes: Sizes, advance: Callable[[int], None] = lambda rows: None
) -> Grouping:
    """Only the description, part number and maker are read. Few wordings give fewer groups."""
    _check(sizes)
    parts = parts.select(
        [name for name in (DESCRIPTION, MPN, MANUFACTURER) if name in parts.schema.names]
    )
    sample = _sample(parts, sizes.seed)
    counted = count_terms(parts.take(sample)) if len(sample) else None
    learned = counted and learn_space(counted, sizes.dimensions or _USUAL_DIMENSIONS, sizes.seed)
    if not counted or not learned:
        raise InputError(
            f"There is nothing to group by: none of the {len(parts):,} rows has a word, code or "
            "part number that could tie it to another. Name the columns that describe a row "
            "with --text."
        )
    space, wordings = learned
    distinct = len(wordings.weights)
    suited = max(min(round(1.2 * len(sample) ** 0.5), len(sample) // 20, _USUAL_GROUPS), 2)
    count = min(sizes.groups or suited, distinct)
    centres = cluster(space.reduced(wordings.matrix), wordings.weights, count, sizes.seed)

    group, typicality = np.empty(len(parts), np.int64), np.empty(len(parts), np.float32)
    for rows, _, groups, cosines in placed(parts, space, centres):
        group[rows], typicality[rows] = groups, cosines
        advance(rows.stop)
    members = np.bincount(group[group != NO_GROUP], minlength=count)
    order = np.argsort(-members, kind="stable")[: np.count_nonzero(members)]
    number = np.full(count + 1, NO_GROUP)
    number[order] = np.arange(len(order))
    group = number[group]
    names = name_groups(counted, group[sample], len(order))
    return Grouping(space, centres.take(order), wordings, names, group, typicality)


def placed(
    parts: pa.Table, space: Space, centres: Centres
) -> Iterator[tuple[slice, sparse.csr_array, NDArray[np.int64], Floats]]:
    """For each run of rows: their tf-idf, their groups, and how typical they are of those."""
    for first in range(0, len(parts), _CHUNK_ROWS):
        chunk = parts.slice(first, _CHUNK_ROWS)
        weighted = space.weighted(count_terms(chunk))
        groups, cosines = centres.nearest(space.reduced(weighted))
        groups[np.diff(weighted.indptr) == 0] = NO_GROUP
        yield slice(first, first + len(chunk)), weighted, groups, cosines


def _check(sizes: Sizes) -> None:
    for name, value, most in (
        ("groups", sizes.groups, MOST_GROUPS),
        ("dimensions", sizes.dimensions, MOST_DIMENSIONS),
    ):
        if value is not None and not 2 <= value <= most:
            raise InputError(f"Asked for {value:,} {name}; give a number from 2 to {most:,}.")
    if not 0 <= sizes.seed < 2**32:
        raise InputError(f"The seed is {sizes.seed}; give a number from 0 to {2**32 - 1}.")


def _sample(parts: pa.Table, seed: int) -> NDArray[np.int64]:
    """Rows that have some text, in random order."""
    lengths = np.zeros(len(parts), np.int64)
    for name in {DESCRIPTION, MPN} & {*parts.column_names}:
        lengths += pc.utf8_length(parts[name].cast(pa.string())).fill_null(0).to_numpy()
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(lengths))[:_MOST_ROWS]
    return rows[np.cumsum(lengths[rows].clip(max=MOST_CHARACTERS)) <= _MOST_CHARACTERS]
