"""What searching a file and searching a database have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from partwise.models.search.guidance import with_concepts, with_rule
from partwise.models.search.index import Index, Ranking
from partwise.models.search.reasons import explain
from partwise.models.search.syntax import QueryError
from partwise.models.search.terms import forms_of, text_column
from partwise.models.search.vocabulary import Link, Vocabulary
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE
from partwise.schemas.search import MAX_PAGE, Guidance, Hit, Page
from partwise.schemas.taxonomy import SEPARATOR

_ROWS_AT_ONCE = 16_384
_SUGGESTIONS, _WORTH_SUGGESTING = 10, 0.4
_MOST_LOOSENED = 8
_TERM = re.compile(r'(?:"[^"]*"|\([^()]*\)|\S)+')


@dataclass(frozen=True)
class View:
    """Some parts at one moment."""

    index: Index
    parts: Callable[[Ranking], pa.Table]
    """The table of the ranked parts, with category ids as their `category`."""
    rows: Callable[[Ranking], pa.Table]
    """The same parts as a user would have them written out."""


class Search(ABC):
    @abstractmethod
    def view(self) -> AbstractContextManager[View]: ...

    @abstractmethod
    def revise(self, change: Callable[[Guidance], Guidance]) -> None:
        """Change the stored guidance."""

    def close(self) -> None:  # noqa: B027
        """Release any connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def search(
        self, query: str, *, category: str | None = None, offset: int = 0, limit: int = 20
    ) -> Page:
        """One page of the matching parts, best first. `category` is an exact path."""
        check_page(offset, limit)
        with self.view() as view:
            index = view.index
            compiled = index.compile(query, category)
            scores = list(index.scores(compiled))
            ranking = index.rank(scores, offset + limit)[offset:]
            parts = view.parts(ranking)
        reasons = explain(compiled, parts, index.categories)
        hits = zip(describe(index, parts, ranking.scores), reasons, strict=True)
        return Page(
            ranking.total,
            tuple(Hit(*row, reasons=reasons) for row, reasons in hits),
            index.facets(scores, category),
        )

    def looser(self, query: str, *, category: str | None = None) -> list[tuple[str, int]]:
        """For a query that finds nothing: those with one term less that do, and their totals."""
        terms, totals = _TERM.findall(query), {}
        with self.view() as view:
            for left_out, term in enumerate(terms[:_MOST_LOOSENED]):
                shorter = " ".join(terms[:left_out] + terms[left_out + 1 :])
                if term.upper() not in ("AND", "OR", "NOT"):
                    with suppress(QueryError):
                        scores = view.index.scores(view.index.compile(shorter, category))
                        totals[shorter] = sum(int(np.count_nonzero(own > 0)) for own in scores)
        return sorted((each for each in totals.items() if each[1]), key=lambda each: each[1])

    def matches(
        self, query: str, *, category: str | None = None
    ) -> Iterator[tuple[pa.Table, pa.Array]]:
        """Every matching row with its score, best first, in one or more pieces."""
        with self.view() as view:
            ranking = view.index.rank(view.index.scores(view.index.compile(query, category)), None)
            for start in range(0, max(ranking.total, 1), _ROWS_AT_ONCE):
                piece = ranking[start : start + _ROWS_AT_ONCE]
                yield view.rows(piece), pa.array(piece.scores.astype(np.float64).round(4))

    def vocabulary(self) -> Vocabulary:
        with self.view() as view:
            return view.index.thesaurus.vocabulary

    def synonyms(self, word: str | None = None) -> tuple[list[Link], Guidance]:
        """What was learned and is not forbidden, of `word` or of all; and what people said."""
        with self.view() as view:
            words = view.index.thesaurus
        links: Sequence[Link] = words.vocabulary.links
        if word is not None:
            form = " ".join(forms_of(word))
            links = [*words.vocabulary.variants(form), *words.vocabulary.meanings(form)]
        distinct = {(link.meaning, link.variant): link for link in links if words.allows(link)}
        return [distinct[key] for key in sorted(distinct)], words.guidance

    def set_synonym(self, one: str, other: str, same: bool | None) -> None:
        """Have two words find each other, forbid that, or with None leave it to what is learned."""
        self.revise(lambda guidance: with_rule(guidance, one, other, same))

    def set_concepts(self, concepts: Mapping[str, Sequence[str]]) -> None:
        """Store concepts, each a name and its terms."""
        self.revise(lambda guidance: with_concepts(guidance, concepts))

    def suggestions(self) -> dict[str, list[tuple[str, float]]]:
        """For each concept, further words that are used like its terms, with their cosines."""
        with self.view() as view:
            words = view.index.thesaurus
        suggested = {}
        for name, terms in words.guidance.concepts.items():
            forms = [form for term in terms for form in forms_of(term)]
            covered = {term.form for form in forms for term in words.terms(form)}
            near = words.nearest(forms, _WORTH_SUGGESTING)
            suggested[name] = [each for each in near if each[0] not in covered][:_SUGGESTIONS]
        return suggested


def check_page(offset: int, limit: int) -> None:
    if offset < 0 or not 1 <= limit <= MAX_PAGE:
        raise InputError(f"A page has 1 to {MAX_PAGE:,} parts, and starts at 0 or later.")


def describe(
    index: Index, parts: pa.Table, scores: np.ndarray
) -> Iterator[tuple[str, str, str | None, str | None, str | None, str | None, float]]:
    """The first members of each part's `Hit`."""
    names = (SOURCE, ID, DESCRIPTION, MPN, MANUFACTURER, CATEGORY)
    columns = (text_column(parts, name).to_pylist() for name in names)
    for source, key, text, number, maker, category, score in zip(*columns, scores, strict=True):
        path = SEPARATOR.join(index.categories.paths.get(category, ())) or None
        yield source or "", key or "", text, number, maker, path, round(float(score), 4)
