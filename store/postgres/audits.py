"""Opens audits, and reads them back with their answers."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import ReviewRequest

_FROZEN = (
    *("description", "mpn", "manufacturer", "fields"),
    *("confidence", "predicted_id", "accepted_id", "model_version"),
)

# An answered audit stays as it is. So does an open one, whose prediction is frozen.
_OPEN = f"""
    INSERT INTO requests AS r
        (review_id, kind, source, id, sampling_probability, message, {", ".join(_FROZEN)})
    SELECT d.review_id, 'audit', d.source, d.id, d.probability, d.message::json,
           {", ".join(f"p.{column}" for column in _FROZEN)}
    FROM unnest(%s::text[], %s::text[], %s::text[], %s::float8[], %s::text[])
         AS d (review_id, source, id, probability, message),
    LATERAL (SELECT * FROM parts WHERE (source, id) = (d.source, d.id) OFFSET 0) p
    WHERE NOT EXISTS (SELECT FROM requests WHERE (source, id) = (d.source, d.id)
                      AND kind = 'audit' AND state = 'open' OFFSET 0)
    ON CONFLICT (review_id) DO UPDATE SET
        kind = 'audit', state = 'open', unsent = true, opened_at = now(),
        sampling_probability = excluded.sampling_probability, message = excluded.message,
        {", ".join(f"{column} = excluded.{column}" for column in _FROZEN)}
    WHERE r.state = 'withdrawn'
"""


def open_audits(
    cursor: Cursor, requests: Sequence[ReviewRequest], probabilities: Sequence[float]
) -> None:
    """Each audit freezes its part's row as this transaction has written it."""
    cursor.execute(
        _OPEN,
        [
            [request.review_id for request in requests],
            [request.part.source for request in requests],
            [request.part.id for request in requests],
            list(probabilities),
            [msgspec.json.encode(request).decode() for request in requests],
        ],
    )


class AuditRow(NamedTuple):
    source: str
    model_version: str
    accepted_id: str
    probability: float
    withdrawn: bool
    answer: str | None
    answer_id: str | None


def read_audits(cursor: Cursor, days: int) -> list[AuditRow]:
    """Every audit opened in the last `days`, with the verdict in force on it, if any."""
    cursor.execute(
        """SELECT r.source, r.model_version, r.accepted_id, r.sampling_probability,
                  r.state = 'withdrawn', v.answer, v.category_id
           FROM requests r LEFT JOIN LATERAL (
               SELECT * FROM verdicts_in_force WHERE review_id = r.review_id OFFSET 0) v ON true
           WHERE r.kind = 'audit' AND r.opened_at > now() - make_interval(days => %s)""",
        [days],
    )
    return [AuditRow(*row) for row in cursor.fetchall()]
