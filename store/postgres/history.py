"""One part, with everything that people have said about it."""

from typing import Any

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import Part
from partwise.schemas.review import CataloguePart, PastVerdict


def read_history(cursor: Cursor, source: str, part_id: str) -> CataloguePart | None:
    cursor.execute(
        """SELECT description, mpn, manufacturer, fields, category, category_id, confidence,
                  status, decided_by, reviewer, model_version
           FROM catalogue WHERE (source, id) = (%s, %s)""",
        [source, part_id],
    )
    if (row := cursor.fetchone()) is None:
        return None
    cursor.execute(
        """SELECT verdict_id, review_id, answer, array_to_string(c.levels, ' > '), note, reviewer,
                  decided_at, EXISTS (SELECT FROM verdicts WHERE undoes = v.number)
           FROM verdicts v LEFT JOIN categories c ON c.id = v.category_id
           WHERE (v.source, v.id) = (%s, %s) AND answer <> 'undo'
           ORDER BY decided_at DESC, number DESC LIMIT 100""",
        [source, part_id],
    )
    decision: tuple[Any, ...] = (*row[4:], [PastVerdict(*each) for each in cursor.fetchall()])
    return CataloguePart(Part(source, part_id, *row[:4]), *decision)


def wanted_categories(cursor: Cursor) -> list[tuple[str, int]]:
    """The categories that reviewers have asked for, with how many parts wait for each."""
    cursor.execute("""
        SELECT coalesce(min(v.note), ''), count(*) FROM verdicts v JOIN parts p USING (source, id)
        WHERE v.answer = 'new_category' AND p.verdict = v.number
        GROUP BY lower(v.note) ORDER BY 2 DESC, 1
    """)
    return cursor.fetchall()
