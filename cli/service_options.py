"""The options that say where Kafka and Postgres are. Each also has a PARTWISE_* variable."""

import functools
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.options import Command, setting, variable
from partwise.schemas.errors import InputError
from partwise.schemas.settings import (
    DatabaseSettings,
    FormatSettings,
    KafkaSettings,
    RegistrySettings,
)

if TYPE_CHECKING:
    from partwise.store.postgres.database import Database

NO_CATALOGUE = (
    "No catalogue is running. Start one with `partwise up --model DIR`, or set "
    "PARTWISE_DATABASE_URL."
)

_KAFKA_OPTIONS = {
    "parts_topic": "The topic of new parts.",
    "review_topic": "The topic of review requests.",
    "dead_topic": "The topic of unreadable events.",
    "verdicts_topic": "The topic of reviewers' answers.",
    "group": "The workers' consumer group.",
    "monitor_group": "The monitor's consumer group.",
    "security_protocol": "PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL. Credentials imply TLS.",
    "sasl_mechanism": "PLAIN (the default), SCRAM-SHA-256 or SCRAM-SHA-512.",
    "sasl_username": "The login at Kafka. Its password is read from PARTWISE_SASL_PASSWORD.",
    "tls_ca": "A file of certificate authorities to trust in place of the system's.",
    "tls_certificate": "This client's certificate file.",
    "tls_key": "That certificate's key. A password is read from PARTWISE_TLS_KEY_PASSWORD.",
}
_KAFKA_SECRETS = ("sasl_password", "tls_key_password")
_REGISTRY_OPTIONS = {
    "url": "Schema Registry, for Avro. Join the addresses of several servers with commas.",
    "username": "The login at the registry. Its password is read from PARTWISE_REGISTRY_PASSWORD.",
    "ca": "A file of certificate authorities to trust for the registry.",
    "certificate": "This client's certificate file for the registry.",
    "key": "That certificate's key. A password is read from PARTWISE_REGISTRY_KEY_PASSWORD.",
}
_REGISTRY_SECRETS = ("password", "token", "key_password")

SECRETS = {
    "PARTWISE_SASL_PASSWORD": "The password of `--sasl-username`.",
    "PARTWISE_TLS_KEY_PASSWORD": "The password of `--tls-key`.",
    "PARTWISE_REGISTRY_PASSWORD": "The password of `--registry-username`.",
    "PARTWISE_REGISTRY_TOKEN": "A fixed bearer token for the registry, in place of a login.",
    "PARTWISE_REGISTRY_KEY_PASSWORD": "The password of `--registry-key`.",
    "PARTWISE_WEB_PASSWORD": "The password of the pages and the API: 16 characters or more.",
}
"""These have no flags, since any user of a machine can read a command line."""


def secret(name: str) -> str | None:
    """The value of one of `SECRETS`, unless it is unset or empty."""
    assert variable(name) in SECRETS
    return os.getenv(variable(name)) or None


home_option = setting(
    "home",
    type=click.Path(file_okay=False, path_type=Path),
    help="The local stack's folder.  "
    "[default: ~/.local/share/partwise; for root, /var/lib/partwise]",
)
_schema_option = setting(
    "schema", default=DatabaseSettings.schema, show_default=True, help="The Postgres schema."
)
_database_url_option = setting(
    "database_url",
    metavar="URL",
    help="As in postgresql://user@host/name.  [default: the local stack]",
)


def database_flags(command: Command) -> Command:
    """Adds and passes `database_url`, `schema` and `home`, which `find_database` takes."""
    return _database_url_option(_schema_option(home_option(command)))


def find_database(
    database_url: str | None, schema: str, home: Path | None
) -> DatabaseSettings | None:
    """The one that is named, or else that of a running local stack."""
    from partwise.workers.local.home import Home

    if database_url:
        return DatabaseSettings(database_url, schema)
    stack = Home(home).running_stack()
    return stack.database if stack else None


