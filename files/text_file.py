"""A text file as UTF-8, read by lines or by blocks from any position."""

import codecs
import contextlib
import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from partwise.schemas.errors import InputError

MAX_LINE_CHARACTERS = 8_000_000
SAMPLE_BYTES = 1 << 20


class TextFile:
    """UTF-8, UTF-16 or Windows-1252, unless the user names another encoding.

    A position counts the bytes of the text in UTF-8, after any byte-order mark.
    """

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._encoding = encoding or _encoding_of(path)
        guessed = self._encoding == "cp1252" and not encoding
        self.notes = ("Read as Windows-1252; --encoding names another.",) if guessed else ()
        with self._decoding(), path.open(encoding=self._encoding, newline="") as text:
            if codecs.lookup(self._encoding).name != "utf-8":
                self._folder = tempfile.TemporaryDirectory(prefix="partwise-")
                path = Path(self._folder.name, "utf-8")
                with path.open("w", encoding="utf-8", newline="") as copy:
                    shutil.copyfileobj(text, copy)
        self._path = path
        self._start = 0
        if self.read(0, 3) == codecs.BOM_UTF8:
            self._start = 3

    def read(self, position: int, size: int) -> bytes:
        with self._path.open("rb") as file:
            file.seek(self._start + position)
            return file.read(size)

    def lines(self, position: int = 0) -> Iterator[str]:
        """Lines with their ends as they are."""
        with self._decoding(), io.TextIOWrapper(self._path.open("rb"), "utf-8", newline="") as text:
            text.buffer.seek(self._start + position)
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"A line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters."
                    )
                yield line

    @contextlib.contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except LookupError:
            raise InputError(f"--encoding {self._encoding} is not a known encoding.") from None
        except UnicodeError as error:
            raise InputError(
                f"It is not {self._encoding} text throughout. Save it as UTF-8, "
                "or name its encoding, as in --encoding cp1252."
            ) from error


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(SAMPLE_BYTES)
    end = len(head)
    while len(head) == SAMPLE_BYTES and end and head[end - 1] > 127:
        end -= 2  # A sample must not stop inside a character.
    # Part descriptions look like noise to the library's judge of prose, so it gets next to no
    # text to judge: the first of these encodings that can decode the sample wins.
    match = from_bytes(
        head[:end], steps=1, chunk_size=1, threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None:
        raise InputError(
            "It is not text in UTF-8, UTF-16 or Windows-1252, nor an Excel or Parquet file. "
            "Name any other encoding with --encoding."
        )
    return match.encoding
