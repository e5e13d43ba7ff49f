"""The groups, their map and any decision trees, as one page that needs no network."""

from pathlib import Path

from partwise.files.report import write_page
from partwise.schemas.discovery import Discovery

_SCRIPTS = ("charts.js", "discovery_groups.js", "discovery_tree.js")


def write_discovery_report(discovery: Discovery, html_path: Path) -> None:
    write_page(discovery, html_path, "discovery.html", ("page.css", "discovery.css"), _SCRIPTS)
