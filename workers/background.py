"""Runs a worker or the monitor in a thread, beside its metrics and probes."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

from prometheus_client import CollectorRegistry

from partwise.workers.endpoints import serve_endpoints


class Service(Protocol):
    def run(self) -> None: ...
    def stop(self) -> None: ...
    def alive(self) -> bool: ...
    def ready(self) -> bool: ...


@contextmanager
def in_background(
    service: Service, registry: CollectorRegistry, host: str, port: int | None, usual_port: int
) -> Iterator[tuple[str, Future[None]]]:
    """Gives the endpoints' URL and the run's outcome. Leaving stops the service and awaits it."""
    probes = {"/healthz": service.alive, "/readyz": service.ready}
    with (
        serve_endpoints(host, port, registry, probes, usual_port) as url,
        ThreadPoolExecutor(1, type(service).__name__.lower()) as thread,
    ):
        outcome = thread.submit(service.run)
        try:
            yield url, outcome
        finally:
            service.stop()
            outcome.result()
