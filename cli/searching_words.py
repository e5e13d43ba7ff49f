"""The commands that show what search has learned, and correct it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from partwise.cli.file_options import column_options
from partwise.cli.options import EXISTING_FILE, json_option
from partwise.cli.searching_options import (
    Place,
    concepts_in,
    counted,
    in_option,
    place_options,
    print_json,
    say,
)
from partwise.schemas.columns import ColumnChoice


@click.group()
def synonyms() -> None:
    """List and correct the abbreviations that search has learned.

    Changes are kept in the catalogue. Made with --in, they are kept on this machine instead, and
    hold for every file that is searched here.
    """


def _source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return in_option(column_options(place_options(command)))


@synonyms.command("list")
@click.argument("word", required=False)
@click.option("--bases", is_flag=True, help="List base part numbers instead.")
@json_option
@_source_options
def list_synonyms(
    word: str | None,
    bases: bool,
    as_json: bool,
    file: Path | None,
    choice: ColumnChoice,
    place: Place,
) -> None:
    """Show what was learned, of one WORD or of all."""
    with place.searching(file, choice) as parts:
        links, guidance = parts.synonyms(word)
        numbers = [
            each
            for each in parts.vocabulary().bases
            if (word or "").lower() in ("", each.base, each.word)
        ]
    if as_json:
        said = {"added": guidance.synonyms, "forbidden": guidance.forbidden}
        print_json({"bases": numbers} if bases else {"learned": links, **said})
    elif bases:
        for each in numbers:
            say(f"{each.base.upper():<8}", f"{each.word:<20}", counted(each.uses, "description"))
    else:
        for link in links:
            figures = f"{link.confidence:.2f}", counted(link.uses, "use")
            say(f"{link.meaning:<24}", f"{link.variant:<16}", f"{link.kind:<12}", *figures)
        for label, pairs in (("added", guidance.synonyms), ("forbidden", guidance.forbidden)):
            for one, other in pairs:
                say(f"{one:<24}", f"{other:<16}", label)
        say(f"{counted(len(links), 'spelling')} learned.")


def _rule(name: str, same: bool | None, help: str, done: str) -> None:
    @synonyms.command(name, help=help)
    @click.argument("word")
    @click.argument("other")
    @_source_options
    def command(
        word: str, other: str, file: Path | None, choice: ColumnChoice, place: Place
    ) -> None:
        with place.searching(file, choice) as parts:
            parts.set_synonym(word, other, same)
        say(f"{word} and {other} {done}.")


_rule("add", True, "Have two words or phrases find each other.", "now find each other")
_rule("forbid", False, "Stop two words from finding each other.", "no longer find each other")
_rule("forget", None, "Undo an add or a forbid.", "are left to what is learned")


@synonyms.command()
@click.argument("concepts_file", metavar="[CONCEPTS.toml]", type=EXISTING_FILE, required=False)
@json_option
@_source_options
def concepts(
    concepts_file: Path | None, as_json: bool, file: Path | None, choice: ColumnChoice, place: Place
) -> None:
    """Store a file of concepts, and suggest terms for each.

    \b
    The file has a line for each concept:
    aerodynamic = ["fairing", "spoiler", "air dam"]
    """
    with place.searching(file, choice) as parts:
        if (given := concepts_in(concepts_file)) is not None:
            parts.set_concepts(given)
        known, suggested = parts.synonyms()[1].concepts, parts.suggestions()
    if as_json:
        print_json({name: {"terms": known[name], "suggested": suggested[name]} for name in known})
        return
    for name, terms in known.items():
        say(f"@{name}:", ", ".join(terms))
        say(
            " ",
            "suggested:",
            ", ".join(f"{w} {cosine:.2f}" for w, cosine in suggested[name]) or "none",
        )
    say(f"{counted(len(known), 'concept')}.")


@synonyms.command()
@place_options
def learn(place: Place) -> None:
    """Learn afresh from all stored parts, now."""
    from partwise.catalogue.search.upkeep import refresh_vocabulary

    refresh_vocabulary(place.database())
    with place.catalogue() as catalogue:
        say(f"{counted(len(catalogue.synonyms()[0]), 'spelling')} learned.")
