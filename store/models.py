"""The model store: versions in a folder or an object store, and a pointer to the current one.

    current                          the name of one version
    current.lock                     there only while `current` is being replaced
    versions/VERSION/manifest.json   taxonomy, settings and the checksums of the other files
    versions/VERSION/classifier.safetensors
    versions/VERSION/record.json     where it came from, and what became of it
    vectors/VERSION.safetensors      shared by every version that uses these word vectors
    labels/DIGEST.parquet            the original labels, by category id, and their hold-out

Nothing refers to a version until `current` is replaced, so publishing is one step.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from numpy.typing import NDArray

from partwise.schemas.errors import ModelError
from partwise.schemas.parts import CATEGORY
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.store import model_format
from partwise.store.model_arrays import decode_arrays
from partwise.store.model_files import ModelFiles
from partwise.store.model_format import Manifest, StoredFile
from partwise.store.model_records import Record, expendable

if TYPE_CHECKING:
    from partwise.models.classifier.model import Model
    from partwise.models.training.trainer import Trained

_VERSION = re.compile(r"\w[\w.-]{0,99}")
_ABANDONED_AFTER = timedelta(days=1)


class ModelStore:
    def __init__(self, location: str | Path) -> None:
        self.address = str(location)
        self._files = ModelFiles(self.address)
        self.location = self._files.location
        """The address without any credentials."""

    def create(self) -> None:
        """Make the store's folder, so that a wrong location fails before training starts."""
        self._files.create()

    def current_version(self) -> str:
        if not self._files.exists("current"):
            raise ModelError(
                f"There is no model in {self.location}. "
                f"Make one with: partwise train FILE --model {self.location}"
            )
        return self._files.read("current").decode(errors="replace").strip()

    def load(self, version: str | None = None) -> "Model":
        """The current version, or the one named. Every file is checked against its checksum."""
        manifest = self._manifest(version)
        with ThreadPoolExecutor(1) as thread:
            files = thread.map(
                lambda file: decode_arrays(self._checked(file)),
                (manifest.classifier, manifest.vectors),
            )
            return model_format.decode_model(manifest, files)

    def labelled_rows(self, version: str | None = None) -> pa.Table:
        """The parts given to `train`, with `RESERVED`, labelled in this version's taxonomy."""
        import pyarrow.parquet

        manifest = self._manifest(version)
        taxonomy, merged = Taxonomy(manifest.taxonomy), self.record(manifest.version).merged

        def name(category_id: str) -> str | None:
            index = taxonomy.find_id(merged.get(category_id, category_id))
            return None if index == NO_CATEGORY else taxonomy.names[index]

        rows = pyarrow.parquet.read_table(pa.BufferReader(self._checked(manifest.labels).data))
        return _relabelled(rows, name)

    def taxonomy(self, version: str | None = None) -> Taxonomy:
        """Quicker than loading the version."""
        return Taxonomy(self._manifest(version).taxonomy)

    def categories(self) -> tuple[Taxonomy, dict[str, str]]:
        """The current taxonomy and the ids merged into it; empty if no version can be read."""
        try:
            return self.taxonomy(), self.record(self.current_version()).merged
        except ModelError:
            return Taxonomy([]), {}

    def labels_digest(self, version: str) -> str:
        """The same for all versions that descend from one run of `train`."""
        return self._manifest(version).labels.sha256

    def publish(self, trained: "Trained") -> str:
        """Store a version and make it the current one."""
        return self.publish_model(trained.model, trained.labelled_rows)

    def publish_model(self, model: "Model", labelled_rows: pa.Table) -> str:
        import pyarrow.parquet

        def category_id(label: str) -> str | None:
            index = model.taxonomy.find(label)
            return None if index == NO_CATEGORY else model.taxonomy[index].id

        rows, by_id = pa.BufferOutputStream(), _relabelled(labelled_rows, category_id)
        pyarrow.parquet.write_table(by_id, rows, compression="zstd")
        content = rows.getvalue().to_pybytes()
        labels = self._write(f"labels/{_checksum(content)[:16]}.parquet", content)
        previous = self.current_version() if self._files.exists("current") else None
        ids = {category.id for category in model.taxonomy}
        merges = self.categories()[1].items()
        record = Record(
            model.version,
            previous=None if previous == model.version else previous,
            merged={gone: kept for gone, kept in merges if kept in ids and gone not in ids},
        )
        self._store(model, record, labels)
        with self._files.locked("current.lock"):
            self._write("current", f"{model.version}\n".encode())
        return model.version

    def publish_remapped(self, model: "Model", based_on: str, merged: Mapping[str, str]) -> str:
        """Make current the version `based_on` under a changed taxonomy, with its labels.

        `merged` gives the surviving id for each id that is gone.
        """
        base = self.record(based_on)
        carried = {gone: merged.get(kept, kept) for gone, kept in base.merged.items()}
        record = replace(base, origin="taxonomy", note=f"{based_on}, under a changed taxonomy.")
        record = replace(record, revision=model.version, merged={**merged, **carried})
        self.switch(self.add(model, record, based_on), based_on)
        return model.version

    def add(self, model: "Model", record: Record, labels_of: str) -> Record:
        """Store a version without making it current. It shares the labelled rows of another."""
        return self._store(model, record, self._manifest(labels_of).labels)

    def switch(self, record: Record, expected: str) -> None:
        """Make a stored version current, unless the current one is no longer `expected`."""
        self.revise(record)
        with self._files.locked("current.lock"):
            if (current := self.current_version()) != expected:
                raise ModelError(
                    f"The current model in {self.location} changed meanwhile from {expected} to "
                    f"{current}, and was left as it is. Try again."
                )
            self._write("current", f"{record.version}\n".encode())

    def record(self, version: str) -> Record:
        """A version that was copied in without a record counts as made by `train`."""
        path = f"{self._folder(version)}/record.json"
        if not self._files.exists(path):
            return Record(version)
        try:
            return msgspec.json.decode(self._files.read(path), type=Record)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ModelError(f"{path} in {self.location} is damaged: {error}") from error

    def revise(self, record: Record) -> None:
        content = msgspec.json.format(msgspec.json.encode(record), indent=1)
        self._write(f"{self._folder(record.version)}/record.json", content)

    def records(self) -> list[Record]:
        """One for each stored version, oldest first."""
        versions = filter(self.has, self._version_folders())
        return sorted(map(self.record, versions), key=lambda each: (each.made_at, each.version))

    def has(self, version: str) -> bool:
        return self._files.exists(f"{self._folder(version)}/manifest.json")

    def prune(self) -> list[str]:
        """Delete and name the `expendable` versions, with the files that only they use."""
        records = self.records()
        gone = expendable(records, self.current_version())
        unused = self._shared_files(gone)
        try:
            unused -= self._shared_files([r.version for r in records if r.version not in gone])
        except ModelError:
            unused.clear()  # A version that this release cannot read may use any of them.
        # Names sort by time. A folder with no manifest is still being written, or never will be.
        long_ago = f"{datetime.now(UTC) - _ABANDONED_AFTER:%Y%m%d-%H%M%S}"
        abandoned = [v for v in self._version_folders() if v < long_ago and not self.has(v)]
        for path in [*map(self._folder, gone + abandoned), *unused]:
            self._files.delete(path)
        return gone

    def keep_report(self, version: str, name: str, content: bytes) -> str:
        """Store a file that describes a version, and say where it is."""
        path = f"versions/{version}/{name}"
        self._files.write(path, content)
        return f"{self.location.rstrip('/')}/{path}"

    def _store(self, model: "Model", record: Record, labels: StoredFile) -> Record:
        """The manifest comes last, so a version is either whole or not listed."""
        folder = self._folder(model.version)
        manifest = model_format.describe(
            model,
            self._write(f"{folder}/classifier.safetensors", model_format.encode_classifier(model)),
            self._write(
                f"vectors/{model.vectors_version}.safetensors", model_format.encode_vectors(model)
            ),
            labels,
        )
        record = replace(record, version=model.version, made_at=datetime.now(UTC))
        self.revise(record)
        self._write(f"{folder}/manifest.json", model_format.encode_manifest(manifest))
        return record

    def _shared_files(self, versions: list[str]) -> set[str]:
        manifests = map(self._manifest, versions)
        return {file.path for each in manifests for file in (each.vectors, each.labels)}

    def _version_folders(self) -> list[str]:
        return [name for name in self._files.names_in("versions") if _VERSION.fullmatch(name)]

    def _folder(self, version: str) -> str:
        if not _VERSION.fullmatch(version):
            raise ModelError(f"{version[:40]!r} in {self.location} is not the name of a version.")
        return f"versions/{version}"

    def _manifest(self, version: str | None) -> Manifest:
        version = version or self.current_version()
        if not self.has(version):
            raise ModelError(
                f"There is no model {version} in {self.location}. See: partwise models list"
            )
        content = self._files.read(f"{self._folder(version)}/manifest.json")
        return model_format.decode_manifest(content, f"Model {version} in {self.location}")

    def _checked(self, file: StoredFile) -> NDArray[np.uint8]:
        content = self._files.read_large(file.path)
        if _checksum(content.data) != file.sha256:
            raise ModelError(
                f"{file.path} in {self.location} is truncated or damaged: its checksum is wrong. "
                "Copy it again, or train again."
            )
        return content

    def _write(self, path: str, content: bytes) -> StoredFile:
        self._files.write(path, content)
        return StoredFile(path, _checksum(content))


def _relabelled(rows: pa.Table, relabel: Callable[[str], str | None]) -> pa.Table:
    labels = rows[CATEGORY].combine_chunks().dictionary_encode()
    changed = pa.array(map(relabel, labels.dictionary.to_pylist()), pa.string())
    return rows.set_column(
        rows.column_names.index(CATEGORY), CATEGORY, changed.take(labels.indices)
    )


def _checksum(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()
