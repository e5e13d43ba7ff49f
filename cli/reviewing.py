"""The commands that take people's answers: the page, the topic and files."""

import getpass
import json
import shlex
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.file_options import column_options
from partwise.cli.options import EXISTING_FILE, NEW_FILE, json_option, model_option, setting
from partwise.cli.retraining import DURATION
from partwise.cli.service_options import Services, database_options, secret, service_options
from partwise.cli.stream_steps import (
    interruptible,
    metrics_host_option,
    pages_port_option,
    port_option,
)
from partwise.cli.taxonomy import taxonomy
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.settings import MONITOR_PORT

if TYPE_CHECKING:
    from partwise.catalogue.review.review_files import Imported


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user often has no name.
        return "operator"


_reviewer_option = click.option(
    "--reviewer", default=_login, help="Whose answers these are.  [default: your login]"
)


@click.command()
@setting("model", metavar="DIR", help="The model store, for classifying and for similar parts.")
@setting(
    "host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs PARTWISE_WEB_PASSWORD.",
)
@pages_port_option
@database_options
def serve(model: str | None, host: str, port: int | None, services: Services) -> None:
    """Serve the review page, search and the HTTP API."""
    with interruptible():
        from partwise.store.models import ModelStore
        from partwise.web.server import running_server
        from partwise.workers.logs import configure_logs

        configure_logs()
        store = ModelStore(model) if model else None
        if store:
            store.current_version()
        password = secret("web_password")
        with running_server(services.need_database(), store, host, port, password) as server:
            click.echo(f"Serving {server.url}; stop with Ctrl-C.")
            server.outcome.result()


@click.command()
@model_option
@service_options
@port_option("metrics_port", "For the monitor's metrics and probes", MONITOR_PORT)
@metrics_host_option
@setting(
    "retrain_every",
    type=DURATION,
    help="How often you have scheduled `retrain`, such as 24h, so that missed runs raise an alert.",
)
def monitor(
    model: str,
    services: Services,
    metrics_port: int | None,
    metrics_host: str,
    retrain_every: float | None,
) -> None:
    """Apply verdicts from Kafka, and export precision. Run one."""
    with interruptible():
        import structlog

        from partwise.store.models import ModelStore
        from partwise.workers.logs import configure_logs
        from partwise.workers.monitor.service import running_monitor

        configure_logs()
        kafka, database, store = services.need_kafka(), services.need_database(), ModelStore(model)
        with running_monitor(
            kafka, database, store, metrics_host, metrics_port, retrain_every
        ) as started:
            structlog.get_logger(__name__).info("started", metrics=f"{started.url}/metrics")
            started.outcome.result()


@click.group()
def review() -> None:
    """Export the review queue, import answers, or revert them."""


@review.command("export")
@click.argument("file", type=NEW_FILE)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the most useful so many.")
@database_options
def export_queue(file: Path, limit: int | None, services: Services) -> None:
    """Write the open requests to a spreadsheet, most useful first."""
    from partwise.catalogue.review import review_files

    if file.exists():
        raise InputError(f"{file} exists, and may hold answers. Delete it, or use another name.")
    with services.open_database() as database:
        count = review_files.export_queue(database, file, limit)
    click.echo(
        f"Wrote {count:,} requests to {file}. Under `answer`, put a candidate's number, a "
        "category's path, `parent only`, `not enough information` or `new category`. "
        f"Then run: partwise review import {shlex.quote(str(file))}"
    )


@review.command("import")
@click.argument("file", type=EXISTING_FILE)
@_reviewer_option
@json_option
@database_options
def import_answers(file: Path, reviewer: str, as_json: bool, services: Services) -> None:
    """Apply the answers in an exported spreadsheet."""
    from partwise.catalogue.review import review_files

    with services.open_database() as database:
        _report(review_files.import_answers(database, file, reviewer), as_json)


