"""The commands that run the stream and feed it."""

import dataclasses
import json
from pathlib import Path

import click

from partwise.cli.dead_letters import dead
from partwise.cli.file_options import column_options
from partwise.cli.local_stack import demo, seed, up
from partwise.cli.options import EXISTING_FILE, json_option, model_option, setting
from partwise.cli.process import do_without
from partwise.cli.service_options import Services, format_options, service_options
from partwise.cli.stream_steps import (
    audits_option,
    interruptible,
    metrics_host_option,
    metrics_port_option,
    print_produced,
    print_status,
    produce_file,
)
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.settings import FormatSettings, WorkerSettings


@click.command()
@model_option
@service_options
@format_options
@metrics_port_option
@metrics_host_option
@setting(
    "batch_size",
    type=click.IntRange(1, 100_000),
    default=WorkerSettings.batch_size,
    show_default=True,
    help="The most events in one transaction. A batch never waits to fill.",
)
@setting(
    "group_protocol",
    type=click.Choice(["classic", "consumer"]),
    help="Kafka's group protocol; consumer needs Kafka 4.  [default: classic]",
)
@setting(
    "max_unreadable",
    type=click.IntRange(0),
    default=WorkerSettings.max_unreadable,
    show_default=True,
    help="Stop at this many bad events in a row; 0 never stops.",
)
@setting(
    "max_poll_seconds",
    type=click.IntRange(3),
    default=WorkerSettings.max_poll_seconds,
    show_default=True,
    help="A worker that is stuck for this long loses its partitions.",
)
@setting("skip_expired", is_flag=True, help="Carry on past events that Kafka no longer has.")
@audits_option
def worker(
    model: str,
    services: Services,
    formats: FormatSettings,
    metrics_port: int | None,
    metrics_host: str,
    batch_size: int,
    group_protocol: str | None,
    max_unreadable: int,
    max_poll_seconds: int,
    skip_expired: bool,
    audits_per_day: int,
) -> None:
    """Classify parts from Kafka into Postgres. Run as many as you need."""
    from partwise.workers.memory import start_small

    start_small()
    do_without("scipy")  # numba would load it, if it had to compile a kernel.
    with interruptible():
        import structlog

        from partwise.store.models import ModelStore
        from partwise.workers.logs import configure_logs
        from partwise.workers.running import running, tune_interpreter
        from partwise.workers.worker import Worker

        configure_logs()
        settings = WorkerSettings(
            batch_size=batch_size,
            group_protocol=group_protocol,
            max_unreadable=max_unreadable,
            skip_expired=skip_expired,
            max_poll_seconds=max_poll_seconds,
            audits_per_day=audits_per_day,
            formats=formats,
        )
        made = Worker(services.need_kafka(), services.need_database(), ModelStore(model), settings)
        tune_interpreter()
        with running(made, metrics_host, metrics_port) as started:
            structlog.get_logger(__name__).info("started", metrics=f"{started.url}/metrics")
            started.outcome.result()


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--source", help="Whose parts these are. Ids need be unique only within a source.")
@column_options
@json_option
@service_options
def produce(
    file: Path, source: str | None, choice: ColumnChoice, as_json: bool, services: Services
) -> None:
    """Send a file's parts to Kafka."""
    produced = produce_file(file, choice, source, services.need_kafka(), services.database)
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(produced)))
    else:
        print_produced(produced)
    if produced.refused:
        raise InputError("\n  ".join([f"{produced.refused:,} not sent:", *produced.refusals]))


@click.command()
@json_option
@service_options
def status(as_json: bool, services: Services) -> None:
    """Show the counts, the lag, and any missing topic or grant."""
    from partwise.workers.status import read_status

    found = read_status(services.kafka, services.need_database())
    if as_json:
        summary = dataclasses.asdict(found)
        click.echo(json.dumps((summary.pop("catalogue") or {}) | summary))
    else:
        print_status(found)
    if not found.is_complete:
        raise SystemExit(1)


COMMANDS: list[click.Command] = [demo, up, seed, produce, worker, status, dead]
