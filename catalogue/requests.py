"""The review request for a part that the model is not sure of."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from partwise.models.classifier.decisions import Decisions, Reason
from partwise.models.classifier.model import Model
from partwise.schemas.event_reader import detail_texts, field_texts
from partwise.schemas.events import Candidate, Part, ReviewRequest
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy

_DIGITS = 4


def review_id(kind: str, part: Part, text_fields: Sequence[str]) -> str:
    """The same for the same question about the same text, whoever asks and however often."""
    further: tuple[dict[str, str], list[str]] = ({}, [])
    if part.fields:
        further = (field_texts(part.fields, text_fields), detail_texts(part.fields, text_fields))
    text = (part.description, part.mpn, part.manufacturer, further)
    question = msgspec.json.encode((kind, part.source, part.id, text), order="sorted")
    return hashlib.blake2b(question, digest_size=16).hexdigest()


def uncertain_requests(
    model: Model, parts: Sequence[Part], decisions: Decisions, rows: NDArray[np.intp]
) -> Iterator[ReviewRequest]:
    """A request for each of `parts`, whose decisions are at `rows`."""
    taxonomy, reasons = model.taxonomy, Reason.labels()
    for part, predicted, accepted, reason, levels, candidates in zip(
        parts,
        decisions.predicted[rows].tolist(),
        decisions.accepted[rows].tolist(),
        decisions.reason[rows].tolist(),
        _rounded(decisions.level_probabilities[rows]),
        candidate_lists(taxonomy, decisions, rows),
        strict=True,
    ):
        yield ReviewRequest(
            review_id=review_id("uncertain", part, model.fields),
            kind="uncertain",
            part=part,
            candidates=candidates,
            reason=reasons[reason],
            accepted="" if accepted == NO_CATEGORY else taxonomy.names[accepted],
            probabilities=[] if predicted == NO_CATEGORY else levels[: taxonomy.depths[predicted]],
            model_version=model.version,
        )


def candidate_lists(
    taxonomy: Taxonomy, decisions: Decisions, rows: NDArray[np.intp] | slice
) -> list[list[Candidate]]:
    indexes = decisions.candidates[rows]
    given = indexes != NO_CATEGORY
    names, ids = _names_and_ids(taxonomy)[:, indexes[given]].tolist()
    probabilities = _rounded(decisions.candidate_probabilities[rows][given])
    flat = list(map(Candidate, names, ids, probabilities))
    return [flat[start:end] for start, end in pairwise([0, *given.sum(axis=1).cumsum().tolist()])]


@lru_cache(maxsize=1)
def _names_and_ids(taxonomy: Taxonomy) -> NDArray[np.object_]:
    return np.array([taxonomy.names, [category.id for category in taxonomy]], object)


def _rounded(probabilities: NDArray[np.float32]) -> list[Any]:
    return probabilities.astype(np.float64).round(_DIGITS).tolist()
