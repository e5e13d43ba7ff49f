"""Brings a restored database and the review topic back into step."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.review.verdicts import settle_parts
from partwise.schemas.events import ReviewRequest
from partwise.store.postgres.categories import lock_categories
from partwise.store.postgres.outbox import send_again
from partwise.store.postgres.recovery import adopt_requests
from partwise.store.postgres.verdicts import lock_parts, read_asked


def reconcile_requests(cursor: Cursor, messages: Iterable[tuple[str, bytes | None]]) -> None:
    """Compare a stretch of the review topic with the database. Safe to repeat, and beside workers.

    Replaying the parts does not bring back every request: a batch skips a text that was later
    replaced, the model may have changed, and audits are drawn afresh. Those are stored from the
    topic. Wherever the topic's last word differs from the database's, that is sent again.
    """
    shown_open: dict[str, bool] = {}
    values: dict[str, bytes] = {}
    for review_id, value in messages:
        shown_open[review_id] = value is not None
        if value is not None:
            values[review_id] = value
    forgotten = []
    for review_id in values.keys() - read_asked(cursor, values).keys():
        # Someone else's message on the topic must not stop a recovery.
        with suppress(ValueError, RecursionError):
            forgotten.append(msgspec.json.decode(values[review_id], type=ReviewRequest))
    adopt_requests(cursor, forgotten)

    differing = {
        review_id: asked.key
        for review_id, asked in read_asked(cursor, shown_open).items()
        if (asked.state == "open") != shown_open[review_id]
    }
    keys = set(differing.values())
    lock_categories(cursor, to_change=False)
    lock_parts(cursor, keys)
    # A verdict that was stored before its part had been replayed decides it now.
    settle_parts(cursor, keys)
    send_again(cursor, differing)
