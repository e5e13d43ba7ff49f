"""How alike the company is that two words keep."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.search.corpus import BASE, FIGURE
from partwise.models.search.terms import stem

Indexes = NDArray[np.int64]
Floats = NDArray[np.float64]

_DIMENSIONS = 48
_TOKENS_TO_SEE = 1_000_000
_MOST_PHRASES = 20_000
_WINDOW = 6
_PAIRS_AT_ONCE = 5_000


class Usage:
    """Where each unit occurs. A unit is a word with its inflections, or a phrase of such words.

    Words are numbered first, then phrases; `parts[unit]` holds a unit's words.
    """

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.form_counts = Counter(chain.from_iterable(sentences))
        families: dict[str, list[str]] = {"": [""]}  # Unit 0 is the gap between sentences.
        for form in sorted(self.form_counts, key=lambda form: (-self.form_counts[form], form)):
            families.setdefault(form if form[0] == BASE else stem(form), []).append(form)
        self.forms = list(families.values())
        """The spellings of each word, the commonest first."""
        self.is_word = np.array([forms[0][:1] not in ("", BASE, FIGURE) for forms in self.forms])
        unit_of = {form: unit for unit, forms in enumerate(self.forms) for form in forms}
        text = chain.from_iterable(("", *sentence) for sentence in (*sentences, ()))
        self.text = np.fromiter(map(unit_of.__getitem__, text), np.int64)
        self.sentence = np.cumsum(self.text == 0)
        self.words = len(self.forms)
        self.parts: list[tuple[int, ...]] = [(unit,) for unit in range(self.words)]

        starts = np.flatnonzero(self.is_word[self.text])
        found = [(self.text[starts], starts, starts + 1)]
        for length in (2, 3):
            starts = starts[self.is_word[self.text[starts + length - 1]]]
            found.append(self._add_phrases(starts, length))
        self.unit, self.start, self.end = map(np.concatenate, zip(*found, strict=True))
        self.counts = np.bincount(self.unit, minlength=len(self.parts))

    def _add_phrases(self, starts: Indexes, length: int) -> tuple[Indexes, Indexes, Indexes]:
        words = [self.text[starts + offset] for offset in range(length)]
        shape = (self.words,) * length
        keys, which, counts = np.unique(
            np.ravel_multi_index(words, shape), return_inverse=True, return_counts=True
        )
        kept = np.argsort(-counts, kind="stable")[:_MOST_PHRASES]
        kept = kept[counts[kept] >= length]
        units = np.full(len(keys), -1)
        units[kept] = len(self.parts) + np.arange(len(kept))
        self.parts += zip(
            *(each.tolist() for each in np.unravel_index(keys[kept], shape)), strict=True
        )
        starts = starts[units[which] >= 0]
        return units[which][units[which] >= 0], starts, starts + length

    def neighbours(self, same_as: Indexes) -> sparse.csr_array:
        """Counts of the word just before each unit, then of the word just after it."""
        before, after = same_as[self.text[self.start - 1]], same_as[self.text[self.end]]
        return self._counts(np.tile(self.unit, 2), np.concatenate([before, after + self.words]))

    def surroundings(self, same_as: Indexes) -> sparse.csr_array:
        """Counts of the words near each unit, and of its part's base number."""
        first = np.flatnonzero(self.text == 0)[self.sentence[self.start] - 1] + 1
        total = sparse.csr_array((len(self.parts), 2 * self.words))
        places = [self.start - gap - 1 for gap in range(_WINDOW)]
        places += [self.end + gap for gap in range(_WINDOW)]
        for at in (*places, np.where(self.start - first > _WINDOW, first, 0)):
            at = at.clip(0, len(self.text) - 1)
            near = (self.sentence[at] == self.sentence[self.start]) & (self.text[at] != 0)
            total += self._counts(self.unit[near], same_as[self.text[at[near]]])
        return total

    def together(self, one: Indexes, other: Indexes) -> Floats:
        """How often each pair of units shares a sentence."""
        where = sparse.csr_array((np.ones(len(self.unit)), (self.unit, self.sentence[self.start])))
        where.resize(len(self.parts), where.shape[1])
        where.data[:] = 1
        return _paired(where, one, where, other)

    def _counts(self, units: Indexes, contexts: Indexes) -> sparse.csr_array:
        shape = (len(self.parts), 2 * self.words)
        return sparse.csr_array((np.ones(len(units)), (units, contexts)), shape=shape)

    def word_vectors(self) -> NDArray[np.float32]:
        """Unit vectors from word2vec, zero for a word seen once. The same text gives the same.

        Text is re-sampled: words seen once are left out, and very common ones thinned.
        """
        from gensim.models import Word2Vec

        vectors = np.zeros((self.words, _DIMENSIONS), np.float32)
        pieces = np.split(self.text, np.flatnonzero(self.text == 0))
        sentences = [
            pieces[at][1:].tolist() for at in np.random.default_rng(0).permutation(len(pieces))
        ]
        epochs = int(np.clip(_TOKENS_TO_SEE // len(self.text), 1, 20))
        learner = Word2Vec(
            vector_size=_DIMENSIONS, sg=1, min_count=2, sample=1e-3, epochs=epochs, workers=1
        )
        learner.build_vocab(sentences)
        if len(learner.wv) > 1:
            learner.train(sentences, total_examples=len(sentences), epochs=epochs)
            centred = learner.wv.vectors - learner.wv.vectors.mean(axis=0)
            vectors[learner.wv.index_to_key] = centred / np.linalg.norm(centred, axis=1)[:, None]
        return vectors


def compare(counts: sparse.csr_array, short: Indexes, full: Indexes) -> Mapping[str, Floats]:
    """Evidence, for each pair, that `short` is used as `full` is.

    `fit` is how much better than chance the contexts of `full` predict those of `short`, and
    `own` is how well the other uses of `short` do: a word in its own right has habits of its own.
    """
    units = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    totals = counts.sum(axis=1)
    chance = (counts.sum(axis=0) / max(counts.sum(), 1))[counts.indices]

    def like(values: Floats) -> sparse.csr_array:
        return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)

    def gain(seen: Floats, total: Floats) -> Floats:
        return np.log1p(seen / (total + 4) / chance)

    shares = like(counts.data / totals[units])
    own = shares.multiply(like(gain(counts.data - 1, totals[units] - 1))).sum(axis=1)
    telling = np.sqrt(counts.data) * np.log(shares.data / chance).clip(min=0)
    directions = like(telling / np.sqrt(like(telling**2).sum(axis=1) + 1)[units])
    return {
        "fit": _paired(shares, short, like(gain(counts.data, totals[units])), full),
        "cosine": _paired(directions, short, directions, full),
        "own": own[short],
    }


def _paired(
    left: sparse.csr_array, one: Indexes, right: sparse.csr_array, other: Indexes
) -> Floats:
    """The dot product of `left[one[i]]` and `right[other[i]]`, for each `i`."""
    return np.concatenate(
        [
            left[one[at : at + _PAIRS_AT_ONCE]]
            .multiply(right[other[at : at + _PAIRS_AT_ONCE]])
            .sum(axis=1)
            for at in range(0, len(one), _PAIRS_AT_ONCE)
        ]
    )
