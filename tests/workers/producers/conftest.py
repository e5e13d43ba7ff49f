"""A Schema Registry to read from, a certificate, Java, and the command line."""

import json
import os
import ssl
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit
from uuid import UUID

import pytest
from click.testing import CliRunner

from partwise.cli.main import main


class FakeRegistry(ThreadingHTTPServer):
    """The few calls of the registry's REST API that serializers and workers make."""

    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.schemas, self.paths, self.asked = [], {}, []
        self.outage = None
        """A status and body to give instead of any answer."""
        self.authorization = None
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate[0])
            context.load_cert_chain(*certificate)
            context.verify_mode = ssl.CERT_REQUIRED
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def register(self, schema, subject="s", **more):
        """Returns the prefix of data in that schema."""
        number = len(self.schemas) + 1
        text = schema if isinstance(schema, str) else json.dumps(schema)
        self.schemas.append({"schema": text, "id": number, "guid": str(UUID(int=number))} | more)
        for path in (f"ids/{number}", f"guids/{UUID(int=number)}"):
            self.paths[f"/schemas/{path}"] = self.schemas[-1]
        self.paths[f"/subjects/{subject}/versions/1"] = self.schemas[-1]
        return b"\0" + number.to_bytes(4)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry = self.server
        registry.asked.append(self.path)
        if registry.outage:
            self._answer(*registry.outage)
        elif registry.authorization != self.headers["Authorization"]:
            self._answer(401, {"error_code": 401, "message": "Unauthorized"})
        elif found := registry.paths.get(unquote(urlsplit(self.path).path)):
            self._answer(200, found)
        else:
            self._answer(404, {"error_code": 40403, "message": "Schema not found"})

    def do_POST(self):
        self.server.register(**json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._answer(200, self.server.schemas[-1])

    def _answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def start_registry():
    with ExitStack() as stack:

        def start(certificate=None):
            server = stack.enter_context(FakeRegistry(certificate))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def registry(start_registry):
    return start_registry()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The files of a self-signed certificate for 127.0.0.1, and of its key."""
    folder = tmp_path_factory.mktemp("tls")
    files = str(folder / "certificate.pem"), str(folder / "key.pem")
    command = ["openssl", "req", "-x509", "-nodes", "-out", files[0], "-keyout", files[1]]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", "/CN=test"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, check=True, capture_output=True)
    return files


@pytest.fixture
def java(apache_kafka):
    """The command that runs one of the Java programs in this folder."""
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"]
    options += ["-cp", os.environ["PARTWISE_TEST_KAFKA_CLASSPATH"]]
    return lambda name, *arguments: ["java", *options, Path(__file__).with_name(name), *arguments]


@pytest.fixture
def command():
    """Runs partwise against a deployment, which has `kafka` and `database` settings."""

    def run(deployment, *arguments):
        kafka = {name: value for name, value in vars(deployment.kafka).items() if value}
        kafka["kafka"] = kafka.pop("servers")
        database = {"database_url": deployment.database.url, "schema": deployment.database.schema}
        variables = {f"PARTWISE_{name.upper()}": each for name, each in (kafka | database).items()}
        return CliRunner().invoke(
            main, list(map(str, arguments)), env=variables, catch_exceptions=False
        )

    return run
