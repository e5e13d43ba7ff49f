"""The commands that improve the model of a running catalogue: retrain, models and backfill."""

import dataclasses
import json
import re
import threading
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.options import json_option, model_option
from partwise.cli.progress import progress_bars
from partwise.cli.service_options import (
    Services,
    database_flags,
    database_options,
    find_database,
    setting,
)
from partwise.cli.stream_steps import audits_option, interruptible
from partwise.schemas.errors import InputError, ServiceError

if TYPE_CHECKING:
    from partwise.catalogue.backfill import Backfilled
    from partwise.catalogue.promotion import Comparison

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Duration(click.ParamType):
    """`90s`, `30m`, `24h` or `7d`, as seconds."""

    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, int | float):
            return value
        match = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?)([smhd])", value.strip())
        if not match or not float(match[1]):
            self.fail("give a time above zero with its unit, such as 30m, 24h or 7d", param, ctx)
        return float(match[1]) * _SECONDS[match[2]]


DURATION = Duration()


@click.command()
@model_option
@click.option("--every", type=DURATION, help="Keep running: retrain this often, such as 24h.")
@setting(
    "device",
    type=click.Choice(["cpu", "cuda"]),
    default="cpu",
    show_default=True,
    help="Where to fit.",
)
@click.option("--new-vectors", is_flag=True, help="Also relearn word vectors from stored parts.")
@click.option("--again", is_flag=True, help="Train even if there is no new verdict.")
@audits_option
@json_option
@database_options
def retrain(
    model: str,
    every: float | None,
    device: str,
    new_vectors: bool,
    again: bool,
    audits_per_day: int,
    as_json: bool,
    services: Services,
) -> None:
    """Learn from verdicts, and promote the result if it is no worse."""
    from partwise.store.models import ModelStore

    store, database, gpu = ModelStore(model), services.need_database(), None
    store.current_version()
    if device == "cuda":
        from partwise.models.training.cuda import find_gpu

        gpu = find_gpu()
    if every:
        from partwise.workers.logs import configure_logs
        from partwise.workers.retraining import keep_improving

        configure_logs()
        options = ["--device", device, *["--new-vectors"] * new_vectors, *["--again"] * again]
        with interruptible():
            keep_improving(
                database,
                store,
                threading.Event(),
                every,
                at_once=True,
                retrain_options=options,
                audits_per_day=audits_per_day,
            )
        return

    from partwise.catalogue.backfill import backfill as run_backfill
    from partwise.catalogue.retrain import retrain as run_retraining
    from partwise.catalogue.search_upkeep import refresh_vocabulary

    with progress_bars() as progress:
        result = run_retraining(
            store, database, again=again, new_vectors=new_vectors, device=gpu, progress=progress
        )
    if not as_json:
        if result.comparison is None:
            click.echo(f"Nothing new to learn from. The model is still {result.current}.")
        else:
            click.echo(f"Trained {result.comparison.candidate} with {result.verdicts:,} verdicts.")
            _print_comparison(result.comparison)
            click.echo(f"{'Promoted' if result.promoted else 'Kept'} {result.current}.")
    with progress_bars() as progress:
        filled = run_backfill(store, database, audits_per_day=audits_per_day, progress=progress)
        if result.comparison:
            progress("Learning the search vocabulary", 0, None)
            refresh_vocabulary(database)
    if as_json:
        click.echo(
            json.dumps(dataclasses.asdict(result) | {"backfill": dataclasses.asdict(filled)})
        )
    elif filled.parts or filled.stale:
        _print_backfilled(filled)


@click.command()
@model_option
@audits_option
@json_option
@database_options
def backfill(model: str, audits_per_day: int, as_json: bool, services: Services) -> None:
    """Reclassify the stored parts that an earlier model decided."""
    from partwise.catalogue.backfill import backfill as run_backfill
    from partwise.store.models import ModelStore

    store, database = ModelStore(model), services.need_database()
    with progress_bars() as progress:
        filled = run_backfill(store, database, audits_per_day=audits_per_day, progress=progress)
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(filled)))
    else:
        _print_backfilled(filled)
    if filled.stale:
        raise ServiceError("Some parts are still stale. Check that every worker has the model.")


