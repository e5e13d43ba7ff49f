"""The API for search, similar parts and where-used, and the search page."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, FastAPI, HTTPException, Query, Request, Response

from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.similar import UnknownPart, similar_parts
from partwise.catalogue.search.where_used import where_used
from partwise.models.search.vocabulary import Link
from partwise.schemas.bom import WhereUsed
from partwise.schemas.errors import InputError, PartwiseError
from partwise.schemas.search import MAX_PAGE, Hit, Page
from partwise.schemas.settings import DatabaseSettings
from partwise.schemas.taxonomy import SEPARATOR, split_path
from partwise.web.bodies import documented, reply
from partwise.web.pages import render

_PAGE = 25

Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]


def router(database: DatabaseSettings) -> APIRouter:
    """Expects the app to run `keep_search_current`."""
    catalogue = CatalogueSearch(database, tended=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with catalogue:
            yield

    routes = APIRouter(tags=["Search"], lifespan=lifespan)

    @routes.get("/api/search", openapi_extra=documented(gives=Page))
    def search(
        q: str, category: str | None = None, offset: Offset = 0, limit: Limit = 20
    ) -> Response:
        """Parts that match a query, best first, with the reasons and category facets."""
        return reply(catalogue.search(q, category=category, offset=offset, limit=limit))

    @routes.get("/api/similar", openapi_extra=documented(gives=Page))
    def similar(
        id: str,
        source: str = "",
        q: str | None = None,
        category: str | None = None,
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> Response:
        """The parts most like one, among those that match any query and category."""
        try:
            page = similar_parts(
                catalogue, id, source=source, where=q, category=category, offset=offset, limit=limit
            )
        except UnknownPart as error:
            raise HTTPException(404, str(error)) from None
        return reply(page)

    @routes.get("/api/where-used", openapi_extra=documented(gives=WhereUsed))
    def products_using(q: str) -> Response:
        """The products whose bills of materials hold parts that match a query."""
        return reply(where_used(catalogue, q))

    @routes.get("/api/synonyms", openapi_extra=documented(gives=list[Link]))
    def synonyms(word: Annotated[str | None, Query(max_length=100)] = None) -> Response:
        """The spellings that search has learned, of one word or of all."""
        return reply(catalogue.synonyms(word)[0])

    @routes.get("/search", include_in_schema=False)
    def search_page(
        request: Request,
        q: str = "",
        category: str = "",
        like: str = "",
        source: str = "",
        offset: Offset = 0,
    ) -> Response:
        asked = {"q": q.strip(), "category": category, "like": like, "source": source}
        page, problem, looser = None, None, []
        try:
            if like:
                page = similar_parts(
                    catalogue,
                    like,
                    source=source,
                    where=asked["q"] or None,
                    category=category,
                    offset=offset,
                    limit=_PAGE,
                )
            elif asked["q"]:
                page = catalogue.search(asked["q"], category=category, offset=offset, limit=_PAGE)
                if not page.total:
                    looser = catalogue.looser(asked["q"], category=category)
        except PartwiseError as error:
            problem = error

        def link(**changes: str | int) -> str:
            return "/search?" + urlencode({k: v for k, v in {**asked, **changes}.items() if v})

        levels = split_path(category)
        response = render(
            request,
            "search.html",
            **asked,
            page=page,
            problem=problem,
            looser=looser,
            offset=offset,
            size=_PAGE,
            trail=[(name, SEPARATOR.join(levels[: at + 1])) for at, name in enumerate(levels)],
            link=link,
            marked=_marked,
            last_level=lambda path: split_path(path)[-1],
        )
        if problem:
            response.status_code = 400 if isinstance(problem, InputError) else 503
        return response

    return routes


def _marked(hit: Hit, field: str) -> Iterator[tuple[str, bool]]:
    """A field's text in pieces, each with whether it matched."""
    text, done = getattr(hit, field) or "", 0
    for start, end in sorted((r.start, r.end) for r in hit.reasons if r.field == field):
        start = max(start, done)
        yield text[done:start], False
        done = max(end, done)
        yield text[start:done], True
    yield text[done:], False
