"""The commands that improve the model of a running catalogue: retrain and backfill."""

import dataclasses
import json
import re
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.model_versions import models, print_comparison
from partwise.cli.options import json_option, model_option, setting
from partwise.cli.progress import progress_bars
from partwise.cli.service_options import Services, database_options
from partwise.cli.stream_steps import audits_option, interruptible
from partwise.schemas.errors import ServiceError, Unavailable
from partwise.schemas.settings import DatabaseSettings

if TYPE_CHECKING:
    from partwise.catalogue.retraining.backfill import Backfilled
    from partwise.catalogue.retraining.retrain import Retrained
    from partwise.models.training.fitting import Device
    from partwise.store.models import ModelStore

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
    from partwise.store.postgres.attempts import attempt, note_success

    store, database = ModelStore(model), services.need_database()

    def checked_device() -> "Device | None":
        store.current_version()
        if device == "cpu":
            return None
        from partwise.models.training.cuda import find_gpu

        return find_gpu()

    if every:
        from partwise.workers.logs import configure_logs
        from partwise.workers.retraining import keep_improving

        # The schedule outlives an outage, and each of its runs makes these checks too.
        with suppress(Unavailable), attempt(database, "retrain"):
            checked_device()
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

    with attempt(database, "retrain"):
        gpu = checked_device()
        from partwise.catalogue.retraining.retrain import retrain as run_retraining
        from partwise.catalogue.search.upkeep import refresh_vocabulary

        with progress_bars() as progress:
            result = run_retraining(
                store, database, again=again, new_vectors=new_vectors, device=gpu, progress=progress
            )
        if not as_json:
            _print_retrained(result)
        filled = _backfilled(store, database, audits_per_day)
        if result.comparison:
            with progress_bars() as progress:
                progress("Learning the search vocabulary", 0, None)
                refresh_vocabulary(database)
    note_success(database, "retrain")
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
    from partwise.store.models import ModelStore
    from partwise.store.postgres.attempts import attempt

    store, database = ModelStore(model), services.need_database()
    with attempt(database, "backfill"):
        filled = _backfilled(store, database, audits_per_day)
        if as_json:
            click.echo(json.dumps(dataclasses.asdict(filled)))
        else:
            _print_backfilled(filled)
        if filled.stale:
            raise ServiceError("Some parts are still stale. Check that every worker has the model.")


def _backfilled(store: "ModelStore", database: DatabaseSettings, audits: int) -> "Backfilled":
    from partwise.catalogue.retraining.backfill import backfill as run_backfill
    from partwise.store.postgres.attempts import note_success

    with progress_bars() as progress:
        filled = run_backfill(store, database, audits_per_day=audits, progress=progress)
    if not filled.stale:
        note_success(database, "backfill")
    return filled


def _print_retrained(result: "Retrained") -> None:
    if result.comparison is None:
        click.echo(f"Nothing new to learn from. The model is still {result.current}.")
        return
    click.echo(f"Trained {result.comparison.candidate} with {result.verdicts:,} verdicts.")
    print_comparison(result.comparison)
    click.echo(f"{'Promoted' if result.promoted else 'Kept'} {result.current}.")
    if not result.promoted:
        click.echo(
            "More verdicts give more evidence. To use the new model all the same: partwise "
            f"models promote {result.comparison.candidate} --force --model DIR"
        )


def _print_backfilled(filled: "Backfilled") -> None:
    left = f" {filled.stale:,} are still stale." if filled.stale else ""
    click.echo(
        f"Reclassified {filled.parts:,} parts with {filled.version}. The review queue went from "
        f"{filled.queue_before:,} to {filled.queue_after:,}.{left}"
    )


COMMANDS: list[click.Command] = [retrain, models, backfill]
