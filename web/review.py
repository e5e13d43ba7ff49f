"""The API for reviewing: take a request, answer it, skip it, or correct any part."""

import time
from typing import Annotated

import msgspec
from fastapi import APIRouter, Response
from msgspec import Meta
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.review.corrections import BATCH, correct_parts
from partwise.catalogue.review.items import read_item
from partwise.catalogue.review.queue import claim_next
from partwise.catalogue.review.verdicts import Result, apply_verdicts
from partwise.schemas.errors import InputError
from partwise.schemas.events import MAX_ID_LENGTH, Id, Remark, Verdict
from partwise.schemas.review import Item, Label
from partwise.store.postgres import queue
from partwise.store.postgres.pool import Pool
from partwise.web.bodies import Body, documented, read, reply
from partwise.web.upkeep import Upkeep

Name = Annotated[str, Meta(max_length=MAX_ID_LENGTH, pattern=r"^[^\x00]+$")]
Verdicts = Annotated[list[Verdict], Meta(max_length=BATCH)]


class Turn(msgspec.Struct):
    """A reviewer, and perhaps one request."""

    reviewer: Name
    review_id: Name | None = None


class Offer(msgspec.Struct):
    """The item is null when nothing is left for this reviewer."""

    item: Item | None
    open: Annotated[dict[str, int], Meta(description="How many requests of each kind are open.")]


class Correction(msgspec.Struct):
    """A category for any stored part."""

    id: Id
    category: Remark
    reviewer: Id
    source: str = ""


class _OpenCounts:
    """Exact while counting is quick. A long queue is counted less often."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._good_until = 0.0

    def read(self, cursor: Cursor) -> dict[str, int]:
        if (start := time.monotonic()) >= self._good_until:
            self._counts = queue.open_counts(cursor)
            seconds = time.monotonic() - start
            self._good_until = start + (100 * seconds if seconds > 0.05 else 0)
        return self._counts


def router(pool: Pool, upkeep: Upkeep) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Review"])
    counts = _OpenCounts()

    @routes.post("/review/next", openapi_extra=documented(takes=Turn, gives=Offer))
    def next_item(body: Body) -> Response:
        """Reserve the most useful open request for ten minutes, or else the one named."""
        turn = read(body, Turn)
        upkeep.note_reviewer()
        with pool.transaction() as cursor:
            wanted, item = turn.review_id, None
            if wanted and queue.claim(cursor, wanted, turn.reviewer):
                item = read_item(cursor, wanted, turn.reviewer, upkeep.precedents)
            while item is None and (review_id := claim_next(cursor, turn.reviewer)):
                item = read_item(cursor, review_id, turn.reviewer, upkeep.precedents)
            return reply(Offer(item, counts.read(cursor)))

    @routes.post("/review/skip", openapi_extra=documented(takes=Turn, gives=None))
    def skip(body: Body) -> Response:
        """Leave a request to other reviewers."""
        turn = read(body, Turn)
        if turn.review_id is None:
            raise InputError("Give the review_id of the request to skip.")
        with pool.transaction() as cursor:
            queue.skip(cursor, turn.review_id, turn.reviewer)
        return reply(None)

    @routes.post("/review/unskip", openapi_extra=documented(takes=Turn, gives=None))
    def unskip(body: Body) -> Response:
        """Take back one skip, or all of a reviewer's."""
        turn = read(body, Turn)
        with pool.transaction() as cursor:
            queue.unskip(cursor, turn.reviewer, turn.review_id)
        return reply(None)

    @routes.post("/verdicts", openapi_extra=documented(takes=Verdicts, gives=list[Result]))
    def give_verdicts(body: Body) -> Response:
        """Apply up to 2,000 verdicts as on the verdicts topic. Each gets its own outcome."""
        verdicts: list[Verdict] = read(body, Verdicts)
        with pool.transaction() as cursor:
            return reply(apply_verdicts(cursor, verdicts))

    @routes.post("/corrections", openapi_extra=documented(takes=Correction, gives=Result))
    def correct_part(body: Body) -> Response:
        """Set the category of any stored part."""
        given = read(body, Correction)
        label = Label(given.source, given.id, given.category)
        with pool.transaction() as cursor:
            return reply(correct_parts(cursor, [label], given.reviewer)[0])

    return routes
