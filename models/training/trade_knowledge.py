"""What the trade knows about a category from its name, read from the lists beside this file."""

import re
from collections.abc import Iterable
from importlib import resources
from typing import NamedTuple

from partwise.schemas.taxonomy import Category

_FILLERS = frozenset(("and", "or", "of", "the", "for", "with", "to", "s"))
_PLURAL = re.compile("(?<=ch|sh)es$|s$")


class Entry(NamedTuple):
    wanted: set[str]
    barred: set[str]
    terms: list[str]

    def applies_to(self, names: Iterable[set[str]]) -> bool:
        """Given the `stems_of` each of a category's names."""
        return any(self.wanted <= name and not self.barred & name for name in names)


def words_of(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if word not in _FILLERS]


def names_of(category: Category) -> list[list[str]]:
    """The words of its own name, then of each synonym."""
    return [words_of(name) for name in (category.path[-1], *category.synonyms)]


def stems_of(words: Iterable[str]) -> set[str]:
    return {_PLURAL.sub("", word) for word in words}


def read_entries(file: str) -> list[Entry]:
    entries = []
    for line in resources.files(__package__).joinpath(file).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            condition, _, terms = line.partition(": ")
            words = stems_of(condition.split())
            wanted = {word for word in words if word[0] != "-"}
            entries.append(Entry(wanted, {word[1:] for word in words - wanted}, terms.split(", ")))
    return entries
