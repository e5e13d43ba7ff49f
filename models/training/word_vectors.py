"""Learns word vectors from the text of parts alone, with gensim."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from partwise.models.classifier.features import MAKER_COLUMN, MPN_COLUMN, scan_parts
from partwise.models.text.keys import KeyTable
from partwise.models.text.vectors import SPARE_ROWS, WordVectors

DIMENSIONS = 64
_MOST_ROWS = 500_000
_MOST_WORDS = 100_000
_TOKENS_TO_SEE = 10_000_000
# A word's vector shrinks once it makes up more than this share of all text.
_COMMON = 0.003
_UNKNOWN_LENGTH = 0.5


def learn_word_vectors(parts: pa.Table, fields: Sequence[str], seed: int) -> WordVectors:
    """The same parts and seed give the same vectors."""
    from gensim.models import Word2Vec

    random = np.random.default_rng(seed)
    sample = parts.take(random.permutation(len(parts))[:_MOST_ROWS])
    table, words = KeyTable(), list[str]()
    sentences = list(_sentences(sample, fields, table, words))
    total = sum(map(len, sentences))

    learner = Word2Vec(
        vector_size=DIMENSIONS,
        window=8,
        min_count=2,
        max_final_vocab=_MOST_WORDS,
        epochs=int(np.clip(_TOKENS_TO_SEE // max(total, 1), 2, 15)),
        seed=seed,
        workers=1,
    )
    learner.build_vocab(sentences)
    known = learner.wv.index_to_key
    vectors = np.empty((0, DIMENSIONS), np.float32)
    if known:
        learner.train(sentences, total_examples=len(sentences), epochs=learner.epochs)
        shares = learner.wv.expandos["count"] / total
        centred = learner.wv.vectors - (learner.wv.vectors.mean(axis=0) if len(known) > 1 else 0)
        vectors = _unit(centred) * (_COMMON / (_COMMON + shares))[:, None]
    spare = _unit(random.standard_normal((SPARE_ROWS, DIMENSIONS))) * _UNKNOWN_LENGTH
    position = {word: index for index, word in enumerate(words)}
    return WordVectors(
        table.keys[[position[word] for word in known]],
        np.concatenate([vectors, spare]).astype(np.float32),
        np.frombuffer("\n".join(known).encode(), np.uint8),
    )


def _sentences(
    parts: pa.Table, fields: Sequence[str], table: KeyTable, words: list[str]
) -> Iterator[list[str]]:
    """One sentence per text cell. Each new word joins `table` and `words`, so it is made once."""
    for tokens in scan_parts(parts, fields):
        cells = np.repeat(np.arange(len(tokens.starts) - 1), np.diff(tokens.starts))
        is_text = ~np.isin(cells // tokens.rows, (MPN_COLUMN, MAKER_COLUMN))
        found = table.add(tokens.tokens["hash"][is_text])
        positions, firsts = np.unique(found, return_index=True)
        forms = pc.filter(tokens.normal_forms(), is_text)
        words += forms.take(firsts[positions >= len(words)]).to_pylist()
        text = list(map(words.__getitem__, found.tolist()))
        bounds = np.flatnonzero(np.diff(cells[is_text], prepend=-1, append=-1)).tolist()
        yield from (text[start:end] for start, end in pairwise(bounds))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
