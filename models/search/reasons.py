"""Says which term of each part answered which piece of a query, and why."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from partwise.models.search.execution import ID_WEIGHT, PLACE_WEIGHTS, Categories
from partwise.models.search.segment import IN_MAKER, part_numbers, places, searched_text
from partwise.models.search.terms import find_terms, text_column
from partwise.models.search.tree import Identifier, Leaf, PartNumber, Query, Words, wanted_leaves
from partwise.models.text.scanner import scan
from partwise.schemas.parts import CATEGORY, DESCRIPTION, ID, MANUFACTURER, MPN
from partwise.schemas.search import Reason
from partwise.schemas.taxonomy import SEPARATOR

_FIELDS = (DESCRIPTION, MANUFACTURER, "fields")

Found = Iterator[tuple[int, float, Reason]]
"""A row, how much the reason counts, and the reason."""


def explain(query: Query, parts: pa.Table, categories: Categories) -> list[tuple[Reason, ...]]:
    """For each part, the best reason for each piece. `parts` has category ids as its `category`."""
    if not len(parts):
        return []
    text = _Text(parts)
    best: list[dict[tuple[str, bool], tuple[float, Reason]]] = [{} for _ in range(len(parts))]
    for leaf in wanted_leaves(query.tree):
        for row, weight, reason in _reasons(leaf, parts, text, categories):
            key = (reason.asked, reason.field == CATEGORY)
            if weight > best[row].get(key, (0,))[0]:
                best[row][key] = (weight, reason)
    return [tuple(reason for _, reason in found.values()) for found in best]


def _reasons(leaf: Leaf, parts: pa.Table, text: "_Text", categories: Categories) -> Found:
    if isinstance(leaf, Words):
        if not leaf.category_only:
            yield from text.holding(leaf)
        named = dict(zip(categories.paths, categories.matching(leaf).tolist(), strict=True))
        for row, key in enumerate(text_column(parts, CATEGORY).to_pylist()):
            if named.get(key):
                path = SEPARATOR.join(categories.paths[key])
                yield row, named[key], Reason(leaf.asked, path, CATEGORY, "its category")
    elif isinstance(leaf, PartNumber):
        shown = text_column(parts, MPN).to_pylist()
        for row, number in enumerate(part_numbers(parts).to_pylist()):
            for pattern in leaf.patterns:
                if pattern.form in number:
                    yield row, pattern.weight, Reason(leaf.asked, shown[row], MPN, pattern.why)
    elif isinstance(leaf, Identifier):
        ids = text_column(parts, ID)
        scanned = scan([ids], part_number_column=0)
        for token in np.flatnonzero(scanned.tokens["hash"] == np.uint64(leaf.hash)):
            row = int(scanned.starts.searchsorted(token, side="right")) - 1
            yield row, ID_WEIGHT, Reason(leaf.asked, ids[row].as_py(), ID, "its id")


class _Text:
    """Where each term of some parts stands."""

    def __init__(self, parts: pa.Table) -> None:
        columns = searched_text(parts)
        self._cells = [column.cast(pa.binary()).to_pylist() for column in columns]
        self._terms = terms = find_terms(columns)
        self._weights = PLACE_WEIGHTS[places(terms)]
        self._tokens: dict[str, set[int]] = defaultdict(set)
        for form, token in zip(terms.form.tolist(), terms.token.tolist(), strict=True):
            self._tokens[terms.forms[form]].add(token)

    def holding(self, words: Words) -> Found:
        terms = self._terms
        slots = [
            {token: term for term in reversed(slot) for token in self._tokens.get(term.form, ())}
            for slot in words.slots
        ]
        for first in sorted(slots[0]):
            run = [slot.get(first + step) for step, slot in enumerate(slots)]
            found = [term for term in run if term]
            if len(found) < len(slots):
                continue
            last, row, column = first + len(found) - 1, terms.row[first], terms.column[first]
            in_a_row = terms.position[last] - terms.position[first] == last - first
            if not in_a_row or terms.row[last] != row or (words.maker_only and column != IN_MAKER):
                continue
            cell, weakest = self._cells[column][row], min(found, key=lambda term: term.weight)
            after = terms.tokens[last + ("/" in found[-1].form)]["end"]
            before = cell[: terms.tokens[first]["start"]].decode(errors="ignore")
            shown = cell[terms.tokens[first]["start"] : after].decode(errors="ignore")
            span = len(before), len(before) + len(shown)
            reason = Reason(words.asked, shown, _FIELDS[column], weakest.why, *span)
            yield int(row), weakest.weight * self._weights[first], reason
