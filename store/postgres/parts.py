"""Writes classified parts, and keeps their review requests in step with them."""

import io
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.models.classifier.decisions import Status
from partwise.schemas.events import Key
from partwise.store.postgres.binary_copy import copy_data, halfvecs, jsonb, numbers
from partwise.store.postgres.event_order import follows
from partwise.store.postgres.part_text import same_text

DELETED = 3
"""The status of a delete marker, beside those of `Status`."""

KEYS = "(SELECT pair ->> 0, pair ->> 1 FROM jsonb_array_elements(%s) pair) AS k (source, id)"
"""A table of keys, whose parameter is `as_json` of them."""

_PARTITION_BITS = 20
_TEXT = ("description", "mpn", "manufacturer", "fields")
_DECISION = ("confidence", "predicted_id", "accepted_id", "model_version")
_POSITION = ("event_offset", "event_time_ms", "event_topic", "event_partition")
_WRITTEN = (*_POSITION, "status", *_TEXT, *_DECISION, "vector")
_FROZEN = (*_TEXT, *_DECISION, "message")


@dataclass(frozen=True)
class PartRows:
    """One row per part, sorted by source and id so that concurrent writers cannot deadlock."""

    topic: UUID
    partition: NDArray[np.int64]
    offset: NDArray[np.int64]
    time_ms: NDArray[np.int64]
    text: pa.RecordBatch
    """source, id, description, mpn, manufacturer, and `fields` as encoded JSON."""
    status: NDArray[np.uint8]
    confidence: NDArray[np.float32]
    predicted_id: pa.Array
    accepted_id: pa.Array
    model_version: str
    vectors: NDArray[np.float32]
    review_id: pa.Array
    review_message: pa.Array

    @property
    def places(self) -> NDArray[np.int64]:
        """Each row's partition and offset as one number."""
        return self.offset << _PARTITION_BITS | self.partition

    def encode(self) -> bytes:
        """What `write_parts` takes. It needs no connection, so it can overlap another write."""
        rows = len(self.status)
        return copy_data(
            [
                self.text["source"],
                self.text["id"],
                numbers(self.offset, ">i8"),
                numbers(self.time_ms, ">i8"),
                pa.repeat(pa.scalar(self.topic.bytes, pa.binary()), rows),
                numbers(self.partition, ">i4"),
                numbers(self.status, ">i2"),
                self.text["description"],
                self.text["mpn"],
                self.text["manufacturer"],
                jsonb(self.text["fields"]),
                numbers(self.confidence, ">f4", present=pa.array(self.status != DELETED)),
                self.predicted_id,
                self.accepted_id,
                pa.repeat(pa.scalar(self.model_version, pa.string()), rows),
                halfvecs(self.vectors),
                self.review_id,
                self.review_message,
            ]
        )


# The subquery in RETURNING sees each row as it was before this statement.
_UPSERT = f"""
    WITH written AS (
        INSERT INTO parts AS p (source, id, {", ".join(_WRITTEN)})
        SELECT source, id, {", ".join(_WRITTEN)} FROM staged
        ON CONFLICT (source, id) DO UPDATE SET
            {", ".join(f"{column} = excluded.{column}" for column in _WRITTEN)},
            verdict = CASE WHEN p.verdict IS NOT NULL AND excluded.status <> {DELETED}
                            AND {same_text("p", "excluded")} THEN p.verdict END
        WHERE {follows("excluded", "p")}
        RETURNING status, xmax <> 0 AS replaced, event_partition, event_offset,
            status <> {DELETED} AND verdict IS NULL AND (xmax = 0 OR NOT EXISTS (
                SELECT FROM parts o WHERE (o.source, o.id) = (p.source, p.id)
                AND o.status <> {DELETED} AND o.accepted_id IS NOT DISTINCT FROM p.accepted_id
                AND {same_text("o", "p")} OFFSET 0)) AS fresh
    )
    SELECT status, count(*), bool_or(replaced),
           string_agg(int8send(event_offset << {_PARTITION_BITS} | event_partition), '')
               FILTER (WHERE fresh)
    FROM written GROUP BY status
"""

# OFFSET 0 keeps each lookup an index probe per staged row, whatever the statistics say.
# For the same reason the outer test of the state is spelled so as not to match `requests_open`.
_WITHDRAW = f"""
    UPDATE requests SET state = 'withdrawn', unsent = true
    WHERE state NOT IN ('answered', 'withdrawn') AND review_id = ANY(ARRAY(
        SELECT r.review_id FROM staged s,
        LATERAL (SELECT * FROM requests
                 WHERE (source, id) = (s.source, s.id) AND state = 'open' OFFSET 0) r,
        LATERAL (SELECT * FROM parts WHERE (source, id) = (r.source, r.id) OFFSET 0) p
        WHERE p.status = {DELETED}
           OR (r.kind = 'uncertain' AND p.status = {Status.ACCEPTED:d})
           OR NOT {same_text("p", "r")}
    ))
"""

