"""fastText's supervised classifier, on one thread."""

import ctypes
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import fasttext
import pyarrow as pa

from peers.cleaning import lines

_LABEL = "__label__"
_M_PERTURB = -6


class FastText:
    """Keyword settings are those of `fasttext.train_supervised`."""

    def __init__(self, rows: pa.Table, labels: list[str], **settings: Any) -> None:
        self.model = train(rows, labels, settings)

    def predict(self, rows: pa.Table) -> tuple[list[str], list[float]]:
        return predict(self.model, rows)


def train(rows: pa.Table, labels: list[str], settings: dict[str, Any]) -> Any:
    tokens = {label: _LABEL + quote(label) for label in set(labels)}
    examples = [
        f"{tokens[label]} {line}\n" for label, line in zip(labels, lines(rows), strict=True)
    ]
    # fastText reads its file in order and never shuffles.
    random.Random(0).shuffle(examples)
    with tempfile.TemporaryDirectory() as folder, _zeroed_allocations():
        path = Path(folder, "train.txt")
        path.write_text("".join(examples), encoding="utf-8")
        return fasttext.train_supervised(str(path), thread=1, verbose=0, **settings)


def predict(model: Any, rows: pa.Table) -> tuple[list[str], list[float]]:
    names = {token: unquote(token.removeprefix(_LABEL)) for token in model.labels}
    tokens, probabilities = model.predict(lines(rows))
    return [names[best[0]] for best in tokens], [float(best[0]) for best in probabilities]


@contextmanager
def _zeroed_allocations() -> Iterator[None]:
    """Have glibc hand out zeroed memory.

    Each of fastText's threads initialises a tenth of the input matrix. With one thread the rest
    holds whatever was in memory before, and training can end in NaN.
    """
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_PERTURB, 0xFF)
    try:
        yield
    finally:
        libc.mallopt(_M_PERTURB, 0)
