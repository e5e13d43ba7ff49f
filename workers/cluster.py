"""How every client reaches Kafka, and what partwise asks about topics and offsets."""

import logging
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from confluent_kafka import KafkaError, KafkaException, TopicCollection, TopicPartition
from confluent_kafka.admin import (  # type: ignore[attr-defined]
    AclOperation,
    AdminClient,
    NewTopic,
    OffsetSpec,
)

from partwise.schemas.errors import ServiceError, Unavailable
from partwise.schemas.settings import KafkaSettings

TIMEOUT_SECONDS = 5
_PARTITIONS = 12
# A cluster that is losing a broker fails in too many ways to list. These are the errors that
# waiting cannot cure, by their names.
_LASTING = re.compile(
    "AUTH|SASL|SSL|SECURITY|POLICY|INVALID|UNSUPPORTED|NOT_IMPLEMENTED|TOO_LARGE|TOPIC_EXCEPTION"
    "|_BAD_|FATAL"
)
_REFUSALS = (KafkaError._AUTHENTICATION, KafkaError._SSL)
_UNREACHED = (KafkaError._TRANSPORT, KafkaError._RESOLVE)
# A restored database finds the requests that it forgot here, so closed ones stay for a week.
_REVIEW_CONFIG = {"cleanup.policy": "compact", "min.compaction.lag.ms": str(7 * 86_400_000)}

# Only a service, which sets up its logs, shows librdkafka's. A command's error names the cause.
_LOG = logging.getLogger("kafka")
_LOG.addHandler(logging.NullHandler())


def client_config(settings: KafkaSettings) -> dict[str, Any]:
    """The librdkafka settings that all clients share."""
    config = {
        "bootstrap.servers": settings.servers,
        "client.id": "partwise",
        "logger": _LOG,
        # The default leaves an added partition unread for five minutes.
        "topic.metadata.refresh.interval.ms": 10_000,
        "security.protocol": settings.protocol,
        "ssl.ca.location": settings.tls_ca,
        "ssl.certificate.location": settings.tls_certificate,
        "ssl.key.location": settings.tls_key,
        "ssl.key.password": settings.tls_key_password,
    }
    if settings.protocol.startswith("SASL"):
        config["sasl.mechanism"] = (settings.sasl_mechanism or "PLAIN").upper()
        config["sasl.username"] = settings.sasl_username
        config["sasl.password"] = settings.sasl_password
    return {key: value for key, value in config.items() if value is not None}


def service_error(error: KafkaError, doing: str) -> ServiceError:
    """`Unavailable` where a retry may succeed."""
    transient = not (error.fatal() or _LASTING.search(error.name()))
    return (Unavailable if transient else ServiceError)(f"Kafka: cannot {doing}: {error.str()}")


@contextmanager
def kafka_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except KafkaException as error:
        raise service_error(error.args[0], doing) from None


