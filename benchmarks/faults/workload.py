"""The two producers: a catalogue that keeps changing, and a reviewer who answers requests."""

import json
import random
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition

from faults.checker import Answer, Key, Sent, Version, read_request
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.settings import KafkaSettings

_BAD = (b"", b"null", b"{not json", b"\xff\xfe", b'{"description": "no id"}', b'{"id": "no text"}')
_CATEGORIES = ("Fasteners > Washers > Flat", "Power > Fuses", "Connectors > USB")
_CHUNK = 200
_ANSWER_ONE_IN = 6


class _Sender:
    """Delivers each message once and in order, however long the brokers are away."""

    def __init__(self, kafka: KafkaSettings, sent: Sent) -> None:
        self.kafka, self.sent = kafka, sent
        self.counts: Counter[str] = Counter()
        self.stopping = threading.Event()
        self.config = {"bootstrap.servers": kafka.servers, "log_level": 0}
        lasting = {"enable.idempotence": True, "message.timeout.ms": 0}
        lasting |= {"queue.buffering.max.messages": 0}
        self.producer = Producer(self.config | lasting | {"on_delivery": self.confirm})

    def confirm(self, error: Any, message: Any) -> None:
        if error:
            raise RuntimeError(f"The harness could not send to {message.topic()}: {error}")


class Catalogue(_Sender):
    """The seed fixes the events and their order. Most changes are to parts made moments before."""

    def __init__(self, kafka: KafkaSettings, sent: Sent, seed: int, events: int) -> None:
        super().__init__(kafka, sent)
        self._chance = random.Random(seed)
        self._wordings = synthetic_catalogue(20_000, seed + 100).to_pylist()
        self._keys: list[Key] = []
        self._total, self._allowed, self._seconds_each = events, 0, 0.0
        self.partitions = 0
        self.made = 0

    def allow(self, events: int, seconds: float) -> None:
        """Send this many more, spread over that time."""
        self._allowed = min(self._total, self._allowed + events)
        self._seconds_each = seconds / max(1, self._allowed - self.made)

    def run(self) -> None:
        topic, partitions = self.kafka.parts_topic, 0
        while self.made < self._total and not self.stopping.is_set():
            wanted = self.partitions
            if partitions != wanted and self._knows(wanted):
                # Keys now move, and across partitions only a later timestamp says which is newer.
                partitions = wanted
                time.sleep(0.002)
            count = min(_CHUNK, self._allowed - self.made) if partitions else 0
            for _ in range(count):
                self.made += 1
                (source, part_id), value, bad = self._event()
                options = {"on_delivery": partial(self._confirm_bad, value)} if bad else {}
                partition = zlib.crc32(part_id.encode()) % partitions
                headers = [("source", source)] if source else None
                self.producer.produce(topic, value, part_id, partition, headers=headers, **options)
            self.producer.poll(0)
            time.sleep(count * self._seconds_each or 0.02)
        while self.producer.flush(0.2) and not self.stopping.is_set():
            pass

    def _knows(self, partitions: int) -> bool:
        topic = self.kafka.parts_topic
        return len(self.producer.list_topics(topic, 120).topics[topic].partitions) >= partitions

    def _confirm_bad(self, value: bytes, error: Any, message: Any) -> None:
        self.confirm(error, message)
        self.sent.bad[message.partition(), message.offset()] = value

    def _event(self) -> tuple[Key, bytes | None, bool]:
        chance = self._chance
        kinds = ("create", "new text", "new field", "delete", "bad")
        (kind,) = chance.choices(kinds, (55, 22, 10, 12, 1)) if self._keys else ("create",)
        if kind == "create":
            # Two sources share each id.
            self._keys.append((("", "erp")[len(self._keys) % 2], f"P{len(self._keys) // 2}"))
            key = self._keys[-1]
        else:
            key = self._keys[-int(len(self._keys) ** chance.random())]
        self.counts[kind] += 1
        if kind == "bad":
            return key, chance.choice(_BAD), True
        if kind == "delete":
            self.sent.parts[key] = None
            return key, None, False
        before = self.sent.parts.get(key)
        if kind == "new field" and before:
            text = before.text
        else:
            row = chance.choice(self._wordings)
            text = (f"{row['description']} {self.made}", row["mpn"], row["manufacturer"])
        self.sent.parts[key] = Version(text, self.made)
        event = dict(zip(("description", "mpn", "manufacturer"), text, strict=True))
        return key, json.dumps({"id": key[1], "event": self.made, **event}).encode(), False


class Reviewer(_Sender):
    """Answers a share of the requests, once each. Some answers are sent twice, and some undone."""

    def __init__(self, kafka: KafkaSettings, sent: Sent) -> None:
        super().__init__(kafka, sent)
        self.read_to: dict[int, int] = {}
        """In the review topic. Every answer to what is before it has been confirmed."""

    def run(self) -> None:
        topic = self.kafka.review_topic
        config = self.config | {"group.id": "reviewer", "enable.auto.commit": False}
        with closing(Consumer(config | {"auto.offset.reset": "earliest"})) as consumer:
            partitions = consumer.list_topics(topic, 120).topics[topic].partitions
            consumer.assign([TopicPartition(topic, each, OFFSET_BEGINNING) for each in partitions])
            while not self.stopping.is_set():
                messages = [each for each in consumer.consume(5_000, 0.2) if not each.error()]
                for message in messages:
                    for verdict in self._verdicts(message.key().decode(), message.value()):
                        value = json.dumps(verdict | {"reviewer": "harness"})
                        self.producer.produce(self.kafka.verdicts_topic, value, message.key())
                while self.producer.flush(0.2) and not self.stopping.is_set():
                    pass
                self.read_to |= {each.partition(): each.offset() + 1 for each in messages}

    def _verdicts(self, review_id: str, value: bytes | None) -> Iterator[dict[str, str]]:
        draw, skip = divmod(zlib.crc32(review_id.encode()), _ANSWER_ONE_IN)
        if value is None or skip or review_id in self.sent.answers:
            return
        request = read_request(value)
        category = _CATEGORIES[zlib.crc32(repr(request.text).encode()) % len(_CATEGORIES)]
        undone = draw % 7 == 0
        self.sent.answers[review_id] = Answer(request.key, request.text, category, undone)
        verdict = {"review_id": review_id, "category": category, "note": review_id}
        if draw % 2:
            verdict["verdict_id"] = f"answer-{review_id}"
            yield verdict
        yield verdict
        if undone:
            yield {"review_id": review_id, "answer": "undo"}
