"""The review queue: which open requests are alike, their order, and who is working on which."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import ReviewRequest
from partwise.schemas.review import Alike

_CLAIM_TIME = "10 minutes"
_SKIP_TIME = "12 hours"

# A series is the start of a part number: its first letters and two digits (TPS54, SN74), or else
# four characters. A stem is its first eight. Wording is the text with its numbers left out, so 10k
# and 22k are alike.
_DESCRIBE = r"""
    INSERT INTO likeness (review_id, stem, series, wording)
    SELECT review_id, coalesce(left(number, 8), ''),
           hashtextextended(lower(coalesce(manufacturer, '')) || ' ' || coalesce(
               substring(number FROM '^[0-9]?[A-Z]{2,6}[0-9]{2}'), left(number, 4)), 0),
           hashtextextended(regexp_replace(lower(left(
               coalesce(nullif(btrim(description), ''), mpn, fields::text, manufacturer, ''), 500)),
               '[0-9][0-9.,]*', '0', 'g'), 0)
    FROM requests r,
    LATERAL (SELECT nullif(upper(regexp_replace(left(mpn, 24), '[^[:alnum:]]', '', 'g')), '')
             OFFSET 0) AS cleaned (number)
    WHERE state = 'open' AND kind = 'uncertain'
      AND NOT EXISTS (SELECT FROM likeness WHERE review_id = r.review_id)
    ON CONFLICT DO NOTHING
"""

# An uncertain request shows the model's answer, so it waits while its part has an open audit.
_UNAUDITED = """
    NOT EXISTS (SELECT FROM requests WHERE (source, id) = (r.source, r.id)
                AND kind = 'audit' AND state = 'open' AND r.kind <> 'audit')"""

_FREE = f"""{_UNAUDITED} AND
    NOT EXISTS (SELECT FROM claims WHERE review_id = r.review_id
                AND until > now() AND reviewer <> %(reviewer)s)"""

_OFFERABLE = f"""
    r.state = 'open' AND {_FREE}
    AND NOT EXISTS (SELECT FROM skips WHERE (reviewer, review_id) = (%(reviewer)s, r.review_id)
                    AND until > now())"""

# A word or two, such as a package name, fits unrelated parts: then the numbers must agree too.
_NEAR_IDENTICAL = r"""
    l.wording = %(wording)s AND (coalesce(r.description ~ '(\S+\s+){3}\S', false)
                                 OR left(r.mpn, 8) IS NOT DISTINCT FROM left(%(mpn)s, 8))"""


class Cell(NamedTuple):
    """The requests that agree in all of the first three."""

    family: int
    """The maker with the predicted category."""
    stem: str
    wording: int
    size: int
    """How many are open."""
    review_id: str | None
    """One of the open ones, chosen without regard to confidence, so that it is typical."""


_CELL = """hashtextextended(concat(r.predicted_id, ' ', lower(r.manufacturer)), 0),
           l.stem, l.wording"""


def describe_new_requests(cursor: Cursor) -> None:
    cursor.execute(_DESCRIBE)


def open_cells(cursor: Cursor) -> list[Cell]:
    cursor.execute(f"""
        SELECT {_CELL}, count(*), min(review_id)
        FROM requests r JOIN likeness l USING (review_id)
        WHERE r.state = 'open' AND {_UNAUDITED} GROUP BY 1, 2, 3
    """)
    return [Cell(*row) for row in cursor.fetchall()]


def answered_cells(cursor: Cursor) -> list[Cell]:
    """Those with an answer that is newer than the newest model, and so has yet to be learned.

    What is still open after a model has learned from its neighbour needs an answer of its own.
    """
    cursor.execute(f"""
        SELECT DISTINCT {_CELL}
        FROM standing_verdicts v JOIN likeness l USING (review_id) JOIN requests r USING (review_id)
        WHERE v.decided_at >= (SELECT max(first_seen) FROM models)
    """)
    return [Cell(family, stem, wording, 0, None) for family, stem, wording in cursor.fetchall()]


def open_ids(cursor: Cursor, kind: str, limit: int | None) -> list[str]:
    """In an order that is as good as random, so the audits answered are a fair sample of them."""
    cursor.execute(
        f"""SELECT review_id FROM requests r WHERE state = 'open' AND kind = %s AND {_UNAUDITED}
            ORDER BY hashtextextended(review_id, 1) LIMIT %s""",
        [kind, limit],
    )
    return [review_id for (review_id,) in cursor.fetchall()]


def write_ranking(cursor: Cursor, kind: str, review_ids: Sequence[str]) -> None:
    # Writers queue up, and readers carry on with the old ranking.
    cursor.execute(
        """LOCK TABLE ranking IN SHARE ROW EXCLUSIVE MODE;
           DELETE FROM ranking WHERE kind = %(kind)s;
           INSERT INTO ranking (kind, review_id, place)
           SELECT %(kind)s, * FROM unnest(%(ids)s::text[]) WITH ORDINALITY""",
        {"kind": kind, "ids": list(review_ids)},
    )


def open_counts(cursor: Cursor) -> dict[str, int]:
    cursor.execute("SELECT kind, count(*) FROM requests WHERE state = 'open' GROUP BY kind")
    return {"uncertain": 0, "audit": 0} | dict(cursor.fetchall())


def next_turn(cursor: Cursor) -> int:
    cursor.execute("SELECT nextval('offers')")
    return cursor.fetchall()[0][0]


def held_by(cursor: Cursor, reviewer: str) -> str | None:
    """An open request that this reviewer was given and has not answered, as after a reload."""
    cursor.execute(
        f"""SELECT review_id FROM claims c JOIN requests r USING (review_id)
            WHERE c.reviewer = %(reviewer)s AND c.until > now() AND {_OFFERABLE}
            ORDER BY c.until LIMIT 1""",
        {"reviewer": reviewer},
    )
    return next((review_id for (review_id,) in cursor.fetchall()), None)


def first_free(cursor: Cursor, kind: str, reviewer: str, *, ranked: bool) -> str | None:
    """The best ranked request that the reviewer may have, or with `ranked` false, any."""
    among = (
        """ranking, LATERAL (SELECT * FROM requests WHERE review_id = ranking.review_id OFFSET 0) r
           WHERE ranking.kind = %(kind)s"""
        if ranked
        else "requests r WHERE r.kind = %(kind)s"
    )
    cursor.execute(
        f"SELECT r.review_id FROM {among} AND {_OFFERABLE} {'ORDER BY place' * ranked} LIMIT 1",
        {"kind": kind, "reviewer": reviewer},
    )
    return next((review_id for (review_id,) in cursor.fetchall()), None)


def claim(cursor: Cursor, review_id: str, reviewer: str) -> bool:
    """Reserve a request for a while. False if someone else has just done so."""
    cursor.execute(
        f"""INSERT INTO claims VALUES (%s, %s, now() + interval '{_CLAIM_TIME}')
            ON CONFLICT (review_id) DO UPDATE
            SET reviewer = excluded.reviewer, until = excluded.until
            WHERE claims.until <= now() OR claims.reviewer = excluded.reviewer""",
        [review_id, reviewer],
    )
    return bool(cursor.rowcount)


def skip(cursor: Cursor, review_id: str, reviewer: str) -> None:
    """Hand a request to the other reviewers, and keep it from this one for the day."""
    cursor.execute(
        f"""DELETE FROM claims WHERE (review_id, reviewer) = (%(id)s, %(reviewer)s);
            INSERT INTO skips VALUES (%(reviewer)s, %(id)s, now() + interval '{_SKIP_TIME}')
            ON CONFLICT (reviewer, review_id) DO UPDATE SET until = excluded.until""",
        {"id": review_id, "reviewer": reviewer},
    )


def unskip(cursor: Cursor, reviewer: str, review_id: str | None) -> None:
    """Take back one skip, or with no review id, all of a reviewer's."""
    cursor.execute(
        "DELETE FROM skips WHERE reviewer = %s AND review_id = coalesce(%s, review_id)",
        [reviewer, review_id],
    )


