"""The monitor: the one process that applies the verdicts topic and exports quality metrics."""

import asyncio
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

import structlog
from prometheus_client import CollectorRegistry, Counter

from partwise.catalogue.ingest import DatabaseBehind
from partwise.catalogue.review.verdict_messages import Message
from partwise.catalogue.review.verdicts import Outcome
from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import MONITOR_PORT, DatabaseSettings, KafkaSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database, release_if_frozen
from partwise.store.postgres.migrate import migrate
from partwise.workers.background import in_background
from partwise.workers.cluster import Cluster
from partwise.workers.monitor.quality import QualityCollector
from partwise.workers.monitor.recovery import Recovery
from partwise.workers.monitor.verdict_log import VerdictLog
from partwise.workers.patience import GaveUp, Patience
from partwise.workers.reader import PositionLost

log = structlog.get_logger(__name__)

_STARTUP_SECONDS = 30
_TICK_SECONDS = 0.1
_CHECK_SECONDS = 2
_RESTART_SECONDS = 1


class Monitor:
    def __init__(self, kafka: KafkaSettings, database: DatabaseSettings) -> None:
        self._kafka = kafka
        self._cluster = Cluster(kafka)
        self._database = Database(database, release_if_frozen)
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
        limit: float = _STARTUP_SECONDS
        restored = False
        with closing(self._database):
            while not self._stopping.is_set():
                try:
                    place = self._patience.retry(partial(self._set_up, restored), limit)
                    limit, restored = float("inf"), False
                    recovery = Recovery(self._cluster, self._database, self._go_on)
                    self._patience.retry(recovery.attempt)
                    with tempfile.TemporaryDirectory() as folder:
                        asyncio.run(self._consume(place, folder))
                except (DatabaseBehind, PositionLost) as error:
                    log.warning("finding_place_again", cause=str(error))
                    restored = isinstance(error, DatabaseBehind)
                    self._stopping.wait(_RESTART_SECONDS)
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

    def _go_on(self) -> None:
        self._patience.beat()
        if self._stopping.is_set():
            raise GaveUp("The monitor is stopping.")

    def _set_up(self, restored: bool) -> VerdictLog:
        migrate(self._database)
        self._cluster.ensure_topic(self._kafka.verdicts_topic)
        return VerdictLog(self._cluster, self._database, restored)

    async def _consume(self, place: VerdictLog, folder: str) -> None:
        # Faust takes a second to import, which need not hold up the rest of the local stack.
        from partwise.workers.monitor.app import verdict_app

        failure: asyncio.Future[None] = asyncio.Future()
        store = partial(self._store, place)
        app = verdict_app(self._kafka, place.is_local, folder, place.stored, store, failure)
        starting = asyncio.create_task(app.start())
        watching = asyncio.create_task(self._watch(place))
        try:
            while not self._stopping.is_set():
                for task in (failure, watching):
                    if task.done():
                        task.result()
                if cause := app.crash_reason or (starting.done() and starting.exception()):
                    raise _faust_error(self._kafka.verdicts_topic, cause)
                self._joined = starting.done() and not app.rebalancing
                self._patience.beat()
                await asyncio.sleep(_TICK_SECONDS)
        finally:
            self._joined = False
            place.close()
            watching.cancel()
            await app.stop()

    async def _watch(self, place: VerdictLog) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await asyncio.to_thread(self._patience.retry, place.check)

    def _store(
        self, place: VerdictLog, messages: Sequence[Message], offsets: Mapping[int, int]
    ) -> None:
        outcomes = self._patience.retry(lambda: place.store(messages, offsets))
        for outcome, count in outcomes.items():
            self._verdicts.labels(outcome).inc(count)
        log.info("verdicts", **{outcome.value: count for outcome, count in outcomes.items()})


def _faust_error(topic: str, cause: BaseException) -> ServiceError:
    """Faust crashes on any failed commit or request. Only a refusal is a reason not to restart."""
    kind = type(cause).__name__
    refused = "Authorization" in kind or "Authentication" in kind
    return (ServiceError if refused else PositionLost)(f"Kafka: cannot read {topic}: {cause!r}")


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
    retrain_every: float | None = None,
) -> Iterator[RunningMonitor]:
    """Run the monitor and its endpoints during the block. With no port, prefer the usual one."""
    monitor = Monitor(kafka, database)
    monitor.registry.register(QualityCollector(database, store, retrain_every))
    with in_background(monitor, monitor.registry, host, port, MONITOR_PORT) as (url, outcome):
        yield RunningMonitor(monitor, url, outcome)
