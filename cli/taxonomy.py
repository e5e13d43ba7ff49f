"""The commands that change the taxonomy of a live system."""

import sys
from pathlib import Path

import click

from partwise.cli.options import EXISTING_FILE, NEW_FILE, model_option
from partwise.cli.searching_options import printable
from partwise.cli.service_options import Services, database_options
from partwise.schemas.errors import InputError


@click.group()
def taxonomy() -> None:
    """Add, rename, move, merge or retire categories."""


@taxonomy.command()
@click.argument("file", type=NEW_FILE)
@model_option
@database_options
def export(file: Path, model: str, services: Services) -> None:
    """Write the categories to a spreadsheet, to edit and then apply."""
    from partwise.catalogue.taxonomy_changes import live_taxonomy
    from partwise.files.taxonomy_sheet import write_taxonomy_sheet
    from partwise.store.models import ModelStore
    from partwise.store.postgres.history import wanted_categories

    if file.exists():
        raise InputError(f"{file} exists, and may hold edits. Delete it, or use another name.")
    current = ModelStore(model).load()
    with services.open_database() as database, database.transaction() as cursor:
        (categories, parts), wanted = live_taxonomy(cursor, current), wanted_categories(cursor)
    write_taxonomy_sheet(file, categories, parts)
    click.echo(f"Wrote {len(categories):,} categories to {file}.")
    if wanted:
        click.echo("Reviewers have asked for:")
    for name, count in wanted[:30]:
        click.echo(f"  {name!r}  (parts: {count:,})")


@taxonomy.command()
@click.argument("file", type=EXISTING_FILE)
@model_option
@click.option("--yes", is_flag=True, help="Apply without asking.")
@database_options
def apply(file: Path, model: str, yes: bool, services: Services) -> None:
    """Preview the changes in an edited export, then make them.

    Change a path to rename or move a category, add a row to add one, and fill in `merge_into` or
    `retired`. Categories that FILE leaves out stay as they are.
    """
    from partwise.catalogue.taxonomy_changes import apply_plan, preview_edits, review_retired
    from partwise.files.taxonomy_sheet import read_taxonomy_edits
    from partwise.store.models import ModelStore

    store, edits = ModelStore(model), read_taxonomy_edits(file)
    with services.open_database() as database:
        preview = preview_edits(database, store, edits)
        for change in preview.plan.changes:
            names = " -> ".join(dict.fromkeys(filter(None, (change.before, change.after))))
            line = f"{change.action:<9}{names}  (parts: {preview.parts.get(change.id, 0):,})"
            click.echo(printable(line))
        if not preview.plan.changes:
            lag = " The model lags behind it, and will be updated." * preview.is_needed
            click.echo(f"The catalogue's taxonomy already matches {file}.{lag}")
        if preview.is_needed:
            if not (yes or (sys.stdin.isatty() and click.confirm("Apply?"))):
                click.echo("Nothing was changed. Add --yes to apply.")
                return
            click.echo(
                f"Applied, as model {apply_plan(database, store, preview)}. Workers switch by "
                "themselves. `up` and `retrain --every` then reclassify the stored parts; "
                "without either, run `partwise backfill`."
            )
        if count := review_retired(database):
            click.echo(f"Parts of retired categories now in review: {count:,}.")
