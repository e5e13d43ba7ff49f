"""The commands that list, compare and switch the versions in a model store."""

import dataclasses
import json
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.options import json_option, model_option
from partwise.cli.service_options import database_flags, find_database
from partwise.schemas.errors import InputError

if TYPE_CHECKING:
    from partwise.catalogue.retraining.promotion import Comparison

_STATES = {"promoted": "earlier", "rejected": "not promoted", "rolled_back": "rolled back"}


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
    from partwise.catalogue.retraining import promotion
    from partwise.store.models import ModelStore

    store = ModelStore(model)
    found = promotion.compare(
        store, find_database(**where), version, against or store.current_version()
    )
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(found)))
    else:
        print_comparison(found)


@models.command()
@click.argument("version")
@model_option
@click.option("--force", is_flag=True, help="Promote it whatever the evidence says.")
@database_flags
@json_option
def promote(version: str, model: str, force: bool, as_json: bool, **where: Any) -> None:
    """Make VERSION the current model, if it is no worse."""
    from partwise.catalogue.retraining import promotion
    from partwise.store.models import ModelStore

    store = ModelStore(model)
    if version == (current := store.current_version()):
        raise InputError(f"{version} is the current version already.")
    found = promotion.compare(store, find_database(**where), version, current)
    if not as_json:
        print_comparison(found)
    if found.objections and not force:
        raise InputError(f"{found.objections[0]} To promote it all the same, add --force.")
    _print_switch(promotion.promote(store, found), as_json)


@models.command()
@click.argument("version", required=False)
@model_option
@json_option
def rollback(version: str | None, model: str, as_json: bool) -> None:
    """Return to the previous model, or to VERSION. Changes to the taxonomy stay."""
    from partwise.catalogue.retraining.promotion import roll_back
    from partwise.store.models import ModelStore

    _print_switch(roll_back(ModelStore(model), version), as_json)


def _print_switch(version: str, as_json: bool) -> None:
    text = (
        f"The current model is now {version}. Workers switch within seconds. Stored parts follow "
        "under `up` or `retrain --every`; otherwise run `partwise backfill`."
    )
    click.echo(json.dumps({"current": version}) if as_json else text)


def print_comparison(comparison: "Comparison") -> None:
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
