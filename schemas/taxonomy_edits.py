"""Works out the taxonomy that a list of edits asks for, and how it differs from the present one.

A category is a name under a parent. So renaming or moving a branch takes its subtree along, and
categories that no edit mentions stay as they are.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import (
    MAX_DEPTH,
    NO_CATEGORY,
    SEPARATOR,
    Category,
    Path,
    Taxonomy,
    derived_id,
    split_path,
)


@dataclass(frozen=True)
class Edit:
    """One row of the file. None leaves a property as it is."""

    row: int
    id: str | None
    path: Path
    synonyms: tuple[str, ...] | None = None
    retired: bool | None = None
    merge_into: str | None = None


@dataclass(frozen=True)
class Change:
    action: Literal["add", "rename", "move", "merge", "retire", "restore", "synonyms"]
    id: str
    before: str | None
    after: str


@dataclass(frozen=True)
class Plan:
    taxonomy: Taxonomy
    merged: Mapping[str, str]
    """The survivor for each id that this plan merges away."""
    changes: Sequence[Change]


@dataclass(frozen=True)
class _Node:
    parent: str | None
    name: str
    synonyms: tuple[str, ...] = ()
    retired: bool = False


def plan_edits(current: Taxonomy, find: Callable[[str], int], edits: Sequence[Edit]) -> Plan:
    """`find` gives the index in `current` for a path or id, present or past."""
    draft = _Draft(current, find)
    rows = draft.identify(edits)
    for category_id, edit in rows.items():
        draft.place(category_id, edit)
    merged = draft.merges(rows)
    taxonomy = draft.finished(merged)
    return Plan(taxonomy, merged, list(_changes(current, taxonomy, merged)))


class _Draft:
    def __init__(self, current: Taxonomy, find: Callable[[str], int]) -> None:
        self._current, self._find = current, find
        self._nodes = {each.id: _node(current, index) for index, each in enumerate(current)}
        self._listed: dict[str, str] = {}

    def identify(self, edits: Sequence[Edit]) -> dict[str, Edit]:
        """Each edit by the id of its category, which is new unless its id or path is known."""
        rows: dict[str, Edit] = {}
        for edit in sorted(edits, key=lambda each: each.id is None):
            name = SEPARATOR.join(edit.path)
            if edit.id is None:
                index = self._current.find(name)
                known = self._current[index].id if index != NO_CATEGORY else None
                is_vacated = known in rows and _key(rows[known].path) != _key(edit.path)
                category_id = known if known and not is_vacated else self._new_id(edit.path, rows)
            elif edit.id not in self._nodes and self._find(edit.id) != NO_CATEGORY:
                continue  # It was merged by an earlier run.
            else:
                category_id = edit.id
            if category_id in rows:
                raise InputError(f"Rows {rows[category_id].row} and {edit.row} are one category.")
            first = self._listed.setdefault(_key(edit.path), category_id)
            if first != category_id:
                raise _clash(name)
            rows[category_id] = edit
        return rows

    def place(self, category_id: str, edit: Edit) -> None:
        before = self._nodes.get(category_id, _Node(None, ""))
        self._nodes[category_id] = _Node(
            self._branch(edit.path[:-1]),
            edit.path[-1],
            before.synonyms if edit.synonyms is None else edit.synonyms,
            before.retired if edit.retired is None else edit.retired,
        )

    def merges(self, rows: Mapping[str, Edit]) -> dict[str, str]:
        """Each merged id with the end of its chain of merges."""
        steps = {}
        for category_id, edit in rows.items():
            if label := edit.merge_into:
                target = label if label in self._nodes else self._named(split_path(label))
                if target is None:
                    raise InputError(f"Row {edit.row}: there is no {label!r} to merge into.")
                if self._current.find_id(category_id) == NO_CATEGORY:
                    raise InputError(f"Row {edit.row} merges a category that does not exist.")
                steps[category_id] = target
        merged = {}
        for category_id, target in steps.items():
            for _ in steps:
                target = steps.get(target, target)
            if target in steps:
                raise InputError(f"Row {rows[category_id].row} merges a category into itself.")
            merged[category_id] = target
        return merged

    def finished(self, merged: Mapping[str, str]) -> Taxonomy:
        for gone, kept in merged.items():
            synonyms = self._nodes[kept].synonyms + self._nodes[gone].synonyms
            self._nodes[kept] = replace(self._nodes[kept], synonyms=tuple(dict.fromkeys(synonyms)))
        categories: dict[str, Category] = {}
        for category_id, node in self._nodes.items():
            if category_id in merged:
                continue
            path: Path = (node.name,)
            above = node
            while above.parent is not None:
                above = self._nodes[merged.get(above.parent, above.parent)]
                path = (above.name, *path)
                if len(path) > MAX_DEPTH:
                    raise InputError(
                        f"{node.name!r} would be under itself, or over {MAX_DEPTH} levels deep."
                    )
            category = Category(category_id, path, node.synonyms, node.retired)
            if categories.setdefault(_key(path), category) is not category:
                raise _clash(category.name)
        return Taxonomy(categories.values())

    def _named(self, path: Path) -> str | None:
        """What the file calls by this path, or else what is or was called so."""
        if listed := self._listed.get(_key(path)):
            return listed
        index = self._find(SEPARATOR.join(path))
        return None if index == NO_CATEGORY else self._current[index].id

    def _branch(self, path: Path) -> str | None:
        if not path:
            return None
        if (found := self._named(path)) is None:
            found = self._listed[_key(path)] = self._new_id(path, self._nodes)
            self._nodes[found] = _Node(self._branch(path[:-1]), path[-1])
        return found

    def _new_id(self, path: Path, taken: Mapping[str, object]) -> str:
        """The usual id for the path, unless a category that once had the path still holds it."""
        made = derived_id(path)
        while made in taken or self._find(made) != NO_CATEGORY:
            made = derived_id((*path, made))
        return made


def _changes(before: Taxonomy, after: Taxonomy, merged: Mapping[str, str]) -> Iterator[Change]:
    for gone, kept in merged.items():
        names = before.names[before.find_id(gone)], after.names[after.find_id(kept)]
        yield Change("merge", gone, *names)
    for index, category in enumerate(after):
        if (was := before.find_id(category.id)) == NO_CATEGORY:
            yield Change("add", category.id, None, category.name)
            continue
        old, new = _node(before, was), _node(after, index)
        about = (category.id, before.names[was], category.name)
        if old.parent != new.parent:
            yield Change("move", *about)
        elif old.name != new.name:
            yield Change("rename", *about)
        if old.retired != new.retired:
            yield Change("retire" if new.retired else "restore", *about)
        if old.synonyms != new.synonyms:
            yield Change("synonyms", *about)


def _node(taxonomy: Taxonomy, index: int) -> _Node:
    category, parent = taxonomy[index], taxonomy.parents[index]
    parent_id = None if parent == NO_CATEGORY else taxonomy[parent].id
    return _Node(parent_id, category.path[-1], category.synonyms, category.retired)


def _key(path: Path) -> str:
    return SEPARATOR.join(path).casefold()


def _clash(name: str) -> InputError:
    return InputError(
        f"Two categories would be called {name!r}. Rename one, or name the other under merge_into."
    )
