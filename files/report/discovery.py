"""The groups, their map and any decision trees, as one page that needs no network."""

from pathlib import Path

from partwise.files.report import discovery_report
from partwise.schemas.discovery import Discovery


def write_discovery_report(discovery: Discovery, html_path: Path) -> None:
    discovery_report(discovery).write(html_path)
