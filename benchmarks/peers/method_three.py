"""DeGrandchamp's recipe, in its best form: stop words are removed and rows are normalised.

Snowball stems, tf-idf, SVD to 500 dimensions, k-means with 350 clusters, then a decision tree on
the cluster and the categorical columns, with a grid search and a control without the text.
"""

import re

import numpy as np
import Stemmer
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

GROUPS, DIMENSIONS = 350, 500
_GRID = {"max_depth": [100, None], "min_samples_leaf": [1, 10]}
_WORD = re.compile(r"\w\w+")
_stemmer = Stemmer.Stemmer("english")


def _stems(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return _stemmer.stemWords([word for word in words if word not in ENGLISH_STOP_WORDS])


def clusterer(seed: int) -> Pipeline:
    return make_pipeline(
        TfidfVectorizer(analyzer=_stems),
        TruncatedSVD(DIMENSIONS, random_state=seed),
        Normalizer(),
        KMeans(GROUPS, n_init=1, random_state=seed),
    )


def fit_tree(rows: NDArray[np.str_], labels: list[str], columns: list[int], seed: int) -> Pipeline:
    encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), columns))
    search = GridSearchCV(DecisionTreeClassifier(random_state=seed), _GRID, cv=KFold(3))
    return make_pipeline(encoder, search).fit(rows, labels)
