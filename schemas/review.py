"""What a reviewer is shown. These are also the bodies of the HTTP API."""

from datetime import datetime
from typing import NamedTuple

import msgspec

from partwise.schemas.events import Part, ReviewRequest


class Alike(msgspec.Struct, frozen=True):
    """Another open request, which the same answer may fit."""

    review_id: str
    id: str
    description: str | None
    mpn: str | None
    manufacturer: str | None
    near_identical: bool


class Precedent(msgspec.Struct, frozen=True):
    """A similar part that a person has labelled."""

    description: str | None
    mpn: str | None
    manufacturer: str | None
    category: str
    category_id: str
    reviewer: str | None = None
    """None for a row that the model was trained on."""


class Item(msgspec.Struct, frozen=True):
    """A request with what helps to answer it. An audit comes with no such help."""

    request: ReviewRequest
    alike: list[Alike] = []
    precedents: list[Precedent] = []


class PastVerdict(msgspec.Struct, frozen=True):
    verdict_id: str
    review_id: str
    answer: str
    category: str | None
    note: str | None
    reviewer: str
    decided_at: datetime
    undone: bool


class CataloguePart(msgspec.Struct, frozen=True):
    """A row of the catalogue view, with the part's verdicts, newest first."""

    part: Part
    category: str | None
    category_id: str | None
    confidence: float | None
    status: str
    decided_by: str
    reviewer: str | None
    model_version: str
    verdicts: list[PastVerdict]


class Label(NamedTuple):
    """A category for a stored part."""

    source: str
    id: str
    category: str
