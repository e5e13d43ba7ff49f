"""The commands for trying partwise out: the local stack, and demo data."""

import logging
import shlex
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.file_options import column_options
from partwise.cli.options import EXISTING_FILE, model_option, setting
from partwise.cli.retraining import DURATION
from partwise.cli.searching_options import say
from partwise.cli.service_options import (
    Services,
    format_options,
    home_option,
    name_options,
    service_options,
)
from partwise.cli.stream_steps import (
    audits_option,
    interruptible,
    metrics_port_option,
    pages_port_option,
    port_option,
    print_produced,
    print_status,
    produce_file,
)
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError, ModelError
from partwise.schemas.settings import MONITOR_PORT, DatabaseSettings, KafkaSettings

if TYPE_CHECKING:
    from partwise.store.models import ModelStore
    from partwise.workers.local.stack import Stack

_SYNTHETIC_ROWS = 12_000
_STREAMED_SHARE = 0.2
_MOST_STREAMED = 50_000


@click.command()
@model_option
@home_option
@pages_port_option
@metrics_port_option
@port_option("monitor_port", "For the monitor's metrics and probes", MONITOR_PORT)
@audits_option
@setting(
    "retrain_every",
    type=DURATION,
    default="24h",
    show_default=True,
    help="How often to learn from verdicts. A new model is used only if it is no worse.",
)
@name_options
@format_options
def up(model: str, home: Path | None, port: int | None, **settings: Any) -> None:
    """Run all of partwise on this machine, until Ctrl-C.

    That is a broker, Postgres, a worker, the monitor, the pages and retraining. Everything
    listens on this machine only. The database is kept between runs; the broker is held in memory.
    """
    with interruptible():
        from partwise.store.models import ModelStore
        from partwise.workers.local.home import Home
        from partwise.workers.local.stack import StackSettings, local_stack
        from partwise.workers.logs import configure_logs

        configure_logs()
        store = ModelStore(model)
        with local_stack(Home(home), store, StackSettings(**settings)) as stack:
            _serve(stack, store, port, "Ready. Send parts with `partwise produce FILE`.")


@click.command()
@click.argument("file", required=False, type=EXISTING_FILE)
@column_options
def demo(file: Path | None, choice: ColumnChoice) -> None:
    """Try it all, on a synthetic catalogue or your labelled FILE.

    It trains on most rows, and streams the others through a real worker into Postgres. On a
    terminal it then serves a page for exploring them. It keeps nothing afterwards.
    """
    with interruptible():
        from partwise.cli.modelling import train_file
        from partwise.store.models import ModelStore
        from partwise.workers.local.home import temporary_home
        from partwise.workers.local.stack import StackSettings, local_stack
        from partwise.workers.logs import configure_logs
        from partwise.workers.status import read_status

        configure_logs(logging.WARNING)
        with temporary_home() as home:
            training, streamed = _split(file, choice, home.folder)
            store = ModelStore(home.folder / "model")
            train_file(training, ColumnChoice(), str(home.folder / "model"))
            with local_stack(home, store, StackSettings(KafkaSettings(""))) as stack:
                kafka, database = stack.addresses.kafka, stack.addresses.database
                click.echo("\nStreaming the other parts through a broker, a worker and Postgres.")
                print_produced(produce_file(streamed, ColumnChoice(), None, kafka, database))
                click.echo()
                print_status(read_status(kafka, database))
                _print_examples(database)
                if sys.stdin.isatty() and sys.stdout.isatty():
                    click.echo()
                    folder = shlex.quote(str(home.folder))
                    more = f"Send more parts with `partwise produce FILE --home {folder}`."
                    _serve(stack, store, None, more)
    click.echo("\nThe demo's files are gone. To keep a model, use `partwise train`, then `up`.")


@click.command()
@model_option
@service_options
def seed(model: str, services: Services) -> None:
    """Give a new deployment a synthetic model and parts.

    The parts have the source `demo`. If the store has a model, this does nothing.
    """
    from partwise.store.models import ModelStore
    from partwise.store.postgres.summary import summarise

    with suppress(ModelError):
        ModelStore(model).current_version()
        click.echo("The store has a model, so no demo data is added.")
        return
    with services.open_database() as database, database.transaction() as cursor:
        # Workers would take up the demo's model, and a backfill would apply it to every part.
        if parts := summarise(cursor).parts:
            raise InputError(
                f"The catalogue has {parts:,} parts, but the model store is empty. Restore the "
                "store from a backup, or make a model with `partwise train`."
            )
    from partwise.cli.modelling import train_file

    with tempfile.TemporaryDirectory() as folder:
        training, streamed = _split(None, ColumnChoice(), Path(folder))
        kafka = services.need_kafka()
        print_produced(produce_file(streamed, ColumnChoice(), "demo", kafka, services.database))
        # The model comes last, so that an interrupted run is repeated in full.
        train_file(training, ColumnChoice(), model)


def _split(file: Path | None, choice: ColumnChoice, folder: Path) -> tuple[Path, Path]:
    """Write the rows to train on, and the rest without their labels."""
    import numpy as np
    import pyarrow.parquet as pq

    from partwise.catalogue.synthetic import synthetic_catalogue
    from partwise.files.parts_file import PartsFile
    from partwise.schemas.parts import CATEGORY

    if file is None:
        click.echo("This catalogue is synthetic: its parts and makers are made up.")
        parts = synthetic_catalogue(_SYNTHETIC_ROWS, seed=0)
    else:
        labelled = PartsFile(file, choice)
        click.echo(labelled.describe())
        if not labelled.columns.labels:
            raise InputError(f"{file} has no category column to learn from. Name it with --label.")
        parts = labelled.read_parts()
    count = min(_MOST_STREAMED, max(1, round(len(parts) * _STREAMED_SHARE)))
    is_streamed = np.random.default_rng(0).permutation(len(parts)) < count
    click.echo(f"Training on {len(parts) - count:,} parts, and keeping {count:,} back to stream.")
    training, streamed = folder / "training.parquet", folder / "streamed.parquet"
    pq.write_table(parts.filter(~is_streamed), training)
    pq.write_table(parts.filter(is_streamed).drop_columns(CATEGORY), streamed)
    return training, streamed


def _print_examples(settings: DatabaseSettings) -> None:
    from partwise.store.postgres.database import Database
    from partwise.store.postgres.summary import sample_parts

    with closing(Database(settings)) as database, database.transaction() as cursor:
        examples = sample_parts(cursor, per_status=3)
    click.echo()
    for text, status, category in examples:
        say(f"  {text[:44]:<46}{status:<10}{category or ''}".rstrip())


def _serve(stack: "Stack", store: "ModelStore", port: int | None, advice: str) -> None:
    """Add the pages to a running stack, say where everything is, and wait."""
    from partwise.web.server import running_server
    from partwise.workers.local.stack import LOOPBACK
    from partwise.workers.running import tune_interpreter

    addresses = stack.addresses
    with running_server(addresses.database, store, LOOPBACK, port) as server:
        tune_interpreter()
        click.echo(f"Kafka     {addresses.kafka.servers}")
        click.echo(f"Postgres  {addresses.database.url}")
        click.echo(f"Metrics   {addresses.metrics_url}")
        click.echo(f"Quality   {addresses.quality_url}")
        click.echo(f"Data      {stack.data_folder}")
        click.echo(advice)
        click.echo(f"Review and search them at {server.url} until you press Ctrl-C.")
        stack.wait(server.outcome)
