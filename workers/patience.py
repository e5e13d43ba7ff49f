"""Waiting out an outage, and knowing when to stop waiting."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

import structlog

from partwise.schemas.errors import ServiceError, Unavailable

log = structlog.get_logger(__name__)

T = TypeVar("T")

_FIRST_DELAY = 0.1
_LONGEST_DELAY = 2.0
_STUCK_SECONDS = 120


class GaveUp(ServiceError):
    """A service was still unavailable when time ran out."""


class Patience:
    """Shared by a worker's threads."""

    def __init__(self, on_retry: Callable[[], None]) -> None:
        self._on_retry = on_retry
        self._deadline = math.inf
        self._last_beat = time.monotonic()
        self._failing: set[object] = set()

    def retry(self, action: Callable[[], T], limit: float = math.inf) -> T:
        """Repeat `action` while it raises `Unavailable`, for up to `limit` seconds."""
        deadline = time.monotonic() + limit
        delay = _FIRST_DELAY
        try:
            while True:
                try:
                    return action()
                except Unavailable as error:
                    if time.monotonic() >= min(deadline, self._deadline):
                        raise GaveUp(str(error)) from None
                    self._failing.add(action)
                    self._on_retry()
                    log.warning("retrying", cause=str(error))
                    self.beat()
                    time.sleep(delay)
                    delay = min(2 * delay, _LONGEST_DELAY)
        finally:
            self._failing.discard(action)

    def run_out_in(self, seconds: float) -> None:
        self._deadline = min(self._deadline, time.monotonic() + seconds)

    def beat(self) -> None:
        """Note that the worker is working or waiting, rather than stuck."""
        self._last_beat = time.monotonic()

    @property
    def alive(self) -> bool:
        return time.monotonic() - self._last_beat < _STUCK_SECONDS

    @property
    def waiting(self) -> bool:
        return bool(self._failing)
