"""The options that commands of every kind share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from partwise.schemas.errors import InputError

Command = Callable[..., Any]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def setting(name: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that can also be given as `PARTWISE_<NAME>`."""
    if isinstance(attributes.get("type"), click.IntRange):
        attributes.setdefault("metavar", "N")
    return click.option(f"--{name.replace('_', '-')}", envvar=variable(name), **attributes)


def variable(name: str) -> str:
    return f"PARTWISE_{name.upper()}"


model_option = setting("model", required=True, metavar="DIR", help="The model store.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def spare_inputs(output: Path | None, *inputs: Path | None) -> None:
    """Refuse an output that would replace an input, under any name or link."""
    if output and output.exists() and any(map(output.samefile, filter(None, inputs))):
        raise InputError(f"{output} is an input, and would be replaced. Name the output otherwise.")
