"""The local stack: a broker, a worker and the monitor in this process, and Postgres as its child.

Retraining and backfill are further children, started when they are due.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from partwise.schemas.settings import (
    DatabaseSettings,
    FormatSettings,
    KafkaSettings,
    WorkerSettings,
)
from partwise.store.models import ModelStore
from partwise.workers.local.broker import local_broker
from partwise.workers.local.home import Addresses, Home
from partwise.workers.local.postgres import LocalPostgres
from partwise.workers.monitor.service import running_monitor
from partwise.workers.retraining import keep_improving
from partwise.workers.running import running
from partwise.workers.worker import Worker

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class StackSettings:
    """A port of None is the usual one, or any if that is taken."""

    names: KafkaSettings
    schema: str = DatabaseSettings.schema
    metrics_port: int | None = None
    monitor_port: int | None = None
    audits_per_day: int = WorkerSettings.audits_per_day
    formats: FormatSettings = WorkerSettings.formats
    retrain_every: float | None = None
    """In seconds. With None, the stack only backfills after a switch of model."""


@dataclass(frozen=True)
class Stack:
    addresses: Addresses
    data_folder: Path
    outcomes: tuple[Future[None], ...]

    def wait(self, *others: Future[None]) -> None:
        """Return when any service, or one of `others`, ends; raise what ended it."""
        for outcome in wait([*self.outcomes, *others], return_when=FIRST_COMPLETED).done:
            outcome.result()


@contextmanager
def local_stack(home: Home, store: ModelStore, settings: StackSettings) -> Iterator[Stack]:
    """Yield once the worker is ready. All listen on loopback, and all end with the block."""
    store.current_version()  # A wrong --model should fail before anything is installed.
    with home.claimed(), ExitStack() as services:
        start = services.enter_context
        postgres = start(LocalPostgres(home.postgres).running())
        kafka = replace(settings.names, servers=start(local_broker()))
        database = DatabaseSettings(postgres.url, settings.schema)
        # A producer that outruns the in-memory broker loses events for good. That is logged, and
        # stopping the stack would only lose the rest.
        patient = WorkerSettings(
            skip_expired=True, audits_per_day=settings.audits_per_day, formats=settings.formats
        )
        worker = start(
            running(Worker(kafka, database, store, patient), LOOPBACK, settings.metrics_port)
        )
        port, every = settings.monitor_port, settings.retrain_every
        monitor = start(running_monitor(kafka, database, store, LOOPBACK, port, every))
        worker.wait_until_ready()
        improving = start(_improving(database, store, settings))
        addresses = Addresses(kafka, database, f"{worker.url}/metrics", f"{monitor.url}/metrics")
        home.announce(addresses)
        yield Stack(addresses, postgres.folder, (worker.outcome, monitor.outcome, improving))


@contextmanager
def _improving(
    database: DatabaseSettings, store: ModelStore, settings: StackSettings
) -> Iterator[Future[None]]:
    stop = threading.Event()
    every, audits = settings.retrain_every, settings.audits_per_day
    with ThreadPoolExecutor(1, "improve") as thread:
        try:
            yield thread.submit(keep_improving, database, store, stop, every, audits_per_day=audits)
        finally:
            stop.set()
