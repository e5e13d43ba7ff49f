"""Lets the labelled rows that read most like a part vote beside the linear model.

Where short phrases recur under several labels, as in purchase orders, how they were labelled
before says more than a sum of their words' weights can. Training keeps precedents only where
held-out rows show that.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import hash_bytes, kernel, mix, prefetch
from partwise.models.text.keys import MISSING, KeyTable
from partwise.models.text.scanner import WORD, Tokens

TERMS = 12
NO_TERM = 0
MOST_CANDIDATES = 128
"""How many precedents a part is compared with, whatever their number."""

_STEM_LETTERS = 7
_LEAST_SIMILAR, _SIMILARITY_POWER = 0.15, 6
_SAME_TERMS, _OTHER_CONTEXT = 3, 0.5  # What a vote is multiplied by.
# Precedents get up to this share of the say, and less where their votes add up to little.
_MOST_SAY, _FEW_VOTES = 0.6, 0.1
# Between scores and the odds that votes are added to. Calibration comes after.
_SHARPNESS = np.float32(0.8)


@dataclass(frozen=True)
class Precedents:
    """A precedent is one wording in one context, with the labels that it was given."""

    keys: NDArray[np.uint64]
    """The terms, rarest first."""
    rarities: NDArray[np.float32]
    """Per term, squared; then one for every unknown term."""
    candidate_starts: NDArray[np.int32]
    candidates: NDArray[np.int32]
    """Per term, a run of the precedents that it says most about."""
    terms: NDArray[np.int32]
    """(precedents, TERMS)"""
    lengths: NDArray[np.float32]
    contexts: NDArray[np.uint64]
    vote_starts: NDArray[np.int32]
    vote_classes: NDArray[np.int32]
    votes: NDArray[np.float32]

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def consult(self, tokens: Tokens, shortlists: Any, classes: int) -> tuple[Any, Any, Any]:
        """Each row's (starts, classes, gaps), as in `Scores`, with the votes mixed in."""
        keys, contexts = terms_of(tokens)
        terms = self._table.find(keys.ravel()).reshape(keys.shape)
        terms[:, 1:].sort()
        # The worst case; pages that are never written cost nothing.
        starts, voted, chances = (np.empty_like(array) for array in shortlists)
        _collect_votes(
            (terms, contexts),
            (self.rarities, self.candidate_starts, self.candidates),
            (self.terms, self.lengths, self.contexts),
            (self.vote_starts, self.vote_classes, self.votes),
            (np.zeros_like(self.rarities), np.zeros(len(self.terms), np.int32)),
            np.zeros(classes, np.float32),
            (starts, voted, chances),
        )
        mixed = tuple(np.empty_like(array) for array in shortlists)
        _mix_in(shortlists, (starts, voted, chances), np.zeros(classes, np.float32), mixed)
        return mixed[0], mixed[1], mixed[2]


