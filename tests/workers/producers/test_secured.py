"""A locked-down site: SASL over TLS, ACLs, no automatic topics, and no database superuser."""

import json
import time
import uuid
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import psycopg2
import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    AdminClient,
    ResourcePatternType,
    ResourceType,
)
from faults.brokers import free_ports

from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import DatabaseSettings, KafkaSettings, WorkerSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.cluster import Cluster
from partwise.workers.monitor.service import Monitor, running_monitor
from partwise.workers.publisher import Outgoing, Publisher
from partwise.workers.running import running
from partwise.workers.worker import Worker

PASSWORD = "hunter2"
LOGIN = "org.apache.kafka.common.security.%s required %s;"


@dataclass
class Site:
    kafka: KafkaSettings
    database: DatabaseSettings


@pytest.fixture
def plain_role(postgres):
    """A role with no rights in a database of its own, and a way to run SQL there as its owner."""
    name = f"plain_{uuid.uuid4().hex[:8]}"
    with ExitStack() as stack:

        def connect(**where):
            connection = stack.enter_context(closing(psycopg2.connect(postgres.url, **where)))
            connection.autocommit = True
            return connection.cursor()

        server = connect()
        server.execute(f"CREATE ROLE {name} LOGIN")
        server.execute(f"CREATE DATABASE {name}")
        server.execute(f"REVOKE TEMPORARY ON DATABASE {name} FROM PUBLIC")
        url = psycopg2.extensions.make_dsn(postgres.url, dbname=name, user=name)
        yield DatabaseSettings(url), connect(dbname=name)


def test_status_names_each_missing_grant(plain_role, command):
    database, administrator = plain_role
    site, role = Site(KafkaSettings("-"), database), administrator.connection.info.dbname

    def status():
        result = command(site, "status", "--json", "--kafka", "")
        return result.exit_code, json.loads(result.stdout)["missing_grants"]

    def grant(expected):
        assert status() == (1, expected)
        administrator.execute(";".join(expected))

    of_database = [f"GRANT {each} ON DATABASE {role} TO {role}" for each in ("CREATE", "TEMPORARY")]
    grant(["CREATE EXTENSION vector", *of_database])
    with closing(Database(database)) as connection:
        migrate(connection)
    assert status() == (0, [])
    administrator.execute(f"REVOKE SELECT, UPDATE ON partwise.parts FROM {role}")
    grant([f"GRANT SELECT, UPDATE ON partwise.parts TO {role}"])
    administrator.execute(f"REVOKE USAGE ON SCHEMA partwise FROM {role}")
    grant([f"GRANT USAGE ON SCHEMA partwise TO {role}"])
    assert status() == (0, [])


@pytest.fixture
def secured(kafka_cluster, certificate, tmp_path):
    """The settings of an administrator, and of a user who may do nothing yet."""
    (port,) = free_ports(1)
    keystore = tmp_path / "keystore.pem"
    keystore.write_text("".join(Path(file).read_text() for file in reversed(certificate)))
    settings = {
        "listeners": f"SECURE://127.0.0.1:{port}",
        "advertised.listeners": f"SECURE://127.0.0.1:{port}",
        "listener.security.protocol.map": "SECURE:SASL_SSL",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": keystore,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificate[0],
        "listener.name.secure.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        "listener.name.secure.plain.sasl.jaas.config": LOGIN
        % ("plain.PlainLoginModule", f'user_partwise="{PASSWORD}"'),
        "listener.name.secure.scram-sha-512.sasl.jaas.config": LOGIN
        % ("scram.ScramLoginModule", ""),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",
    }
    scram = ["--add-scram", f"SCRAM-SHA-512=[name=partwise,password={PASSWORD}]"]
    with kafka_cluster(1, settings, scram) as cluster:
        tls = {
            "tls_ca": certificate[0],
            "tls_certificate": certificate[0],
            "tls_key": certificate[1],
        }
        user = KafkaSettings(
            f"127.0.0.1:{port}", sasl_username="partwise", sasl_password=PASSWORD, **tls
        )
        yield KafkaSettings(cluster.address), user


def allow(administrator, acls):
    """Each is as status words it, such as `READ on topic parts.new`."""
    bindings = [
        AclBinding(
            ResourceType[kind.upper()],
            name,
            ResourcePatternType.LITERAL,
            "User:partwise",
            "*",
            AclOperation[operation],
            AclPermissionType.ALLOW,
        )
        for operation, _, kind, name in map(str.split, acls)
    ]
    client = AdminClient({"bootstrap.servers": administrator.servers})
    for answer in client.create_acls(bindings).values():
        answer.result()


def eventually(look, *started):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline, "The condition never came true."
        for each in started:
            assert not each.outcome.done(), each.outcome.exception()
        time.sleep(0.1)
    return found


def test_the_rights_that_status_asks_for_are_enough(secured, plain_role, model_store, command):
    (administrator, user), (database, sql) = secured, plain_role
    role, store = sql.connection.info.dbname, ModelStore(model_store)
    sql.execute(f"CREATE EXTENSION vector; CREATE SCHEMA partwise AUTHORIZATION {role}")
    sql.execute(f"GRANT TEMPORARY ON DATABASE {role} TO {role}")

    def status():
        result = command(Site(user, database), "status", "--json")
        assert result.stdout, result.stderr
        return json.loads(result.stdout)

    def rows(statement):
        sql.execute(statement)
        return sql.fetchall()

    def worker(kafka):
        return Worker(kafka, database, store, WorkerSettings(audits_per_day=0))

    allow(administrator, eventually(lambda: status()["missing_acls"]))
    eventually(lambda: not status()["missing_acls"])
    assert status()["missing_topics"] == list(user.topics)
    with pytest.raises(ServiceError, match=r"create topic parts.new: Authorization failed"):
        worker(user).run()
    for topic in user.topics:
        Cluster(administrator).ensure_topic(topic)

    publisher = Publisher(administrator)
    for mechanism in ("PLAIN", "scram-sha-512"):
        kafka = replace(user, sasl_mechanism=mechanism)
        with (
            running(worker(kafka), "127.0.0.1", 0) as working,
            running_monitor(kafka, database, store, "127.0.0.1", 0) as monitoring,
        ):
            part = json.dumps({"id": mechanism, "description": "asdf"})
            publisher.deliver(user.parts_topic, [Outgoing("k", "junk"), Outgoing("k", part)])
            sent = "SELECT review_id FROM partwise.requests WHERE state = 'open' AND NOT unsent"
            ((review_id,),) = eventually(lambda: rows(sent), working, monitoring)  # noqa: B023
            verdict = {"review_id": review_id, "category": "Fasteners", "reviewer": "ann"}
            publisher.deliver(user.verdicts_topic, [Outgoing("k", json.dumps(verdict))])
            eventually(lambda: not rows(sent), working, monitoring)  # noqa: B023
    found = status()
    assert (found["partial"], found["lag"], found["dead_letters"]) == (2, 0, {"not_json": 2})
    assert command(Site(user, database), "status").exit_code == 0

    for service, words in (
        (worker(replace(user, sasl_password="hunter3")), "Invalid username or password"),
        (Monitor(replace(user, tls_ca=None), database), "certificate verify failed"),
    ):
        with pytest.raises(ServiceError, match=words) as caught:
            service.run()
        assert "hunter" not in str(caught.value)
