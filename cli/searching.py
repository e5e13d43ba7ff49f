"""The commands that find parts."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from partwise.cli.file_options import column_options
from partwise.cli.options import NEW_FILE, json_option, setting, spare_inputs
from partwise.cli.searching_boms import bom, where_used
from partwise.cli.searching_options import (
    Place,
    concepts_option,
    counted,
    in_option,
    place_options,
    print_json,
    say,
)
from partwise.cli.searching_words import synonyms
from partwise.schemas.columns import ColumnChoice

if TYPE_CHECKING:
    from partwise.schemas.search import Page

_category_option = click.option("--category", metavar="PATH", help="Only parts in or below it.")
_offset_option = click.option(
    "--offset", type=click.IntRange(0), metavar="N", default=0, help="Parts to skip."
)


@click.command()
@click.argument("query", nargs=-1, required=True)
@in_option
@click.option(
    "--output",
    "-o",
    type=NEW_FILE,
    help="Write every match, best first, with a score.",
)
@click.option("--limit", default=20, show_default=True, help="Parts to show.")
@_offset_option
@_category_option
@concepts_option
@json_option
@column_options
@place_options
def search(
    query: tuple[str, ...],
    file: Path | None,
    output: Path | None,
    limit: int,
    offset: int,
    category: str | None,
    concepts: Path | None,
    as_json: bool,
    choice: ColumnChoice,
    place: Place,
) -> None:
    """Find parts, however their words and sizes are written.

    \b
    partwise search 'FAIRING AND NOT BRACKET' --in parts.xlsx
    partwise search 'capacitor 10uF (0805 OR 0603) maker:murata'
    partwise search '"roof fairing" OR @aerodynamic OR pn:N33'
    """
    from partwise.files.writer import TableWriter, with_added

    spare_inputs(output, file)
    text = " ".join(query)
    with place.searching(file, choice, concepts) as parts:
        page = parts.search(text, category=category, offset=offset, limit=limit)
        looser = [] if page.total or as_json else parts.looser(text, category=category)
        if output:
            with TableWriter(output) as writer:
                for rows, scores in parts.matches(text, category=category):
                    writer.write(with_added(rows, {"score": scores}))
    _print_page(page, offset, as_json)
    for shorter, total in looser:
        say(f"With a term less, {counted(total, 'part')}: {shorter}", err=True)
    if output:
        click.echo(f"Wrote every match to {output}.", err=True)


@click.command()
@click.argument("part_id", metavar="[ID]", required=False)
@click.option("--source", default="", help="The source of the part with that id.")
@click.option("--like", metavar="TEXT", help="Compare with a description instead; needs --model.")
@setting("model", metavar="DIR", help="The model store that the workers follow.")
@click.option("--duplicates", is_flag=True, help="List all groups of likely duplicates instead.")
@click.option("--where", metavar="QUERY", help="Only parts that match this search.")
@_category_option
@click.option("--limit", default=10, show_default=True, help="Parts, or groups, to show.")
@_offset_option
@json_option
@place_options
def similar(
    part_id: str | None,
    source: str,
    like: str | None,
    model: str | None,
    duplicates: bool,
    where: str | None,
    category: str | None,
    limit: int,
    offset: int,
    as_json: bool,
    place: Place,
) -> None:
    """Find the parts most like one, and likely duplicates."""
    if (part_id is not None) + (like is not None) + duplicates != 1:
        raise click.UsageError("Give one of ID, --like and --duplicates.")
    if like is not None and not model:
        raise click.UsageError("--like needs --model or PARTWISE_MODEL.")
    if duplicates and (where or category):
        raise click.UsageError("--duplicates covers the whole catalogue, and takes no filter.")
    from partwise.catalogue.search.similar import Example, duplicate_parts, similar_parts
    from partwise.store.models import ModelStore

    with place.catalogue() as catalogue:
        if duplicates:
            _print_duplicates(duplicate_parts(catalogue), offset, limit, as_json)
            return
        part = (
            part_id
            if part_id is not None
            else Example.described(like or "", ModelStore(model or "").load())
        )
        page = similar_parts(
            catalogue,
            part,
            source=source,
            where=where,
            category=category,
            offset=offset,
            limit=limit,
        )
    _print_page(page, offset, as_json)


def _print_page(page: "Page", offset: int, as_json: bool) -> None:
    if as_json:
        print_json(page)
        return
    for hit in page.hits:
        name = f"{hit.source}:{hit.id}" if hit.source else hit.id
        say(f"{hit.score:5.2f}", name, hit.mpn, hit.description, hit.manufacturer)
        reasons = [f"{r.found} ({r.why})" for r in hit.reasons if r.found != hit.category]
        named = [r.asked for r in hit.reasons if r.found == hit.category]
        category = f"{hit.category} (matches {', '.join(named)})" if named else hit.category
        if reasons or category or hit.duplicate:
            say("     ", "LIKELY DUPLICATE" * hit.duplicate, *reasons, category)
    if 0 < len(page.hits) < page.total:
        say(f"Showing {offset + 1:,} to {offset + len(page.hits):,} of {page.total:,} parts.")
    else:
        say(f"{counted(page.total, 'part')}.")
    for note in page.notes:
        say(note, err=True)


def _print_duplicates(
    groups: list[list[tuple[str, str, str | None, str | None]]],
    offset: int,
    limit: int,
    as_json: bool,
) -> None:
    shown = groups[offset : offset + limit]
    if as_json:
        names = ("source", "id", "mpn", "description")
        parts = [[dict(zip(names, part, strict=True)) for part in group] for group in shown]
        print_json({"total": len(groups), "groups": parts})
        return
    for group in shown:
        for source, part_id, number, description in group:
            say(f"{source}:{part_id}" if source else part_id, number, description)
        say()
    say(f"Showing {len(shown):,} of {counted(len(groups), 'group')} of likely duplicates.")


COMMANDS: list[click.Command] = [search, similar, synonyms, bom, where_used]
