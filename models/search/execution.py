"""Executes a compiled query on segments. A score above zero is a match."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.search.segment import (
    IN_MAKER,
    MAX_PARTS,
    PART_SHIFT,
    PLACE_BITS,
    TERM,
    Segment,
    signatures,
)
from partwise.models.search.tree import (
    AllOf,
    AnyOf,
    Identifier,
    InCategory,
    Node,
    Not,
    PartNumber,
    Query,
    Term,
    Words,
)
from partwise.schemas.parts import DESCRIPTION

Scores = NDArray[np.float32]
Scorer = Callable[[Segment], Scores]

PLACE_WEIGHTS = np.array([1.0, 0.9, 0.7, 1.05, 0.6], np.float32)
ID_WEIGHT = 3.0
_MAKER_ONLY = (np.arange(len(PLACE_WEIGHTS)) == IN_MAKER).astype(np.float32)
# What a category's name ends in is what its parts are: an LED driver is no LED. In order: the
# last words of its own name and of those above it, then any word of each.
_NAME_WEIGHTS = np.array([2.0, 1.7, 1.25, 0.8], np.float32)
_NAME_BREAKS = re.compile(r"\s-\s|[/,&()]|\band\b", re.IGNORECASE)
_FILTERED = np.float32(1e-3)
_SECOND_BEST = np.float32(0.2)
_BREVITY = (1 + 0.5 / (5 + np.arange(256))).astype(np.float32)


class Categories:
    """The path of each category id, indexed so that words find categories too."""

    def __init__(self, paths: Mapping[str, tuple[str, ...]]) -> None:
        self.paths = paths
        texts = [text for path in paths.values() for text in _name_texts(path)]
        names = pa.table({DESCRIPTION: pa.array(texts, pa.string())})
        self.segments = [
            Segment.build(names.slice(start, MAX_PARTS))
            for start in range(0, len(names), MAX_PARTS)
        ]

    def matching(self, words: Words) -> dict[str, float]:
        """The score of each category whose path holds the words."""
        if words.maker_only or not self.segments:
            return {}
        scores = np.concatenate(
            list(map(_text_scorer(words, np.ones(5, np.float32)), self.segments))
        )
        best = (scores.reshape(-1, len(_NAME_WEIGHTS)) * _NAME_WEIGHTS).max(axis=1)
        ids = list(self.paths)
        return {ids[at]: float(best[at]) for at in np.flatnonzero(best)}


def _name_texts(path: Sequence[str]) -> tuple[str, ...]:
    def last_words(names: Sequence[str]) -> str:
        pieces = (piece.split() for name in names for piece in _NAME_BREAKS.split(name))
        return "\n".join(piece[-1] for piece in pieces if piece)

    return last_words(path[-1:]), last_words(path[:-1]), path[-1], "\n".join(path[:-1])


def query_scorer(query: Query, categories: Categories) -> Scorer:
    """Scores depend on a part alone, so they are the same wherever it is indexed."""
    tree = _scorer(query.tree, categories)
    concepts = [(_scorer(node, categories), sign) for node, sign in query.concepts]
    query_length = np.linalg.norm([sign for _, sign in concepts])

    def score(segment: Segment) -> Scores:
        scores = tree(segment)
        found = np.flatnonzero(scores)
        scores[found] *= _BREVITY[segment.lengths[found]]
        if concepts and len(found):
            pooled = np.stack([similarity(segment)[found] for similarity, _ in concepts], axis=1)
            lengths = np.linalg.norm(pooled, axis=1).clip(min=1e-6) * query_length
            cosine = pooled @ np.array([sign for _, sign in concepts]) / lengths
            scores[found] *= cosine.clip(min=_SECOND_BEST / 2)
        return scores

    return score


def _scorer(node: Node, categories: Categories) -> Scorer:
    """Does once whatever does not depend on the segment."""
    match node:
        case Words():
            text = _text_scorer(node, _MAKER_ONLY if node.maker_only else PLACE_WEIGHTS)
            if named := categories.matching(node):
                return lambda segment: _either(text(segment), _by_category(segment, named))
            return text
        case PartNumber():
            return _number_scorer(node.patterns)
        case Identifier():
            return lambda segment: (
                (segment.id_hashes == np.uint64(node.hash)) * np.float32(ID_WEIGHT)
            )
        case InCategory():
            inside = dict.fromkeys(node.ids, float(_FILTERED))
            return lambda segment: _by_category(segment, inside)
        case Not():
            unwanted = _scorer(node.node, categories)
            return lambda segment: (unwanted(segment) == 0) * _FILTERED
        case AnyOf():
            options = [_scorer(child, categories) for child in node.nodes]
            return lambda segment: reduce(_either, (option(segment) for option in options))
        case AllOf():
            needs = [_scorer(child, categories) for child in node.nodes]
            return needs[0] if len(needs) == 1 else lambda segment: _all(needs, segment)


def _either(one: Scores, other: Scores) -> Scores:
    return np.maximum(one, other) + _SECOND_BEST * np.minimum(one, other)


def _all(needs: Sequence[Scorer], segment: Segment) -> Scores:
    total, alive = np.full(len(segment), _FILTERED), np.ones(len(segment), bool)
    for need in needs:
        scores = need(segment)
        total += scores
        alive &= scores > 0
        if not alive.any():
            break
    return total * alive


def _by_category(segment: Segment, scores: Mapping[str, float]) -> Scores:
    own = np.array([scores.get(key, 0) for key in segment.category_list], np.float32)
    return own.take(segment.categories)


def _text_scorer(words: Words, place_weights: Scores) -> Scorer:
    slots = [(np.array([term.form.encode() for term in slot], TERM), slot) for slot in words.slots]

    def occurrences(segment: Segment, slot: int) -> tuple[NDArray[np.uint32], Scores]:
        forms, terms = slots[slot]
        found = segment.occurrences(forms)
        postings = np.concatenate([np.empty(0, np.uint32), *(each for _, each in found)])
        weights = np.array([terms[at].weight for at, _ in found], np.float32)
        return postings, weights.repeat([len(each) for _, each in found])

    def score(segment: Segment) -> Scores:
        postings, weights = occurrences(segment, 0)
        for slot in range(1, len(slots) if len(postings) else 0):
            following, their_weights = occurrences(segment, slot)
            order = np.lexsort((-their_weights, following >> PLACE_BITS))
            positions = np.append(following[order] >> PLACE_BITS, np.uint32(0xFFFFFFFF))
            wanted = (postings >> PLACE_BITS) + np.uint32(slot)
            at = positions.searchsorted(wanted)
            found = positions[at] == wanted
            postings = postings[found]
            weights = np.minimum(weights[found], their_weights[order[at[found]]])
        scores = np.zeros(len(segment), np.float32)
        weights *= place_weights.take(postings & (1 << PLACE_BITS) - 1)
        np.maximum.at(scores, (postings >> PART_SHIFT).astype(np.intp), weights)
        return scores

    return score


def _number_scorer(patterns: Sequence[Term]) -> Scorer:
    """The last pattern is the loosest: whatever holds another holds it."""
    bits = _signature(patterns[-1].form)

    def score(segment: Segment) -> Scores:
        scores = np.zeros(len(segment), np.float32)
        parts = np.flatnonzero(segment.signatures & bits == bits)
        for pattern in reversed(patterns):
            if len(parts):
                holds = pc.match_substring(segment.numbers.take(parts), pattern.form)
                parts = parts[holds.to_numpy(zero_copy_only=False)]
                scores[parts] = pattern.weight
        return scores

    return score


def _signature(text: str) -> np.uint64:
    return signatures(pa.array([text]))[0]