@click.group()
def models() -> None:
    """List, compare, promote and roll back the model's versions."""


@models.command("list")
@model_option
@json_option
def list_versions(model: str, as_json: bool) -> None:
    """Show the stored versions, oldest first."""
    from partwise.store.models import ModelStore

    store = ModelStore(model)
    current = store.current_version()
    rows = [
        {
            "version": record.version,
            "state": "current" if record.version == current else _STATES[record.state],
            "made_by": record.origin,
            "verdicts": record.learned.count if record.learned else 0,
            "note": record.note,
        }
        for record in store.records()
    ]
    if as_json:
        click.echo(json.dumps({"current": current, "versions": rows}))
    else:
        heading = ["Version", "State", "Made by", "Verdicts", "Note"]
        _print_table([heading, *([str(cell) for cell in row.values()] for row in rows)])


_STATES = {"promoted": "earlier", "rejected": "not promoted", "rolled_back": "rolled back"}


@models.command()
@click.argument("version")
@click.argument("against", required=False)
@model_option
@database_flags
@json_option
def compare(version: str, against: str | None, model: str, as_json: bool, **where: Any) -> None:
    """Test VERSION against the current model, or another.

    The rows are those that neither trained on. A database adds its verdicts, but is not needed.
    """
    from partwise.catalogue import promotion
    from partwise.store.models import ModelStore

    store = ModelStore(model)
    found = promotion.compare(
        store, find_database(**where), version, against or store.current_version()
    )
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(found)))
    else:
        _print_comparison(found)


@models.command()
@click.argument("version")
@model_option
@click.option("--force", is_flag=True, help="Promote it whatever the evidence says.")
@database_flags
@json_option
def promote(version: str, model: str, force: bool, as_json: bool, **where: Any) -> None:
    """Make VERSION the current model, if it is no worse."""
    from partwise.catalogue import promotion
    from partwise.store.models import ModelStore

    store = ModelStore(model)
    if version == (current := store.current_version()):
        raise InputError(f"{version} is the current version already.")
    found = promotion.compare(store, find_database(**where), version, current)
    if not as_json:
        _print_comparison(found)
    if found.objections and not force:
        raise InputError(f"{found.objections[0]} To promote it all the same, add --force.")
    _print_switch(promotion.promote(store, found), as_json)


@models.command()
@click.argument("version", required=False)
@model_option
@json_option
def rollback(version: str | None, model: str, as_json: bool) -> None:
    """Return to the previous model, or to VERSION. Changes to the taxonomy stay."""
    from partwise.catalogue.promotion import roll_back
    from partwise.store.models import ModelStore

    _print_switch(roll_back(ModelStore(model), version), as_json)


def _print_switch(version: str, as_json: bool) -> None:
    text = (
        f"The current model is now {version}. Workers switch within seconds. Stored parts follow "
        "under `up` or `retrain --every`; otherwise run `partwise backfill`."
    )
    click.echo(json.dumps({"current": version}) if as_json else text)


def _print_comparison(comparison: "Comparison") -> None:
    def percent(value: float | None) -> str:
        return "unknown" if value is None else f"{value:.2%}"

    rows = [["Measure", "On", "Against", "Theirs", "Candidate", "At worst", "Allowed"]]
    rows += [
        [
            each.measure,
            f"{each.rows} ({each.count:,})",
            each.reference,
            percent(each.reference_value),
            percent(each.candidate_value),
            f"{100 * each.lower_bound:+.2f}",
            f"{-100 * each.margin:+.2f}",
        ]
        for each in comparison.differences
    ]
    if comparison.differences:
        _print_table(rows)
    click.echo("\n".join(comparison.objections) or f"{comparison.candidate} is no worse.")


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _print_backfilled(filled: "Backfilled") -> None:
    left = f" {filled.stale:,} are still stale." if filled.stale else ""
    click.echo(
        f"Reclassified {filled.parts:,} parts with {filled.version}. The review queue went from "
        f"{filled.queue_before:,} to {filled.queue_after:,}.{left}"
    )


COMMANDS: list[click.Command] = [retrain, models, backfill]
