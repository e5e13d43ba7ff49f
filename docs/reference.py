"""Writes reference.md from the commands, metrics, routes and docstrings: `make reference`."""

import inspect
import re
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import click
import structlog

from partwise import api
from partwise.api import discovery, estimator, search
from partwise.catalogue.precision import HeldOutFigures
from partwise.catalogue.search.base import Search
from partwise.cli import file_options, service_options
from partwise.cli.main import main
from partwise.schemas.settings import DatabaseSettings, KafkaSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.web.app import create_app
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres
from partwise.workers.metrics import Metrics
from partwise.workers.monitor.quality import QualityCollector
from partwise.workers.monitor.quality_metrics import held_out_metrics
from partwise.workers.monitor.service import Monitor

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Reference

`make reference` writes this page from the code.

[Commands](#commands) · [Shared options](#shared-options) · [Variables](#variables) ·
[Metrics](#metrics) · [HTTP API](#http-api) · [Python](#python)
"""
SHARED = {
    "File options": file_options.column_options,
    "Database options": service_options.database_flags,
    "Kafka options": service_options.service_options,
    "Format options": service_options.format_options,
}

SEARCH_METHODS = "search looser matches synonyms set_synonym set_concepts suggestions close"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    escaped = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped)


def described(name, text):
    """`text` on one line. Whatever the reference lists must say what it is."""
    if not text:
        raise ValueError(f"{name} has no description.")
    return " ".join(text.split())


def options_table(options):
    rows = []
    for option in options:
        context = click.Context(main)
        flags, _ = option.get_help_record(context)
        meaning, _, default = described(flags, option.help).partition(" [default: ")
        default = default.removesuffix("]") or option.get_help_extra(context).get("default", "")
        variable = f"`{option.envvar}`" if option.envvar else ""
        rows.append([f"`{flags}`", meaning, "required" if option.required else default, variable])
    used = [at for at in range(4) if any(row[at] for row in rows)]
    headings = ["Option", "Meaning", "Default", "Variable"]
    return table([headings[at] for at in used], [[row[at] for at in used] for row in rows])


def shared_options():
    """Each option under the first title that has it."""
    seen, groups = set(), {}
    for title, decorator in SHARED.items():
        options = click.command()(decorator(lambda: None)).params
        groups[title] = [option for option in options if option.name not in seen]
        seen |= {option.name for option in options}
    return groups


def commands(group, parent, shared):
    for name in group.commands:
        command = group.commands[name]
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from commands(command, context, shared)
            continue
        path = context.command_path
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        usage = " ".join([path, *(each.make_metavar(context) for each in arguments)])
        prose = inspect.cleandoc(command.help).partition("\b")[0]
        yield f"### {path.removeprefix('partwise ')}"
        yield f"`{usage}`. {described(path, prose)}"
        own = {(o.name, o.help): o for o in command.params if isinstance(o, click.Option)}
        links = []
        for title, options in shared.items():
            if (keys := {(option.name, option.help) for option in options}) <= own.keys():
                own = {key: option for key, option in own.items() if key not in keys}
                links.append(f"[{title.split()[0]}](#{title.lower().replace(' ', '-')})")
        if own:
            yield options_table(own.values())
        if links:
            yield f"Shared options: {', '.join(links)}."


def metrics_table(families):
    rows = []
    for family in families:
        if family.name.startswith("partwise"):
            labels = getattr(family, "_labelnames", ()) or family.samples[:1]
            if labels and not isinstance(labels[0], str):
                labels = [label for label in labels[0].labels if label != "le"]
            suffix = {"counter": "_total", "info": "_info"}.get(family.type, "")
            names = ", ".join(f"`{label}`" for label in labels)
            rows.append([f"`{family.name}{suffix}`", family.type, names, family.documentation])
    return table(["Metric", "Type", "Labels", "Meaning"], rows)


def metrics(database):
    model = SimpleNamespace(version="", vectors_version="")
    yield "### A worker's"
    yield "Counters are per process, and start at zero."
    yield metrics_table(Metrics(lambda: model, dict).registry.collect())
    yield "### The monitor's"
    yield "[Monitoring](monitoring.md#the-monitors-metrics) explains the labels."
    no_model = ModelStore("memory://none")
    with structlog.testing.capture_logs():
        quality = list(QualityCollector(database, no_model).collect())
    counters = Monitor(KafkaSettings(""), database).registry.collect()
    yield metrics_table([*counters, *quality, *held_out_metrics(HeldOutFigures(None, [], []))])


def routes(database):
    rows = []
    for path, methods in create_app(database).openapi()["paths"].items():
        for method, operation in methods.items():
            names = ", ".join(f"`{each['name']}`" for each in operation.get("parameters", ()))
            meaning = described(path, operation.get("description"))
            rows.append([f"`{method.upper()} {path}`", names, meaning])
    return table(["Request", "Parameters", "Does"], rows)


def call(name, thing):
    if isinstance(thing, property) or inspect.isclass(thing):
        return [f"`{name}`", described(name, inspect.getdoc(thing))]
    signature = inspect.signature(thing)
    plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    shown = inspect.Signature([each for each in plain if each.name != "self"])
    text = re.sub(r"<class '(?:\w+\.)*(\w+)'>", r"\1", str(shown))
    return [f"`{name}{text}`", described(name, inspect.getdoc(thing))]


def python():
    for module in (api, estimator, discovery, search):
        rows = []
        for name in getattr(module, "__all__", ["PartClassifier"]):
            rows.append(call(name, thing := getattr(module, name)))
            if inspect.isclass(thing) and not issubclass(thing, Search):
                members = {key: getattr(thing, key) for key in vars(thing) if key[0] != "_"}
                rows += [
                    call(f"{name}.{key}", member)
                    for key, member in members.items()
                    if (callable(member) or isinstance(member, property))
                    and not key.endswith("_request")  # scikit-learn adds these.
                ]
        yield f"### `{module.__name__}`"
        yield table(["Name", "Does"], rows)
    yield "`FileSearch` and `CatalogueSearch` both have:"
    yield table(["Method", "Does"], [call(n, getattr(Search, n)) for n in SEARCH_METHODS.split()])


def reference(database):
    """The page. Metrics and routes are read from running code, which needs an empty `database`."""
    with closing(Database(database)) as connection:
        migrate(connection)
    shared = shared_options()
    pieces = [INTRODUCTION.strip(), "## Commands"]
    pieces += commands(main, click.Context(main, info_name="partwise"), shared)
    pieces.append("## Shared options")
    for title, options in shared.items():
        pieces += [f"### {title}", options_table(options)]
    secrets = [[f"`{name}`", meaning] for name, meaning in service_options.SECRETS.items()]
    pieces += [
        "## Variables",
        "An option's variable is shown beside it, and the option wins. Secrets have no option, "
        "since any user of a machine can read a command line. For Postgres, use `PGPASSWORD` or "
        "`~/.pgpass`.",
        table(["Variable", "Meaning"], secrets),
    ]
    pieces += ["## Metrics", *metrics(database)]
    pieces += ["## HTTP API", "`/openapi.json` has the schemas of the bodies.", routes(database)]
    pieces += ["## Python", *python()]
    return "\n\n".join(pieces) + "\n"


if __name__ == "__main__":
    with temporary_home() as home, LocalPostgres(home.postgres).running() as server:
        PAGE.write_text(reference(DatabaseSettings(server.url)), encoding="utf-8")
