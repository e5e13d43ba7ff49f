"""The `partwise` command. Command modules import only click until a command runs."""

from typing import Any

import click

from partwise.cli import modelling, retraining, reviewing, searching, streaming
from partwise.schemas.errors import PartwiseError

SECTIONS: dict[str, list[click.Command]] = {
    "Learn and classify files": modelling.COMMANDS,
    "Run the stream": streaming.COMMANDS,
    "Review": reviewing.COMMANDS,
    "Retrain": retraining.COMMANDS,
    "Find parts": searching.COMMANDS,
}


class Partwise(click.Group):
    """Lists commands by section, and prints expected errors as one message."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(str(command.name), command.get_short_help_str(70)) for command in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (PartwiseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Partwise,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="partwise")
def main() -> None:
    """Learn a parts taxonomy, then classify files or a Kafka stream into Postgres."""
