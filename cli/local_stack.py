"""The commands that run everything on this machine."""

import logging
import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from partwise.cli.file_options import column_options
from partwise.cli.service_options import home_option, name_options
from partwise.cli.stream_steps import (
    interruptible,
    metrics_port_option,
    model_option,
    print_produced,
    print_status,
    produce_file,
)
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.settings import DatabaseSettings, KafkaSettings

if TYPE_CHECKING:
    from partwise.workers.local.stack import Stack

_SYNTHETIC_ROWS = 12_000
_STREAMED_SHARE = 0.2
_MOST_STREAMED = 50_000


@click.command()
@model_option
@home_option
@metrics_port_option
@name_options
def up(
    model: str, home: Path | None, metrics_port: int | None, names: KafkaSettings, schema: str
) -> None:
    """Run a broker, Postgres and a worker here, until Ctrl-C.

    Everything listens on this machine only. The database is kept between runs; the broker is
    held in memory.
    """
    with interruptible():
        from partwise.store.models import ModelStore
        from partwise.workers.local.home import Home
        from partwise.workers.local.stack import local_stack
        from partwise.workers.logs import configure_logs
        from partwise.workers.running import tune_interpreter

        configure_logs()
        with local_stack(Home(home), ModelStore(model), metrics_port, names, schema) as stack:
            tune_interpreter()
            _print_addresses(stack)
            click.echo("Ready. Send parts with `partwise produce FILE`; stop with Ctrl-C.")
            stack.worker.outcome.result()


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@column_options
def demo(file: Path | None, choice: ColumnChoice) -> None:
    """Train, stream and summarise, on a synthetic catalogue or your labelled FILE.

    It trains on most rows, and streams the others through a real worker into Postgres. On a
    terminal it then keeps running. It keeps nothing afterwards.
    """
    with interruptible():
        from partwise.cli.modelling import train_file
        from partwise.store.models import ModelStore
        from partwise.workers.local.home import temporary_home
        from partwise.workers.local.stack import local_stack
        from partwise.workers.logs import configure_logs
        from partwise.workers.status import read_status

        configure_logs(logging.WARNING)
        with temporary_home() as home:
            training, streamed = _split(file, choice, home.folder)
            store = str(home.folder / "model")
            train_file(training, ColumnChoice(), store)
            names, schema = KafkaSettings(""), DatabaseSettings.schema
            with local_stack(home, ModelStore(store), None, names, schema) as stack:
                kafka, database = stack.addresses.kafka, stack.addresses.database
                click.echo("\nStreaming the other parts through a broker, a worker and Postgres.")
                print_produced(produce_file(streamed, ColumnChoice(), None, kafka, database))
                click.echo()
                print_status(read_status(kafka, database))
                _print_examples(database)
                if sys.stdin.isatty() and sys.stdout.isatty():
                    click.echo()
                    _print_addresses(stack)
                    folder = shlex.quote(str(home.folder))
                    click.echo(f"Try `partwise produce FILE --home {folder}`; stop with Ctrl-C.")
                    stack.worker.outcome.result()
    click.echo("\nThe demo's files are gone. To keep a model, use `partwise train`, then `up`.")


def _split(file: Path | None, choice: ColumnChoice, folder: Path) -> tuple[Path, Path]:
    """Write the rows to train on, and the rest without their labels."""
    import numpy as np
    import pyarrow.parquet as pq

    from partwise.catalogue.synthetic import synthetic_catalogue
    from partwise.files.parts_file import PartsFile
    from partwise.schemas.errors import InputError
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
        shown = "".join(letter if letter.isprintable() else " " for letter in text[:44])
        click.echo(f"  {shown:<46}{status:<10}{category or ''}".rstrip())


def _print_addresses(stack: "Stack") -> None:
    click.echo(f"Kafka     {stack.addresses.kafka.servers}")
    click.echo(f"Postgres  {stack.addresses.database.url}")
    click.echo(f"Metrics   {stack.addresses.metrics_url}")
    click.echo(f"Data      {stack.data_folder}")