@dataclass(frozen=True)
class Services:
    kafka: KafkaSettings | None
    database: DatabaseSettings | None

    def need_kafka(self) -> KafkaSettings:
        if self.kafka is None:
            raise InputError("A database is set but no broker: give --kafka or PARTWISE_KAFKA.")
        return self.kafka

    def need_database(self) -> DatabaseSettings:
        if self.database is None:
            raise InputError(
                "A broker is set but no database: give --database-url or PARTWISE_DATABASE_URL."
            )
        return self.database

    @contextmanager
    def open_database(self) -> Iterator["Database"]:
        """A connection to the catalogue, with its schema up to date."""
        from partwise.store.postgres.database import Database
        from partwise.store.postgres.migrate import migrate

        with closing(Database(self.need_database())) as database:
            migrate(database)
            yield database


def name_options(command: Command) -> Command:
    """Adds the names of topics, group and schema, and passes them as `names` and `schema`."""
    names = tuple(name for name in _KAFKA_OPTIONS if name.endswith(("topic", "group")))
    return _kafka_options(_schema_option(command), names)


def _kafka_options(command: Command, names: tuple[str, ...]) -> Command:
    @functools.wraps(command)
    def with_settings(**options: Any) -> Any:
        given = {name: options.pop(name) for name in names}
        return command(names=KafkaSettings("", **given), **options)

    decorated: Command = with_settings
    for name in reversed(names):
        default = getattr(KafkaSettings, name)
        option = setting(name, default=default, show_default=True, help=_KAFKA_OPTIONS[name])
        decorated = option(decorated)
    return decorated


def service_options(command: Command) -> Command:
    """Adds every connection option, and passes one `services` argument."""

    @functools.wraps(command)
    def with_services(
        kafka: str | None,
        database_url: str | None,
        home: Path | None,
        names: KafkaSettings,
        schema: str,
        **options: Any,
    ) -> Any:
        if kafka or database_url:
            secrets: dict[str, Any] = {name: secret(name) for name in _KAFKA_SECRETS}
            services = Services(
                replace(names, servers=kafka, **secrets) if kafka else None,
                DatabaseSettings(database_url, schema) if database_url else None,
            )
        else:
            services = _local_services(home)
        return command(services=services, **options)

    brokers = setting("kafka", help="Brokers, as host:port.  [default: the local stack]")
    return database_flags(brokers(_kafka_options(with_services, tuple(_KAFKA_OPTIONS))))


def database_options(command: Command) -> Command:
    """As `service_options`, for a command that never uses Kafka."""

    @functools.wraps(command)
    def with_database(
        database_url: str | None, schema: str, home: Path | None, **options: Any
    ) -> Any:
        if database := find_database(database_url, schema, home):
            return command(services=Services(None, database), **options)
        raise InputError(NO_CATALOGUE)

    return database_flags(with_database)


def format_options(command: Command) -> Command:
    """Adds the options for reading what producers write, and passes one `formats` argument."""

    @functools.wraps(command)
    def with_formats(field_map: str, default_source: str, **options: Any) -> Any:
        given = {name: options.pop(f"registry_{name}") for name in _REGISTRY_OPTIONS}
        given |= {name: secret(f"registry_{name}") for name in _REGISTRY_SECRETS}
        urls = given.pop("url")
        registry = RegistrySettings(urls, **given) if urls else None
        return command(formats=FormatSettings(field_map, default_source, registry), **options)

    decorated: Command = with_formats
    for name, text in reversed(_REGISTRY_OPTIONS.items()):
        decorated = setting(f"registry_{name}", help=text)(decorated)
    source = setting("default_source", default="", help="The source of events that name none.")
    decorated = source(decorated)
    return setting(
        "field_map", default="", help="Producers' field names, as in id=sku,description=item.title."
    )(decorated)


def _local_services(folder: Path | None) -> Services:
    from partwise.workers.local.home import Home

    home = Home(folder)
    stack = home.running_stack()
    if stack is None:
        raise InputError(
            f"No local stack is running from {home.folder}. Start one with `partwise up --model "
            "DIR`, or set PARTWISE_KAFKA and PARTWISE_DATABASE_URL."
        )
    return Services(stack.kafka, stack.database)
