"""Searches the catalogue in Postgres. A part can be found as soon as it is committed."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

import pyarrow as pa
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.search.base import Search, View
from partwise.catalogue.search.cache import IndexCache, Snapshot
from partwise.catalogue.search.upkeep import Indexer, is_stale, relearn
from partwise.models.search.guidance import with_concepts
from partwise.models.search.index import Index, Ranking
from partwise.schemas.errors import ServiceError
from partwise.schemas.parts import CATEGORY
from partwise.schemas.search import Guidance
from partwise.schemas.settings import DatabaseSettings
from partwise.schemas.taxonomy import SEPARATOR
from partwise.store.postgres import search_index as stored
from partwise.store.postgres import search_parts as catalogue
from partwise.store.postgres import search_words as words
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.pool import Pool

_MOST_PENDING = 10_000
_QUICK_TO_LEARN = 20_000


class CatalogueSearch(Search):
    """Safe to share between threads. It holds the index in memory, so keep one for long.

    Where upkeep has fallen behind, a search does it first. With `tended`, something else is known
    to be doing it, so a search does not wait for a large vocabulary. `concepts` replace the
    stored ones.
    """

    def __init__(
        self,
        settings: DatabaseSettings,
        *,
        tended: bool = False,
        concepts: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._tended, self._concepts = tended, concepts
        with closing(Database(settings)) as database:
            migrate(database)
        self._pool = Pool(settings)
        self.transaction = self._pool.transaction
        self._cache, self._indexer, self._indexing = IndexCache(), Indexer(), threading.Lock()

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def view(self) -> Iterator[View]:
        with self.moment(with_sketches=False) as (cursor, snapshot, index):

            def parts(ranking: Ranking) -> pa.Table:
                return catalogue.read_parts(cursor, *snapshot.keys_of(ranking))

            def rows(ranking: Ranking) -> pa.Table:
                found, paths = parts(ranking), index.categories.paths
                names = [
                    SEPARATOR.join(paths.get(key, ())) or None
                    for key in found[CATEGORY].to_pylist()
                ]
                return found.drop_columns(CATEGORY).append_column(
                    CATEGORY, pa.array(names, pa.string())
                )

            yield View(index, parts, rows)

    def revise(self, change: Callable[[Guidance], Guidance]) -> None:
        with self.transaction() as cursor:
            words.write_guidance(
                cursor, change(words.words_state(cursor, for_update=True).guidance)
            )

    @contextmanager
    def moment(self, with_sketches: bool) -> Iterator[tuple[Cursor, Snapshot, Index]]:
        """A transaction that sees one moment, and the index of exactly the parts that it sees."""
        self._do_overdue_upkeep()
        with self.transaction() as cursor:
            catalogue.freeze(cursor)
            segments, pending = stored.list_segments(cursor), stored.pending_changes(cursor)
            if any(segment.format != stored.FORMAT for segment in segments):
                raise ServiceError(
                    "The search index is from another release. Search once with the right to "
                    "write, to rebuild it."
                )
            state = words.words_state(cursor)
            snapshot = self._cache.snapshot(
                cursor, segments, list(pending), state.version, with_sketches
            )
            guidance = state.guidance
            if self._concepts is not None:
                guidance = with_concepts(guidance, self._concepts)
            yield (
                cursor,
                snapshot,
                Index(snapshot.shelves, snapshot.categories, snapshot.vocabulary, guidance),
            )

    def _do_overdue_upkeep(self) -> None:
        with self.transaction() as cursor:
            segments, state = stored.list_segments(cursor), words.words_state(cursor)
            pending = sum(stored.pending_changes(cursor).values())
            is_small = pending + sum(each.live_count for each in segments) <= _QUICK_TO_LEARN
            has_doubled = state.unlearned + pending > state.learned_from
            learn = is_stale(state, pending) and (is_small or (has_doubled and not self._tended))
            is_outdated = any(segment.format != stored.FORMAT for segment in segments)
            if not (learn or is_outdated or pending > _MOST_PENDING) or not stored.may_write(
                cursor
            ):
                return
        with self._indexing:
            self._indexer.catch_up(self._pool)
        if learn:
            relearn(self._pool, state.version)
