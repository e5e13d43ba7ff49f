"""The log of verdicts, which only grows, and the requests that they answer."""

from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import Key
from partwise.store.postgres.parts import KEYS, as_json


class Row(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A verdict as it is stored."""

    verdict_id: str
    review_id: str
    source: str
    id: str
    answer: str
    category_id: str | None
    reviewer: str
    decided_at: datetime
    judgement: str | None = None
    import_id: str | None = None
    trusted: bool = False
    note: str | None = None
    undoes: str | None = None
    """The verdict_id of a row that is already stored."""


class Asked(msgspec.Struct, frozen=True, gc=False):
    """A request, as far as a verdict depends on it."""

    kind: str
    state: str
    key: Key


def lock_parts(cursor: Cursor, keys: Collection[Key]) -> None:
    """In the order that ingest uses, and before any request, so the two cannot deadlock."""
    cursor.execute(
        f"""SELECT FROM {KEYS},
           LATERAL (SELECT FROM parts WHERE (source, id) = (k.source, k.id) FOR NO KEY UPDATE) p""",
        [as_json(sorted(keys))],
    )


def read_asked(cursor: Cursor, review_ids: Collection[str]) -> dict[str, Asked]:
    cursor.execute(
        "SELECT review_id, kind, state, source, id FROM requests WHERE review_id = ANY(%s)",
        [list(review_ids)],
    )
    return {row[0]: Asked(row[1], row[2], row[3:]) for row in cursor.fetchall()}


def known_verdicts(cursor: Cursor, verdict_ids: Collection[str]) -> dict[str, str]:
    """The review id of each of these verdicts that is stored."""
    cursor.execute(
        "SELECT verdict_id, review_id FROM verdicts WHERE verdict_id = ANY(%s)", [list(verdict_ids)]
    )
    return dict(cursor.fetchall())


def standing_verdicts(cursor: Cursor, review_ids: Collection[str]) -> list[Row]:
    """The verdicts on these requests that nobody has undone, oldest first."""
    cursor.execute(
        """SELECT verdict_id, review_id, source, id, answer, category_id, reviewer, decided_at
           FROM jsonb_array_elements_text(%s) AS asked,
           LATERAL (SELECT * FROM standing_verdicts WHERE review_id = asked OFFSET 0) v
           ORDER BY decided_at, number""",
        [as_json(list(review_ids))],
    )
    return [Row(*row) for row in cursor.fetchall()]


def append_verdicts(cursor: Cursor, rows: Sequence[Row]) -> None:
    # Undos go second, so that they can find a verdict from the same batch.
    for undos in (False, True):
        if chosen := [row for row in rows if (row.undoes is not None) == undos]:
            cursor.execute(
                """INSERT INTO verdicts (verdict_id, review_id, source, id, answer, category_id,
                       reviewer, decided_at, judgement, import_id, note, trusted, undoes)
                   SELECT verdict_id, review_id, source, id, answer, category_id,
                          reviewer, decided_at, judgement, import_id, note, trusted IS TRUE,
                          CASE WHEN undoes IS NOT NULL
                               THEN (SELECT number FROM verdicts WHERE verdict_id = v.undoes) END
                   FROM json_to_recordset(%s) AS v (
                        verdict_id text, review_id text, source text, id text, answer text,
                        category_id text, reviewer text, decided_at timestamptz, judgement text,
                        import_id text, note text, trusted boolean, undoes text)""",
                [as_json(chosen)],
            )


def database_time(cursor: Cursor) -> datetime:
    """The one clock that every process agrees on."""
    cursor.execute("SELECT clock_timestamp()")
    return cursor.fetchall()[0][0]


def verdicts_to_revert(
    cursor: Cursor, reviewer: str | None, import_id: str | None, since: datetime | None
) -> list[tuple[str, str]]:
    """The review id and verdict id of each standing verdict that fits every filter."""
    cursor.execute(
        """SELECT review_id, verdict_id FROM standing_verdicts
           WHERE (%(reviewer)s IS NULL OR reviewer = %(reviewer)s)
             AND (%(import)s IS NULL OR import_id = %(import)s)
             AND (%(since)s IS NULL OR decided_at >= %(since)s) ORDER BY source, id""",
        {"reviewer": reviewer, "import": import_id, "since": since},
    )
    return cursor.fetchall()


def list_imports(cursor: Cursor) -> list[tuple[str, str, int]]:
    """The id, reviewer and number of standing verdicts of each import, newest first."""
    cursor.execute("""
        SELECT import_id, min(reviewer), count(*) FROM standing_verdicts
        WHERE import_id IS NOT NULL GROUP BY 1 ORDER BY max(number) DESC
    """)
    return cursor.fetchall()
