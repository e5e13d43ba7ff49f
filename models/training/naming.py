"""The ways that people might name a category: its words, shortened, or the trade's own."""

import random
import re

from partwise.models.training.trade_knowledge import read_entries, stems_of, words_of
from partwise.schemas.taxonomy import Taxonomy


class Namer:
    def __init__(self, taxonomy: Taxonomy, chance: random.Random) -> None:
        self._taxonomy = taxonomy
        self._chance = chance
        self._names = [
            [words_of(name) for name in (category.path[-1], *category.synonyms)]
            for category in taxonomy
        ]
        entries = read_entries("trade_words.txt")
        self._terms = []
        for names in self._names:
            stems = [stems_of(name) for name in names]
            # The more words an entry matches, the more it says about this very category.
            self._terms.append(
                [
                    entry.terms
                    for entry in entries
                    if entry.applies_to(stems)
                    for _ in range(len(entry.wanted) ** 2)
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