@review.command()
@click.option("--reviewer", help="Undo this person's verdicts.")
@click.option("--import", "import_id", metavar="ID", help="Undo this import.")
@click.option(
    "--since",
    type=click.DateTime(),
    metavar="TIME",
    help="Only those from this local time on: 2027-01-31, or 2027-01-31T09:00:00.",
)
@database_options
def revert(
    reviewer: str | None, import_id: str | None, since: datetime | None, services: Services
) -> None:
    """Undo a reviewer's verdicts or an import. Whatever they replaced comes back."""
    from partwise.catalogue.review.corrections import revert_verdicts
    from partwise.store.postgres.verdicts import list_imports

    with services.open_database() as database:
        if reviewer is None and import_id is None:
            with database.transaction() as cursor:
                known = [f"--import {i}  ({n:,} by {by!r})" for i, by, n in list_imports(cursor)]
            raise InputError("\n  ".join(["Give --reviewer NAME or --import ID.", *known[:20]]))
        start = since.astimezone() if since else None
        by = _login()
        count = revert_verdicts(database, by, reviewer=reviewer, import_id=import_id, since=start)
    if not count:
        raise InputError("No standing verdict matches, so nothing was undone.")
    click.echo(f"Verdicts undone: {count:,}.")


@review.command()
@click.option("--retry", is_flag=True, help="First try each of them again.")
@database_options
def refused(retry: bool, services: Services) -> None:
    """List the messages on the verdicts topic that could not be applied."""
    from partwise.catalogue.review.verdict_messages import retry_refused
    from partwise.store.postgres.refusals import read_refusals

    with services.open_database() as database:
        if retry:
            click.echo(f"Tried again: {_counted(retry_refused(database))}.")
        with database.transaction() as cursor:
            refusals = read_refusals(cursor)
    for each in refusals:
        value = each.value[:300].decode(errors="replace")
        click.echo(f"{each.decided_at:%F %T%z}  {each.outcome}  {each.detail!r}  {value!r}")
    click.echo(f"Refused: {len(refusals):,}.")


@click.group()
def labels() -> None:
    """Import trusted categories, or correct one part."""


@labels.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--source", help="The source that these parts were produced under.")
@_reviewer_option
@column_options
@json_option
@database_options
def import_labels(
    file: Path,
    source: str | None,
    reviewer: str,
    choice: ColumnChoice,
    as_json: bool,
    services: Services,
) -> None:
    """Take FILE's categories as verdicts on the stored parts with the same ids."""
    from partwise.catalogue.review import review_files

    with services.open_database() as database:
        imported = review_files.import_labels(database, file, choice, source, reviewer)
    _report(imported, as_json)


@labels.command("set")
@click.argument("id")
@click.argument("category")
@click.option("--source", default="", help="The part's source.")
@_reviewer_option
@database_options
def set_label(id: str, category: str, source: str, reviewer: str, services: Services) -> None:
    """Correct the category of one stored part."""
    from partwise.catalogue.review.corrections import correct_parts
    from partwise.schemas.review import Label

    with services.open_database() as database, database.transaction() as cursor:
        (result,) = correct_parts(cursor, [Label(source, id, category)], reviewer)
    if result.refusal:
        raise InputError(result.refusal)
    click.echo(f"{id} is now in {category}.")


def _report(imported: "Imported", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(vars(imported)))
    else:
        click.echo(f"Rows with an answer: {_counted(imported.outcomes)}.")
        if imported.outcomes.total() > imported.refused + imported.outcomes["repeated"]:
            click.echo(f"To undo: partwise review revert --import {imported.import_id}")
    if imported.refused:
        message = "\n  ".join([f"{imported.refused:,} refused:", *imported.refusals])
        if imported.outcomes["unknown_part"]:
            message += "\nLabels apply to stored parts: `produce` them first, with this --source."
        raise InputError(message)


def _counted(outcomes: Mapping[Any, int]) -> str:
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in outcomes.items()) or "none"


COMMANDS: list[click.Command] = [serve, monitor, review, labels, taxonomy]
