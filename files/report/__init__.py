"""An evaluation as one HTML page that needs no network, with the same figures as JSON."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import jinja2
import msgspec

from partwise.files.writer import replacing
from partwise.schemas.errors import InputError
from partwise.schemas.evaluation import Evaluation

_SCRIPTS = ("charts.js", "figures.js", "categories.js", "confusions.js")


def write_report(evaluation: Evaluation, html_path: Path) -> None:
    """Write the page, and the figures beside it under the same name with `.json`."""
    if html_path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML page; end the name {html_path} in .html.")
    write_page(evaluation, html_path, "page.html", ("page.css",), _SCRIPTS)


def write_page(
    report: msgspec.Struct,
    html_path: Path,
    template: str,
    styles: Sequence[str],
    scripts: Sequence[str],
) -> None:
    """Any report, from the files of this package that are named."""
    figures = msgspec.json.encode(report)
    script = "\n".join(map(_asset, scripts))
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = templates.from_string(_asset(template)).render(
        report=report,
        # Without "<", no text in the figures can end their script element.
        figures=figures.decode().replace("<", "\\u003c"),
        style="\n".join(map(_asset, styles)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(html_path) as html, replacing(html_path.with_suffix(".json")) as data:
        html.write(page.encode())
        data.write(figures)


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")
