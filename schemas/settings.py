"""Where Kafka and Postgres are, and how a worker behaves. Secrets never appear in a `repr`."""

import re
from dataclasses import dataclass, field

from partwise.schemas.errors import InputError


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
