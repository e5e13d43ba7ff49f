"""partwise from Python: `train`, `load` and `Classifier`; see `estimator` for scikit-learn."""

from partwise.api.classifier import Classifier, load, train

__all__ = ["Classifier", "load", "train"]
