"""Runs a training's fits side by side."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager

import pyarrow as pa

Progress = Callable[[str, int, int], None]
"""Called with a step's name, how much of it is done, and how much there is."""

# Each fit holds its own weights, so more would cost memory.
_MOST_THREADS = 3


@contextmanager
def crew(progress: Progress) -> Iterator[tuple[Executor, Progress]]:
    """Threads, and the `progress` that their jobs should call.

    If the block ends early, as on Ctrl-C, a job stops at its next such call.
    """
    ended, turn = threading.Event(), threading.Lock()

    def report(step: str, done: int, total: int) -> None:
        if ended.is_set():
            raise CancelledError
        with turn:
            progress(step, done, total)

    threads = ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS), "fit")
    try:
        yield threads, report
    finally:
        ended.set()
        threads.shutdown(cancel_futures=True)
