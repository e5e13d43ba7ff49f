"""JSON bodies as msgspec types, so that the API and the topics share one definition of each."""

from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Depends, HTTPException, Request, Response

from partwise.schemas.errors import InputError

T = TypeVar("T")

SCHEMAS: dict[str, Any] = {}
"""The components that `documented` has referred to."""


async def _raw_body(request: Request) -> bytes:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send the body as application/json.")
    return await request.body()


Body = Annotated[bytes, Depends(_raw_body)]


def read(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body cannot be read: {error}"[:300]) from None


def reply(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")


def documented(*, takes: Any = None, gives: Any) -> dict[str, Any]:
    """A route's `openapi_extra`."""

    def content(kind: Any) -> dict[str, Any]:
        (schema,), used = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}"
        )
        SCHEMAS.update(used)
        return {"content": {"application/json": {"schema": schema}}}

    body = {"requestBody": {"required": True} | content(takes)} if takes else {}
    return body | {"responses": {"200": content(gives)}}
