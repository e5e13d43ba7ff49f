"""The HTML pages. Templates escape every value, and scripts write only text."""

from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)

router = APIRouter(include_in_schema=False)


def render(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(request=request, **context))


@router.get("/")
def review_page(request: Request) -> HTMLResponse:
    return render(request, "review.html")


@router.get("/part")
def part_page(request: Request, id: str = "", source: str = "") -> HTMLResponse:
    return render(request, "part.html", id=id, source=source)


@router.get("/api")
def api_page(request: Request) -> HTMLResponse:
    return render(request, "api.html", paths=request.app.openapi()["paths"])
