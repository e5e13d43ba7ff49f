"""Each group as a person sees it: its name, its typical and odd members, and its place on a map."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.discovery.grouping import Grouping
from partwise.models.discovery.layout import bubbles, regions
from partwise.models.search.terms import text_column
from partwise.schemas.discovery import Group, Member
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN

_TYPICAL, _ODD, _NEAREST = 6, 4, 4
_LONGEST_TEXT = 200
_SEEN = 8

Rows = NDArray[np.int64]


def portray(grouping: Grouping, parts: pa.Table, seed: int) -> list[Group]:
    members, directions = grouping.members(), grouping.centres.directions
    places = bubbles(directions, np.array([len(rows) for rows in members]), seed).round(4).tolist()
    likeness = directions @ directions.T
    np.fill_diagonal(likeness, -np.inf)
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, : min(_NEAREST, len(members) - 1)]

    picks = [_picked(rows, grouping.typicality[rows]) for rows in members]
    seen = [
        row for pair in picks for side in pair for rows in side for row in rows[:_SEEN].tolist()
    ]
    texts = dict(zip(seen, readable(parts, seen), strict=True))

    def shown(side: list[Rows]) -> list[Member]:
        return [member(rows[:_SEEN].tolist(), len(rows)) for rows in side]

    def member(rows: list[int], repeats: int) -> Member:
        """Rows of one wording differ in case, order and rare words: show the commonest."""
        counts = Counter(texts[row] for row in rows)
        row = max(rows, key=lambda row: counts[texts[row]])
        return Member(row + 1, texts[row], repeats, round(float(grouping.typicality[row]), 3))

    return [
        Group(
            group + 1,
            grouping.names[group],
            len(members[group]),
            round(float(grouping.typicality[members[group]].mean()), 3),
            shown(picks[group][0]),
            shown(picks[group][1]),
            (nearest[group] + 1).tolist(),
            places[group][0],
            places[group][1],
            places[group][2],
            region,
        )
        for group, region in enumerate(regions(directions).tolist())
    ]


def readable(parts: pa.Table, rows: Iterable[int]) -> list[str]:
    """Each of these rows on one line: its text, then any maker and part number."""
    some = parts.take(pa.array(list(rows), pa.int64()))
    cells = (text_column(some, name).to_pylist() for name in (DESCRIPTION, MANUFACTURER, MPN))
    return [" · ".join(_one_line(cell) for cell in row if cell) for row in zip(*cells, strict=True)]


def _one_line(text: str) -> str:
    line = " ".join(text[: 2 * _LONGEST_TEXT].split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"


def _picked(rows: Rows, typicality: NDArray[np.float32]) -> tuple[list[Rows], list[Rows]]:
    """The rows of each typical wording, and of each odd one. Equal cosines mean equal wording.

    The most typical comes first. The others are the commonest in stretches of the more typical
    half, since its closest neighbours would all read much the same.
    """
    firsts = np.flatnonzero(np.diff(typicality, prepend=np.inf) < -1e-6)
    repeats = np.diff(firsts, append=len(rows))
    core = max(int(np.searchsorted(firsts, len(rows) / 2)), min(_TYPICAL, len(firsts)))
    stretches = np.array_split(np.arange(1, core), _TYPICAL - 1)
    typical = [0, *(some[repeats[some].argmax()] for some in stretches if len(some))]
    odd = range(core, len(firsts))[::-1][:_ODD]

    def rows_of(wordings: Iterable[int]) -> list[Rows]:
        return [rows[firsts[at] : firsts[at] + repeats[at]] for at in wordings]

    return rows_of(typical), rows_of(odd)
