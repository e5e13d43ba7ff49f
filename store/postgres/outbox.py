"""Review requests whose latest state the review topic has not confirmed."""

from collections.abc import Callable
from uuid import UUID

from psycopg2.extensions import cursor as Cursor

from partwise.store.postgres.database import Database

Page = list[tuple[str, str | None]]
"""Each review id with its message, or with None where the request is closed."""

_PAGE = 1_000


def point_outbox_at(cursor: Cursor, review_topic: UUID) -> None:
    """If this is a new topic, queue every open request again."""
    cursor.execute(
        "UPDATE outbox SET review_topic = %(topic)s WHERE review_topic IS DISTINCT FROM %(topic)s",
        {"topic": str(review_topic)},
    )
    if cursor.rowcount:
        cursor.execute("UPDATE requests SET unsent = true WHERE state = 'open' AND NOT unsent")


def outbox_is_empty(cursor: Cursor) -> bool:
    cursor.execute("SELECT FROM requests WHERE unsent LIMIT 1")
    return not cursor.rowcount


def drain_outbox(database: Database, deliver: Callable[[Page], None]) -> None:
    """Pass unsent requests to `deliver`, and mark them as sent only once it has returned.

    The rows stay locked meanwhile, so a withdrawal can never overtake its request.
    """
    while True:
        with database.transaction() as cursor:
            cursor.execute(
                """UPDATE requests SET unsent = false WHERE review_id = ANY(ARRAY(
                       SELECT review_id FROM requests WHERE unsent
                       ORDER BY review_id LIMIT %s FOR NO KEY UPDATE SKIP LOCKED))
                   RETURNING review_id, CASE WHEN state = 'open' THEN message::text END""",
                [_PAGE],
            )
            if page := cursor.fetchall():
                deliver(page)
                # Losing this commit only repeats messages, so it need not wait for the disk.
                cursor.execute("SET LOCAL synchronous_commit = off")
        if len(page) < _PAGE:
            return
