"""Names each group by its top three words, spelt as people wrote them."""

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.discovery.terms import LITERAL, SERIES, STEM, UNIT, Counted

WORDS = 3
# Codes, quantities and series name the groups that have no words, such as `X7R, 100nF, 0603`.
_TELLING = {STEM: 1.0, LITERAL: 0.35, UNIT: 0.25, SERIES: 0.05}
# Single signs, small numbers and the degrees of ppm/°C say little; two letters say a bit more.
_MEAGRE = {rf"^{STEM}(.|deg[cf])$|^{LITERAL}\d\d?$": 0.05, rf"^{STEM}..$": 0.4}
_SPELLINGS_SEEN = 15


def name_groups(counted: Counted, row_groups: NDArray[np.int64], count: int) -> list[str]:
    """`row_groups` has the group of each counted row, or a negative number for none."""
    initials = pc.utf8_slice_codeunits(counted.terms, 0, 1).to_pylist()
    telling = np.array([_TELLING.get(initial, 0.0) for initial in initials])
    for pattern, factor in _MEAGRE.items():
        telling[pc.match_substring_regex(counted.terms, pattern).to_numpy(False)] *= factor
    uses = np.bincount(counted.matrix.indices, minlength=len(telling))
    worth = telling * np.log1p(len(row_groups) / uses.clip(1))

    tokens = np.flatnonzero((row_groups[counted.row] >= 0) & (worth[counted.term] > 0))
    pairs = row_groups[counted.row[tokens]] * len(worth) + counted.term[tokens]
    order = np.lexsort((counted.row[tokens], pairs))
    tokens, pairs = tokens[order], pairs[order]
    # A word counts once in a row, however often it is repeated there.
    is_new = (np.diff(pairs, prepend=-1) != 0) | (np.diff(counted.row[tokens], prepend=-1) != 0)
    tokens, pairs = tokens[is_new], pairs[is_new]
    group, term = np.divmod(pairs, len(worth))
    scores = sparse.csr_array((worth[term], (group, term)), (count, len(worth)))

    def name(group: int) -> str:
        own = slice(scores.indptr[group], scores.indptr[group + 1])
        top = scores.indices[own][np.argsort(-scores.data[own], kind="stable")[:WORDS]]
        wanted = group * len(worth) + top.astype(np.int64)
        runs = zip(
            *(np.searchsorted(pairs, wanted, side) for side in ("left", "right")), strict=True
        )
        words = [counted.spelling(tokens[start:end][:_SPELLINGS_SEEN]) for start, end in runs]
        return ", ".join(words) or "(no words)"

    return [name(group) for group in range(count)]
