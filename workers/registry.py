"""Fetches schemas from a Schema Registry, and tells an unknown schema from an outage."""

import base64
import http.client
import ssl
import time
import urllib.error
import urllib.request
from functools import lru_cache
from urllib.parse import quote
from uuid import UUID

import msgspec

from partwise.schemas.errors import ServiceError, Unavailable
from partwise.schemas.event_reader import BadEvent
from partwise.schemas.formats.avro import AvroReader
from partwise.schemas.formats.framing import SchemaId, ToJson
from partwise.schemas.settings import RegistrySettings
from partwise.workers.tls import tls_context

_TIMEOUT_SECONDS = 5
_MOST_BYTES = 2_000_000
_MOST_REFERENCES = 100
_CACHED = 256
_DOUBT_SECONDS = 30
"""How long a schema that was not found stays so, without asking again."""
# No such subject, version or schema. A bare 404 is from a proxy or a wrong path.
_NOT_REGISTERED = (40401, 40402, 40403)


class _Reference(msgspec.Struct, frozen=True):
    subject: str
    version: int


class _Schema(msgspec.Struct, rename="camel"):
    schema: str
    schema_type: str | None = None
    references: list[_Reference] | None = None


class _Refusal(msgspec.Struct):
    error_code: int


class Registry:
    """For one thread at a time."""

    def __init__(self, settings: RegistrySettings) -> None:
        self._servers = settings.servers
        self._authorization = _authorization(settings)
        files = (settings.ca, settings.certificate, settings.key)
        self._tls = tls_context("the registry", *files, settings.key_password)
        self._known = lru_cache(_CACHED)(self._load)
        self._unusable: dict[SchemaId, tuple[float, str]] = {}

    def find_schema(self, schema_id: SchemaId) -> ToJson:
        """Raises `BadEvent` only on the registry's own word, and `Unavailable` in an outage."""
        until, detail = self._unusable.get(schema_id, (0, ""))
        if time.monotonic() >= until:
            try:
                return self._known(schema_id)
            except BadEvent as error:
                detail = f"Schema {schema_id}: {error}"
            if len(self._unusable) >= _CACHED:
                self._unusable.clear()
            self._unusable[schema_id] = (time.monotonic() + _DOUBT_SECONDS, detail)
        raise BadEvent("unknown_schema", detail)

    def _load(self, schema_id: SchemaId) -> ToJson:
        found = self._get(f"schemas/{'guids' if type(schema_id) is UUID else 'ids'}/{schema_id}")
        if found.schema_type == "JSON":
            return bytes
        if found.schema_type not in (None, "AVRO"):
            raise BadEvent("unknown_schema", f"It is {found.schema_type}, not Avro or JSON.")
        return AvroReader(self._texts(found, set())).to_json

    def _texts(self, found: _Schema, seen: set[_Reference]) -> list[str]:
        texts = []
        for reference in found.references or ():
            if reference not in seen:
                seen.add(reference)
                if len(seen) > _MOST_REFERENCES:
                    raise BadEvent("unknown_schema", f"It has over {_MOST_REFERENCES} references.")
                subject = quote(reference.subject, safe="")
                path = f"subjects/{subject}/versions/{reference.version}?deleted=true"
                texts += self._texts(self._get(path), seen)
        return [*texts, found.schema]

    def _get(self, path: str) -> _Schema:
        """One server may lag behind the others, so each is asked before giving up."""
        failures: list[Unavailable | BadEvent] = []
        for server in list(self._servers):
            try:
                found = self._ask(server, path)
            except (Unavailable, BadEvent) as error:
                failures.append(error)
            else:
                self._servers.sort(key=server.__ne__)
                return found
        raise max(failures, key=lambda error: isinstance(error, BadEvent))

    def _ask(self, server: str, path: str) -> _Schema:
        request = urllib.request.Request(f"{server}/{path}")
        request.add_header("Accept", "application/vnd.schemaregistry.v1+json, application/json")
        if self._authorization:
            request.add_unredirected_header("Authorization", self._authorization)
        name = f"Schema Registry {server}"
        try:
            status, body = self._exchange(request)
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise ServiceError(f"{name}: {cause.verify_message}. See --registry-ca.") from None
            raise Unavailable(f"{name}: {cause}") from None
        if status in (401, 403):
            raise ServiceError(f"{name} refused the credentials for {path} (HTTP {status}).")
        if len(body) > _MOST_BYTES:
            raise BadEvent("unknown_schema", f"It is over {_MOST_BYTES:,} bytes.")
        try:
            if status == 200:
                return msgspec.json.decode(body, type=_Schema)
            if msgspec.json.decode(body, type=_Refusal).error_code in _NOT_REGISTERED:
                raise BadEvent("unknown_schema", f"The registry has no {path}.")
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            pass
        raise Unavailable(f"{name} gave no schema for {path} (HTTP {status}).")

    def _exchange(self, request: urllib.request.Request) -> tuple[int, bytes]:
        try:
            response = urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS, context=self._tls)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read(_MOST_BYTES + 1)


def _authorization(settings: RegistrySettings) -> str | None:
    if settings.token:
        return f"Bearer {settings.token}"
    if settings.username:
        pair = f"{settings.username}:{settings.password or ''}"
        return f"Basic {base64.b64encode(pair.encode()).decode()}"
    return None
