"""Brings parts and their requests into line with the verdicts that stand.

Everything here is worked out afresh from the log, so an undo needs no logic of its own.
The caller holds the parts' locks.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.models.classifier.decisions import Status
from partwise.schemas.events import Key, Part, ReviewRequest
from partwise.store.postgres.part_text import same_text
from partwise.store.postgres.parts import DELETED, key_arrays

# OFFSET 0 keeps each lookup an index probe per part, whatever the statistics say.
_PARTS = """
    unnest(%s::text[], %s::text[]) AS k (source, id)
    CROSS JOIN LATERAL (SELECT * FROM parts WHERE (source, id) = (k.source, k.id) OFFSET 0) p
    LEFT JOIN models m ON m.version = p.model_version"""

_CURRENT = f"(p.status <> {DELETED} AND {same_text('p', 'r', 'm.fields')})"
"""Whether request r shows the text that part p has now."""

_NOT_RETIRED = "NOT EXISTS (SELECT FROM categories WHERE id = v.category_id AND retired)"

_NEEDS_REVIEW = f"""(
    p.verdict IS NULL AND p.status <> {DELETED}
    AND (p.status <> {Status.ACCEPTED:d}
         OR EXISTS (SELECT FROM categories WHERE id = p.accepted_id AND retired)))"""

_SETTLE_PARTS = f"""
    UPDATE parts SET verdict = settled.verdict FROM (
        SELECT p.source, p.id, p.verdict AS before,
               (SELECT CASE WHEN {_NOT_RETIRED} THEN v.number END FROM standing_verdicts v,
                LATERAL (SELECT * FROM requests WHERE review_id = v.review_id OFFSET 0) r
                WHERE (v.source, v.id) = (p.source, p.id) AND {_CURRENT}
                ORDER BY v.decided_at DESC, v.number DESC LIMIT 1) AS verdict
        FROM {_PARTS} OFFSET 0) settled
    WHERE (parts.source, parts.id) = (settled.source, settled.id)
      AND settled.verdict IS DISTINCT FROM settled.before
"""

_DUE_STATES = f"""
    SELECT r.review_id, r.source, r.id, r.kind, r.state,
           CASE WHEN r.kind = 'uncertain' AND {_NEEDS_REVIEW} AND {_CURRENT} THEN 'open'
                WHEN EXISTS (SELECT FROM standing_verdicts WHERE review_id = r.review_id)
                    THEN 'answered'
                WHEN r.kind = 'audit' AND r.state <> 'withdrawn' AND {_CURRENT} THEN 'open'
                ELSE 'withdrawn' END
    FROM {_PARTS}
    CROSS JOIN LATERAL (
        SELECT review_id FROM requests WHERE (source, id) = (p.source, p.id) AND state = 'open'
        UNION SELECT review_id FROM verdicts WHERE (source, id) = (p.source, p.id)) asked
    CROSS JOIN LATERAL (SELECT * FROM requests WHERE review_id = asked.review_id OFFSET 0) r
    ORDER BY r.state <> 'open', r.opened_at DESC
