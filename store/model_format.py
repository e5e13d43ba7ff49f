"""A model as bytes: arrays in safetensors and a JSON manifest, so loading runs no stored code."""

import hashlib
from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from partwise.models.text.version import SCANNER_VERSION
from partwise.schemas.errors import ModelError
from partwise.schemas.taxonomy import Category, Taxonomy
from partwise.store.model_arrays import encode_arrays

if TYPE_CHECKING:
    from partwise.models.classifier.model import Model

FORMAT = 1


class StoredFile(msgspec.Struct, frozen=True):
    path: Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*(/\w[\w.-]*)*$")]
    sha256: str


class Manifest(msgspec.Struct, frozen=True):
    version: str
    scanner: int
    fields: tuple[str, ...]
    filled: tuple[str, ...]
    beta: float
    precision: float | None
    classifier: StoredFile
    vectors: StoredFile
    labels: StoredFile
    taxonomy: list[Category]


class _Envelope(msgspec.Struct, frozen=True):
    """What every format has, so that a release can tell a newer model from a damaged one."""

    format: int
    sha256: str = ""
    model: Any = None


def describe(
    model: "Model", classifier: StoredFile, vectors: StoredFile, labels: StoredFile
) -> Manifest:
    settings = (model.fields, model.filled, model.beta, model.precision)
    files = (classifier, vectors, labels)
    return Manifest(model.version, SCANNER_VERSION, *settings, *files, list(model.taxonomy))


def encode_manifest(manifest: Manifest) -> bytes:
    envelope = _Envelope(FORMAT, _digest(manifest), manifest)
    return msgspec.json.format(msgspec.json.encode(envelope), indent=1)


def decode_manifest(content: bytes, name: str) -> Manifest:
    try:
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.format > FORMAT:
            raise ModelError(
                f"{name} has the newer format {envelope.format}; this release reads up to "
                f"{FORMAT}. Upgrade partwise."
            )
        manifest = msgspec.convert(envelope.model, Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{name} has a truncated or damaged manifest: {error}") from error
    if manifest.scanner > SCANNER_VERSION:
        raise ModelError(f"{name} needs the newer scanner {manifest.scanner}. Upgrade partwise.")
    if _digest(envelope.model) != envelope.sha256:
        raise ModelError(f"{name} has a damaged manifest: its checksum is wrong.")
    return manifest


def encode_classifier(model: "Model") -> bytes:
    own = {name: getattr(model, name) for name in ("calibration", "thresholds", "examples")}
    arrays = own | _arrays(model.weights, "weights.") | _arrays(model.held_out, "held_out.")
    if precedents := arrays.pop("weights.precedents"):
        arrays |= _arrays(precedents, "precedents.")
    return encode_arrays(arrays)


def encode_vectors(model: "Model") -> bytes:
    return encode_arrays(_arrays(model.word_vectors, ""))


def decode_model(manifest: Manifest, files: Iterable[dict[str, Any]]) -> "Model":
    """`files` are the classifier's arrays and the vectors', which can load while numba does."""
    from partwise.models.classifier.model import Model
    from partwise.models.classifier.precedents import Precedents
    from partwise.models.classifier.thresholds import HeldOut
    from partwise.models.classifier.weights import Weights
    from partwise.models.text.vectors import WordVectors

    arrays, vectors = files
    precedents = _named(arrays, "precedents.")
    weights = _named(arrays, "weights.")
    return Model(
        version=manifest.version,
        taxonomy=Taxonomy(manifest.taxonomy),
        fields=manifest.fields,
        filled=manifest.filled,
        weights=Weights(**weights, precedents=Precedents(**precedents) if precedents else None),
        calibration=arrays["calibration"],
        thresholds=arrays["thresholds"],
        beta=manifest.beta,
        precision=manifest.precision,
        examples=arrays["examples"],
        held_out=HeldOut(**_named(arrays, "held_out.")),
        word_vectors=WordVectors(**vectors),
    )


def _arrays(record: Any, prefix: str) -> dict[str, Any]:
    return {prefix + member.name: getattr(record, member.name) for member in fields(record)}


def _named(arrays: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _digest(manifest: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(manifest, order="sorted")).hexdigest()
