"""Keeps a catalogue's search index and vocabulary up to date, away from the ingest path.

Searches are right without it, since each also covers the changes that are not yet indexed. It
keeps those few. Any number of processes may run it at once.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import structlog
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.models.search.neighbours import Sketches
from partwise.models.search.segment import MAX_PARTS, Segment
from partwise.schemas.errors import ServiceError
from partwise.schemas.parts import ID, MPN, SOURCE
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres import search_index as stored
from partwise.store.postgres import search_words as words
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.pool import Pool
from partwise.store.postgres.search_parts import all_descriptions

_TICK_SECONDS = 1.0
# Above these many changes a tick, a bulk load has the machine for a while, or a stream is flowing.
_BUSY, _PATIENCE_SECONDS = 2_000, 60
_STEADY = 100
_STALE_SHARE = 0.1
# Fewer changes are learned too, but at a pace that keeps learning a small part of the load.
_PARTS_PER_SECOND_OF_REST, _LEAST_REST_SECONDS = 100, 10
# Learning takes a core for seconds even from few parts, which a steady stream would feel.
_LEAST_REST_IN_STREAM = 600
_TINY_SEGMENT = 256
# A merge reads its parts from Postgres again, so it waits for this many segments.
_MOST_SMALL_SEGMENTS = 24

_log = structlog.get_logger(__name__)


@dataclass(frozen=True, eq=False)
class Keys:
    """Which parts a segment holds, in order of hash."""

    hashes: NDArray[np.int64]
    sources: pa.Array
    ids: pa.Array
    mpns: pa.Array

    def arrays(self) -> stored.Arrays:
        return vars(self) | {"hashes": pa.array(self.hashes)}

    @classmethod
    def read(cls, cursor: Cursor, segment: str) -> "Keys":
        arrays = stored.read_arrays(cursor, segment, "keys")
        return cls(arrays["hashes"].to_numpy(), arrays["sources"], arrays["ids"], arrays["mpns"])

    def holding(self, hashes: NDArray[np.int64]) -> NDArray[np.int64]:
        """The places of those of `hashes` that are here."""
        at = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return at[self.hashes[at] == hashes]


def build_segments(changed: stored.Changed) -> Iterator[tuple[Keys, Segment, Sketches]]:
    for start in range(0, len(changed.parts), MAX_PARTS):
        parts = changed.parts.slice(start, MAX_PARTS)
        *names, spaces = (parts[name].combine_chunks() for name in (SOURCE, ID, MPN, "space"))
        yield (
            Keys(parts["hash"].to_numpy(), *names),
            Segment.build(parts.select(stored.TEXT_COLUMNS)),
            Sketches.build(stored.decode_vectors(parts["vector"]), spaces),
        )


class Indexer:
    """Moves changes into segments. For one thread at a time."""

    def __init__(self) -> None:
        self._keys: dict[str, Keys] = {}

    def catch_up(self, database: Database | Pool, stop: threading.Event | None = None) -> None:
        """Index every change that is committed by now."""
        with database.transaction() as cursor:
            _rebuild_if_outdated(cursor)
            last = max(stored.pending_changes(cursor), default=None)
        while last is not None and not (stop and stop.is_set()):
            with database.transaction() as cursor:
                if not self._index_some(cursor, last):
                    return

    def _index_some(self, cursor: Cursor, last: int) -> bool:
        stored.lock_index(cursor)
        numbers, size = list[int](), 0
        for number, own in stored.pending_changes(cursor).items():
            if number > last or (numbers and size + own > MAX_PARTS):
                break
            numbers.append(number)
            size += own
        if not numbers:
            return False
        segments = stored.list_segments(cursor)
        self._keys = {s.id: self._keys.get(s.id) or Keys.read(cursor, s.id) for s in segments}
        numbers += self._absorb(cursor, segments, size)

        changed = stored.read_changed(cursor, numbers)
        for segment in segments:
            if len(replaced := self._keys[segment.id].holding(changed.hashes)):
                live = stored.read_live(cursor, segment)
                live[replaced] = False
                stored.write_live(cursor, segment.id, live)
        for keys, terms, sketches in build_segments(changed):
            stored.add_segment(cursor, len(terms), keys.arrays(), terms.arrays(), sketches.arrays())
        stored.drop_changes(cursor, numbers)
        words.count_unlearned(cursor, size)
        return True

    def _absorb(self, cursor: Cursor, segments: list[stored.Stored], size: int) -> Iterator[int]:
        """Merge small and half-dead segments into the new one, by marking their parts changed.

        In a steady stream small ones wait until there are many, so a part is seldom indexed again.
        """
        small = sum(2 * segment.size < MAX_PARTS for segment in segments)
        growth = 2 if size <= _STEADY or small >= _MOST_SMALL_SEGMENTS else 0
        for segment in sorted(segments, key=lambda each: each.live_count):
            is_small = segment.live_count <= max(growth * size, _TINY_SEGMENT)
            is_worn = 2 * segment.live_count < segment.size
            if (is_small or is_worn) and size + segment.live_count <= MAX_PARTS:
                size += segment.live_count
                keys, live = self._keys[segment.id], stored.read_live(cursor, segment)
                sources, ids = (each.filter(live).to_pylist() for each in (keys.sources, keys.ids))
                yield stored.add_change(cursor, sources, ids)


def _rebuild_if_outdated(cursor: Cursor) -> None:
    stored.lock_index(cursor)
    formats = {segment.format for segment in stored.list_segments(cursor)}
    if max(formats, default=0) > stored.FORMAT:
        raise ServiceError("The search index was built by a newer partwise. Upgrade this one.")
    if formats - {stored.FORMAT}:
        stored.start_again(cursor)


def is_stale(state: words.WordsState, pending: int = 0) -> bool:
    return state.unlearned + pending > _STALE_SHARE * state.learned_from


def relearn(database: Database | Pool, unless_newer_than: str | None = None) -> None:
    """Learn the vocabulary from all parts. Searches use the old one until it is done."""
    from partwise.models.search.learning import learn_vocabulary

    with database.transaction() as cursor:
        words.lock_vocabulary(cursor)
        state = words.words_state(cursor)
        if unless_newer_than in (None, state.version):
            parts = sum(segment.live_count for segment in stored.list_segments(cursor))
            vocabulary = learn_vocabulary(all_descriptions(cursor))
            words.write_vocabulary(cursor, vocabulary, parts, state.unlearned)


def refresh_vocabulary(settings: DatabaseSettings) -> None:
    """Bring the index up to date, and learn the vocabulary afresh from all stored parts."""
    with closing(Database(settings)) as database:
        migrate(database)
        Indexer().catch_up(database)
        relearn(database)


def keep_search_current(settings: DatabaseSettings, stop: threading.Event) -> None:
    """Do the upkeep until `stop` is set. It outlives outages; run it in a daemon thread."""
    indexer, seen, calm_at, problem = Indexer(), set[int](), time.monotonic(), ""
    with closing(Database(settings)) as database:
        while not stop.wait(_TICK_SECONDS):
            try:
                with database.transaction() as cursor:
                    pending, state = stored.pending_changes(cursor), words.words_state(cursor)
                arrived = sum(size for number, size in pending.items() if number not in seen)
                seen = set(pending)
                if arrived > _BUSY and time.monotonic() - calm_at < _PATIENCE_SECONDS:
                    continue
                if arrived <= _BUSY:
                    calm_at = time.monotonic()
                if pending:
                    indexer.catch_up(database, stop)
                least = _LEAST_REST_IN_STREAM if arrived > _STEADY else _LEAST_REST_SECONDS
                rest = max(state.learned_from / _PARTS_PER_SECOND_OF_REST, least)
                if state.unlearned and (
                    state.age_seconds > rest or (is_stale(state) and not arrived)
                ):
                    relearn(database, state.version)
                problem = ""
            except ServiceError as error:
                if str(error) != problem:
                    _log.warning("search upkeep failed; retrying", error=str(error))
                problem = str(error)
