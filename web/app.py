"""The HTTP API and its pages, as one ASGI app."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from partwise.catalogue.search.upkeep import keep_search_current
from partwise.schemas.errors import InputError, PartwiseError
from partwise.schemas.settings import DatabaseSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.pool import Pool
from partwise.web import pages, parts, review, search
from partwise.web.bodies import SCHEMAS
from partwise.web.guard import Guard
from partwise.web.upkeep import Upkeep


def create_app(
    database: DatabaseSettings, store: ModelStore | None = None, password: str | None = None
) -> FastAPI:
    """Without a password, the app answers only requests that are addressed to loopback."""
    with closing(Database(database)) as connection:
        migrate(connection)
    pool, upkeep = Pool(database), Upkeep(database, store)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        for job in (upkeep.run, partial(keep_search_current, database)):
            threading.Thread(target=job, args=[stop], name="upkeep", daemon=True).start()
        with closing(pool):
            yield
            stop.set()

    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="partwise",
        version="1",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        responses={"4XX": {"description": "Bad input. `detail` is a sentence on the cause."}},
        exception_handlers={PartwiseError: _explain, RequestValidationError: _name_parameter},
    )
    app.state.pool = pool
    app.add_middleware(Guard, password=password)
    # An editable install links each file.
    app.mount(
        "/static", StaticFiles(directory=Path(__file__).parent / "static", follow_symlink=True)
    )
    app.add_api_route("/healthz", lambda: "ok", include_in_schema=False)
    app.include_router(pages.router)
    app.include_router(review.router(pool, upkeep))
    app.include_router(parts.router(pool, upkeep))
    app.include_router(search.router(database))
    app.openapi().setdefault("components", {}).setdefault("schemas", {}).update(SCHEMAS)
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400 if isinstance(error, InputError) else 503)


async def _name_parameter(_: Request, error: RequestValidationError) -> JSONResponse:
    faults = (f"Parameter {fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
    return JSONResponse({"detail": " ".join(faults)}, 400)
