"""Ranks the parts of many segments as one collection."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from partwise.models.search.compiler import compile_query, compile_term
from partwise.models.search.execution import Categories, Scores, query_scorer
from partwise.models.search.segment import Segment
from partwise.models.search.syntax import Piece
from partwise.models.search.thesaurus import Thesaurus
from partwise.models.search.tree import AllOf, Among, InCategory, Query
from partwise.models.search.vocabulary import Vocabulary
from partwise.schemas.errors import InputError
from partwise.schemas.search import Facet, Guidance
from partwise.schemas.taxonomy import SEPARATOR, split_path

Places = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Shelf:
    """A segment, as far as it is still true."""

    segment: Segment
    live: Flags
    ties: NDArray[np.uint32]
    """Of equal scores the lowest comes first, so that pages hold still when segments change."""


@dataclass(frozen=True)
class Ranking:
    """The best parts first. Each is part `parts[i]` of shelf `shelves[i]`."""

    shelves: Places
    parts: Places
    scores: Scores
    total: int

    def __getitem__(self, window: slice) -> "Ranking":
        return Ranking(self.shelves[window], self.parts[window], self.scores[window], self.total)


class Index:
    def __init__(
        self,
        shelves: Sequence[Shelf],
        categories: Categories,
        vocabulary: Vocabulary,
        guidance: Guidance,
    ) -> None:
        self.shelves, self.categories = shelves, categories
        self.thesaurus = Thesaurus(vocabulary, guidance, self._written)

    def _written(self, stem: str) -> set[str]:
        segments = (*(shelf.segment for shelf in self.shelves), *self.categories.segments)
        return {word for segment in segments for word in segment.words_by_stem.get(stem, ())}

    def compile(self, text: str | None, category: str | None = None) -> Query:
        """No text matches everything. `category` is an exact path, with all below it."""
        paths = self.categories.paths
        query = Query() if text is None else compile_query(text, self.thesaurus, paths)
        if not category:
            return query
        levels = split_path(category)
        ids = frozenset(key for key, path in paths.items() if path[: len(levels)] == levels)
        if not ids:
            raise InputError(f"No category has the path {category!r}.")
        return Query(AllOf((query.tree, InCategory(category, ids))), query.concepts)

    def scores(self, query: Query) -> Iterator[Scores]:
        """For each shelf in turn, every part's score."""
        score = query_scorer(query, self.categories)
        return (score(shelf.segment) * shelf.live for shelf in self.shelves)

    def matching(self, text: str, elsewhere: Callable[[Piece], Flags] | None = None) -> Flags:
        """Which parts, shelf after shelf, match. A term also holds where `elsewhere` says so."""
        among = (lambda term: self._among(term.text, elsewhere(term))) if elsewhere else None
        return self._flags(compile_query(text, self.thesaurus, self.categories.paths, among))

    def holding(self, text: str, term: Piece) -> Flags:
        """Which parts, shelf after shelf, match one term of the query `text`."""
        return self._flags(compile_term(text, term, self.thesaurus, self.categories.paths))

    def _among(self, asked: str, flags: Flags) -> Among:
        segments = [shelf.segment for shelf in self.shelves]
        *pieces, _ = np.split(flags, list(accumulate(map(len, segments))))
        return Among(asked, dict(zip(segments, pieces, strict=True)))

    def _flags(self, query: Query) -> Flags:
        return np.concatenate([np.zeros(0, bool), *(own > 0 for own in self.scores(query))])

    def rank(self, scores: Iterable[Scores], most: int | None) -> Ranking:
        """The `most` best of the parts that score above zero, or all of them."""
        kept, total, floor = [np.empty((3, 0), np.int64)], 0, np.finfo(np.float32).tiny
        for number, (shelf, own) in enumerate(zip(self.shelves, scores, strict=True)):
            total += int(np.count_nonzero(own > 0))
            parts = np.flatnonzero(own >= floor)
            # Positive floats order as their bits do.
            keys = shelf.ties[parts] - (own.take(parts).view(np.int32).astype(np.int64) << 32)
            if most is not None and len(parts) > most:
                best = keys.argpartition(most)[:most]
                keys, parts = keys[best], parts[best]
                floor = own[parts].min()
            kept.append(np.stack([keys, np.full(len(parts), number), parts]))
        found = np.concatenate(kept, axis=1)
        keys, shelves, parts = found[:, found[0].argsort(kind="stable")[:most]]
        return Ranking(shelves, parts, (-(keys >> 32)).astype(np.int32).view(np.float32), total)

    def facets(self, scores: Iterable[Scores], category: str | None) -> tuple[Facet, ...]:
        """The matches under each category one level below `category`, the fullest first."""
        counts: Counter[str] = Counter()
        for shelf, own in zip(self.shelves, scores, strict=True):
            by_code = np.bincount(shelf.segment.categories.take(np.flatnonzero(own > 0)))
            for code in np.flatnonzero(by_code).tolist():
                counts[shelf.segment.category_list[code]] += int(by_code[code])
        depth = len(split_path(category or "")) + 1
        totals: Counter[str] = Counter()
        for key, count in counts.items():
            if len(path := self.categories.paths.get(key, ())) >= depth:
                totals[SEPARATOR.join(path[:depth])] += count
        return tuple(Facet(*each) for each in sorted(totals.items(), key=lambda e: (-e[1], e[0])))
