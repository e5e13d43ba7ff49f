"""Groups the review queue, to point out categories that the taxonomy lacks."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import pyarrow as pa

from partwise.catalogue.discovery import Found, discover
from partwise.catalogue.model_input import model_input
from partwise.catalogue.review.items import open_requests
from partwise.files.columns import Columns, Input
from partwise.files.review_sheet import sheet_rows
from partwise.models.discovery.gaps import tight_enough, weigh_gap
from partwise.schemas.discovery import Sizes
from partwise.schemas.errors import InputError
from partwise.schemas.events import ReviewRequest
from partwise.store.postgres import queue
from partwise.store.postgres.database import Database

MOST_REQUESTS = 200_000
_PAGE = 5_000


def waiting_requests(database: Database) -> list[ReviewRequest]:
    """The open ones, or a fair sample of very many. Audits are left alone, so they stay blind."""
    with database.transaction() as cursor:
        review_ids = queue.open_ids(cursor, "uncertain", MOST_REQUESTS)
    requests = []
    for first in range(0, len(review_ids), _PAGE):
        with database.transaction() as cursor:
            requests += open_requests(cursor, review_ids[first : first + _PAGE])
    return requests


def find_gaps(requests: Sequence[ReviewRequest], sizes: Sizes) -> Found:
    """The rows are those of an exported queue, so answers typed into them can be imported."""
    if not requests:
        raise InputError("No parts are waiting for review, so there is nothing to group.")
    parts = pa.table(model_input([request.part for request in requests], ()))
    found = discover(Input(sheet_rows(requests), parts, Columns()), sizes, "The review queue")
    groups, tight = [], tight_enough(found.report.groups)
    for group, rows in zip(found.report.groups, found.grouping.members(), strict=True):
        guesses, gap = weigh_gap([requests[row] for row in rows], group.tightness >= tight)
        groups.append(msgspec.structs.replace(group, guesses=guesses, gap=gap))
    notes = found.report.notes
    if len(requests) == MOST_REQUESTS:
        notes = [*notes, f"These are {MOST_REQUESTS:,} of the open requests, drawn at random."]
    return replace(found, report=msgspec.structs.replace(found.report, groups=groups, notes=notes))
