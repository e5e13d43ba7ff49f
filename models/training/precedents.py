"""Indexes labelled rows by their words; see `classifier.precedents`."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.classifier.precedents import MOST_CANDIDATES, NO_TERM, TERMS, Precedents

_MOST_PRECEDENTS = 500_000
# A wording seen a hundred times counts as much as ten others.
_REPEATS_POWER = 0.5


def index_precedents(
    keys: NDArray[np.uint64],
    contexts: NDArray[np.uint64],
    classes: NDArray[np.int64],
    weights: NDArray[np.float64],
) -> Precedents:
    """From each row's `terms_of`, its class, and how many rows it counts as."""
    _, firsts, precedent = np.unique(keys[:, 0] + contexts, return_index=True, return_inverse=True)
    votes = sparse.csr_array((weights, (precedent, classes)))
    votes.eliminate_zeros()
    repeats = votes.sum(axis=1)
    kept = np.argsort(-repeats, kind="stable")[:_MOST_PRECEDENTS]
    kept = kept[(keys[firsts[kept], 0] != NO_TERM) & (repeats[kept] > 0)]
    firsts, repeats = firsts[kept], repeats[kept]
    votes = sparse.csr_array(votes[kept] * repeats[:, None] ** (_REPEATS_POWER - 1))

    known, places = np.unique(np.append(keys[firsts], np.uint64(NO_TERM)), return_inverse=True)
    places = places[:-1].reshape(-1, TERMS)
    counts = np.bincount(places.ravel(), minlength=len(known))
    rarest_first = np.argsort(counts, kind="stable")
    known, terms = known[rarest_first], np.argsort(rarest_first)[places]
    rarities = (np.log((len(terms) + 1) / np.append(counts[rarest_first] + 1, 1)) + 1) ** 2
    rarities[:-1][known == NO_TERM] = 0
    lengths = np.sqrt(rarities[terms[:, 1:]].sum(axis=1))

    # Each term keeps the precedents that have little else, or that recur.
    telling = np.argsort(lengths / repeats**0.1, kind="stable")
    rows, columns = np.nonzero(keys[firsts[telling]] != NO_TERM)
    holders = sparse.csr_array(
        (np.ones(len(rows), bool), (terms[telling[rows], columns], rows)), (len(known), len(terms))
    )
    sizes = np.diff(holders.indptr)
    ranks = np.arange(holders.nnz) - np.repeat(holders.indptr[:-1], sizes)
    return Precedents(
        keys=known,
        rarities=rarities.astype(np.float32),
        candidate_starts=np.append(0, sizes.clip(0, MOST_CANDIDATES).cumsum()).astype(np.int32),
        candidates=telling[holders.indices[ranks < MOST_CANDIDATES]].astype(np.int32),
        terms=terms.astype(np.int32),
        lengths=lengths.astype(np.float32),
        contexts=contexts[firsts],
        vote_starts=votes.indptr.astype(np.int32),
        vote_classes=votes.indices.astype(np.int32),
        votes=votes.data.astype(np.float32),
    )
