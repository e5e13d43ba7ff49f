"""A process's HTTP face: `/metrics`, `/healthz` and `/readyz`."""

import errno
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from partwise.schemas.errors import ServiceError


class _QuietHandler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        """Scrapes and probes are not news."""


@contextmanager
def serve_endpoints(
    host: str,
    port: int | None,
    registry: CollectorRegistry,
    probes: Mapping[str, Callable[[], bool]],
    usual_port: int = 0,
) -> Iterator[str]:
    """Serve in the background, and yield the base URL. With no port, prefer the usual one."""
    metrics = make_wsgi_app(registry)

    def application(environ: dict[str, Any], respond: Any) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if path == "/metrics":
            return metrics(environ, respond)
        status = "404 Not Found"
        if path in probes:
            status = "200 OK" if probes[path]() else "503 Service Unavailable"
        respond(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    with _listen(host, port, usual_port, application) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


def _listen(host: str, port: int | None, usual_port: int, application: Any) -> WSGIServer:
    chosen = usual_port if port is None else port
    try:
        return make_server(host, chosen, application, ThreadingWSGIServer, _QuietHandler)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0, usual_port, application)
        raise ServiceError(
            f"Cannot serve metrics on {host}:{chosen}: {error.strerror}. Choose another port."
        ) from None
