"""What a worker tells Prometheus. Each description here is the metric's documentation."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, InfoMetricFamily
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from partwise.catalogue.ingest import OUTCOMES, SUPERSEDED
from partwise.models.classifier.model import Model
from partwise.schemas.errors import ServiceError
from partwise.schemas.events import Cause

DEAD = "dead"
_CONFIDENCE_BOUNDS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, float("inf"))
_SECONDS_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics(Collector):
    """One worker's registry. The model and lag are read when scraped, so they are never stale."""

    def __init__(self, model: Callable[[], Model], lag: Callable[[], dict[int, int]]) -> None:
        disable_created_metrics()
        self._model = model
        self._lag = lag
        self._confidence = (np.zeros(len(_CONFIDENCE_BOUNDS), np.int64), 0.0)
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self.events = self._counter(
            "events",
            "Each event once: accepted, partial, review, deleted, dead, or superseded by another.",
            outcome=(*OUTCOMES.values(), SUPERSEDED, DEAD),
        )
        self.dead_letters = self._counter(
            "dead_letters", "Dead letters delivered.", cause=get_args(Cause)
        )
        self.review_messages = self._counter(
            "review_messages",
            "Requests and withdrawals delivered.",
            action=("request", "withdrawal"),
        )
        self.retries = self._counter(
            "retries", "Attempts that found Kafka, Postgres or the Schema Registry away."
        )
        self.model_failures = self._counter("model_failures", "Published models that did not load.")
        self.batch_seconds = Histogram(
            "partwise_batch_seconds",
            "Time per batch: to decode and classify it, and to commit it.",
            ["stage"],
            buckets=_SECONDS_BOUNDS,
            registry=self.registry,
        )
        for stage in ("classify", "commit"):
            self.batch_seconds.labels(stage)

    def _counter(self, name: str, meaning: str, **label: tuple[str, ...]) -> Counter:
        counter = Counter(f"partwise_{name}", meaning, list(label), registry=self.registry)
        for values in label.values():
            for value in values:
                counter.labels(value)
        return counter

    def observe_confidence(self, confidence: NDArray[np.float32]) -> None:
        """A whole batch at once: `Histogram` would cost more per part than classifying it."""
        counts, total = self._confidence
        added = np.bincount(np.searchsorted(_CONFIDENCE_BOUNDS, confidence), minlength=len(counts))
        self._confidence = (counts + added, total + float(confidence.sum()))

    def collect(self) -> Iterator[Metric]:
        counts, total = self._confidence
        bounds = [str(bound).replace("inf", "+Inf") for bound in _CONFIDENCE_BOUNDS]
        yield HistogramMetricFamily(
            "partwise_confidence",
            "The probability of each classified part's best path.",
            buckets=list(zip(bounds, counts.cumsum().tolist(), strict=True)),
            sum_value=total,
        )
        model = self._model()
        yield InfoMetricFamily(
            "partwise_model",
            "The model in use.",
            {"version": model.version, "vectors_version": model.vectors_version},
        )
        lag = GaugeMetricFamily(
            "partwise_lag_events",
            "Events not yet finished; absent while Kafka cannot be asked.",
            labels=["partition"],
        )
        with suppress(ServiceError):
            for partition, events in sorted(self._lag().items()):
                lag.add_metric([str(partition)], events)
        yield lag
