"""Runs the app in a background thread."""

import errno
import socket
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn

from partwise.schemas.errors import InputError, ServiceError
from partwise.schemas.settings import PAGES_PORT, DatabaseSettings
from partwise.store.models import ModelStore
from partwise.web.app import create_app
from partwise.web.guard import is_loopback

SHORTEST_PASSWORD = 16


@dataclass(frozen=True)
class RunningServer:
    url: str
    outcome: Future[None]
    """Done once the server has ended, and raises what ended it."""


@contextmanager
def running_server(
    database: DatabaseSettings,
    store: ModelStore | None,
    host: str = "127.0.0.1",
    port: int | None = None,
    password: str | None = None,
) -> Iterator[RunningServer]:
    """Serve during the block. With no port, prefer the usual one."""
    if password is None and not is_loopback(host):
        raise InputError(
            f"Anyone who can reach {host or 'this machine'} could read and change the catalogue. "
            "Set PARTWISE_WEB_PASSWORD, or listen on 127.0.0.1."
        )
    if password is not None and len(password) < SHORTEST_PASSWORD:
        raise InputError(f"PARTWISE_WEB_PASSWORD needs at least {SHORTEST_PASSWORD} characters.")
    app = create_app(database, store, password)
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, ws="none", lifespan="on", timeout_graceful_shutdown=5)
    )
    with _listen(host, port) as listener, ThreadPoolExecutor(1, "web") as thread:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        outcome = thread.submit(server.run, [listener])
        try:
            while not server.started and not outcome.done():
                time.sleep(0.01)
            yield RunningServer(url, outcome)
        finally:
            server.should_exit = True
            outcome.result()


def _listen(host: str, port: int | None) -> socket.socket:
    chosen = PAGES_PORT if port is None else port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, chosen), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        cause = str(error.strerror).partition(" (while")[0]
        raise ServiceError(
            f"Cannot listen on {host}:{chosen}: {cause}. Choose another port or host."
        ) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
