"""The commands that work on files: train, classify and evaluate."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.file_options import column_options
from partwise.cli.options import EXISTING_FILE, NEW_FILE, json_option, model_option, spare_inputs
from partwise.cli.progress import progress_bars
from partwise.schemas.columns import ColumnChoice

if TYPE_CHECKING:
    from partwise.files.parts_file import PartsFile
    from partwise.models.classifier.model import Model
    from partwise.schemas.evaluation import Evaluation


_file_argument = click.argument("file", type=EXISTING_FILE)


def _trade_off_options(command: Callable[..., Any]) -> Callable[..., Any]:
    beta = click.option(
        "--beta",
        type=float,
        help="Maximise this F-beta per category; lower is more cautious.  [default: 0.35]",
    )
    precision = click.option(
        "--precision", type=float, help="Accept only what held-out rows prove this precise: 0.99."
    )
    return beta(precision(command))


def _report_option(default: str) -> Callable[..., Any]:
    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in (".html", ".htm"):
            raise click.BadParameter("a report is a page, so end its name in .html")
        return path

    text = f"The HTML report, with JSON beside it.  [default: {default}]"
    return click.option("--report", type=NEW_FILE, callback=check, help=text)


@click.command()
@_file_argument
@model_option
@column_options
@click.option("--taxonomy", type=EXISTING_FILE, help="Categories with ids, synonyms, retired.")
@_trade_off_options
@_report_option("in the model store")
@click.option("--learning-curve", is_flag=True, help="Also show whether more labels would help.")
@json_option
def train(file: Path, model: str, choice: ColumnChoice, **options: Any) -> None:
    """Learn the taxonomy of a labelled FILE, and publish the model."""
    train_file(file, choice, model, **options)


def train_file(
    path: Path,
    choice: ColumnChoice,
    store: str,
    *,
    taxonomy: Path | None = None,
    beta: float | None = None,
    precision: float | None = None,
    report: Path | None = None,
    learning_curve: bool = False,
    as_json: bool = False,
) -> None:
    from partwise.catalogue.assess import assess_training
    from partwise.catalogue.continuity import continued
    from partwise.files.report import evaluation_report, figures_path
    from partwise.files.taxonomy_file import read_taxonomy
    from partwise.files.training_file import read_training_file
    from partwise.models.classifier.thresholds import check_trade_off
    from partwise.models.training import trainer
    from partwise.models.training.learning_curve import learning_curve as measure_curve
    from partwise.store.models import ModelStore

    check_trade_off(beta, precision)
    spare_inputs(report and figures_path(report), path, taxonomy)
    models = ModelStore(store)
    models.create()
    categories = read_taxonomy(taxonomy) if taxonomy else None
    parts = read_training_file(path, choice, categories, lambda text: click.echo(text, err=True))
    if categories is None and (carried := continued(parts, *models.categories())):
        parts, categories = carried
        click.echo(f"Keeping the categories that {models.location} already has.", err=True)
    with progress_bars() as progress:
        trained = trainer.train(parts, taxonomy=categories, progress=progress)
        trained = trained.traded_off(beta, precision)
        curve = measure_curve(trained, progress) if learning_curve else []
    evaluation = assess_training(trained, f"Training on {path.name}", curve)
    version = trained.model.version
    rendered = evaluation_report(evaluation)
    models.keep_report(version, "report.json", rendered.figures)
    kept = models.keep_report(version, "report.html", rendered.page)
    if report:
        rendered.write(report)
    models.publish(trained)
    _print_evaluation(evaluation, str(report or kept), as_json)
    if not as_json:
        click.echo(f"Published model {version} in {models.location}")


@click.command()
@_file_argument
@model_option
@click.option(
    "--output",
    "-o",
    required=True,
    type=NEW_FILE,
    help="The copy to write: .csv, .tsv, .xlsx, .jsonl or .parquet.",
)
@column_options
@_trade_off_options
@click.option("--explain", is_flag=True, help="Add the words behind each decision.")
@json_option
def classify(
    file: Path,
    model: str,
    output: Path,
    choice: ColumnChoice,
    beta: float | None,
    precision: float | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Copy FILE, adding a category to each row.

    The columns are predicted, confidence, accepted and status.
    """
    from partwise.store.models import ModelStore

    spare_inputs(output, file)
    loaded = ModelStore(model).load().traded_off(beta, precision)
    # Only now: a model loads in the time that the first import of numba takes.
    from partwise.catalogue.classify import classify_file, precision_note

    parts = _open(file, choice, loaded, labelled=False)
    with progress_bars() as progress:

        def advance(rows: int) -> None:
            progress("Classifying", rows, parts.row_count)

        tally = classify_file(loaded, parts, output, advance, explained=explain)
    promise = precision_note(loaded, tally)
    if as_json:
        summary = {"rows": tally.rows, **tally.statuses, "model_version": loaded.version}
        if promise:
            summary |= {"precision_verified": promise[0], "note": promise[1]}
        click.echo(json.dumps(summary | {"output": str(output)}))
        return
    counts = ", ".join(f"{count:,} {status}" for status, count in tally.statuses.items())
    click.echo(f"Wrote {tally.rows:,} rows to {output}: {counts}.")
    if promise:
        click.echo(promise[1])


@click.command()
@_file_argument
@model_option
@column_options
@_trade_off_options
@_report_option("NAME-report.html here")
@json_option
def evaluate(
    file: Path,
    model: str,
    choice: ColumnChoice,
    beta: float | None,
    precision: float | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Score the model on a labelled FILE, and write a report."""
    from partwise.catalogue.assess import assess
    from partwise.files.report import evaluation_report, figures_path
    from partwise.store.models import ModelStore

    report = report or Path(f"{file.stem}-report.html")
    spare_inputs(figures_path(report), file)
    loaded = ModelStore(model).load().traded_off(beta, precision)
    parts = _open(file, choice, loaded, labelled=True).read_parts()
    evaluation = assess(loaded, parts, f"Evaluation on {file.name}")
    evaluation_report(evaluation).write(report)
    _print_evaluation(evaluation, str(report), as_json)


def _open(path: Path, choice: ColumnChoice, model: "Model", labelled: bool) -> "PartsFile":
    from partwise.files.parts_file import PartsFile

    file = PartsFile(path, choice, model.fields, labelled=labelled)
    click.echo(file.describe(), err=True)
    return file


def _print_evaluation(evaluation: "Evaluation", report: str, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(evaluation.brief() | {"report": report}))
    else:
        click.echo(f"{evaluation.summary()}\nReport: {report}")


COMMANDS: list[click.Command] = [train, classify, evaluate]
