"""The monitor: the one process that applies the verdicts topic and exports quality metrics."""

import asyncio
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import structlog
from prometheus_client import CollectorRegistry, Counter

from partwise.catalogue.verdict_messages import Message, apply_messages
from partwise.catalogue.verdicts import Outcome
from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.cluster import Cluster
from partwise.workers.endpoints import serve_endpoints
from partwise.workers.patience import GaveUp, Patience
from partwise.workers.quality import QualityCollector

log = structlog.get_logger(__name__)

USUAL_PORT = 9465
_STARTUP_SECONDS = 30
_TICK_SECONDS = 0.1


class Monitor:
    def __init__(self, kafka: KafkaSettings, database: DatabaseSettings) -> None:
        self._kafka = kafka
        self._database = Database(database)
        self._stopping = threading.Event()
        self._joined = False
        self.registry = CollectorRegistry()
        self._verdicts = Counter(
            "partwise_verdicts",
            "Messages from the verdicts topic, by outcome.",
            ["outcome"],
            registry=self.registry,
        )
        for outcome in Outcome:
            self._verdicts.labels(outcome)
        retries = Counter(
            "partwise_monitor_retries", "Waits for Kafka or Postgres.", registry=self.registry
        )
        self._patience = Patience(retries.inc)

    def run(self) -> None:
        """Work until `stop` is called. Outages are waited out; other faults are raised."""
        with closing(self._database), tempfile.TemporaryDirectory() as folder:
            try:
                is_local = self._patience.retry(self._set_up, _STARTUP_SECONDS)
                asyncio.run(self._consume(is_local, folder))
            except GaveUp:
                if not self._stopping.is_set():
                    raise

    def stop(self) -> None:
        """Verdicts that are not yet stored stay on the topic for the next run."""
        self._stopping.set()
        self._patience.run_out_in(0)

    def alive(self) -> bool:
        return self._patience.alive

    def ready(self) -> bool:
        return self._joined and not self._patience.waiting and not self._stopping.is_set()

    def _set_up(self) -> bool:
        migrate(self._database)
        cluster = Cluster(self._kafka)
        cluster.ensure_topic(self._kafka.verdicts_topic)
        return cluster.is_local

    async def _consume(self, is_local: bool, folder: str) -> None:
        # Faust takes a second to import, which need not hold up the rest of the local stack.
        from partwise.workers.monitor_app import verdict_app

        failure: asyncio.Future[None] = asyncio.Future()
        app = verdict_app(self._kafka, is_local, folder, self._store, failure)
        starting = asyncio.create_task(app.start())
        try:
            while not (self._stopping.is_set() or failure.done()):
                if cause := app.crash_reason or (starting.done() and starting.exception()):
                    raise ServiceError(f"Kafka: cannot read {self._kafka.verdicts_topic}: {cause}")
                self._joined = starting.done() and not app.rebalancing
                self._patience.beat()
                await asyncio.sleep(_TICK_SECONDS)
        finally:
            self._joined = False
            self._patience.run_out_in(0)
            await app.stop()
        if failure.done():
            failure.result()

    def _store(self, messages: Sequence[Message]) -> None:
        def attempt() -> dict[Outcome, int]:
            with self._database.transaction() as cursor:
                return apply_messages(cursor, messages)

        outcomes = self._patience.retry(attempt)
        for outcome, count in outcomes.items():
            self._verdicts.labels(outcome).inc(count)
        log.info("verdicts", **{outcome.value: count for outcome, count in outcomes.items()})


@dataclass(frozen=True)
class RunningMonitor:
    monitor: Monitor
    url: str
    outcome: Future[None]
    """Done once the monitor has ended, and raises what ended it."""


@contextmanager
def running_monitor(
    kafka: KafkaSettings,
    database: DatabaseSettings,
    store: ModelStore,
    host: str,
    port: int | None,
) -> Iterator[RunningMonitor]:
    """Run the monitor and its endpoints during the block. With no port, prefer the usual one."""
    monitor = Monitor(kafka, database)
    monitor.registry.register(QualityCollector(database, store))
    probes = {"/healthz": monitor.alive, "/readyz": monitor.ready}
    with ExitStack() as stack:

        def listen(on: int) -> str:
            return stack.enter_context(serve_endpoints(host, on, monitor.registry, probes))

        try:
            url = listen(USUAL_PORT if port is None else port)
        except ServiceError:
            if port is not None:
                raise
            url = listen(0)
        outcome = stack.enter_context(ThreadPoolExecutor(1, "monitor")).submit(monitor.run)
        try:
            yield RunningMonitor(monitor, url, outcome)
        finally:
            monitor.stop()
            outcome.result()
