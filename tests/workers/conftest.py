"""A small deployment to test against: real workers, a real broker and real Postgres."""

import json
import time
from contextlib import ExitStack
from functools import cached_property

import pytest
from confluent_kafka import Consumer, TopicPartition
from confluent_kafka.admin import AdminClient

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.settings import WorkerSettings
from partwise.store.models import ModelStore
from partwise.workers.cluster import Cluster
from partwise.workers.monitor.service import running_monitor
from partwise.workers.publisher import Outgoing, Publisher
from partwise.workers.running import running
from partwise.workers.worker import Worker


class Stream:
    def __init__(self, kafka, database, model_store, query, stack):
        self.kafka, self.database, self.model_store = kafka, database, model_store
        self.query = query
        self._stack = stack
        self._started = []
        self.protocol = None
        self.cluster = Cluster(kafka)
        self.publisher = Publisher(kafka)
        for topic in kafka.topics:
            self.cluster.ensure_topic(topic)

    def worker(self, store=None, **settings):
        store = ModelStore(str(store or self.model_store))
        settings.setdefault("audits_per_day", 0)
        settings.setdefault("group_protocol", self.protocol)
        return Worker(self.kafka, self.database, store, WorkerSettings(**settings))

    def start(self, store=None, **settings):
        started = self._stack.enter_context(running(self.worker(store, **settings), "127.0.0.1", 0))
        self._started.append(started)
        started.wait_until_ready()
        return started

    def start_monitor(self):
        store = ModelStore(str(self.model_store))
        monitor = running_monitor(self.kafka, self.database, store, "127.0.0.1", 0)
        self._started.append(started := self._stack.enter_context(monitor))
        return started

    @cached_property
    def admin(self):
        return AdminClient({"bootstrap.servers": self.kafka.servers})

    def recreate(self, topic):
        old_id = self.cluster.topic_id(topic)
        self.admin.delete_topics([topic])[topic].result()
        self.wait_for(lambda: topic not in self.admin.list_topics().topics)
        self.cluster.ensure_topic(topic)
        assert self.cluster.topic_id(topic) != old_id
        self.publisher = Publisher(self.kafka)

    @staticmethod
    def stop(started):
        started.worker.stop()
        started.outcome.result()

    @staticmethod
    def parts(count, seed=1):
        return synthetic_catalogue(count, seed).drop_columns("category").to_pylist()

    def send(self, *events):
        """Each event is a part, or the key, value and headers of a raw message."""
        messages = [
            Outgoing(event["id"], json.dumps(event)) if isinstance(event, dict) else event
            for event in events
        ]
        self.publisher.deliver(self.kafka.parts_topic, (Outgoing(*each) for each in messages))

    def ends(self, topic=None):
        topic = topic or self.kafka.parts_topic
        ends = self.cluster.end_offsets(topic, self.cluster.partitions(topic))
        return {partition: end for partition, end in ends.items() if end}

    def consumer(self):
        return Consumer({"bootstrap.servers": self.kafka.servers, "group.id": self.kafka.group})

    def committed(self):
        topic = self.kafka.parts_topic
        places = [TopicPartition(topic, each) for each in self.cluster.partitions(topic)]
        with self.consumer() as consumer:
            answers = consumer.committed(places, timeout=10)
        return {place.partition: place.offset for place in answers if place.offset > 0}

    def settle(self):
        """Wait until the group has committed everything, which is a batch's last step."""
        self.wait_for(lambda: self.committed() == self.ends())

    def read(self, topic):
        """Every message so far, as (key, decoded value)."""
        ends = self.ends(topic)
        config = {"bootstrap.servers": self.kafka.servers, "group.id": "reader"}
        messages = []
        with Consumer(config | {"enable.auto.commit": False, "fetch.wait.max.ms": 10}) as consumer:
            consumer.assign([TopicPartition(topic, partition, 0) for partition in ends])
            while len(messages) < sum(ends.values()):
                messages += consumer.consume(1000, 0.05)
        return [(each.key().decode(), json.loads(each.value() or "null")) for each in messages]

    def open_requests(self):
        """What a review tool that honours withdrawals would hold."""
        latest = dict(self.read(self.kafka.review_topic))
        return [request for request in latest.values() if request is not None]

    def ids(self, condition="true"):
        return {part_id for (part_id,) in self.query(f"SELECT id FROM catalogue WHERE {condition}")}

    @staticmethod
    def metric(started, name, **labels):
        return started.worker.metrics.registry.get_sample_value(f"partwise_{name}", labels)

    def wait_for(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            for started in self._started:
                if started.outcome.done():
                    started.outcome.result()
            assert time.monotonic() < deadline, "The condition never came true."
            time.sleep(0.1)


@pytest.fixture
def stream(kafka, database, model_store, query):
    with ExitStack() as stack:
        yield Stream(kafka, database, model_store, query, stack)


@pytest.fixture(params=["classic", "consumer"])
def each_protocol(request, stream):
    """Repeats a test under both consumer-group protocols."""
    if request.param == "classic" and stream.cluster.is_local:
        pytest.skip("The local broker is slow over classic rebalances: run `make test-kafka`.")
    stream.protocol = request.param


@pytest.fixture
def apache_kafka(stream):
    if stream.cluster.is_local:
        pytest.skip("Needs Apache Kafka: run `make test-kafka`.")
