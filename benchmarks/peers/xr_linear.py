"""PECOS XR-Linear over tf-idf of words, word pairs and character n-grams, on one thread."""

from typing import Any

import numpy as np
import pyarrow as pa
import scipy.sparse as sparse
from pecos.utils.featurization.text.vectorizers import Vectorizer
from pecos.xmc import Indexer, LabelEmbeddingFactory
from pecos.xmc.xlinear.model import XLinearModel
from sklearn.preprocessing import normalize

from peers.cleaning import lines


class XrLinear:
    """With `per_column`, each column has its own vocabulary and an equal weight."""

    def __init__(
        self,
        rows: pa.Table,
        labels: list[str],
        *,
        characters: list[int],
        per_column: bool,
        cost: float,
        threshold: float,
    ) -> None:
        columns = rows.column_names
        self._groups = [[column] for column in columns] if per_column else [columns]
        texts = self._texts(rows)
        self._vectorizers = [Vectorizer.train(text, _tfidf(characters)) for text in texts]
        features = self._features(texts)
        self._names, classes = np.unique(np.array(labels, dtype=object), return_inverse=True)
        targets = sparse.csr_matrix(
            (np.ones(len(rows), np.float32), classes, np.arange(len(rows) + 1))
        )
        embedding = LabelEmbeddingFactory.create(targets, features, method="pifa", threads=1)
        self._model = XLinearModel.train(
            features,
            targets.tocsc(),
            C=Indexer.gen(embedding, threads=1),
            Cp=cost,
            Cn=cost,
            threshold=threshold,
            threads=1,
        )

    def predict(self, rows: pa.Table) -> tuple[list[str], list[float]]:
        best = self._model.predict(self._features(self._texts(rows)), only_topk=1, threads=1)
        return self._names[best.indices].tolist(), best.data.tolist()

    def _texts(self, rows: pa.Table) -> list[list[str]]:
        present = [[name for name in group if name in rows.column_names] for group in self._groups]
        return [lines(rows.select(group)) if group else [""] * len(rows) for group in present]

    def _features(self, texts: list[list[str]]) -> sparse.csr_matrix:
        blocks = [
            vectorizer.predict(text, threads=1)
            for vectorizer, text in zip(self._vectorizers, texts, strict=True)
        ]
        features = normalize(sparse.hstack(blocks, format="csr", dtype=np.float32), copy=False)
        features.sort_indices()
        return features


def _tfidf(characters: list[int]) -> dict[str, Any]:
    shared = {"min_df_cnt": 2, "sublinear_tf": True}
    blocks = [
        {"analyzer": "word", "ngram_range": [1, 2], **shared},
        {"analyzer": "char_wb", "ngram_range": characters, **shared},
    ]
    return {"type": "tfidf", "kwargs": {"base_vect_configs": blocks, "threads": 1}}
