"""Reads stretches of a topic without joining a group or moving its offsets."""

import time
from collections.abc import Iterator, Mapping

from confluent_kafka import Consumer, KafkaError, Message, TopicPartition

from partwise.schemas.errors import Unavailable
from partwise.schemas.settings import KafkaSettings
from partwise.workers.cluster import client_config, kafka_errors, service_error

_STALL_SECONDS = 30
_CHUNK = 200


class TopicReader:
    def __init__(self, kafka: KafkaSettings) -> None:
        config = client_config(kafka) | {
            # The client needs a group's name, and ACLs allow the workers' one.
            "group.id": kafka.group,
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "auto.offset.reset": "earliest",
            "fetch.wait.max.ms": 10,
            "fetch.queue.backoff.ms": 10,
            "queued.max.messages.kbytes": 16_000,
        }
        with kafka_errors("use these settings"):
            self._consumer = Consumer(config)

    def read(self, topic: str, stretches: Mapping[int, range]) -> Iterator[list[Message]]:
        """What Kafka still has of each partition's range of offsets, a chunk at a time."""
        left = {partition: offsets for partition, offsets in stretches.items() if offsets}
        self._consumer.assign([TopicPartition(topic, each, left[each].start) for each in left])
        deadline = time.monotonic() + _STALL_SECONDS
        while left:
            with kafka_errors(f"read {topic}"):
                messages = self._consumer.consume(_CHUNK, 0.02)
            if not messages and time.monotonic() > deadline:
                raise Unavailable(f"Kafka: cannot read {topic}: no answer in {_STALL_SECONDS} s.")
            chunk = []
            for message in messages:
                partition, offset, error = message.partition(), message.offset(), message.error()
                if error is not None and error.code() != KafkaError._PARTITION_EOF:
                    raise service_error(error, f"read {topic}")
                if partition is None or offset is None or partition not in left:
                    continue
                if error is None and offset in left[partition]:
                    chunk.append(message)
                if error is not None or offset + 1 >= left[partition].stop:
                    del left[partition]
            if messages:
                yield chunk
                deadline = time.monotonic() + _STALL_SECONDS

    def close(self) -> None:
        self._consumer.close()