_OPEN = f"""
    INSERT INTO requests (review_id, kind, source, id, {", ".join(_FROZEN)})
    SELECT s.review_id, 'uncertain', s.source, s.id,
           {", ".join(f"s.{column}" for column in _FROZEN)}::json
    FROM staged s,
    LATERAL (SELECT * FROM parts WHERE (source, id) = (s.source, s.id) OFFSET 0) p
    WHERE s.review_id IS NOT NULL AND p.verdict IS NULL AND p.status <> {Status.ACCEPTED:d}
      AND (p.event_topic, p.event_partition, p.event_offset)
        = (s.event_topic, s.event_partition, s.event_offset)
      AND NOT EXISTS (SELECT FROM requests WHERE (source, id) = (s.source, s.id)
                      AND kind = 'uncertain' AND state = 'open' OFFSET 0)
    ON CONFLICT (review_id) DO UPDATE SET
        state = 'open', unsent = true, opened_at = now(),
        {", ".join(f"{column} = excluded.{column}" for column in _FROZEN)}
"""


def prepare_writing(cursor: Cursor) -> None:
    """Run once in each connection that will call `write_parts`."""
    # Planning would cost a small batch more than writing it, so it is done once. A plan made
    # while the tables are empty must still use their indexes once they are large.
    cursor.execute(f"""
        SET plan_cache_mode = force_generic_plan;
        SET enable_seqscan = off;
        SET enable_bitmapscan = off;
        CREATE TEMPORARY TABLE staged ON COMMIT DELETE ROWS AS
        SELECT source, id, {", ".join(_WRITTEN)}, ''::text AS review_id, ''::text AS message
        FROM parts WITH NO DATA;
        PREPARE upsert (text[]) AS {_UPSERT};
        PREPARE withdraw (text[]) AS {_WITHDRAW};
        PREPARE open_requests AS {_OPEN};
    """)


@dataclass(frozen=True)
class Written:
    statuses: Counter[int]
    """The rows that were newer than what was stored."""
    fresh: NDArray[np.int64]
    """The `places` of those where the model's answer is news: a new part, text or category."""


def write_parts(cursor: Cursor, rows: bytes, text_fields: Sequence[str]) -> Written:
    """Apply encoded `PartRows`, and settle their requests."""
    stage(cursor, rows)
    cursor.execute("EXECUTE upsert (%s)", [list(text_fields)])
    groups = cursor.fetchall()
    statuses = Counter({status: count for status, count, _, _ in groups})
    if any(replaced for _, _, replaced, _ in groups):
        settle_requests(cursor, text_fields)
    elif statuses[Status.PARTIAL] or statuses[Status.REVIEW]:
        cursor.execute("EXECUTE open_requests")
    fresh = b"".join(places for *_, places in groups if places)
    return Written(statuses, np.frombuffer(fresh, ">i8").astype(np.int64))


def stage(cursor: Cursor, rows: bytes) -> None:
    """Fill the table `staged` from encoded `PartRows`, until the transaction ends."""
    cursor.copy_expert("COPY staged FROM STDIN (FORMAT binary)", io.BytesIO(rows), size=len(rows))


def settle_requests(cursor: Cursor, text_fields: Sequence[str]) -> None:
    """Bring the staged parts' requests into step with their rows in `parts`.

    A request is withdrawn when its part is deleted or changes its text, and unless it is an
    audit, when the part becomes certain. A part that is uncertain and has no verdict is left
    with exactly one open request of that kind.
    """
    cursor.execute("EXECUTE withdraw (%s); EXECUTE open_requests", [list(text_fields)])


def as_json(rows: object) -> str:
    """Many rows as one parameter, which Postgres reads far sooner than a list of literals."""
    return msgspec.json.encode(rows).decode()


def count_stored(cursor: Cursor, keys: Collection[Key], since_ms: int = -1) -> int:
    """How many of these (source, id) are in the catalogue, from events no older than `since_ms`."""
    cursor.execute(
        f"""SELECT count(*) FROM {KEYS},
            LATERAL (SELECT FROM parts WHERE (source, id) = (k.source, k.id)
                     AND status <> {DELETED} AND event_time_ms >= %s OFFSET 0) p""",
        [as_json(keys), since_ms],
    )
    return cursor.fetchall()[0][0]
