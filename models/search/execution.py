"""Executes a compiled query on segments. A score above zero is a match."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from weakref import WeakKeyDictionary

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
    Among,
    AnyOf,
    Identifier,
    InCategory,
    Node,
    Not,
    PartNumber,
    Query,
    Term,
    Words,
    wanted_leaves,
)
from partwise.schemas.parts import DESCRIPTION

Scores = NDArray[np.float32]
Parts = NDArray[np.int64] | slice
Scorer = Callable[[Segment, Parts], Scores]
"""Gives a new array, with a score for each of the parts that it is asked about."""

PLACE_WEIGHTS = np.array([1.0, 0.9, 0.7, 1.05, 0.6], np.float32)
ID_WEIGHT = 3.0
_MAKER_ONLY = (np.arange(len(PLACE_WEIGHTS)) == IN_MAKER).astype(np.float32)
# What a category's name ends in is what its parts are: an LED driver is no LED. In order: the
# last words of its own name and of those above it, then any word of each.
_NAME_WEIGHTS = np.array([2.0, 1.7, 1.25, 0.8], np.float32)
_NAME_BREAKS = re.compile(r"\s-\s|[/,&()]|\band\b", re.IGNORECASE)
_FILTERED = np.float32(1e-3)
_SECOND_BEST = np.float32(0.2)
_LEAST_COSINE = 0.1
_ALL, _NUMBERS = slice(None), np.arange(MAX_PARTS)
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
        self._places: WeakKeyDictionary[Segment, NDArray[np.int64]] = WeakKeyDictionary()

    def matching(self, words: Words) -> Scores:
        """The score of each category's path, in the order of `paths`."""
        if words.maker_only or not self.segments:
            return np.zeros(len(self.paths), np.float32)
        score = _text_scorer(words, np.ones_like(PLACE_WEIGHTS))
        scores = np.concatenate([score(segment, _ALL) for segment in self.segments])
        return (scores.reshape(-1, len(_NAME_WEIGHTS)) * _NAME_WEIGHTS).max(axis=1)

    def scorer(self, scores: Scores) -> Scorer:
        """Gives each part the score of its category, and zero if it has none."""
        padded = np.append(scores, np.float32(0))

        def score(segment: Segment, parts: Parts) -> Scores:
            if segment not in self._places:
                place = {key: at for at, key in enumerate(self.paths)}
                self._places[segment] = np.array([place.get(k, -1) for k in segment.category_list])
            return padded[self._places[segment]].take(segment.categories[parts])

        return score


def _name_texts(path: Sequence[str]) -> tuple[str, ...]:
    def last_words(names: Sequence[str]) -> str:
        pieces = (piece.split() for name in names for piece in _NAME_BREAKS.split(name))
        return "\n".join(piece[-1] for piece in pieces if piece)

    return last_words(path[-1:]), last_words(path[:-1]), path[-1], "\n".join(path[:-1])


def query_scorer(query: Query, categories: Categories) -> Callable[[Segment], Scores]:
    """Scores depend on a part alone, so they are the same wherever it is indexed."""
    tree = _scorer(query.tree, categories)
    concepts = [_scorer(node, categories) for node, _ in query.concepts]
    wanted = np.array([sign for _, sign in query.concepts])

    def score(segment: Segment) -> Scores:
        scores = tree(segment, _ALL)
        found = np.flatnonzero(scores > 0)
        scores[found] *= _BREVITY[segment.lengths[found]]
        if concepts and len(found):
            pooled = np.stack([similarity(segment, found) for similarity in concepts], axis=1)
            lengths = np.linalg.norm(pooled, axis=1).clip(min=1e-6) * np.linalg.norm(wanted)
            scores[found] *= (pooled @ wanted / lengths).clip(min=_LEAST_COSINE)
        return scores

    return score


def _scorer(node: Node, categories: Categories) -> Scorer:
    """Does once whatever does not depend on the segment."""
    match node:
        case Words(category_only=True):
            return categories.scorer(categories.matching(node))
        case Words():
            text = _text_scorer(node, _MAKER_ONLY if node.maker_only else PLACE_WEIGHTS)
            named = categories.matching(node)
            return partial(_any, [text, categories.scorer(named)]) if named.any() else text
        case PartNumber():
            return _number_scorer(node.patterns)
        case Identifier():
            wanted, weight = np.uint64(node.hash), np.float32(ID_WEIGHT)
            return lambda segment, parts: (segment.id_hashes[parts] == wanted) * weight
        case InCategory():
            return categories.scorer(
                np.array([k in node.ids for k in categories.paths]) * _FILTERED
            )
        case Among():
            return lambda segment, parts: node.flags[segment][parts] * _FILTERED
        case Not():
            unwanted = _scorer(node.node, categories)
            return lambda segment, parts: (unwanted(segment, parts) == 0) * _FILTERED
        case AnyOf():
            return partial(_any, [_scorer(child, categories) for child in node.nodes])
        case AllOf():
            needs = [_scorer(child, categories) for child in sorted(node.nodes, key=_is_broad)]
            return needs[0] if len(needs) == 1 else partial(_all, needs)


def _is_broad(node: Node) -> bool:
    """Sizes and codes tend to rule out more parts than words do, so they go first."""
    return not any(character.isdigit() for leaf in wanted_leaves(node) for character in leaf.asked)


def _any(options: Sequence[Scorer], segment: Segment, parts: Parts) -> Scores:
    best = options[0](segment, parts)
    for option in options[1:]:
        if (other := option(segment, parts)).max(initial=0):
            best = np.maximum(best, other) + _SECOND_BEST * np.minimum(best, other)
    return best


def _all(needs: Sequence[Scorer], segment: Segment, parts: Parts) -> Scores:
    """Each need is asked only about the parts that met those before it."""
    numbers = _NUMBERS[: len(segment)][parts]
    alive, total = _NUMBERS[: len(numbers)], np.full(len(numbers), _FILTERED)
    for need in needs:
        if len(alive):
            scores = need(segment, parts)
            met = np.flatnonzero(scores > 0)
            alive, total = alive[met], total[met] + scores[met]
            parts = numbers[alive]
    result = np.zeros(len(numbers), np.float32)
    result[alive] = total
    return result


def _text_scorer(words: Words, place_weights: Scores) -> Scorer:
    slots = [(np.array([term.form.encode() for term in slot], TERM), slot) for slot in words.slots]

    def occurrences(segment: Segment, slot: int) -> tuple[NDArray[np.uint32], Scores]:
        forms, terms = slots[slot]
        found = segment.occurrences(forms)
        postings = np.concatenate([np.empty(0, np.uint32), *(each for _, each in found)])
        weights = np.array([terms[at].weight for at, _ in found], np.float32)
        return postings, weights.repeat([len(each) for _, each in found])

    def score(segment: Segment, parts: Parts) -> Scores:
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
        return scores[parts]

    return score


def _number_scorer(patterns: Sequence[Term]) -> Scorer:
    """The last pattern is the loosest: whatever holds another holds it."""
    bits = signatures(pa.array([patterns[-1].form]))[0]

    def score(segment: Segment, parts: Parts) -> Scores:
        possible = segment.signatures[parts] & bits == bits
        scores, at = np.zeros(len(possible), np.float32), np.flatnonzero(possible)
        if len(at):
            numbers = segment.numbers.take(_NUMBERS[parts][at])
            for pattern in reversed(patterns):
                holds = pc.match_substring(numbers, pattern.form).to_numpy(zero_copy_only=False)
                if not holds.any():
                    break
                scores[at[holds]] = pattern.weight
        return scores

    return score
