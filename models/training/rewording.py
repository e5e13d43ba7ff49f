"""Made-up rows: parts as another supplier might word them, and text that is no part at all.

A catalogue often never says what a part is ("10V 100nF X7R"), while a new supplier says little
else ("CAP CER"). The category names hold those words, so they are abbreviated as people do and
mixed with pieces of real rows.
"""

import random
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.schemas.parts import DESCRIPTION
from partwise.schemas.taxonomy import Taxonomy

_SHARE, _MOST_ROWS, _FEWEST_PER_CATEGORY = 0.25, 100_000, 8
_LONGEST_TEXT = 30
_FILLERS = frozenset(("and", "or", "of", "the", "for", "with", "to", "s"))


def reworded(
    parts: pa.Table, truth: NDArray[np.int32], taxonomy: Taxonomy, seed: int
) -> tuple[pa.Table, NDArray[np.int32], NDArray[np.int64]]:
    """Rows for every labelled category and leaf: (parts, truth, the real row each one drew on).

    A leaf without examples has only its name to draw on, and -1 for a row.
    """
    chance = random.Random(seed)
    counts = np.bincount(truth, minlength=len(taxonomy))
    shares = counts**0.25
    wanted = shares / shares.sum() * min(_SHARE * len(truth), _MOST_ROWS)
    members = np.split(np.argsort(truth, kind="stable"), np.cumsum(counts)[:-1])
    categories, donors = [], []
    for index, rows in enumerate(members):
        if len(rows) or taxonomy.is_leaf(index):
            count = max(round(wanted[index]), _FEWEST_PER_CATEGORY)
            categories += [index] * count
            donors += chance.choices(rows, k=count) if len(rows) else [-1] * count

    drawn = np.array(donors, np.int64)
    rows = parts.take(pa.array(drawn, mask=drawn < 0))
    names = [
        [_words(name) for name in (category.path[-1], *category.synonyms)] for category in taxonomy
    ]
    texts = []
    for index, description in zip(categories, rows[DESCRIPTION].to_pylist(), strict=True):
        levels = [chance.choice(names[level]) for level in taxonomy.lineage(index)]
        texts.append(" ".join(_naming(levels, chance) + _some_of(description or "", 0.6, chance)))
    bare = pa.array([chance.random() < 0.5 for _ in texts])
    columns = {name: pc.if_else(bare, None, rows[name]) for name in rows.column_names}
    columns[DESCRIPTION] = pa.array(texts)
    return pa.table(columns), np.array(categories, np.int32), drawn


def shortened(descriptions: Sequence[str], seed: int) -> list[str]:
    """Each description with only some of its words."""
    chance = random.Random(seed)
    return [" ".join(_some_of(text, 1.0, chance)) or text for text in descriptions]


def nonsense(descriptions: Sequence[str], count: int, seed: int) -> list[str]:
    """Text about something else: words spliced from real ones, and now and then a real token."""
    chance = random.Random(seed)
    tokens = sorted({token for text in descriptions for token in text.split()[:_LONGEST_TEXT]})
    words = sorted({word for token in tokens for word in _words(token) if word.isalpha()})
    words = words or ["lorem", "ipsum"]

    def word() -> str:
        if tokens and chance.random() < 0.1:
            return chance.choice(tokens)
        head, tail = chance.choices(words, k=2)
        return head[: chance.randint(1, 4)] + tail[::-1][: chance.randint(3, 5)]

    lengths = chance.choices((1, 2, 3, 4, 6, 10, 25), k=count)
    return [" ".join(word() for _ in range(length)) for length in lengths]


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if word not in _FILLERS]


def _naming(levels: list[list[str]], chance: random.Random) -> list[str]:
    """Most words of the last level, a few of those above it, and sometimes their initials."""
    naming = []
    for depth, words in enumerate(levels, start=1):
        if len(words) > 1 and chance.random() < 0.15:
            naming.append("".join(word[0] for word in words))
        share = 0.7 if depth == len(levels) else 0.3
        naming += [_abbreviated(word, chance) for word in words if chance.random() < share]
    return naming or levels[-1]


def _abbreviated(word: str, chance: random.Random) -> str:
    draw = chance.random()
    if len(word) < 5 or draw < 0.5:
        return word
    if draw > 0.85:
        word = word[0] + re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word[1:]))
    return word[: chance.randint(3, 5)]


def _some_of(text: str, most: float, chance: random.Random) -> list[str]:
    share = chance.random() * most
    return [word for word in text.split()[:_LONGEST_TEXT] if chance.random() < share]
