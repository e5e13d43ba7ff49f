"""The ways that people might name a category: its words, shortened, or the trade's own."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from partwise.models.training.trade_knowledge import names_of, read_entries, stems_of
from partwise.schemas.taxonomy import Taxonomy

_MOST_RIVALS = 20


class Namer:
    """Given the categories' `sizes`, it qualifies the name of one that has a larger namesake."""

    def __init__(
        self, taxonomy: Taxonomy, chance: random.Random, sizes: Sequence[int] | None = None
    ) -> None:
        self._taxonomy = taxonomy
        self._chance = chance
        self._names = [names_of(category) for category in taxonomy]
        entries = read_entries("trade_words.txt")
        all_stems = [[stems_of(name) for name in names] for names in self._names]
        self._terms = []
        for stems in all_stems:
            # The more words an entry matches, the more it says about this very category.
            self._terms.append(
                [
                    entry.terms
                    for entry in entries
                    if entry.applies_to(stems)
                    for _ in range(len(entry.wanted) ** 2)
                ]
            )
        self._qualifiers: dict[int, list[str]] = {}
        rivals = _larger_namesakes(taxonomy, sizes, all_stems) if sizes else {}
        for category, rival in rivals.items():
            shared = all_stems[rival][0]
            words = [word for word in self._names[category][0] if not stems_of([word]) <= shared]
            self._qualifiers[category] = words + [
                term
                for entry in entries
                if entry.applies_to(all_stems[category]) and not entry.applies_to(all_stems[rival])
                for term in entry.terms[:2]
            ]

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
        # Left unqualified, "circular" means the common kind rather than "circular DIN".
        if (qualifiers := self._qualifiers.get(category)) and set(qualifiers).isdisjoint(naming):
            naming.insert(chance.randint(0, len(naming)), chance.choice(qualifiers))
        return naming or self._names[category][0]

    def _abbreviated(self, word: str) -> str:
        draw = self._chance.random()
        if len(word) < 5 or draw < 0.6:
            return word
        if draw > 0.9:
            word = word[0] + re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word[1:]))
        return word[: self._chance.randint(3, 5)]


def _larger_namesakes(
    taxonomy: Taxonomy, sizes: Sequence[int], stems: list[list[set[str]]]
) -> dict[int, int]:
    """For a category, the much larger sibling whose name shares its most telling words, if any."""
    families = defaultdict[int, list[int]](list)
    for category, parent in enumerate(taxonomy.parents):
        families[parent].append(category)
    found = {}
    for family in families.values():
        holders = defaultdict[str, list[int]](list)
        for category in sorted(family, key=lambda each: -sizes[each]):
            shared, least = defaultdict[int, float](float), 2 * sizes[category]
            for stem in sorted(stems[category][0]):
                for rival in holders[stem][:_MOST_RIVALS]:
                    if sizes[rival] > least:
                        shared[rival] += 1 / (len(holders[stem]) + 1)
                holders[stem].append(category)
            if shared:
                found[category] = max(shared, key=lambda each: (shared[each], sizes[each]))
    return found
