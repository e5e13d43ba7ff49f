"""Made-up rows: parts as another supplier might word them, and text that is no part at all.

A catalogue often never says what a part is ("10V 100nF X7R"), while a new supplier says little
else ("CAP CER"). The category names hold those words, so they are mixed with pieces of real rows.
"""

import random
import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.training.naming import Namer
from partwise.models.training.trade_knowledge import words_of
from partwise.schemas.parts import DESCRIPTION, MPN
from partwise.schemas.taxonomy import Taxonomy

_SHARE, _MOST_ROWS, _FEWEST_PER_CATEGORY = 0.5, 150_000, 8
_LONGEST_TEXT = 30
_NAME_AND_NUMBER = re.compile(r"^([A-Za-z]{2,})-(\d+)")
# Suppliers draw the lines between siblings elsewhere, so a name is strong evidence but not proof.
# Calibration expects more of this than training teaches, so as to err on the side of doubt.
_MISNAMED, _MISNAMED_IN_CALIBRATION = 0.03, 0.2
# A cable "with connectors" is a cable.
_WITH_ANOTHER = 0.1


class Rewriter:
    """Makes up text for one taxonomy. `truth` gives the sizes of its categories."""

    def __init__(self, taxonomy: Taxonomy, truth: NDArray[np.int32], seed: int) -> None:
        self._taxonomy = taxonomy
        self._chance = random.Random(seed)
        self._counts = np.bincount(truth, minlength=len(taxonomy))
        self._namer = Namer(taxonomy, self._chance, self._counts.tolist())
        self._labels = np.flatnonzero(self._counts).tolist()
        families: dict[int, list[int]] = {}
        for label in self._labels:
            families.setdefault(taxonomy.parents[label], []).append(label)
        self._siblings = {
            parent: (labels, list(accumulate(self._counts[labels] ** 0.5)))
            for parent, labels in families.items()
        }

    def for_training(
        self, parts: pa.Table, truth: NDArray[np.int32]
    ) -> tuple[pa.Table, NDArray[np.int32], NDArray[np.int64]]:
        """Rows for every label and leaf: (parts, truth, the real row that each one drew on).

        A leaf without examples has only its name to draw on, and -1 for a row.
        """
        shares = self._counts**0.55
        wanted = shares / shares.sum() * min(_SHARE * len(truth), _MOST_ROWS)
        members = np.split(np.argsort(truth, kind="stable"), np.cumsum(self._counts)[:-1])
        categories, donors = [], []
        for index, rows in enumerate(members):
            if len(rows) or self._taxonomy.is_leaf(index):
                count = max(round(wanted[index]), _FEWEST_PER_CATEGORY)
                categories += [index] * count
                donors += self._chance.choices(rows, k=count) if len(rows) else [-1] * count
        drawn, labels = np.array(donors, np.int64), np.array(categories, np.int32)
        return self.reworded(parts.take(pa.array(drawn, mask=drawn < 0)), labels), labels, drawn

    def reworded(
        self, parts: pa.Table, truth: NDArray[np.int32], padding: Sequence[str] = ()
    ) -> pa.Table:
        """Each row as a name and some of its own words. Half keep nothing but the description.

        Rows for calibration also get some of the `padding` words, which mean nothing.
        """
        chance = self._chance
        texts, bare = [], [chance.random() < 0.5 for _ in range(len(parts))]
        numbers = parts[MPN].to_pylist() if MPN in parts.column_names else [None] * len(parts)
        rows = zip(truth.tolist(), parts[DESCRIPTION].to_pylist(), numbers, bare, strict=False)
        misnamed = _MISNAMED_IN_CALIBRATION if padding else _MISNAMED
        for category, text, number, is_bare in rows:
            siblings = self._siblings.get(self._taxonomy.parents[category])
            # Only a part number can overrule a name; without one, training would learn noise.
            may_mislead = padding or (number and not is_bare)
            if siblings and may_mislead and chance.random() < misnamed:
                (category,) = chance.choices(siblings[0], cum_weights=siblings[1])
            words = self._namer.name(category)
            words += map(self._respelt, self._some_of(text or "", 0.6))
            if is_bare and number and chance.random() < 0.15:
                words.insert(0, number)
            if padding:
                words += chance.choices(padding, k=chance.randrange(4))
            if chance.random() < _WITH_ANOTHER:
                words += ["with", *self._namer.name(chance.choice(self._labels))[-2:]]
            texts.append(" ".join(words))
        dropped = pa.array(bare, pa.bool_())
        columns = {name: pc.if_else(dropped, None, parts[name]) for name in parts.column_names}
        return pa.table(columns | {DESCRIPTION: pa.array(texts, pa.string())})

    def shortened(self, descriptions: Sequence[str]) -> list[str]:
        return [" ".join(self._some_of(text, 1.0)) or text for text in descriptions]

    def unknown_words(self, descriptions: Sequence[str]) -> list[str]:
        """Words that mean nothing, though most start as real ones do."""
        chance = self._chance
        words = {word for text in descriptions for word in words_of(text[:500]) if word.isalpha()}
        real = sorted(words) or ["lorem", "ipsum"]
        return [
            chance.choice(real)[: chance.randint(1, 4)] + chance.choice(real)[::-1][:4]
            for _ in range(2000)
        ]

    def nonsense(self, unknown: Sequence[str], count: int) -> list[str]:
        """Text about something else, which now and then shares a word with a category."""
        chance = self._chance

        def word() -> str:
            if chance.random() > 0.12:
                return chance.choice(unknown)
            return chance.choice(self._namer.name(chance.choice(self._labels)) or unknown)

        lengths = chance.choices((1, 2, 3, 4, 6, 10, 25), k=count)
        return [" ".join(word() for _ in range(length)) for length in lengths]

    def _respelt(self, word: str) -> str:
        """SOIC-8 is also written SOIC8 and 8SOIC."""
        return _NAME_AND_NUMBER.sub(self._chance.choice((r"\g<0>", r"\1\2", r"\2\1")), word, 1)

    def _some_of(self, text: str, most: float) -> list[str]:
        share = self._chance.random() * most
        return [word for word in text.split()[:_LONGEST_TEXT] if self._chance.random() < share]
