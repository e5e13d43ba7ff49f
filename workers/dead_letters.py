"""The dead letters that still need attention: those on the topic, less the closed ones."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass

import msgspec

from partwise.schemas.events import DeadLetter
from partwise.store.postgres.closed_letters import close_letters, closed_among
from partwise.store.postgres.database import Database
from partwise.workers.cluster import Cluster
from partwise.workers.topic_reader import TopicReader

_decode = msgspec.json.Decoder(DeadLetter).decode


@dataclass
class CauseTotal:
    cause: str
    count: int
    first_ms: int
    last_ms: int
    detail: str
    """Of the latest letter."""


def open_letters(
    cluster: Cluster,
    database: Database,
    causes: Collection[str] = (),
    dead_ids: Collection[str] = (),
) -> Iterator[DeadLetter]:
    """Each open letter from this parts topic once, or only those with these causes and ids."""
    topic = cluster.settings.dead_topic
    partitions = cluster.partitions(topic)
    firsts, ends = cluster.first_offsets(topic, partitions), cluster.end_offsets(topic, partitions)
    stretches = {partition: range(firsts[partition], ends[partition]) for partition in partitions}
    if not any(stretches.values()):
        return
    seen: set[str] = set()
    with closing(TopicReader(cluster.settings)) as reader:
        for messages in reader.read(topic, stretches):
            letters = {}
            for letter in _letters(message.value() for message in messages):
                # Several catalogues may share the topic.
                if letter.dead_id in seen or letter.origin.topic != cluster.settings.parts_topic:
                    continue
                seen.add(letter.dead_id)
                if letter.cause in (causes or [letter.cause]) and (
                    not dead_ids or letter.dead_id in dead_ids
                ):
                    letters[letter.dead_id] = letter
            with database.transaction() as cursor:
                closed = closed_among(cursor, letters)
            yield from (letter for letter in letters.values() if letter.dead_id not in closed)


def totals(letters: Iterable[DeadLetter]) -> list[CauseTotal]:
    """The commonest cause first."""
    found: dict[str, CauseTotal] = {}
    for letter in letters:
        time = letter.origin.timestamp_ms
        total = found.setdefault(letter.cause, CauseTotal(letter.cause, 0, time, time, ""))
        total.count += 1
        total.first_ms = min(total.first_ms, time)
        if time >= total.last_ms:
            total.last_ms, total.detail = time, letter.detail
    return sorted(found.values(), key=lambda total: (-total.count, total.cause))


def discard(database: Database, letters: Iterable[DeadLetter]) -> int:
    dead_ids = [letter.dead_id for letter in letters]
    with database.transaction() as cursor:
        close_letters(cursor, dead_ids, "discarded")
    return len(dead_ids)


def _letters(values: Iterable[bytes | None]) -> Iterator[DeadLetter]:
    for value in values:
        # Other tools may write their own dead letters to the same topic.
        with suppress(ValueError, RecursionError):
            yield _decode(value or b"")
