"""The command for events that workers could not read."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, get_args

import click
import msgspec

from partwise.cli.options import json_option, setting
from partwise.cli.service_options import Services, format_options, service_options
from partwise.cli.stream_steps import audits_option
from partwise.schemas.errors import InputError
from partwise.schemas.events import Cause, DeadLetter
from partwise.schemas.settings import FormatSettings, WorkerSettings

if TYPE_CHECKING:
    from partwise.workers.dead_letters import CauseTotal
    from partwise.workers.replay import Replayed

_LAST_SECOND = 2**33


@click.command()
@click.argument("action", type=click.Choice(["list", "replay", "discard"]), default="list")
@click.option(
    "--cause",
    "causes",
    multiple=True,
    type=click.Choice(get_args(Cause)),
    metavar="CAUSE",
    help="Only letters with this cause. May be repeated.",
)
@click.option("--id", "dead_ids", multiple=True, help="Only this letter. May be repeated.")
@click.option(
    "--truncate-source",
    "truncate_sources",
    multiple=True,
    metavar="NAME",
    help="Have a replayed truncate delete this source's older parts; '' is the unnamed source.",
)
@setting("model", metavar="DIR", help="The model store, which a replay needs.")
@json_option
@format_options
@audits_option
@service_options
def dead(
    action: str,
    causes: tuple[str, ...],
    dead_ids: tuple[str, ...],
    truncate_sources: tuple[str, ...],
    model: str | None,
    as_json: bool,
    formats: FormatSettings,
    audits_per_day: int,
    services: Services,
) -> None:
    """List, replay or discard the events that could not be read.

    Alone, it counts them by cause. A replay takes the worker's settings, such as a corrected
    --field-map. Each event keeps its first position, so it never overwrites a newer one.
    """
    from partwise.workers.cluster import Cluster
    from partwise.workers.dead_letters import discard, open_letters, totals

    if action == "discard" and not (causes or dead_ids):
        raise InputError("Say which letters to discard, with --cause or --id.")
    if action == "replay" and model is None:
        raise InputError("A replay classifies parts: give --model or PARTWISE_MODEL.")
    cluster = Cluster(services.need_kafka())
    with services.open_database() as database:
        letters = open_letters(cluster, database, causes, set(dead_ids))
        if action == "discard":
            count = discard(database, letters)
            click.echo(json.dumps({"discarded": count}) if as_json else f"Discarded {count:,}.")
        elif action == "replay" and model is not None:
            from partwise.store.models import ModelStore
            from partwise.workers.replay import Replay

            settings = WorkerSettings(audits_per_day=audits_per_day, formats=formats)
            loaded = ModelStore(model).load()
            replay = Replay(cluster, services.need_database(), loaded, settings, truncate_sources)
            _print_replayed(replay.run(letters), as_json)
        elif causes or dead_ids:
            _print_letters(letters, as_json)
        else:
            _print_totals(totals(letters), as_json)


def _print_totals(found: "list[CauseTotal]", as_json: bool) -> None:
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    for total in found:
        span = f"{_time(total.first_ms)} to {_time(total.last_ms)}"
        click.echo(f"{total.count:>9,}  {total.cause:<17}  {span}\n{'':11}{_plain(total.detail)}")
    hint = "See them with --cause CAUSE. Once it is cured, run `partwise dead replay`."
    click.echo(hint if found else "No open dead letters.")


def _print_letters(letters: Iterable[DeadLetter], as_json: bool) -> None:
    for letter in letters:
        if as_json:
            click.echo(msgspec.json.encode(letter))
        else:
            click.echo(
                f"{_plain(letter.dead_id)}  {_time(letter.origin.timestamp_ms)}  {letter.cause}"
            )
            click.echo(f"  {_plain(letter.detail)}\n  {_plain(letter.preview)}")


def _print_replayed(result: "Replayed", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(vars(result)))
    else:
        outcomes = ", ".join(f"{count:,} {name}" for name, count in result.outcomes.items())
        click.echo(f"Replayed {result.replayed:,}{outcomes and ': '}{outcomes}.")
    if result.unreadable:
        lines = [
            f"{count:,} {cause}: {_plain(result.details[cause])}"
            for cause, count in result.unreadable.most_common()
        ]
        raise InputError("\n  ".join([f"{result.unreadable.total():,} still unreadable:", *lines]))


def _time(milliseconds: int) -> str:
    seconds = min(max(milliseconds // 1000, 0), _LAST_SECOND)
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _plain(text: str) -> str:
    """An event's own bytes must not drive the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
