"""The `partwise` command. Command modules import no numerical library until a command runs."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from partwise.cli.process import quick_process
from partwise.schemas.errors import PartwiseError

SECTIONS = {
    "Learn and classify files": ["modelling", "discovering"],
    "Run the stream": ["streaming"],
    "Review": ["reviewing"],
    "Retrain": ["retraining"],
    "Find parts": ["searching"],
}
"""The modules whose `COMMANDS` come under each title."""


def _commands(*titles: str) -> Iterator[click.Command]:
    """Imports each module only once it is reached."""
    for title in titles:
        for module in SECTIONS[title]:
            yield from import_module(f"partwise.cli.{module}").COMMANDS


class _CommandsByName(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        for command in _commands(*SECTIONS):
            if command.name == name:
                return command
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (str(command.name) for command in _commands(*SECTIONS))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Partwise(click.Group):
    """Lists commands by section, and prints expected errors as one message."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title in SECTIONS:
            with formatter.section(title):
                formatter.write_dl(
                    [(str(each.name), each.get_short_help_str(200)) for each in _commands(title)]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not (args[0] in self.commands or ctx.resilient_parsing):
            import difflib

            for name in difflib.get_close_matches(args[0], self.commands, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {name!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (PartwiseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Partwise,
    commands=_CommandsByName(),
    epilog="Start with `partwise demo`. `partwise COMMAND --help` lists a command's options.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="partwise")
def main() -> None:
    """Learn a parts taxonomy, then classify files or a Kafka stream into Postgres."""


def run() -> None:
    """`main`, in a process of its own."""
    with quick_process():
        main(prog_name="partwise")
