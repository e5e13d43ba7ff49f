"""Where Kafka and Postgres are, and how a worker behaves. Secrets never appear in a `repr`."""

import re
from dataclasses import dataclass, field

from partwise.schemas.errors import InputError
from partwise.schemas.events import MAX_ID_LENGTH
from partwise.schemas.formats.field_map import FieldMap

# Each is taken unless another is asked for, or it is in use.
PAGES_PORT, WORKER_PORT, MONITOR_PORT = 8080, 9464, 9465


@dataclass(frozen=True)
class KafkaSettings:
    """One cluster, as every client reaches it."""

    servers: str
    parts_topic: str = "parts.new"
    review_topic: str = "parts.review"
    dead_topic: str = "parts.dead"
    group: str = "partwise-worker"
    verdicts_topic: str = "parts.verdicts"
    monitor_group: str = "partwise-monitor"
    security_protocol: str | None = None
    sasl_mechanism: str | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    tls_ca: str | None = None
    tls_certificate: str | None = None
    tls_key: str | None = None
    tls_key_password: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for topic in self.topics:
            if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", topic):
                raise InputError(f"Topic {topic!r} may hold only letters, digits and . _ -")
        if len(set(self.topics)) < len(self.topics):
            raise InputError("The parts, review, verdicts and dead topics need different names.")

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.parts_topic, self.review_topic, self.dead_topic, self.verdicts_topic)

    @property
    def protocol(self) -> str:
        """The security protocol. Unless one is named, any credential or certificate means TLS."""
        if self.security_protocol:
            return self.security_protocol.upper()
        if self.sasl_username or self.sasl_password or self.sasl_mechanism:
            return "SASL_SSL"
        return "SSL" if self.tls_ca or self.tls_certificate else "PLAINTEXT"


@dataclass(frozen=True)
class DatabaseSettings:
    """One catalogue: a schema in a Postgres database."""

    url: str = field(repr=False)
    schema: str = "partwise"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise InputError(
                f"Schema {self.schema!r} may hold only lower-case letters, digits and _, "
                "and starts with a letter."
            )


@dataclass(frozen=True)
class RegistrySettings:
    """A Schema Registry. `urls` are the addresses of its servers, joined by commas."""

    urls: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    ca: str | None = None
    certificate: str | None = None
    key: str | None = None
    key_password: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for url in self.servers:
            if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~%:-]*)?", url, re.ASCII):
                # The URL is not quoted, since it may hold a password.
                raise InputError(
                    "The registry URL is not of the form https://host:port/path. Credentials go "
                    "in --registry-username and PARTWISE_REGISTRY_PASSWORD."
                )
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise InputError("The registry token holds a space, line break or unusual character.")

    @property
    def servers(self) -> list[str]:
        return [url.strip().rstrip("/") for url in self.urls.split(",")]


@dataclass(frozen=True)
class FormatSettings:
    """How to read what producers write. The formats themselves are recognised event by event."""

    field_map: str = ""
    default_source: str = ""
    registry: RegistrySettings | None = None

    def __post_init__(self) -> None:
        FieldMap(self.field_map)
        if len(self.default_source) > MAX_ID_LENGTH or not self.default_source.isprintable():
            raise InputError(
                f"The default source must be plain text of {MAX_ID_LENGTH} characters at most."
            )


@dataclass(frozen=True)
class WorkerSettings:
    """The defaults suit production."""

    batch_size: int = 5_000
    group_protocol: str | None = None
    """`classic` or `consumer`. Unset, it is `classic`, except on the local broker."""
    max_unreadable: int = 1_000
    """The worker stops at this many bad events in a row; 0 never stops it."""
    skip_expired: bool = False
    max_poll_seconds: int = 300
    audits_per_day: int = 200
    """What steady traffic leads to, across all workers; 0 audits nothing."""
    formats: FormatSettings = FormatSettings()
