"""What a catalogue holds, for people."""

from dataclasses import dataclass

from psycopg2.extensions import cursor as Cursor


@dataclass(frozen=True)
class Summary:
    parts: int
    accepted: int
    partial: int
    review: int
    open_requests: int
    """About uncertain parts."""
    open_audits: int
    unsent_requests: int
    model_version: str | None
    """The newest that a worker has used."""


def summarise(cursor: Cursor) -> Summary:
    cursor.execute("""
        SELECT count(*),
               count(*) FILTER (WHERE status = 'accepted'),
               count(*) FILTER (WHERE status = 'partial'),
               count(*) FILTER (WHERE status = 'review'),
               (SELECT count(*) FROM requests WHERE state = 'open' AND kind = 'uncertain'),
               (SELECT count(*) FROM requests WHERE state = 'open' AND kind = 'audit'),
               (SELECT count(*) FROM requests WHERE unsent),
               (SELECT version FROM models ORDER BY first_seen DESC LIMIT 1)
        FROM catalogue
    """)
    return Summary(*cursor.fetchall()[0])


def sample_parts(cursor: Cursor, per_status: int) -> list[tuple[str, str, str | None]]:
    """The text, status and accepted category of a few parts of each status."""
    cursor.execute(
        """SELECT text, wanted, category FROM unnest(ARRAY['accepted', 'partial', 'review']) wanted,
           LATERAL (SELECT coalesce(description, mpn, manufacturer, fields::text) AS text, category
                    FROM catalogue WHERE status = wanted ORDER BY source, id LIMIT %s) sample""",
        [per_status],
    )
    return cursor.fetchall()


def queue_sizes(cursor: Cursor) -> list[tuple[str, int, float | None]]:
    """Each kind of request, how many are open, and the age of the oldest in seconds."""
    cursor.execute("""
        SELECT kind, coalesce(size, 0), extract(epoch FROM now() - oldest)::float8
        FROM unnest(ARRAY['uncertain', 'audit']) kind
        LEFT JOIN (SELECT kind, count(*) AS size, min(opened_at) AS oldest
                   FROM requests WHERE state = 'open' GROUP BY kind) queues USING (kind)
    """)
    return cursor.fetchall()
