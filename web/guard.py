"""Decides which requests reach the app: who may ask, from which site, and how much."""

import base64
import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8_000_000

_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, password: str | None) -> None:
        self._app = app
        self._password = password

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(scope, Headers(scope=scope))):
            status, detail = refusal
            challenge = {"WWW-Authenticate": 'Basic realm="partwise", charset="UTF-8"'}
            app = JSONResponse({"detail": detail}, status, challenge if status == 401 else None)
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        if scope["path"] == "/healthz":
            return None
        if self._password is None:
            # Another site can point its own name at 127.0.0.1, and would then be the same origin.
            if not is_loopback(_host_name(headers.get("host", ""))):
                return 403, "Without a password, this server answers only to localhost."
        elif not hmac.compare_digest(_given_password(headers), self._password.encode()):
            return 401, "Give the password, with any user name, or as a bearer token."
        if b"%00" in scope["query_string"]:
            return 400, "The address holds a NUL character."
        if scope["method"] in ("GET", "HEAD"):
            return None
        if _is_from_another_site(headers):
            return 403, "Other web sites cannot post here."
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdecimal():
            return 411, "Send a Content-Length."
        if int(length) > MAX_BODY_BYTES:
            return 413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes."
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _given_password(headers: Headers) -> bytes:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.encode("latin-1")
    try:
        return base64.b64decode(given).partition(b":")[2]
    except ValueError:
        return b""


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers send at least one of these headers with a POST, and pages cannot set them."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
