"""The model store: versions in a folder or an object store, and a pointer to the current one.

    current                          the name of one version
    versions/VERSION/manifest.json   taxonomy, settings and the checksums of the other files
    versions/VERSION/classifier.safetensors
    vectors/VERSION.safetensors      shared by every version that uses these word vectors
    labels/DIGEST.parquet            the labelled rows, with their permanent hold-out

Nothing refers to a version until `current` is replaced, so publishing is one step.
"""

import hashlib
import os
import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from partwise.models.classifier.model import Model
from partwise.schemas.errors import ModelError
from partwise.store import model_format
from partwise.store.model_format import Manifest, StoredFile

if TYPE_CHECKING:
    from partwise.models.training.trainer import Trained

_VERSION = re.compile(r"\w[\w.-]{0,99}")


class ModelStore:
    def __init__(self, location: str | Path) -> None:
        import fsspec

        # An object store's address may hold a key, and this is shown in messages.
        self.location = re.sub(r"(?<=://)[^/]*@", "", str(location))
        try:
            self._files, root = fsspec.url_to_fs(str(location), use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise ModelError(f"Cannot open the model store {self.location}: {error}") from error
        self._root = root.rstrip("/")

    def create(self) -> None:
        """Make the store's folder, so that a wrong location fails before training starts."""
        try:
            self._files.makedirs(self._root, exist_ok=True)
        except OSError as error:
            raise ModelError(f"Cannot make the model store {self.location}: {error}") from error

    def current_version(self) -> str:
        if not self._files.exists(f"{self._root}/current"):
            raise ModelError(
                f"There is no model in {self.location}. "
                f"Make one with: partwise train FILE --model {self.location}"
            )
        return self._read("current").decode(errors="replace").strip()

    def load(self, version: str | None = None) -> Model:
        """The current version, or the one named. Every file is checked against its checksum."""
        manifest = self._manifest(version)
        classifier, vectors = self._checked(manifest.classifier), self._checked(manifest.vectors)
        return model_format.decode_model(manifest, classifier, vectors)

    def labelled_rows(self, version: str | None = None) -> pa.Table:
        """The table of parts behind a version, with the `RESERVED` column."""
        import pyarrow.parquet

        content = self._checked(self._manifest(version).labels)
        return pyarrow.parquet.read_table(pa.BufferReader(content))

    def publish(self, trained: "Trained") -> str:
        """Store a version and make it the current one."""
        return self.publish_model(trained.model, trained.labelled_rows)

    def publish_model(self, model: Model, labelled_rows: pa.Table) -> str:
        import pyarrow.parquet

        rows = pa.BufferOutputStream()
        pyarrow.parquet.write_table(labelled_rows, rows, compression="zstd")
        labels = rows.getvalue().to_pybytes()
        folder = f"versions/{model.version}"
        manifest = model_format.describe(
            model,
            self._write(f"{folder}/classifier.safetensors", model_format.encode_classifier(model)),
            self._write(
                f"vectors/{model.vectors_version}.safetensors", model_format.encode_vectors(model)
            ),
            self._write(f"labels/{_checksum(labels)[:16]}.parquet", labels),
        )
        self._write(f"{folder}/manifest.json", model_format.encode_manifest(manifest))
        self._write("current", f"{model.version}\n".encode())
        return model.version

    def keep_report(self, version: str, name: str, content: bytes) -> str:
        """Store a file that describes a version, and say where it is."""
        return (
            f"{self.location.rstrip('/')}/{self._write(f'versions/{version}/{name}', content).path}"
        )

    def _manifest(self, version: str | None) -> Manifest:
        version = version or self.current_version()
        if not _VERSION.fullmatch(version):
            raise ModelError(f"{version[:40]!r} in {self.location} is not the name of a version.")
        content = self._read(f"versions/{version}/manifest.json")
        return model_format.decode_manifest(content, f"Model {version} in {self.location}")

    def _checked(self, file: StoredFile) -> bytes:
        content = self._read(file.path)
        if _checksum(content) != file.sha256:
            raise ModelError(
                f"{file.path} in {self.location} is truncated or damaged: its checksum is wrong. "
                "Copy it again, or train again."
            )
        return content

    def _read(self, path: str) -> Any:
        try:
            return self._files.cat_file(f"{self._root}/{path}")
        except OSError as error:
            raise ModelError(f"Cannot read {path} in {self.location}: {error}") from error

    def _write(self, path: str, content: bytes) -> StoredFile:
        """Readers see the old file or the new one, never part of either."""
        target = f"{self._root}/{path}"
        partial = f"{target}.{secrets.token_hex(4)}.partial"
        try:
            self._files.makedirs(target.rpartition("/")[0], exist_ok=True)
            with self._files.open(partial, "wb") as file:
                file.write(content)
                if getattr(self._files, "local_file", False):
                    file.flush()
                    os.fsync(file.fileno())
            self._files.mv(partial, target)
        except OSError as error:
            raise ModelError(f"Cannot write {path} in {self.location}: {error}") from error
        return StoredFile(path, _checksum(content))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