class Cluster:
    """Questions for the brokers. Any thread may ask; each waits a few seconds at most."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self._reached = False
        self._connection_errors: deque[KafkaError] = deque(maxlen=8)
        config = client_config(settings)
        config["error_cb"] = self._connection_errors.append
        with kafka_errors("use these settings"):
            self._admin = AdminClient(config)

    @cached_property
    def _id(self) -> str:
        return str(self._metadata().cluster_id)

    @property
    def is_local(self) -> bool:
        """Whether this is librdkafka's in-memory broker, which `partwise up` runs."""
        return self._id.startswith("mockCluster")

    def partitions(self, topic: str) -> list[int]:
        """The topic's partitions; none if it does not exist."""
        # Asking for one topic by name could create it with the broker's defaults. On the local
        # broker that is the only way to create it.
        found = self._metadata(topic if self.is_local else None).topics.get(topic)
        return sorted(found.partitions) if found else []

    def ensure_topic(self, topic: str) -> None:
        """Create the topic if it is missing. The review topic is compacted, so requests last."""
        if self.partitions(topic):
            return
        config = _REVIEW_CONFIG if topic == self.settings.review_topic else {}
        with self._asking(f"find or create topic {topic}"):
            new = NewTopic(topic, _PARTITIONS, config=config)
            try:
                self._admin.create_topics([new], request_timeout=TIMEOUT_SECONDS)[topic].result()
            except KafkaException as error:
                if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self.partitions(topic) and time.monotonic() < deadline:
            time.sleep(0.05)

    def topic_id(self, topic: str) -> UUID:
        """An id that changes whenever the topic's offsets start again."""
        if self.is_local:
            # It cannot describe or delete a topic, so a topic lives as long as the broker.
            port = next(iter(self._metadata().brokers.values())).port
            return uuid5(NAMESPACE_URL, f"{self._id}:{port}/{topic}")
        with self._asking(f"describe topic {topic}"):
            asked = TopicCollection([topic])
            answers = self._admin.describe_topics(asked, request_timeout=TIMEOUT_SECONDS)
            found = answers[topic].result().topic_id
        halves = (found.get_most_significant_bits(), found.get_least_significant_bits())
        if not any(halves):
            raise ServiceError("Kafka gives no topic ids: partwise needs Kafka 2.8 or later.")
        return UUID(bytes=b"".join(half.to_bytes(8, signed=True) for half in halves))

    def first_offsets(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        return self._offsets(topic, partitions, OffsetSpec.earliest())

    def end_offsets(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        return self._offsets(topic, partitions, OffsetSpec.latest())

    def topic_rights(self, topic: str) -> set[str] | None:
        """The operations, such as READ, that ACLs allow this client; None if there is no topic."""
        if self.is_local:
            return set(AclOperation.__members__)  # Any topic appears on first use.
        with self._asking(f"describe topic {topic}"):
            answers = self._admin.describe_topics(
                TopicCollection([topic]),
                include_authorized_operations=True,
                request_timeout=TIMEOUT_SECONDS,
            )
            return _rights(answers[topic])

    def group_rights(self, group: str) -> set[str] | None:
        """As `topic_rights`. Kafka tells only of groups that exist, or that are forbidden."""
        if self.is_local:
            return None
        with self._asking(f"describe group {group}"):
            answers = self._admin.describe_consumer_groups(
                [group], include_authorized_operations=True, request_timeout=TIMEOUT_SECONDS
            )
            # Until some group has been used there is no coordinator, and the error is vague.
            with suppress(KafkaException):
                return _rights(answers[group])
        return None

    def _offsets(self, topic: str, partitions: Iterable[int], which: Any) -> dict[int, int]:
        asked = {TopicPartition(topic, partition): which for partition in partitions}
        if not asked:
            return {}
        with self._asking(f"list the offsets of {topic}"):
            answers = self._admin.list_offsets(asked, request_timeout=TIMEOUT_SECONDS)
            found = {place.partition: answer.result().offset for place, answer in answers.items()}
        # When a leader dies during the request, the client can give its placeholder and no error.
        if min(found.values()) < 0:
            raise Unavailable(f"Kafka: cannot list the offsets of {topic}: a leader is changing.")
        return found

    def _metadata(self, topic: str | None = None) -> Any:
        with self._asking(f"reach {self.settings.servers}"):
            return self._admin.list_topics(topic, timeout=TIMEOUT_SECONDS)

    @contextmanager
    def _asking(self, doing: str) -> Iterator[None]:
        self._admin.poll(0)
        self._connection_errors.clear()
        try:
            with kafka_errors(doing):
                yield
        except Unavailable as error:
            # A refused login looks like an absent broker. Only the client's own errors tell.
            self._admin.poll(0)
            for cause in reversed(list(self._connection_errors)):
                if cause.code() in _REFUSALS:
                    # Settings that have worked may work again: a restart also cuts handshakes.
                    kind = Unavailable if self._reached else ServiceError
                    raise kind(f"Kafka: cannot log in: {cause.str()}") from None
            if self._reached:
                raise
            causes = [each for each in list(self._connection_errors) if each.code() in _UNREACHED]
            detail = f" ({causes[-1].str()})" if causes else ""
            raise Unavailable(
                f"{error}{detail}. Check the brokers' host:port, and whether they need TLS."
            ) from None
        self._reached = True


def _rights(description: Any) -> set[str] | None:
    try:
        allowed = description.result().authorized_operations
    except KafkaException as error:
        if error.args[0].name().endswith("AUTHORIZATION_FAILED"):
            return set()
        if error.args[0].code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            return None
        raise
    # A broker that does not tell is given the benefit of the doubt.
    return {operation.name for operation in (AclOperation if allowed is None else allowed)}
