"""What a restored database needs beyond its parts: the requests that it has forgotten."""

from collections.abc import Sequence

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import ReviewRequest


def note_restore(cursor: Cursor) -> None:
    cursor.execute("UPDATE outbox SET restored = gen_random_uuid()")


def pending_restore(cursor: Cursor) -> str | None:
    """The id of the latest restore, until the monitor has dealt with it."""
    cursor.execute("SELECT restored::text FROM outbox")
    return cursor.fetchall()[0][0]


def finish_restore(cursor: Cursor, restore: str) -> None:
    """One that was noted meanwhile stays pending."""
    cursor.execute("UPDATE outbox SET restored = NULL WHERE restored = %s", [restore])


def adopt_requests(cursor: Cursor, requests: Sequence[ReviewRequest]) -> None:
    """Store these as withdrawn, so that an answer to one still finds the text that was shown.

    An audit's sampling probability is gone, so it comes back as a plain correction.
    """
    cursor.execute(
        """INSERT INTO requests (review_id, kind, state, unsent, source, id,
                                 description, mpn, manufacturer, fields, model_version, message)
           SELECT review_id, CASE kind WHEN 'audit' THEN 'correction' ELSE kind END, 'withdrawn',
                  false, coalesce(p.source, ''), p.id, p.description, p.mpn, p.manufacturer,
                  nullif(p.fields, '{}'), coalesce(model_version, ''), message
           FROM json_array_elements(%s) AS message,
                json_to_record(message)
                    AS r (review_id text, kind text, part json, model_version text),
                json_to_record(r.part) AS p (source text, id text, description text, mpn text,
                                             manufacturer text, fields jsonb)
           ON CONFLICT DO NOTHING""",
        [msgspec.json.encode(requests).decode()],
    )