"""


@dataclass(frozen=True)
class StoredPart:
    part: Part
    text_fields: list[str]
    """The further fields that its model reads."""
    predicted_id: str | None
    accepted_id: str | None
    confidence: float | None
    model_version: str


def settle(cursor: Cursor, keys: Collection[Key]) -> None:
    """Give each part the latest standing verdict on its present text, and close or reopen."""
    cursor.execute(_SETTLE_PARTS, key_arrays(keys))
    cursor.execute(_DUE_STATES, key_arrays(keys))
    changes: dict[str, list[str]] = {"withdrawn": [], "answered": [], "open": []}
    taken = set()
    for review_id, source, part_id, kind, state, due in cursor.fetchall():
        if due == "open":
            # A part has one open request of a kind: the one already open, or else the newest.
            due = "withdrawn" if (source, part_id, kind) in taken else due
            taken.add((source, part_id, kind))
        if due != state:
            changes[due].append(review_id)
    for due, review_ids in changes.items():
        if review_ids:
            cursor.execute(
                """UPDATE requests
                   SET state = %(due)s, unsent = unsent OR 'open' IN (state, %(due)s)
                   WHERE review_id = ANY(%(ids)s)""",
                {"due": due, "ids": review_ids},
            )


def read_stored(cursor: Cursor, keys: Collection[Key]) -> list[StoredPart]:
    """Those of these parts that are in the catalogue."""
    return _read(cursor, keys, f"p.status <> {DELETED}")


def read_unasked(cursor: Cursor, keys: Collection[Key]) -> list[StoredPart]:
    """Those that need a person and have no open request, as after a correction is undone."""
    return _read(
        cursor,
        keys,
        f"""{_NEEDS_REVIEW} AND NOT EXISTS (
            SELECT FROM requests WHERE (source, id) = (p.source, p.id)
            AND kind = 'uncertain' AND state = 'open' OFFSET 0)""",
    )


def _read(cursor: Cursor, keys: Collection[Key], condition: str) -> list[StoredPart]:
    cursor.execute(
        f"""SELECT p.source, p.id, p.description, p.mpn, p.manufacturer, coalesce(p.fields, '{{}}'),
                   m.fields, p.predicted_id, p.accepted_id, p.confidence, p.model_version
            FROM {_PARTS} WHERE {condition}""",
        key_arrays(keys),
    )
    return [StoredPart(Part(*row[:6]), *row[6:]) for row in cursor.fetchall()]


def open_requests(cursor: Cursor, requests: Sequence[ReviewRequest]) -> None:
    """Ask about uncertain parts. A request that was asked before keeps its candidates."""
    _freeze(
        cursor,
        [(each.review_id, each.part, msgspec.json.encode(each).decode()) for each in requests],
        "'uncertain', 'open', true",
        "UPDATE SET state = 'open', unsent = true, opened_at = now()",
    )


def add_corrections(cursor: Cursor, parts: Sequence[tuple[str, Part]]) -> None:
    """Freeze each part's text under a review id, for a verdict that nobody asked for."""
    rows = [(review_id, part, "null") for review_id, part in parts]
    _freeze(cursor, rows, "'correction', 'withdrawn', false", "NOTHING")


def _freeze(cursor: Cursor, rows: list[tuple[str, Part, str]], state: str, again: str) -> None:
    if rows:
        frozen = (
            "source, id, description, mpn, manufacturer, fields, "
            "predicted_id, accepted_id, confidence, model_version"
        )
        cursor.execute(
            f"""INSERT INTO requests (review_id, message, kind, state, unsent, {frozen})
                SELECT k.review_id, k.message::json, {state}, p.*
                FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[])
                     AS k (review_id, source, id, message),
                LATERAL (SELECT {frozen} FROM parts
                         WHERE (source, id) = (k.source, k.id) OFFSET 0) p
                ON CONFLICT (review_id) DO {again}""",
            [
                [review_id for review_id, _, _ in rows],
                *key_arrays([(part.source, part.id) for _, part, _ in rows]),
                [message for _, _, message in rows],
            ],
        )


def effects(cursor: Cursor, verdict_ids: Collection[str]) -> dict[str, tuple[bool, bool]]:
    """For each verdict: whether its text is the part's, and whether it now decides the part."""
    cursor.execute(
        f"""SELECT v.verdict_id, {_CURRENT}, p.verdict IS NOT DISTINCT FROM v.number
            FROM verdicts v
            CROSS JOIN LATERAL (SELECT * FROM requests WHERE review_id = v.review_id OFFSET 0) r
            CROSS JOIN LATERAL (SELECT * FROM parts
                                WHERE (source, id) = (r.source, r.id) OFFSET 0) p
            LEFT JOIN models m ON m.version = p.model_version
            WHERE v.verdict_id = ANY(%s)""",
        [list(verdict_ids)],
    )
    return {verdict_id: (current, decides) for verdict_id, current, decides in cursor.fetchall()}


def in_retired_categories(cursor: Cursor) -> list[Key]:
    """The parts that a person or a model has put in a category that is now retired."""
    cursor.execute(f"""
        SELECT p.source, p.id FROM parts p LEFT JOIN verdicts v ON v.number = p.verdict
        JOIN categories c
          ON c.id = CASE WHEN p.verdict IS NULL THEN p.accepted_id ELSE v.category_id END
        WHERE c.retired AND p.status <> {DELETED} ORDER BY 1, 2
    """)
    return cursor.fetchall()
