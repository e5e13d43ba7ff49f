"""A compiled query: a Boolean tree of weighted terms, which an index merely executes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from partwise.models.search.segment import Segment


@dataclass(frozen=True)
class Term:
    form: str
    weight: float
    why: str


@dataclass(frozen=True)
class Words:
    """One of each slot's terms, in a row. It matches a part's text or its category's names."""

    asked: str
    slots: tuple[tuple[Term, ...], ...]
    maker_only: bool = False
    category_only: bool = False


@dataclass(frozen=True)
class PartNumber:
    """Matches a part number, ignoring case and punctuation."""

    asked: str
    patterns: tuple[Term, ...]
    """Each form is sought in the number, which has a line break before and after it."""


@dataclass(frozen=True)
class Identifier:
    asked: str
    hash: int


@dataclass(frozen=True)
class InCategory:
    asked: str
    ids: frozenset[str]


@dataclass(frozen=True, eq=False)
class Among:
    """Matches the parts that were flagged by something beyond the index."""

    asked: str
    flags: Mapping[Segment, NDArray[np.bool_]]


@dataclass(frozen=True)
class AllOf:
    nodes: tuple["Node", ...]


@dataclass(frozen=True)
class AnyOf:
    nodes: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    node: "Node"


Leaf = Words | PartNumber | Identifier | InCategory | Among
Node = Leaf | AllOf | AnyOf | Not
EVERYTHING = AllOf(())


@dataclass(frozen=True)
class Query:
    tree: Node = EVERYTHING
    concepts: tuple[tuple[Node, float], ...] = ()
    """If a concept is wanted: each concept's similarity, and the query's vector (1, 0 or -1)."""


def wanted_leaves(node: Node, negated: bool = False) -> Iterator[Leaf]:
    """The leaves that count for a part, rather than against it."""
    if isinstance(node, Not):
        yield from wanted_leaves(node.node, not negated)
    elif isinstance(node, AllOf | AnyOf):
        for child in node.nodes:
            yield from wanted_leaves(child, negated)
    elif not negated:
        yield node
