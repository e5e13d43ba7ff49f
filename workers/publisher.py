"""Sends messages, and returns only when the broker has confirmed every one."""

from collections.abc import Iterable
from typing import NamedTuple

from confluent_kafka import KafkaError, Message, Producer

from partwise.schemas.settings import KafkaSettings
from partwise.workers.cluster import client_config, kafka_errors, service_error


class Outgoing(NamedTuple):
    key: str | bytes | None
    value: str | bytes | None
    headers: list[tuple[str, str | bytes | None]] | None = None


class Publisher:
    """Puts a key on the same partition as Kafka's Java client does."""

    def __init__(self, settings: KafkaSettings, queue_size: int = 100_000) -> None:
        config = client_config(settings) | {
            "partitioner": "murmur2_random",
            "enable.idempotence": True,
            "message.timeout.ms": 20_000,
            "queue.buffering.max.messages": queue_size,
            "queue.buffering.max.kbytes": 32_000,
        }
        with kafka_errors("use these settings"):
            self._producer = Producer(config)

    def deliver(self, topic: str, messages: Iterable[Outgoing]) -> dict[int, int]:
        """Return the offset after the last message, by partition, or raise `ServiceError`."""
        ends: dict[int, int] = {}
        failures: list[KafkaError] = []

        def confirm(error: KafkaError | None, message: Message) -> None:
            if error is None:
                ends[message.partition() or 0] = (message.offset() or 0) + 1
            else:
                failures.append(error)

        doing = f"deliver to {topic}"
        with kafka_errors(doing):
            for key, value, headers in messages:
                while not failures:
                    try:
                        self._producer.produce(
                            topic, value, key, headers=headers, on_delivery=confirm
                        )
                        break
                    except BufferError:
                        self._producer.poll(0.1)
            self._producer.flush()
        if failures:
            raise service_error(failures[0], doing)
        return ends
