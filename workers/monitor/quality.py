"""Exports the catalogue's quality. Run it in one process: its figures are not per worker."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing

import structlog
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from partwise.catalogue.precision import held_out_figures
from partwise.schemas.settings import DatabaseSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.workers.monitor.quality_metrics import catalogue_metrics, gauge, held_out_metrics

log = structlog.get_logger(__name__)

_FRESH_SECONDS = 2.0
_LONGEST_REST_SECONDS = 300.0
# Resting this many times as long as a reading took keeps Postgres at most 5% busy with it.
_REST = 20
# Under Prometheus's default timeout of ten seconds.
_PATIENCE_SECONDS = 6.0


class _Reading:
    """Metrics that are read in the background, so that no scrape waits long or adds much load."""

    def __init__(self, name: str, read: Callable[[], list[Metric]]) -> None:
        self.name = name
        self.metrics: list[Metric] = []
        self.taken_at: float | None = None
        self._read = read
        self._due = -math.inf
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def refresh(self) -> threading.Thread:
        """Start a reading if one is due, and give the thread of the latest."""
        with self._lock:
            if self._thread is None or time.monotonic() >= self._due:
                self._due = math.inf
                self._thread = threading.Thread(target=self._take, name=self.name, daemon=True)
                self._thread.start()
            return self._thread

    def _take(self) -> None:
        began = time.monotonic()
        rest = 0.0
        try:
            self.metrics, self.taken_at = self._read(), began
            rest = min(_REST * (time.monotonic() - began), _LONGEST_REST_SECONDS)
        # Object stores raise errors of their own, and a scrape must still say what failed.
        except Exception as error:
            self.metrics, self.taken_at = [], None
            log.warning("quality_not_read", reading=self.name, cause=str(error))
        self._due = time.monotonic() + max(rest, _FRESH_SECONDS)


class QualityCollector(Collector):
    """Keeps no counts of its own, so they survive restarts. What cannot be read is absent."""

    def __init__(
        self, database: DatabaseSettings, store: ModelStore, retrain_every: float | None = None
    ) -> None:
        self._database = database
        self._store = store
        self._retrain_every = retrain_every
        self._held_out: tuple[str | None, list[Metric]] = (None, [])
        self._readings = (
            _Reading("database", self._read_database),
            _Reading("model", self._read_model),
        )

    def describe(self) -> list[Metric]:
        """Registering must not reach for any service."""
        return []

    def collect(self) -> Iterator[Metric]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for thread in [reading.refresh() for reading in self._readings]:
            thread.join(max(0, deadline - time.monotonic()))
        taken: dict[tuple[str, ...], float | None] = {}
        for reading in self._readings:
            taken[reading.name,] = reading.taken_at
            yield from reading.metrics
        yield gauge(
            "quality_up",
            "Whether the database and the model store could be read.",
            ["reading"],
            ((key, float(moment is not None)) for key, moment in taken.items()),
        )
        yield gauge(
            "quality_age_seconds",
            "How long ago they were read.",
            ["reading"],
            ((key, moment and time.monotonic() - moment) for key, moment in taken.items()),
        )
        yield gauge(
            "retraining_interval_seconds",
            "How often `retrain` is meant to run, if `--retrain-every` says so.",
            [],
            [((), self._retrain_every)],
        )

    def _read_database(self) -> list[Metric]:
        with closing(Database(self._database)) as database, database.transaction() as cursor:
            cursor.execute("SET LOCAL statement_timeout = '2min'")
            return list(catalogue_metrics(cursor))

    def _read_model(self) -> list[Metric]:
        version = self._store.current_version()
        if version != self._held_out[0]:
            figures = held_out_figures(self._store.load(version))
            self._held_out = (version, list(held_out_metrics(figures)))
        return self._held_out[1]
