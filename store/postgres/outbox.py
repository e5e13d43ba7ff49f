"""Review requests whose latest state the review topic has not confirmed."""

from collections.abc import Callable, Collection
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


def send_again(cursor: Cursor, review_ids: Collection[str]) -> None:
    """Have these requests' present state sent, whatever was sent before."""
    # Also those that look unsent: another worker may be about to mark them as sent.
    cursor.execute(
        "UPDATE requests SET unsent = true WHERE review_id = ANY(%s)", [list(review_ids)]
    )


class Outbox:
    """For one thread at a time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_doubt: Page = []

    def drain(self, deliver: Callable[[Page], None]) -> None:
        """Pass unsent requests to `deliver`, and mark them as sent only once it has returned.

        The rows stay locked meanwhile, so a withdrawal cannot overtake its request. If that
        transaction fails, the locks went while messages were on their way, and another worker's
        newer ones may have arrived first. So the next call sends those requests' state again.
        """
        if self._in_doubt:
            with self._database.transaction() as cursor:
                send_again(cursor, [review_id for review_id, _ in self._in_doubt])
        while True:
            with self._database.transaction() as cursor:
                cursor.execute(
                    """UPDATE requests SET unsent = false WHERE review_id = ANY(ARRAY(
                           SELECT review_id FROM requests WHERE unsent
                           ORDER BY review_id LIMIT %s FOR NO KEY UPDATE SKIP LOCKED))
                       RETURNING review_id, CASE WHEN state = 'open' THEN message::text END""",
                    [_PAGE],
                )
                self._in_doubt = page = cursor.fetchall()
                if page:
                    deliver(page)
                    # Losing this commit only repeats messages, so it need not wait for the disk.
                    cursor.execute("SET LOCAL synchronous_commit = off")
            self._in_doubt = []
            if len(page) < _PAGE:
                return
