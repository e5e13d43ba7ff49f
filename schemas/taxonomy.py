"""A tree of categories of any depth. A category is its whole path, never its last name alone."""

import hashlib
import re
from collections.abc import Iterable, Iterator

import msgspec

from partwise.schemas.errors import InputError

SEPARATOR = " > "
MAX_DEPTH = 16
MAX_CATEGORIES = 30_000
NO_CATEGORY = -1

Path = tuple[str, ...]

_SPACED_SEPARATOR = re.compile(r"(?:^|\s)>(?:\s|$)")


class Category(msgspec.Struct, frozen=True, omit_defaults=True):
    """One node. Its `id` outlives renames and moves."""

    id: str
    path: Path
    synonyms: tuple[str, ...] = ()
    retired: bool = False

    @property
    def name(self) -> str:
        """The full path as people read it: `A > B > C`."""
        return SEPARATOR.join(self.path)


def split_path(label: str) -> Path:
    """Split `A > B > C` into levels. An unspaced sign, as in `Power >1W`, is part of a name."""
    levels = (" ".join(level.split()) for level in _SPACED_SEPARATOR.split(label))
    return tuple(level for level in levels if level)


def derived_id(path: Path) -> str:
    """The id of a category that was given none: the same wherever the path is the same."""
    return hashlib.blake2b(SEPARATOR.join(_folded(path)).encode(), digest_size=6).hexdigest()


def _folded(path: Path) -> Path:
    return tuple(level.casefold() for level in path)


class Taxonomy:
    """Categories in depth-first order, so that every subtree is one run of indexes.

    Missing ancestors are added, letter case does not tell paths apart, and everything under a
    retired category is retired. Arrays elsewhere refer to categories by their index here.
    """

    def __init__(self, categories: Iterable[Category]) -> None:
        given: dict[Path, Category] = {}
        for category in categories:
            if not 1 <= len(category.path) <= MAX_DEPTH:
                raise InputError(
                    f"Category {category.name!r} has {len(category.path)} levels; "
                    f"a category has between 1 and {MAX_DEPTH}."
                )
            given.setdefault(_folded(category.path), category)
        for category in list(given.values()):
            for depth in range(1, len(category.path)):
                path = category.path[:depth]
                given.setdefault(_folded(path), Category(derived_id(path), path))
        if len(given) > MAX_CATEGORIES:
            raise InputError(
                f"Found {len(given):,} categories; the limit is {MAX_CATEGORIES:,}. "
                "Check that the label column holds categories."
            )

        self._index = {key: index for index, key in enumerate(sorted(given))}
        self.parents = [self._index.get(key[:-1], NO_CATEGORY) for key in self._index]
        self.categories: list[Category] = []
        for key, parent in zip(self._index, self.parents, strict=True):
            category = given[key]
            if parent != NO_CATEGORY:
                above = self.categories[parent]
                category = msgspec.structs.replace(
                    category,
                    path=(*above.path, category.path[-1]),
                    retired=category.retired or above.retired,
                )
            self.categories.append(category)
        self.names = [category.name for category in self.categories]
        self.depths = [len(category.path) for category in self.categories]
        self.depth = max(self.depths, default=0)
        self._index_by_id: dict[str, int] = {}
        for index, category in enumerate(self.categories):
            first = self._index_by_id.setdefault(category.id, index)
            if first != index:
                raise InputError(
                    f"Id {category.id!r} names both {self.names[first]!r} and {category.name!r}."
                )

    def __len__(self) -> int:
        return len(self.categories)

    def __iter__(self) -> Iterator[Category]:
        return iter(self.categories)

    def __getitem__(self, index: int) -> Category:
        return self.categories[index]

    def find(self, label: str) -> int:
        """The index of the category with this path or id, or `NO_CATEGORY`."""
        by_path = self._index.get(_folded(split_path(label)))
        return self.find_id(label.strip()) if by_path is None else by_path

    def find_id(self, category_id: str) -> int:
        """The index of the category with this id, or `NO_CATEGORY`."""
        return self._index_by_id.get(category_id, NO_CATEGORY)

    def lineage(self, index: int) -> list[int]:
        """The indexes from the top level down to `index` itself; empty for `NO_CATEGORY`."""
        above = []
        while index != NO_CATEGORY:
            above.append(index)
            index = self.parents[index]
        return above[::-1]

    def is_leaf(self, index: int) -> bool:
        return index + 1 == len(self) or self.parents[index + 1] != index

    def extended(self, labels: Iterable[str]) -> "Taxonomy":
        """This taxonomy, with a new category for each label that it lacks."""
        paths = [split_path(label) for label in labels if self.find(label) == NO_CATEGORY]
        return Taxonomy([*self, *(Category(derived_id(path), path) for path in paths if path)])
