"""A worker in a background thread, with its endpoints, for a command that owns the process."""

import gc
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

from partwise.schemas.settings import WORKER_PORT
from partwise.workers.background import in_background
from partwise.workers.worker import Worker


@dataclass(frozen=True)
class RunningWorker:
    worker: Worker
    url: str
    outcome: Future[None]
    """Done once the worker has ended, and raises what ended it."""

    def wait_until_ready(self) -> None:
        while not self.worker.ready() and not self.outcome.done():
            time.sleep(0.02)
        if self.outcome.done():
            self.outcome.result()


@contextmanager
def running(worker: Worker, host: str, port: int | None) -> Iterator[RunningWorker]:
    """Run the worker during the block. Leaving it lets the worker finish its batch."""
    with in_background(worker, worker.metrics.registry, host, port, WORKER_PORT) as (url, outcome):
        yield RunningWorker(worker, url, outcome)


def tune_interpreter() -> None:
    """Call once the model is loaded."""
    # The commit thread needs the interpreter for an instant after each reply from Postgres.
    # By default it would wait 5 ms for it every time, with Postgres idle.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # What start-up made is there to stay, so no collection need look at it.
