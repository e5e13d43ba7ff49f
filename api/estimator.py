"""partwise as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from partwise.api.classifier import train
from partwise.api.tables import read_input, text_column
from partwise.models.classifier.model import class_probabilities
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import NO_CATEGORY


class PartClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes text as it is: descriptions, dicts or a data frame. Labels may be `A > B > C` paths.

    `predict` always answers. For acceptance and review, use `classifier_.classify`.
    """

    def __init__(self, beta: float | None = None, precision: float | None = None) -> None:
        self.beta = beta
        self.precision = precision

    def fit(self, X: Any, y: Any) -> Self:
        """Train, and keep the result as `classifier_`."""
        labels = np.asarray(y).ravel()
        self.classifier_ = train(X, labels.tolist(), beta=self.beta, precision=self.precision)
        self.classes_, counts = np.unique(labels, return_counts=True)
        taxonomy = self.classifier_.model.taxonomy
        names = text_column(self.classes_.tolist()).fill_null("").to_pylist()
        self._categories = np.array([taxonomy.find(name) for name in names])
        if NO_CATEGORY in self._categories or len(set(self._categories)) < len(names):
            raise InputError("Each label must be non-empty and have one spelling.")
        self._priors = counts / counts.sum()
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The best full path; for a part with no text, the commonest label."""
        parts = self._parts(X)
        model = self.classifier_.model
        classes = np.full(len(model.taxonomy) + 1, self._priors.argmax())
        classes[self._categories] = np.arange(len(self.classes_))
        return self.classes_[classes[model.decide(parts, embed=False).predicted]]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Rows sum to 1: the probability of "none of these" is shared out like the labels."""
        parts = self._parts(X)
        known = class_probabilities(self.classifier_.model, parts)[:, self._categories]
        shared = known + (1 - known.sum(axis=1, keepdims=True)).clip(0) * self._priors
        return shared / shared.sum(axis=1, keepdims=True)

    def _parts(self, X: Any) -> Any:
        check_is_fitted(self)
        return read_input(X, ColumnChoice(), self.classifier_.model.fields, labelled=False).parts

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.dict = True
        return tags