def forget_expired(cursor: Cursor) -> None:
    cursor.execute("DELETE FROM claims WHERE until < now(); DELETE FROM skips WHERE until < now()")


def read_open(cursor: Cursor, review_ids: Sequence[str]) -> list[ReviewRequest]:
    """Those of these requests that are open, in the order given."""
    cursor.execute(
        """SELECT message::text FROM unnest(%s::text[]) WITH ORDINALITY AS k (id, place)
           JOIN requests ON review_id = k.id WHERE state = 'open' ORDER BY place""",
        [list(review_ids)],
    )
    return [msgspec.json.decode(message, type=ReviewRequest) for (message,) in cursor.fetchall()]


def read_alike(cursor: Cursor, review_id: str, reviewer: str, limit: int) -> list[Alike]:
    """Open requests of the same series and prediction; without a series, of the same wording."""
    cursor.execute(
        """SELECT l.series, l.wording, r.predicted_id, r.mpn
           FROM likeness l JOIN requests r USING (review_id) WHERE review_id = %s""",
        [review_id],
    )
    if not cursor.rowcount:
        return []
    own = dict(zip(("series", "wording", "guess", "mpn"), cursor.fetchall()[0], strict=True))
    conditions = ["series IS NULL AND wording = %(wording)s"]
    if own["series"] is not None:
        conditions = [f"series = %(series)s AND wording {sign} %(wording)s" for sign in ("=", "<>")]
    alike: list[Alike] = []
    for condition in conditions:
        cursor.execute(
            f"""SELECT r.review_id, r.id, left(r.description, 300), left(r.mpn, 100),
                       left(r.manufacturer, 100), {_NEAR_IDENTICAL}
                FROM likeness l,
                LATERAL (SELECT * FROM requests WHERE review_id = l.review_id OFFSET 0) r
                WHERE {condition} AND r.state = 'open' AND r.review_id <> %(id)s AND {_FREE}
                  AND r.predicted_id IS NOT DISTINCT FROM %(guess)s LIMIT %(limit)s""",
            own | {"id": review_id, "reviewer": reviewer, "limit": limit - len(alike)},
        )
        alike += [Alike(*row) for row in cursor.fetchall()]
    return sorted(alike, key=lambda each: (not each.near_identical, each.mpn or "", each.id))


def answered_alike(
    cursor: Cursor, review_id: str, limit: int
) -> list[tuple[str | None, str | None, str | None, str, str]]:
    """The description, mpn, maker, category id and reviewer of answers in the same series."""
    cursor.execute(
        """SELECT DISTINCT ON (v.category_id) left(description, 300), left(mpn, 100),
                  left(manufacturer, 100), v.category_id, v.reviewer
           FROM (SELECT review_id FROM likeness
                 WHERE series = (SELECT series FROM likeness WHERE review_id = %s)) l
           JOIN verdicts_in_force v USING (review_id) WHERE v.category_id IS NOT NULL
           ORDER BY v.category_id, v.number DESC LIMIT %s""",
        [review_id, limit],
    )
    return cursor.fetchall()
