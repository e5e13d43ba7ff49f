"""librdkafka's built-in broker: the real protocol on loopback, held in this process's memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer

from partwise.workers.cluster import TIMEOUT_SECONDS, kafka_errors


@contextmanager
def local_broker() -> Iterator[str]:
    """Yield the broker's address. It keeps only the last 5 MB of each partition."""
    with kafka_errors("start the local broker"):
        host = Producer({"test.mock.num.brokers": 1, "log_level": 3})
        (broker,) = host.list_topics(timeout=TIMEOUT_SECONDS).brokers.values()
    try:
        yield f"{broker.host}:{broker.port}"
    finally:
        host.close()
