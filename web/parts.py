"""The API for parts and categories."""

from typing import Annotated, Any

import msgspec
import numpy as np
from fastapi import APIRouter, HTTPException, Response
from msgspec import Meta

from partwise.catalogue.model_input import model_input
from partwise.catalogue.requests import uncertain_requests
from partwise.models.classifier.decisions import Status
from partwise.schemas.errors import InputError
from partwise.schemas.event_reader import BadEvent, read_part
from partwise.schemas.events import Candidate, PartEvent
from partwise.schemas.review import CataloguePart
from partwise.schemas.taxonomy import Category
from partwise.store.postgres.categories import read_categories
from partwise.store.postgres.history import read_history
from partwise.store.postgres.pool import Pool
from partwise.web.bodies import Body, documented, read, reply
from partwise.web.upkeep import Upkeep

_MOST_PARTS = 10_000


class Classification(msgspec.Struct):
    """As in the output of `partwise classify`."""

    id: str
    predicted: str
    confidence: float
    accepted: str
    status: str
    reason: str | None
    candidates: list[Candidate]


def router(pool: Pool, upkeep: Upkeep) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Parts"])
    events = Annotated[list[PartEvent], Meta(max_length=_MOST_PARTS)]

    @routes.post("/classify", openapi_extra=documented(takes=events, gives=list[Classification]))
    def classify(body: Body) -> Response:
        """Classify up to 10,000 parts without storing them. One with no id gets its position."""
        given = read(body, list[dict[str, msgspec.Raw]])
        if len(given) > _MOST_PARTS:
            raise InputError(f"Send at most {_MOST_PARTS:,} parts at a time.")
        model, parts = upkeep.model(), []
        for place, event in enumerate(given):
            whole: dict[str, Any] = {"id": place, **event}
            try:
                parts.append(read_part(msgspec.json.encode(whole), None, model.fields))
            except BadEvent as error:
                raise InputError(f"Part {place}: {error}") from None
        if not parts:
            return reply([])
        decisions = model.decide(model_input(parts, model.fields), embed=False)
        described = uncertain_requests(model, parts, decisions, np.arange(len(parts)))
        return reply(
            [
                Classification(
                    each.part.id,
                    each.candidates[0].category if each.candidates else "",
                    (each.candidates[0].probability or 0) if each.candidates else 0,
                    each.accepted or "",
                    Status(status).name.lower(),
                    None if status == Status.ACCEPTED else each.reason,
                    each.candidates,
                )
                for each, status in zip(described, decisions.status.tolist(), strict=True)
            ]
        )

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
