"""The commands that group rows without labels: discover and gaps."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from partwise.cli.file_options import column_options, list_option
from partwise.cli.options import EXISTING_FILE, json_option, spare_inputs
from partwise.cli.progress import progress_bars
from partwise.cli.service_options import Services, database_options
from partwise.schemas.columns import ColumnChoice

if TYPE_CHECKING:
    from partwise.schemas.discovery import Discovery, Sizes

_GROUPS_PRINTED = 8


def _grouping_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the output folder and the sizes, which the command receives as `sizes`."""

    @click.option(
        "--output",
        "-o",
        required=True,
        metavar="DIR",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder to write to.",
    )
    @click.option(
        "--groups", type=int, help="At most 2,000.  [default: to suit the rows, up to 350]"
    )
    @click.option("--dimensions", type=int, help="To reduce to; at most 500.  [default: up to 100]")
    @click.option("--seed", default=0, help="The same seed gives the same groups.")
    @functools.wraps(command)
    def with_sizes(groups: int | None, dimensions: int | None, seed: int, **options: Any) -> Any:
        from partwise.schemas.discovery import Sizes

        return command(sizes=Sizes(groups, dimensions, seed), **options)

    return with_sizes


@click.command()
@click.argument("file", type=EXISTING_FILE)
@_grouping_options
@click.option("--taxonomy", type=EXISTING_FILE, help="Suggest its categories in the sheet.")
@column_options
@list_option("--by", help="With --label: the tree's categorical columns.  [default: all found]")
@click.option(
    "--test", type=EXISTING_FILE, help="With --label: score on this file.  [default: a fifth]"
)
@json_option
def discover(
    file: Path,
    output: Path,
    sizes: "Sizes",
    taxonomy: Path | None,
    choice: ColumnChoice,
    by: tuple[str, ...],
    test: Path | None,
    as_json: bool,
) -> None:
    """Group an unlabelled FILE, as a start on a first model.

    With --label, also explain the labels by a decision tree on the groups.
    """
    from partwise.catalogue import discovery
    from partwise.files.group_sheet import SHEET, refuse_to_overwrite
    from partwise.files.parts_file import PartsFile
    from partwise.files.taxonomy_file import read_taxonomy

    for name in discovery.FILES:
        spare_inputs(output / name, file, taxonomy, test)
    refuse_to_overwrite(output)
    opened = PartsFile(file, choice, labelled=bool(choice.label))
    click.echo(opened.describe(), err=True)
    with progress_bars() as progress:
        found = discovery.discover(
            opened.read_all(),
            sizes,
            f"Groups in {file.name}",
            taxonomy=read_taxonomy(taxonomy) if taxonomy else None,
            by=by,
            test=PartsFile(test, choice).read_all().rows if test else None,
            progress=progress,
        )
    found.save(output)
    report = found.report
    lines = [f"{g.number:>5} {g.rows:>9,}  {g.name}" for g in report.groups[:_GROUPS_PRINTED]]
    if report.tiers:
        lines.append(f"{'Accuracy':<16}{'Tree':>8}{'Control':>9}{'Classifier':>12}")
        lines += [
            f"{tier.name[:15]:<16}{tier.tree.value:>8.1%}{tier.control.value:>9.1%}"
            f"{tier.classifier.value:>12.1%}"
            for tier in report.tiers
        ]
    then = f"partwise train {output / SHEET} --model DIR" + f" --taxonomy {taxonomy}" * bool(
        taxonomy
    )
    _print(report, output, as_json, lines, f"Type a category beside each group, then run: {then}")


@click.command()
@_grouping_options
@database_options
@json_option
def gaps(output: Path, sizes: "Sizes", services: Services, as_json: bool) -> None:
    """Group the review queue, to find categories the taxonomy lacks."""
    from partwise.catalogue.discovery_queue import find_gaps, waiting_requests
    from partwise.files.group_sheet import GROUPS_FILE, refuse_to_overwrite

    refuse_to_overwrite(output)
    with services.open_database() as database:
        requests = waiting_requests(database)
    found = find_gaps(requests, sizes)
    found.save_groups(output)
    likely = [
        f"{group.number:>5} {group.rows:>9,}  {group.name}"
        + f" (under {group.gap.parent})" * bool(group.gap.parent)
        for group in found.report.groups
        if group.gap and group.gap.likely
    ]
    heading = "These may need a new category:" if likely else "None points to a missing category."
    then = f"Answers typed into {output / GROUPS_FILE} can be applied with: partwise review import"
    _print(found.report, output, as_json, [heading, *likely], then)


def _print(report: "Discovery", output: Path, as_json: bool, lines: list[str], then: str) -> None:
    from partwise.catalogue.discovery import REPORT

    if as_json:
        click.echo(json.dumps(report.brief() | {"report": str(output / REPORT)}))
        return
    grouped = f"{report.rows - report.ungrouped:,} rows fall in {len(report.groups):,} groups."
    click.echo("\n".join([grouped, *lines, *report.notes, f"Report: {output / REPORT}", then]))


COMMANDS: list[click.Command] = [discover, gaps]
