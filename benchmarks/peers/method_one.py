"""Octopart's recipe as published: its cleaning, tf-idf, and logistic regression trained by SGD."""

import numpy as np
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from peers.cleaning import lines, published_cleaning

_BATCH_ROWS = 20_000


class MethodOne:
    def __init__(
        self, rows: pa.Table, labels: list[str], *, word_ngrams: int, cost: float, epochs: int
    ) -> None:
        self._vectorizer = TfidfVectorizer(
            token_pattern=r"\S+",
            ngram_range=(1, word_ngrams),
            min_df=2,
            sublinear_tf=True,
            dtype=np.float32,
        )
        features = self._vectorizer.fit_transform(lines(rows, published_cleaning))
        # The penalty is scaled by the row count so that a cost tuned on a subsample carries over.
        self._classifier = SGDClassifier(
            loss="log_loss", alpha=1 / (cost * len(rows)), max_iter=epochs, tol=None, random_state=0
        )
        self._names, classes = np.unique(np.array(labels, dtype=object), return_inverse=True)
        self._classifier.fit(features, classes)

    def predict(self, rows: pa.Table) -> tuple[list[str], list[float]]:
        features = self._vectorizer.transform(lines(rows, published_cleaning))
        predicted: list[str] = []
        confidence: list[float] = []
        for start in range(0, len(rows), _BATCH_ROWS):
            probabilities = self._classifier.predict_proba(features[start : start + _BATCH_ROWS])
            predicted.extend(self._names[probabilities.argmax(axis=1)])
            confidence.extend(probabilities.max(axis=1).tolist())
        return predicted, confidence
