"""The Faust app that reads the verdicts topic, and acknowledges only what has been stored."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

import faust

from partwise.catalogue.review.verdict_messages import Message
from partwise.schemas.settings import KafkaSettings
from partwise.workers.monitor.consumer import VerdictConsumer
from partwise.workers.tls import tls_context

_BATCH = 500
_BATCH_SECONDS = 0.2
_LAST_TIMESTAMP = 2**33


def verdict_app(
    kafka: KafkaSettings,
    is_local: bool,
    folder: str,
    stored: Mapping[int, int],
    store: Callable[[Sequence[Message], Mapping[int, int]], None],
    failure: asyncio.Future[None],
) -> faust.App:
    """`store` takes messages and the offsets after them, and keeps `stored` up to date.

    It runs in a thread and may block. If it raises, `failure` does, and reading ends.
    """
    app = faust.App(
        kafka.monitor_group,
        broker=[f"kafka://{server.strip()}" for server in kafka.servers.split(",")],
        broker_client_id="partwise",
        broker_credentials=credentials(kafka),
        broker_commit_interval=1,
        # The local broker waits out most of a session before it lets a group rebalance.
        broker_session_timeout=3 if is_local else 20,
        broker_heartbeat_interval=0.5 if is_local else 3,
        # The default leaves an added partition unread for five minutes.
        consumer_metadata_max_age_ms=10_000,
        datadir=folder,
        loop=asyncio.get_running_loop(),
        # A rebalance need not wait for Postgres: the next owner repeats the batch harmlessly.
        stream_wait_empty=False,
        stream_recovery_delay=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )
    app.transport.Consumer = partial(VerdictConsumer, stored=stored)  # type: ignore[misc, assignment]
    # Without allow_empty, Faust acknowledges a tombstone ahead of the messages before it.
    topic = app.topic(
        kafka.verdicts_topic, key_serializer="raw", value_serializer="raw", allow_empty=True
    )

    @app.agent(topic, name="verdicts")
    async def verdicts(stream: Any) -> None:
        # `take` would acknowledge its batch on an exception, and on a shutdown during an outage.
        async for events in stream.noack_take(_BATCH, within=_BATCH_SECONDS):
            messages = [_message(e.message) for e in events if e.message.value is not None]
            offsets = {event.message.partition: event.message.offset + 1 for event in events}
            try:
                await asyncio.to_thread(store, messages, offsets)
            except Exception as error:
                failure.set_exception(error)
                # Faust would restart the agent, which would go on to the next batch.
                await asyncio.Event().wait()
            for event in events:
                await stream.ack(event)

    return app


def credentials(kafka: KafkaSettings) -> faust.SASLCredentials | faust.SSLCredentials | None:
    """The settings that every other client uses, in Faust's form."""
    context = None
    if kafka.protocol.endswith("SSL"):
        files = (kafka.tls_ca, kafka.tls_certificate, kafka.tls_key)
        context = tls_context("Kafka", *files, kafka.tls_key_password)
    if kafka.protocol.startswith("SASL"):
        return faust.SASLCredentials(
            username=kafka.sasl_username,
            password=kafka.sasl_password,
            ssl_context=context,
            mechanism=(kafka.sasl_mechanism or "PLAIN").upper(),
        )
    return faust.SSLCredentials(context) if context else None


def _message(received: Any) -> Message:
    seconds = min(max(received.timestamp, 0), _LAST_TIMESTAMP)
    return Message(received.value, datetime.fromtimestamp(seconds, UTC))
