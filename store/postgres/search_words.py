"""A catalogue's vocabulary, and what people have said about its words."""

from typing import NamedTuple

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.models.search.vocabulary import Vocabulary
from partwise.schemas.search import Guidance


class WordsState(NamedTuple):
    version: str
    learned_from: int
    unlearned: int
    """The changes to parts that have been indexed since."""
    age_seconds: float
    guidance: Guidance


def words_state(cursor: Cursor, for_update: bool = False) -> WordsState:
    cursor.execute(
        """SELECT version::text, learned_from, unlearned,
                  extract(epoch FROM clock_timestamp() - learned_at)::float, guidance
           FROM search_words"""
        + " FOR UPDATE" * for_update
    )
    version, learned_from, unlearned, age, guidance = cursor.fetchall()[0]
    return WordsState(version, learned_from, unlearned, age, msgspec.convert(guidance, Guidance))


def read_vocabulary(cursor: Cursor) -> Vocabulary:
    cursor.execute("SELECT vocabulary FROM search_words")
    data = cursor.fetchall()[0][0]
    return Vocabulary() if data is None else Vocabulary.decode(bytes(data))


def lock_vocabulary(cursor: Cursor) -> None:
    """Wait to be the only one learning this catalogue's words, until the transaction ends."""
    cursor.execute("SET LOCAL lock_timeout = 0")
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext(current_schema()), 21)")


def write_vocabulary(cursor: Cursor, vocabulary: Vocabulary, parts: int, changes: int) -> None:
    """`changes` is how many were unlearned when the learning began."""
    cursor.execute(
        """UPDATE search_words SET version = DEFAULT, vocabulary = %s, learned_from = %s,
           learned_at = clock_timestamp(), unlearned = unlearned - %s""",
        [vocabulary.encode(), parts, changes],
    )


def count_unlearned(cursor: Cursor, changes: int) -> None:
    cursor.execute("UPDATE search_words SET unlearned = unlearned + %s", [changes])


def write_guidance(cursor: Cursor, guidance: Guidance) -> None:
    cursor.execute(
        "UPDATE search_words SET guidance = %s", [msgspec.json.encode(guidance).decode()]
    )
