"""The local stack: a broker and a worker in this process, and Postgres as its child."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from partwise.schemas.settings import DatabaseSettings, KafkaSettings, WorkerSettings
from partwise.store.models import ModelStore
from partwise.workers.local.broker import local_broker
from partwise.workers.local.home import Addresses, Home
from partwise.workers.local.postgres import LocalPostgres
from partwise.workers.running import RunningWorker, running
from partwise.workers.worker import Worker

# A producer that outruns the in-memory broker loses events for good. That is logged, and
# stopping the stack would only lose the rest.
_SETTINGS = WorkerSettings(skip_expired=True)


@dataclass(frozen=True)
class Stack:
    addresses: Addresses
    data_folder: Path
    worker: RunningWorker


@contextmanager
def local_stack(
    home: Home, store: ModelStore, metrics_port: int | None, names: KafkaSettings, schema: str
) -> Iterator[Stack]:
    """Yield once the worker is ready. All listen on loopback, and all end with the block."""
    store.current_version()  # A wrong --model should fail before anything is installed.
    with home.claimed(), ExitStack() as services:
        postgres = services.enter_context(LocalPostgres(home.postgres).running())
        kafka = replace(names, servers=services.enter_context(local_broker()))
        database = DatabaseSettings(postgres.url, schema)
        worker = Worker(kafka, database, store, _SETTINGS)
        started = services.enter_context(running(worker, "127.0.0.1", metrics_port))
        started.wait_until_ready()
        addresses = Addresses(kafka, database, f"{started.url}/metrics")
        home.announce(addresses)
        yield Stack(addresses, postgres.folder, started)
