"""What the accuracy and speed benchmarks share: arguments, and tables as Markdown and JSON."""

import argparse
import dataclasses
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

PARTWISE = (sys.executable, "-m", "partwise.cli")

Row = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Section:
    title: str
    rows: list[Row]

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        lines = [columns, ["---"] * len(columns)]
        lines += [[_cell(row.get(column)) for column in columns] for row in self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else str(value)


def argument_parser(description: str | None, sections: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="holds electronics/, products/ and purchases/")
    parser.add_argument("work", type=Path, help="a folder for models, caches and results")
    parser.add_argument(
        "--section", choices=list(sections), action="append", help="repeatable; default: all"
    )
    return parser


def peers_environment() -> dict[str, str]:
    """The variables under which another Python can run `-m peers.NAME` from any folder."""
    return os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parent)}


def publish(section: Section, json_path: Path) -> None:
    """Print the table, and keep its figures as JSON."""
    print(section.markdown(), flush=True)
    json_path.parent.mkdir(parents=True, exist_ok=True)
    json_path.write_text(json.dumps(dataclasses.asdict(section), indent=2) + "\n")
