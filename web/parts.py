"""The API for parts and categories."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from fastapi import APIRouter, HTTPException, Response
from msgspec import Meta

from partwise.catalogue.model_input import model_input
from partwise.catalogue.requests import candidate_lists
from partwise.models.classifier.decisions import Reason, Status
from partwise.models.classifier.model import Model
from partwise.schemas.errors import InputError
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import Candidate, Part, PartEvent
from partwise.schemas.review import CataloguePart
from partwise.schemas.taxonomy import NO_CATEGORY, Category
from partwise.store.postgres.categories import read_categories
from partwise.store.postgres.history import read_history
from partwise.store.postgres.pool import Pool
from partwise.web.bodies import Body, documented, read, reply
from partwise.web.upkeep import Upkeep

_MOST_PARTS = 10_000
_STATUSES, _REASONS = Status.labels(), Reason.labels()


class Classification(msgspec.Struct, gc=False):
    """As in the output of `partwise classify`."""

    id: str
    predicted: str
    confidence: float
    accepted: str
    status: str
    reason: str | None
    candidates: list[Candidate]


def _classified(model: Model, parts: Sequence[Part]) -> list[Classification]:
    decisions = model.decide(model_input(parts, model.fields), embed=False)
    names = dict(enumerate(model.taxonomy.names)) | {NO_CATEGORY: ""}
    return [
        Classification(
            part.id,
            candidates[0].category if candidates else "",
            (candidates[0].probability or 0) if candidates else 0,
            names[accepted],
            _STATUSES[status],
            None if status == Status.ACCEPTED else _REASONS[reason],
            candidates,
        )
        for part, accepted, status, reason, candidates in zip(
            parts,
            decisions.accepted.tolist(),
            decisions.status.tolist(),
            decisions.reason.tolist(),
            candidate_lists(model.taxonomy, decisions, slice(None)),
            strict=True,
        )
    ]


def router(pool: Pool, upkeep: Upkeep) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Parts"])
    events = Annotated[list[PartEvent], Meta(max_length=_MOST_PARTS)]

    @routes.post("/classify", openapi_extra=documented(takes=events, gives=list[Classification]))
    def classify(body: Body) -> Response:
        """Classify up to 10,000 parts without storing them. One with no id gets its position."""
        given = read(body, list[msgspec.Raw])
        if len(given) > _MOST_PARTS:
            raise InputError(f"Send at most {_MOST_PARTS:,} parts at a time.")
        model, parts = upkeep.model(), []
        for place, event in enumerate(given):
            try:
                parts.append(read_part(bytes(event), None, model.fields, default_id=place))
            except BadEvent as error:
                raise InputError(f"Part {place}: {error}") from None
        return reply(_classified(model, parts) if parts else [])

    @routes.get("/part", openapi_extra=documented(gives=CataloguePart))
    def fetch_part(id: str, source: str = "") -> Response:
        """A stored part, its category and its verdicts."""
        with pool.transaction() as cursor:
            found = read_history(cursor, source, id)
        if found is None:
            raise HTTPException(404, f"There is no part {id!r} in source {source!r}.")
        return reply(found)

    @routes.get("/taxonomy", openapi_extra=documented(gives=list[Category]))
    def list_categories() -> Response:
        """The categories that a verdict may name, each followed by its subtree."""
        with pool.transaction() as cursor:
            return reply([each for each in read_categories(cursor).taxonomy if not each.retired])

    return routes
