"""Options, steps and printing that several streaming commands share."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from partwise.cli.options import Command, setting
from partwise.cli.progress import progress_bars
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.settings import (
    PAGES_PORT,
    WORKER_PORT,
    DatabaseSettings,
    KafkaSettings,
    WorkerSettings,
)

if TYPE_CHECKING:
    from partwise.store.postgres.summary import Summary
    from partwise.workers.produce import Produced
    from partwise.workers.status import Status

audits_option = setting(
    "audits_per_day",
    type=click.IntRange(0),
    default=WorkerSettings.audits_per_day,
    show_default=True,
    help="How many accepted parts a day of steady traffic sends to people, to measure precision.",
)
metrics_host_option = setting(
    "metrics_host", default="127.0.0.1", show_default=True, help="The address to serve metrics on."
)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def port_option(name: str, purpose: str, usual: int) -> Callable[[Command], Command]:
    default = f"[default: {usual}, or any free port if that is taken]"
    return setting(
        name, type=click.IntRange(0, 65535), metavar="PORT", help=f"{purpose}.  {default}"
    )


pages_port_option = port_option("port", "For the pages and the API", PAGES_PORT)
metrics_port_option = port_option(
    "metrics_port", "For the worker's metrics and probes", WORKER_PORT
)


@contextmanager
def interruptible() -> Iterator[None]:
    """A signal to stop ends the block quietly, and further ones cannot cut its clean-up short."""

    def interrupt(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        # Under nohup, a hang-up is meant to be ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
    with suppress(KeyboardInterrupt):
        yield


def produce_file(
    path: Path,
    choice: ColumnChoice,
    source: str | None,
    kafka: KafkaSettings,
    database: DatabaseSettings | None,
) -> "Produced":
    """Send a file's parts, with a progress bar."""
    from partwise.files.parts_file import PartsFile
    from partwise.workers.produce import produce

    file = PartsFile(path, choice, labelled=False)
    click.echo(file.describe().replace("not used", "kept as data"), err=True)
    if file.columns.id is None:
        click.echo("No id column, so each part's id is made from its content.", err=True)
    with progress_bars() as progress:
        return produce(
            file, source, kafka, database, lambda sent: progress("Sending", sent, file.row_count)
        )


def print_produced(produced: "Produced") -> None:
    line = f"{'Stored' if produced.stored else 'Sent'} {produced.sent:,} parts"
    if produced.added is None:
        click.echo(f"{line}. Set PARTWISE_DATABASE_URL to see how many are new.")
    else:
        click.echo(f"{line}: {produced.added:,} added, {produced.replaced:,} replaced.")
    if produced.repeated:
        click.echo(f"{produced.repeated:,} replaced an earlier row of this file with the same id.")


def print_status(status: "Status") -> None:
    if status.catalogue is not None:
        _print_counts(status.catalogue)
    elif not status.missing_grants:
        click.echo("The schema holds no catalogue. A worker creates it on starting.")
    if status.lag is not None:
        click.echo(f"{status.lag:,} events waiting")
    if status.dead_letters:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in status.dead_letters.items())
        click.echo(f"Dead letters: {causes}. See `partwise dead`.")
    if status.missing_topics:
        click.echo(f"Missing topics: {', '.join(status.missing_topics)}")
        click.echo("  Workers and the monitor create theirs on starting, if Kafka lets them.")
    if status.missing_acls:
        click.echo("\n  ".join(["Missing in Kafka's ACLs:", *status.missing_acls]))
    if status.missing_grants:
        statements = (f"{statement};" for statement in status.missing_grants)
        click.echo("\n  ".join(["Missing in Postgres, for an administrator to run:", *statements]))


def _print_counts(summary: "Summary") -> None:
    click.echo(f"{summary.parts:,} parts in the catalogue")
    for name, count, meaning in (
        ("accepted", summary.accepted, "every level filled in"),
        ("partial", summary.partial, "upper levels filled in"),
        ("review", summary.review, "no level filled in"),
    ):
        click.echo(f"  {name:<9}{count:>11,} {count / max(summary.parts, 1):>7.1%}  {meaning}")
    click.echo(
        f"{summary.open_requests:,} open review requests and {summary.open_audits:,} audits of "
        f"accepted parts; {summary.unsent_requests:,} unsent"
    )
    click.echo(f"Model {summary.model_version or 'not yet loaded by a worker'}")
