"""How the peers turn a table's rows into lines of text."""

import re
from collections.abc import Callable

import pyarrow as pa

_WORD = re.compile(r"[^\W_]+(?:\.\d[^\W_]*)*|[%±℃]")

_PREFIXES = {
    "p": "pico",
    "n": "nano",
    "u": "micro",
    "µ": "micro",
    "μ": "micro",
    "m": "milli",
    "k": "kilo",
    "K": "kilo",
    "M": "mega",
    "G": "giga",
}
_UNITS = {
    "v": "volt",
    "vac": "volt ac",
    "vdc": "volt dc",
    "a": "ampere",
    "w": "watt",
    "f": "farad",
    "h": "henry",
    "hz": "hertz",
    "ω": "ohm",
    "ohm": "ohm",
    "ohms": "ohm",
    "s": "second",
    "m": "meter",
    "b": "byte",
    "bit": "bit",
    "db": "decibel",
    "℃": "celsius",
    "°c": "celsius",
    "%": "percent",
}
_QUANTITY = re.compile(
    rf"(?<![\w.])(\d+(?:\.\d+)?) ?([{''.join(_PREFIXES)}]?)((?i:{'|'.join(_UNITS)}))(?!\w)"
)


def plain_words(text: str) -> str:
    """Lower case without punctuation. Decimal points stay, so that `4.7uF` is one word."""
    return " ".join(_WORD.findall(text.lower()))


def published_cleaning(text: str) -> str:
    """Octopart's cleaning: also writes units in full, so `10uF` is `10 microfarad`."""
    return plain_words(_QUANTITY.sub(_in_full, text))


def _in_full(quantity: re.Match[str]) -> str:
    number, prefix, unit = quantity.groups()
    return f"{number} {_PREFIXES.get(prefix, '')}{_UNITS.get(unit.lower(), unit)} "


def lines(rows: pa.Table, clean: Callable[[str], str] = plain_words) -> list[str]:
    """One cleaned line per row, with all its columns joined."""
    columns = [column.to_pylist() for column in rows.columns]
    return [clean(" | ".join(filter(None, cells))) for cells in zip(*columns, strict=True)]
