"""Suggests categories for each group, from the names and synonyms of a taxonomy alone."""

import random

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import normalize

from partwise.models.discovery.grouping import Grouping
from partwise.models.discovery.space import sums_by
from partwise.models.discovery.terms import count_terms
from partwise.models.training.naming import Namer
from partwise.schemas.discovery import Guess
from partwise.schemas.parts import DESCRIPTION
from partwise.schemas.taxonomy import Taxonomy

SUGGESTIONS = 3
_MOST_NAMINGS, _NAMINGS_EACH = 40_000, 30
_NAMINGS_WEIGHT, _PARENT_WEIGHT = 3.0, 0.3
_SHARED_WORDS, _LEAST_SCORE = 0.6, 0.27
# A short name high in the tree matches easily, yet is seldom the answer wanted.
_INNER = 0.75


def suggest(grouping: Grouping, taxonomy: Taxonomy, seed: int) -> list[list[Guess]]:
    """Per group, the best few categories that are not retired; none if no name comes close."""
    live = [index for index, category in enumerate(taxonomy) if not category.retired]
    if not live:
        return [[] for _ in grouping.names]
    namer = Namer(taxonomy, random.Random(seed))
    each = min(_NAMINGS_EACH, _MOST_NAMINGS // len(live))
    texts, owners, weights = [], [], []
    for owner, index in enumerate(live):
        category = taxonomy[index]
        own = [(name, 1.0) for name in (category.path[-1], *category.synonyms)]
        own.append((" ".join(category.path[:-1]), _PARENT_WEIGHT))
        own += [(" ".join(namer.name(index)), _NAMINGS_WEIGHT / each) for _ in range(each)]
        texts += [text for text, _ in own]
        weights += [weight for _, weight in own]
        owners += [owner] * len(own)

    space, counted = grouping.space, count_terms(pa.table({DESCRIPTION: texts}))
    # A name that the rows use only in part, as "Fuel cells" beside "fuel", is a weaker match.
    known = np.sqrt(space.known_share(counted))
    totals = sums_by(np.array(owners), np.array(weights, np.float32), len(live))
    names = normalize(totals @ space.weighted(counted))
    trust = (totals @ known) / (totals @ (known > 0)).clip(1e-6)
    trust *= [1 if taxonomy.is_leaf(index) else _INNER for index in live]
    shared = (normalize(grouping.profiles()) @ names.T).toarray()
    alike = grouping.centres.directions @ space.reduced(names).T
    scores = (_SHARED_WORDS * shared + (1 - _SHARED_WORDS) * alike) * trust
    return [
        [
            Guess(taxonomy.names[live[best]], round(float(row[best]), 3))
            for best in np.argsort(-row, kind="stable")[:SUGGESTIONS]
            if row[best] >= _LEAST_SCORE
        ]
        for row in scores
    ]
