"""A worker's membership of its consumer group: where it starts, what it reads, what is done."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import structlog
from confluent_kafka import Consumer, KafkaError, KafkaException, Message, TopicPartition

from partwise.schemas.errors import ServiceError, Unavailable
from partwise.schemas.settings import WorkerSettings
from partwise.workers.cluster import (
    TIMEOUT_SECONDS,
    Cluster,
    client_config,
    kafka_errors,
    service_error,
)
from partwise.workers.patience import Patience

log = structlog.get_logger(__name__)

_IDLE_SECONDS = 0.1
_CHUNK = 500
_BATCH_BYTES = 16_000_000
# A broker that has yet to learn that it no longer leads a partition reports an old end.
_STALE_LEADER_SECONDS = 30


class PositionLost(ServiceError):
    """The topic is no longer what this reader was reading. A new reader will find its place."""


def resume_offset(stored: int | None, committed: int | None, first: int, end: int) -> int | None:
    """Where to read on, given Postgres's offset, the group's, and the partition's two ends.

    That is the lower of the two offsets: the database lags after a restore, and the group lags
    when dead letters were not delivered. None means that events the database lacks have expired.
    """
    if stored is None:
        return None if committed is not None and first > 0 else first
    if not first <= stored <= end:
        return None
    return max(first, min(stored, committed or 0))


def committed_offsets(
    consumer: Consumer, group: str, places: list[TopicPartition]
) -> dict[int, int]:
    """By partition; one with no commit is absent."""
    with kafka_errors(f"read the offsets of group {group}"):
        answers = consumer.committed(places, timeout=TIMEOUT_SECONDS)
        for place in answers:
            if place.error:
                raise KafkaException(place.error)
    return {place.partition: place.offset for place in answers if place.offset >= 0}


class Reader:
    """Only `acknowledge` and `lag` may be called from other threads.

    A batch is never discarded, even if its partition is revoked: the order rule makes a late
    write harmless, and so every offset recorded has all earlier events behind it.
    """

    def __init__(
        self,
        cluster: Cluster,
        settings: WorkerSettings,
        patience: Patience,
        stored_offsets: Callable[[Mapping[int, int]], dict[int, int]],
    ) -> None:
        self._cluster = cluster
        self._topic = cluster.settings.parts_topic
        self._settings = settings
        self._patience = patience
        self._stored_offsets = stored_offsets
        self._done: dict[int, int] = {}
        self._owned: frozenset[int] = frozenset()
        self._reported: dict[int, int] = {}
        self._held: list[Message] = []
        self._paused = False
        self.joined = False
        self.applied: dict[int, int] = {}
        """How far the database is known to have got."""
        with kafka_errors("use these settings"):
            self._consumer = Consumer(self._config())
        self._consumer.subscribe([self._topic], on_assign=self._assign, on_revoke=self._revoke)

    def _config(self) -> dict[str, Any]:
        # The local broker takes seconds over each classic rebalance.
        default_protocol = "consumer" if self._cluster.is_local else "classic"
        protocol = self._settings.group_protocol or default_protocol
        poll_ms = self._settings.max_poll_seconds * 1000
        config = client_config(self._cluster.settings) | {
            "group.id": self._cluster.settings.group,
            "group.protocol": protocol,
            "max.poll.interval.ms": poll_ms,
            "enable.auto.offset.store": False,
            "auto.commit.interval.ms": 1000,
            "auto.offset.reset": "error",
            # The end of a partition accounts for transaction markers, which are never delivered.
            "enable.partition.eof": True,
            "queued.min.messages": 4 * self._settings.batch_size,
            "queued.max.messages.kbytes": 16_000,
            "fetch.max.bytes": 4_000_000,
            # The default leaves a full queue unfilled for a second after it drains.
            "fetch.queue.backoff.ms": 10,
            # The local broker sits out the whole wait, even when events arrive.
            "fetch.wait.max.ms": 25 if self._cluster.is_local else 500,
        }
        if protocol == "classic":
            config["partition.assignment.strategy"] = "cooperative-sticky"
            config["session.timeout.ms"] = min(20_000, poll_ms)
            config["heartbeat.interval.ms"] = 1000
        return config

    def read(self) -> list[Message]:
        """The next events and partition ends, in order; none after a short wait."""
        if self._paused:
            self._consumer.resume(self._consumer.assignment())
            self._paused = False
        self._report()
        messages, self._held = self._held or self._take(1, _IDLE_SECONDS), []
        size = 0
        while messages and size < _BATCH_BYTES:
            wanted = min(_CHUNK, self._settings.batch_size - len(messages))
            chunk = self._take(wanted, 0) if wanted > 0 else []
            messages += chunk
            size += sum(map(len, chunk))
            if len(chunk) < _CHUNK:
                break
        return messages

    def stand_by(self) -> None:
        """Keep this worker's place in the group while it cannot take more."""
        self._consumer.pause(self._consumer.assignment())
        self._paused = True
        self._held += self._take(_CHUNK, 0)

    def acknowledge(self, offsets: Mapping[int, int]) -> None:
        """Mark everything before `offsets` as finished. Kafka hears of it within a second."""
        self._done.update(offsets)
        self._note_applied(offsets)

    def lag(self) -> dict[int, int]:
        """The events not yet finished, in each partition that this worker owns."""
        ends = self._cluster.end_offsets(self._topic, self._owned)
        return {partition: max(0, end - self._done[partition]) for partition, end in ends.items()}

    def close(self) -> None:
        """Commit what was acknowledged, and leave the group."""
        self._report()
        self._consumer.close()

    def _take(self, count: int, timeout: float) -> list[Message]:
        self._patience.beat()
        with kafka_errors(f"read {self._topic}"):
            messages = self._consumer.consume(count, timeout)
        if any(map(Message.error, messages)):
            return [message for message in messages if self._is_progress(message.error())]
        return messages

    def _is_progress(self, error: KafkaError | None) -> bool:
        if error is None or error.code() == KafkaError._PARTITION_EOF:
            return True
        if error.code() == KafkaError._AUTO_OFFSET_RESET:
            raise PositionLost(error.str())
        if error.fatal() or error.name().endswith("AUTHORIZATION_FAILED"):
            raise service_error(error, f"read {self._topic}")
        log.warning("kafka_error", cause=error.str())
        return False

    def _report(self) -> None:
        for partition in self._owned:
            offset = self._done[partition]
            if self._reported.get(partition) != offset:
                # Refused if the partition has just been lost; its next owner repeats a little.
                with suppress(KafkaException):
                    place = TopicPartition(self._topic, partition, offset)
                    self._consumer.store_offsets(offsets=[place])
                self._reported[partition] = offset

    def _note_applied(self, offsets: Mapping[int, int]) -> None:
        for partition, offset in offsets.items():
            self.applied[partition] = max(offset, self.applied.get(partition, 0))

    def _assign(self, consumer: Consumer, places: list[TopicPartition]) -> None:
        sure_at = time.monotonic() + _STALE_LEADER_SECONDS
        starts = self._patience.retry(lambda: self._starts(places, sure_at)) if places else {}
        consumer.incremental_assign(
            [TopicPartition(self._topic, partition, start) for partition, start in starts.items()]
        )
        self._done.update(starts)
        # Committing a start that the database has no record of would look like lost events.
        self._reported.update(starts)
        self._owned |= frozenset(starts)
        self.joined = True
        if starts:
            log.info("partitions_assigned", offsets=starts)

    def _revoke(self, consumer: Consumer, places: list[TopicPartition]) -> None:
        self._report()
        self._owned -= {place.partition for place in places}
        # A pause would outlast the assignment, and stall the partition if it came back.
        consumer.resume(places)
        log.info("partitions_revoked", partitions=[place.partition for place in places])

    def _starts(self, places: list[TopicPartition], sure_at: float) -> dict[int, int]:
        committed = committed_offsets(self._consumer, self._cluster.settings.group, places)
        stored = self._stored_offsets(committed)
        partitions = [place.partition for place in places]
        firsts = self._cluster.first_offsets(self._topic, partitions)
        ends = self._cluster.end_offsets(self._topic, partitions)
        starts = {}
        for partition in partitions:
            first, end = firsts[partition], ends[partition]
            start = resume_offset(stored.get(partition), committed.get(partition), first, end)
            if start is None:
                gap = (
                    f"The database needs {self._topic} partition {partition} from offset "
                    f"{stored.get(partition, 0):,}, but Kafka holds only {first:,} to {end:,}."
                )
                if stored.get(partition, 0) > end and time.monotonic() < sure_at:
                    raise Unavailable(gap)
                if not self._settings.skip_expired:
                    raise ServiceError(
                        f"{gap} Start once with --skip-expired, then send the missing parts again."
                    )
                log.error("events_lost", cause=gap)
            starts[partition] = first if start is None else start
        self._note_applied({each: stored[each] for each in partitions if each in stored})
        return starts