def terms_of(tokens: Tokens) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Per row, its terms padded with `NO_TERM`, and its context: a hash of the other columns.

    The terms are the description's first distinct stems, after one that stands for them all.
    """
    keys, contexts = np.zeros((tokens.rows, TERMS), np.uint64), np.zeros(tokens.rows, np.uint64)
    _terms(tokens.tokens, tokens.starts, tokens.forms, keys, contexts)
    return keys, contexts


@kernel
def _terms(tokens: Any, cells: Any, forms: Any, keys: Any, contexts: Any) -> None:
    for row in range(len(keys)):
        count = 1
        for token in tokens[cells[row] : cells[row + 1]]:
            start, end = token["form_start"], token["form_end"]
            stem_end = min(end, start + _STEM_LETTERS) if token["kind"] == WORD else end
            key, is_new = hash_bytes(forms, start, stem_end, 0), count < TERMS
            for place in range(1, count):
                is_new &= keys[row, place] != key
            if is_new:
                keys[row, count] = key
                keys[row, 0] += mix(key, 1)
                count += 1
        for cell in range(row + len(keys), len(cells) - 1, len(keys)):
            for token in tokens[cells[cell] : cells[cell + 1]]:
                contexts[row] = mix(contexts[row], token["hash"])


@kernel
def _collect_votes(
    parts: Any, index: Any, wordings: Any, labels: Any, marks: Any, tally: Any, out: Any
) -> None:
    rarities, candidate_starts, candidates = index
    terms, lengths, contexts = wordings
    vote_starts, vote_classes, votes = labels
    (wanted, compared), (starts, voted, sums) = marks, out
    starts[0] = count = 0
    for row, own in enumerate(parts[0]):
        squares = np.float32(1e-9)
        for term in own[1:]:
            wanted[term] = rarities[term]
            squares += rarities[term]
        left, length = MOST_CANDIDATES, np.float32(math.sqrt(squares))
        for term in own:
            first = candidate_starts[term] if term != MISSING else 0
            end = min(candidate_starts[term + 1], first + left)
            left -= end - first
            for place in range(first, end):
                prefetch(terms, TERMS * candidates[np.uint64(place)])
            for place in range(first, end):
                precedent, shared = np.uint32(candidates[np.uint64(place)]), np.float32(0)
                for column in range(1, TERMS):
                    shared += wanted[np.uint32(terms[precedent, column])]
                similarity = shared / (lengths[precedent] * length)
                if similarity < _LEAST_SIMILAR or compared[precedent] == row + 1:
                    continue
                compared[precedent] = row + 1
                strength = similarity**_SIMILARITY_POWER
                strength *= np.float32(_SAME_TERMS if terms[precedent, 0] == own[0] else 1)
                strength *= np.float32(
                    1 if contexts[precedent] == parts[1][row] else _OTHER_CONTEXT
                )
                for vote in range(vote_starts[precedent], vote_starts[precedent + 1]):
                    voted[np.uint64(count)] = chosen = np.uint32(vote_classes[np.uint64(vote)])
                    count += tally[chosen] == 0
                    tally[chosen] += strength * votes[np.uint64(vote)]
        for term in own[1:]:
            wanted[term] = 0
        for place in range(starts[row], count):
            sums[place], tally[voted[place]] = tally[voted[place]], 0
        starts[row + 1] = count


@kernel
def _mix_in(scores: Any, votes: Any, tally: Any, out: Any) -> None:
    """Add each class's votes to its odds. `tally` holds those not yet added."""
    (starts, classes, gaps), (vote_starts, voted, sums) = scores, votes
    new_starts, new_classes, new_gaps = out
    new_starts[0] = count = 0
    for row in range(len(starts) - 1):
        odds = total = best = np.float32(0)
        for place in range(starts[row], starts[row + 1]):
            odds += math.exp(_SHARPNESS * gaps[np.uint64(place)])
        for place in range(vote_starts[row], vote_starts[row + 1]):
            total += sums[place]
        scale = np.float32(odds / ((total + _FEW_VOTES) / _MOST_SAY - total))
        for place in range(vote_starts[row], vote_starts[row + 1]):
            tally[voted[place]] = sums[place] * scale
        for place in range(starts[row], starts[row + 1]):
            chosen, gap = np.uint32(classes[np.uint64(place)]), gaps[np.uint64(place)]
            if tally[chosen]:
                tally[chosen] += math.exp(_SHARPNESS * gap)
            else:
                new_classes[np.uint64(count)], new_gaps[np.uint64(count)] = chosen, gap
                count += 1
        for chosen in voted[vote_starts[row] : vote_starts[row + 1]]:
            new_classes[count], new_gaps[count] = chosen, math.log(tally[chosen]) / _SHARPNESS
            best, tally[chosen] = max(best, new_gaps[count]), 0
            count += 1
        for place in range(new_starts[row], count):
            new_gaps[np.uint64(place)] -= best
        new_starts[row + 1] = count
