"""Weights terms by tf-idf, and reduces them to a space in which like rows lie close.

Most rows are a few words long, so two rows about one thing often share none. The SVD is therefore
taken of the company that each term keeps, rather than of the rows themselves.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from partwise.models.discovery.terms import KIND_WEIGHTS, Counted

Floats = NDArray[np.float32]

_MOST_TERMS, _MOST_CONTEXTS = 30_000, 4_000
# In a smaller file, even a word that occurs once is needed to tell rows apart.
_ROWS_TO_DROP_RARE = 2_000
_NEIGHBOUR_WEIGHT = 0.7
# So that a term with no company still has a direction of its own.
_IDENTITY_WEIGHT = 0.3
# A term's vector has half its full length when it was learned from this many rows.
_HALF_TRUSTED = 4


@dataclass(frozen=True)
class Space:
    terms: pa.Array
    weights: Floats
    vectors: Floats
    """(terms, dimensions)"""

    def weighted(self, counted: Counted) -> sparse.csr_array:
        """(rows, terms): tf-idf, of unit length or all zero."""
        return _weighted(_known(counted, self.terms), self.weights)

    def known_share(self, counted: Counted) -> Floats:
        """The share of each row's terms that the space has, leaving out filler words."""
        telling = counted.matrix @ (_kind_weights(counted.terms) > 0).astype(np.float32)
        return _known(counted, self.terms).sum(axis=1) / telling.clip(1)

    def reduced(self, weighted: sparse.csr_array) -> Floats:
        """(rows, dimensions), of unit length or all zero."""
        return unit_rows(weighted @ self.vectors)


@dataclass(frozen=True)
class Wordings:
    """The distinct sets of terms among some rows."""

    matrix: sparse.csr_array
    weights: Floats
    """A repeated wording counts for more, but far less than in proportion."""


def learn_space(counted: Counted, dimensions: int, seed: int) -> tuple[Space, Wordings] | None:
    """None if the rows have no terms. Too few terms give fewer dimensions."""
    rows = counted.matrix.shape[0]
    kinds = _kind_weights(counted.terms)
    uses = np.bincount(counted.matrix.indices, minlength=len(kinds)) * (kinds > 0)
    kept = np.argsort(-uses, kind="stable")[:_MOST_TERMS]
    kept = kept[uses[kept] >= (2 if rows >= _ROWS_TO_DROP_RARE else 1)]
    if not len(kept):
        return None
    terms, counts = counted.terms.take(kept), counted.matrix[:, kept]
    firsts, repeats = _distinct(counts, seed)
    counts, row_weights = counts[firsts], np.sqrt(repeats).astype(np.float32)

    present = counts.sign()
    spread = present.T @ row_weights
    # "Software" often is the whole text and "provision" never, so the first says more of a row.
    share = present.T @ (row_weights / np.diff(present.indptr).astype(np.float32)) / spread
    weights = (kinds[kept] * (1 + np.log(rows / uses[kept])) * share**0.7).astype(np.float32)

    once = np.zeros(rows, np.float32)
    once[firsts] = 1
    contexts = [
        _association(_companions(present, np.sqrt(row_weights))),
        _NEIGHBOUR_WEIGHT * _association(counted.neighbours(once)[kept]),
        _IDENTITY_WEIGHT * sparse.eye_array(len(kept), dtype=np.float32),
    ]
    emphasis = sparse.diags_array(np.sqrt(np.log1p(spread)))
    table = (emphasis @ sparse.hstack(contexts, format="csr")).astype(np.float32)
    table = table[:, np.unique(table.indices)]
    left, values, _ = randomized_svd(
        table, min(dimensions, len(kept)), n_iter=3, transpose=True, random_state=seed
    )
    vectors = unit_rows(left * values) * (spread / (spread + _HALF_TRUSTED))[:, None]
    space = Space(terms, weights, np.ascontiguousarray(vectors, np.float32))
    return space, Wordings(_weighted(counts, weights), row_weights)


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, np.float32(1e-12))[:, None]


def sums_by(owner: NDArray[np.integer], weights: Floats, owners: int) -> sparse.csr_array:
    """Multiplied with a matrix, this gives the weighted sum of each owner's rows."""
    places = (owner.astype(np.int32), np.arange(len(owner), dtype=np.int32))
    return sparse.csr_array((weights, places), (owners, len(owner)))


def _kind_weights(terms: pa.Array) -> Floats:
    initials = pc.utf8_slice_codeunits(terms, 0, 1).to_pylist()
    return np.array([KIND_WEIGHTS[initial] for initial in initials], np.float32)


def _known(counted: Counted, terms: pa.Array) -> sparse.csr_array:
    place = pc.index_in(counted.terms, terms).fill_null(-1).to_numpy()
    return counted.matrix @ sums_by(place.clip(0), (place >= 0).astype(np.float32), len(terms)).T


def _weighted(counts: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    values = (1 + np.log(counts.data)) * weights[counts.indices]
    matrix = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
    return normalize(matrix.sorted_indices(), copy=False)


def _distinct(counts: sparse.csr_array, seed: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first row of each wording that has any terms, and how many rows have that wording."""
    salt = np.random.default_rng(seed).integers(1, 2**52, counts.shape[1])
    digests = counts.astype(np.int64) @ salt
    values, firsts, repeats = np.unique(digests, return_index=True, return_counts=True)
    return firsts[values > 0], repeats[values > 0]


def _companions(present: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    """How often each term shares a row with each of the commonest, which come first."""
    common = sparse.diags_array(weights) @ present[:, :_MOST_CONTEXTS]
    together = (present.T.tocsr() @ common).tocoo()
    together.data[together.row == together.col] = 0
    together.eliminate_zeros()
    return together.tocsr()


def _association(counts: sparse.csr_array) -> sparse.csr_array:
    """Pointwise mutual information, cut off below and damped where it rests on few rows."""
    if not counts.nnz:
        return counts
    usual = counts.sum(axis=0) ** 0.75
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * usual[counts.indices]
    surprise = 1 + np.log(counts.data * usual.sum() / expected)
    values = surprise.clip(0) * counts.data / (counts.data + 3)
    table = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
    table.eliminate_zeros()
    return normalize(table, copy=False)
