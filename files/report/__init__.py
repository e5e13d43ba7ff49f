"""Reports: each is one HTML page that needs no network, with the same figures as JSON."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import jinja2
import msgspec

from partwise.files.writer import replacing
from partwise.schemas.discovery import Discovery
from partwise.schemas.evaluation import Evaluation


class Report(NamedTuple):
    page: bytes
    figures: bytes

    def write(self, html_path: Path) -> None:
        with replacing(html_path) as html, replacing(figures_path(html_path)) as data:
            html.write(self.page)
            data.write(self.figures)


def figures_path(html_path: Path) -> Path:
    return html_path.with_suffix(".json")


def evaluation_report(evaluation: Evaluation) -> Report:
    scripts = ("figures.js", "categories.js", "confusions.js")
    return _rendered(evaluation, "page.html", (), scripts)


def discovery_report(discovery: Discovery) -> Report:
    scripts = ("discovery_groups.js", "discovery_tree.js")
    return _rendered(discovery, "discovery.html", ("discovery.css",), scripts)


def _rendered(
    report: msgspec.Struct, template: str, styles: Sequence[str], scripts: Sequence[str]
) -> Report:
    figures = msgspec.json.encode(report)
    script = "\n".join(map(_asset, ("charts.js", *scripts)))
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template(template).render(
        report=report,
        # Without "<", no text in the figures can end their script element.
        figures=figures.decode().replace("<", "\\u003c"),
        style="\n".join(map(_asset, ("page.css", *styles))),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Report(page.encode(), figures)


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")
