"""The options that commands of every kind share."""

from pathlib import Path

import click

from partwise.cli.service_options import setting
from partwise.schemas.errors import InputError

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

model_option = setting("model", required=True, metavar="DIR", help="The model store.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def spare_inputs(output: Path | None, *inputs: Path | None) -> None:
    """Refuse an output that would replace an input, under any name or link."""
    if output and output.exists() and any(map(output.samefile, filter(None, inputs))):
        raise InputError(f"{output} is an input, and would be replaced. Name the output otherwise.")
