import socket
import subprocess
import sys

from partwise.schemas.settings import KafkaSettings
from partwise.workers.cluster import client_config


def test_credentials_travel_over_tls_unless_told_otherwise():
    config = client_config(KafkaSettings("b:1", sasl_username="u", sasl_password="hunter2"))
    assert (config["security.protocol"], config["sasl.password"]) == ("SASL_SSL", "hunter2")
    assert client_config(KafkaSettings("b:1", tls_ca="ca.pem"))["security.protocol"] == "SSL"
    assert client_config(KafkaSettings("b:1"))["security.protocol"] == "PLAINTEXT"


def test_a_wrong_address_gets_one_line_with_the_cause(tmp_path):
    (file := tmp_path / "parts.csv").write_text("id,description\nA7,hex nut\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        arguments = ["produce", file, "--kafka", address]
        command = [sys.executable, "-m", "partwise.cli", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
    _columns, line = done.stderr.splitlines()
    assert f"cannot reach {address}" in line and "Connection refused" in line
