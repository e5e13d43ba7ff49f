"""What searching files keeps on this machine: learned vocabularies, and people's guidance."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec
import pyarrow as pa

from partwise.models.search.evidence import WEIGHTS
from partwise.models.search.terms import text_column
from partwise.models.search.vocabulary import VOCABULARY_FORMAT, Vocabulary
from partwise.models.text.version import SCANNER_VERSION
from partwise.schemas.errors import InputError
from partwise.schemas.parts import DESCRIPTION, MPN
from partwise.schemas.search import Guidance

_MOST_KEPT = 32


class WordsFolder:
    """The folder `search` in `home`, which is by default the local stack's."""

    def __init__(self, home: Path | str | None = None) -> None:
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        self._folder = Path(home or os.environ.get("PARTWISE_HOME") or data / "partwise") / "search"
        self._guidance = self._folder / "guidance.json"

    def vocabulary(self, parts: pa.Table) -> Vocabulary:
        """Learned once for the same text. A cache that is damaged or read-only costs only time."""
        path = self._folder / f"{_fingerprint(parts)}.vocabulary"
        with contextlib.suppress(OSError, msgspec.DecodeError):
            return Vocabulary.decode(path.read_bytes())
        from partwise.models.search.learning import learn_vocabulary

        learned = learn_vocabulary([parts])
        with contextlib.suppress(OSError):
            self._write(path, learned.encode())
            kept = sorted(self._folder.glob("*.vocabulary"), key=os.path.getmtime)
            for old in kept[:-_MOST_KEPT]:
                old.unlink()
        return learned

    def guidance(self) -> Guidance:
        try:
            return msgspec.json.decode(self._guidance.read_bytes(), type=Guidance)
        except (FileNotFoundError, NotADirectoryError):
            return Guidance()
        except msgspec.DecodeError as error:
            raise InputError(f"{self._guidance} cannot be read: {error}") from None

    def revise(self, change: Callable[[Guidance], Guidance]) -> None:
        self._write(
            self._guidance, msgspec.json.format(msgspec.json.encode(change(self.guidance())))
        )

    def _write(self, path: Path, data: bytes) -> None:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
            draft.write(data)
        Path(draft.name).replace(path)


def _fingerprint(parts: pa.Table) -> str:
    digest = hashlib.sha256(repr((VOCABULARY_FORMAT, SCANNER_VERSION, WEIGHTS)).encode())
    for name in (DESCRIPTION, MPN):
        for buffer in pa.concat_arrays([text_column(parts, name).fill_null("")]).buffers()[1:]:
            digest.update(buffer or b"")
    return digest.hexdigest()[:32]
