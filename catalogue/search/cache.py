"""A process's copy of a catalogue's search index, brought up to each transaction's moment."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.search.upkeep import Keys, build_segments
from partwise.models.search.execution import Categories
from partwise.models.search.index import Ranking, Shelf
from partwise.models.search.neighbours import Sketches
from partwise.models.search.segment import Segment
from partwise.models.search.vocabulary import Vocabulary
from partwise.store.postgres import search_index as stored
from partwise.store.postgres.search_parts import category_paths
from partwise.store.postgres.search_words import read_vocabulary

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Snapshot:
    """Every part, once. The lists run in step."""

    shelves: list[Shelf]
    keys: list[Keys]
    sketches: list[Sketches]
    """Empty unless they were asked for."""
    categories: Categories
    vocabulary: Vocabulary

    def keys_of(self, ranking: Ranking) -> tuple[list[str], list[str]]:
        """The sources and the ids of the ranked parts."""
        found = np.empty((2, len(ranking.parts)), object)
        for shelf in np.unique(ranking.shelves):
            keys, here = self.keys[shelf], ranking.shelves == shelf
            for row, column in zip(found, (keys.sources, keys.ids), strict=True):
                row[here] = column.take(ranking.parts[here]).to_pylist()
        return found[0].tolist(), found[1].tolist()


class IndexCache:
    """Reads only what has changed since the last snapshot. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[Hashable, Any] = {}

    def snapshot(
        self,
        cursor: Cursor,
        segments: Sequence[stored.Stored],
        pending: Sequence[int],
        vocabulary_version: str,
        with_sketches: bool,
    ) -> Snapshot:
        """The arguments are as `cursor` sees them, in a transaction that sees one moment."""
        paths = category_paths(cursor)
        with self._lock:
            old, new = self._kept, {}

            def keep(name: Hashable, make: Callable[..., Kept], *arguments: Any) -> Kept:
                new[name] = old[name] if name in old else make(*arguments)
                return new[name]

            changed, recent = keep(("recent", *pending), _read_recent, cursor, pending)
            snapshot = Snapshot(
                [],
                [],
                [],
                keep(("categories", *paths.items()), Categories, paths),
                keep(vocabulary_version, read_vocabulary, cursor),
            )
            for segment in segments:
                keys, terms = keep(segment.id, _read_segment, cursor, segment.id)
                live = keep(segment, stored.read_live, cursor, segment)
                if len(replaced := keys.holding(changed)):
                    live = live.copy()
                    live[replaced] = False
                snapshot.shelves.append(Shelf(terms, live, _ties(keys)))
                snapshot.keys.append(keys)
                if with_sketches or (segment.id, "sketches") in old:
                    name = (segment.id, "sketches")
                    snapshot.sketches.append(keep(name, _read_sketches, cursor, segment.id))
            self._kept = new
        for keys, terms, sketches in recent:
            snapshot.shelves.append(Shelf(terms, np.ones(len(terms), bool), _ties(keys)))
            snapshot.keys.append(keys)
            snapshot.sketches.append(sketches)
        if not with_sketches:
            snapshot.sketches.clear()
        return snapshot


def _ties(keys: Keys) -> np.ndarray:
    return keys.hashes.view(np.uint32)[::2]


def _read_recent(
    cursor: Cursor, pending: Sequence[int]
) -> tuple[np.ndarray, list[tuple[Keys, Segment, Sketches]]]:
    if not pending:
        return np.empty(0, np.int64), []
    changed = stored.read_changed(cursor, pending)
    return changed.hashes, list(build_segments(changed))


def _read_segment(cursor: Cursor, segment: str) -> tuple[Keys, Segment]:
    terms = Segment.from_arrays(stored.read_arrays(cursor, segment, "terms"))
    return Keys.read(cursor, segment), terms


def _read_sketches(cursor: Cursor, segment: str) -> Sketches:
    return Sketches.from_arrays(stored.read_arrays(cursor, segment, "sketches"))
