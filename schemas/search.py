"""What people tell a search, and what it answers."""

import msgspec

MAX_PAGE = 10_000


class Guidance(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What people have said about words. It outranks whatever is learned."""

    synonyms: tuple[tuple[str, str], ...] = ()
    """Pairs of words or phrases that find each other."""
    forbidden: tuple[tuple[str, str], ...] = ()
    """Pairs of words that must not."""
    concepts: dict[str, tuple[str, ...]] = {}
    """Each concept's name, with a few of its terms."""


class Reason(msgspec.Struct, frozen=True):
    """Why a part answers one piece of a query."""

    asked: str
    found: str
    """The text as the part has it."""
    field: str
    """description, manufacturer, fields, mpn, id or category."""
    why: str
    start: int = 0
    end: int = 0
    """The span of `found` in a description or manufacturer, in characters."""


class Hit(msgspec.Struct, frozen=True):
    source: str
    id: str
    description: str | None
    mpn: str | None
    manufacturer: str | None
    category: str | None
    score: float
    reasons: tuple[Reason, ...] = ()
    duplicate: bool = False
    """Among similar parts: whether this is likely to be the same part."""


class Facet(msgspec.Struct, frozen=True):
    category: str
    """A path one level below the category that was asked for."""
    count: int


class Page(msgspec.Struct, frozen=True):
    total: int
    """Every part that matches, counted exactly."""
    hits: tuple[Hit, ...]
    facets: tuple[Facet, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences on anything that was left out."""
