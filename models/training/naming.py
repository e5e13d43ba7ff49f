"""The ways that people might name a category: its words, shortened, or the trade's own."""

import random
import re
from importlib import resources

from partwise.schemas.taxonomy import Taxonomy

_FILLERS = frozenset(("and", "or", "of", "the", "for", "with", "to", "s"))


def words_of(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if word not in _FILLERS]


class Namer:
    def __init__(self, taxonomy: Taxonomy, chance: random.Random) -> None:
        self._taxonomy = taxonomy
        self._chance = chance
        self._names = [
            [words_of(name) for name in (category.path[-1], *category.synonyms)]
            for category in taxonomy
        ]
        entries = _trade_words()
        self._terms = []
        for names in self._names:
            stems = [{word.removesuffix("s") for word in name} for name in names]
            # The more words an entry matches, the more it says about this very category.
            self._terms.append(
                [
                    terms
                    for wanted, barred, terms in entries
                    if any(wanted <= name and not barred & name for name in stems)
                    for _ in range(len(wanted) ** 2)
                ]
            )

    def name(self, category: int) -> list[str]:
        """Most words of the last level and a few of those above, with initials and trade terms."""
        chance = self._chance
        naming = []
        for level in self._taxonomy.lineage(category):
            words, terms = chance.choice(self._names[level]), self._terms[level]
            share = 0.3 if level != category else chance.choice((0.3, 0.8)) if terms else 0.7
            if len(words) > 1 and chance.random() < 0.15:
                naming.append("".join(word[0] for word in words))
            naming += [self._abbreviated(word) for word in words if chance.random() < share]
            for _ in range(3 if level == category else 1):
                if terms and chance.random() < (0.45 if level == category else 0.3):
                    naming.append(chance.choice(chance.choice(terms)))
        return naming or self._names[category][0]

    def _abbreviated(self, word: str) -> str:
        draw = self._chance.random()
        if len(word) < 5 or draw < 0.6:
            return word
        if draw > 0.9:
            word = word[0] + re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word[1:]))
        return word[: self._chance.randint(3, 5)]


def _trade_words() -> list[tuple[set[str], set[str], list[str]]]:
    """Per line: the words that a name must hold, those that it must not, and the terms."""
    text = resources.files(__package__).joinpath("trade_words.txt").read_text(encoding="utf-8")
    entries = []
    for line in text.splitlines():
        if line and not line.startswith("#"):
            condition, _, terms = line.partition(": ")
            words = {word.removesuffix("s") for word in condition.split()}
            barred = {word[1:] for word in words if word.startswith("-")}
            entries.append(({word for word in words if word[0] != "-"}, barred, terms.split(", ")))
    return entries
