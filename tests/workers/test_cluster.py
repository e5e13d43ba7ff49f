from partwise.schemas.settings import KafkaSettings
from partwise.workers.cluster import client_config


def test_credentials_travel_over_tls_unless_told_otherwise():
    config = client_config(KafkaSettings("b:1", sasl_username="u", sasl_password="hunter2"))
    assert (config["security.protocol"], config["sasl.password"]) == ("SASL_SSL", "hunter2")
    assert client_config(KafkaSettings("b:1", tls_ca="ca.pem"))["security.protocol"] == "SSL"
    assert client_config(KafkaSettings("b:1"))["security.protocol"] == "PLAINTEXT"
