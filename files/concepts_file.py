"""Reads named concepts from TOML: `aerodynamic = ["fairing", "spoiler"]`, one to a line."""

import tomllib
from pathlib import Path

import msgspec

from partwise.schemas.errors import InputError

_MOST_BYTES = 1_000_000


def read_concepts(path: Path | str) -> dict[str, tuple[str, ...]]:
    with Path(path).open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path}: A file of concepts may have {_MOST_BYTES:,} bytes.")
    try:
        return msgspec.convert(tomllib.loads(data.decode("utf-8-sig")), dict[str, tuple[str, ...]])
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(
            f'{path}: Each line must be like: aerodynamic = ["fairing", "spoiler"] ({error}).'
        ) from None
