"""Compares what was sent with what the database and the topics hold.

It imports nothing of partwise. It knows the documented messages, the `catalogue` view, and one
table: the log of verdicts.
"""

import base64
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import psycopg2
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, TopicPartition

Key = tuple[str, str]
"""Source and id."""
Text = tuple[str | None, str | None, str | None]
"""Description, part number and maker. No part ever returns to a text that it had."""


class Version(NamedTuple):
    text: Text
    event: int
    """The number of the event, which it also carries as a field."""


class Answer(NamedTuple):
    key: Key
    text: Text
    category: str
    undone: bool


@dataclass
class Sent:
    """What the brokers confirmed to the producers."""

    parts: dict[Key, Version | None] = field(default_factory=dict)
    """The last event about each part; None for a delete."""
    bad: dict[tuple[int, int], bytes | None] = field(default_factory=dict)
    """By partition and offset."""
    answers: dict[str, Answer] = field(default_factory=dict)
    """By the note that each carries."""


class Row(NamedTuple):
    version: Version
    status: str
    decided_by: str
    category: str | None


class Request(NamedTuple):
    review_id: str
    kind: str
    key: Key
    text: Text


@dataclass
class Found:
    rows: dict[Key, Row]
    verdicts: list[tuple[str, bool]]
    """Each stored answer's note, and whether it was undone."""
    review: list[tuple[str, Request | None]]
    """Every message, in order for each key."""
    dead: list[tuple[str, dict[str, Any]]]


def collect(kafka: str, review_topic: str, dead_topic: str, url: str, schema: str) -> Found:
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute(f"""
            SELECT source, id, description, mpn, manufacturer, (fields ->> 'event')::bigint,
                   status, decided_by, category FROM {schema}.catalogue""")
        rows = {row[:2]: Row(Version(row[2:5], row[5]), *row[6:]) for row in cursor}
        cursor.execute(f"""
            SELECT note, EXISTS (SELECT FROM {schema}.verdicts WHERE undoes = v.number)
            FROM {schema}.verdicts v WHERE answer <> 'undo'""")
        verdicts = cursor.fetchall()
    review = [(key, value and read_request(value)) for key, value in _read(kafka, review_topic)]
    dead = [(key, json.loads(value)) for key, value in _read(kafka, dead_topic)]
    return Found(rows, verdicts, review, dead)


def read_request(value: bytes) -> Request:
    message = json.loads(value)
    part = message["part"]
    text = (part.get("description"), part.get("mpn"), part.get("manufacturer"))
    return Request(
        message["review_id"], message["kind"], (part.get("source", ""), part["id"]), text
    )


def _read(kafka: str, topic: str) -> Iterator[tuple[str, Any]]:
    config = {"bootstrap.servers": kafka, "group.id": "checker", "enable.auto.commit": False}
    config |= {"enable.partition.eof": True, "fetch.queue.backoff.ms": 10, "log_level": 0}
    with closing(Consumer(config)) as consumer:
        unread = set(consumer.list_topics(topic, 60).topics[topic].partitions)
        consumer.assign([TopicPartition(topic, each, OFFSET_BEGINNING) for each in unread])
        deadline = time.monotonic() + 300
        while unread:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{topic} could not be read to its end.")
            for message in consumer.consume(10_000, 0.2):
                if message.error() is None:
                    yield message.key().decode(), message.value()
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unread.discard(message.partition())


def problems(sent: Sent, found: Found) -> dict[str, list[object]]:
    """The cases of each promise that is broken. Empty if all were kept."""
    broken = defaultdict(list)
    for check in (_parts, _verdicts, _requests, _dead_letters):
        for problem, case in check(sent, found):
            broken[problem].append(case)
    return dict(broken)


Problems = Iterator[tuple[str, object]]


def _parts(sent: Sent, found: Found) -> Problems:
    for key in found.rows.keys() - sent.parts.keys():
        yield "part never sent", key
    for key, version in sent.parts.items():
        row = found.rows.get(key)
        if version is None:
            if row:
                yield "deleted part present", key
        elif row is None:
            yield "part lost", key
        elif row.version != version:
            yield "part stale", (key, version, row.version)


def _verdicts(sent: Sent, found: Found) -> Problems:
    counts, undone = Counter(note for note, _ in found.verdicts), dict(found.verdicts)
    for note in counts.keys() - sent.answers.keys():
        yield "verdict never sent", note
    standing = {}
    for note, answer in sent.answers.items():
        if counts[note] != 1:
            yield "verdict stored twice" if counts[note] else "verdict lost", (note, answer)
        elif undone[note] != answer.undone:
            yield "undo lost or invented", (note, answer)
        if not answer.undone:
            standing[answer.key, answer.text] = answer.category
    for key, row in found.rows.items():
        category = standing.get((key, row.version.text))
        if category and (row.decided_by, row.category) != ("person", category):
            yield "verdict not in force", key
        if not category and row.decided_by == "person":
            yield "verdict stale", key


def _requests(sent: Sent, found: Found) -> Problems:
    ids, questions = {}, {}
    for key, request in found.review:
        if request:
            question = request[1:]
            stable = ids.setdefault(question, key) == key == request.review_id
            if not stable or questions.setdefault(key, question) != question:
                yield "review id not stable", request
    uncertain = {
        key
        for key, row in found.rows.items()
        if row.status != "accepted" and row.decided_by == "model"
    }
    asked = set()
    for request in filter(None, dict(found.review).values()):
        row = found.rows.get(request.key)
        needed = request.kind == "audit" or request.key in uncertain
        if row is None or row.version.text != request.text or not needed:
            yield "request stale", request
        elif request.kind == "uncertain":
            asked.add(request.key)
    for key in uncertain - asked:
        yield "uncertain part not on the review topic", key


def _dead_letters(sent: Sent, found: Found) -> Problems:
    ids, places = {}, {}
    for key, letter in found.dead:
        place = (letter["origin"]["partition"], letter["origin"]["offset"])
        stable = ids.setdefault(place, key) == key == letter["dead_id"]
        if not stable or places.setdefault(key, place) != place:
            yield "dead id not stable", key
        value = letter.get("value")
        if place not in sent.bad:
            yield "good event dead-lettered", place
        elif (None if value is None else base64.b64decode(value)) != sent.bad[place]:
            yield "dead letter altered", place
    for place in sent.bad.keys() - ids.keys():
        yield "bad event not on the dead topic", place
