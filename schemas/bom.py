"""Bills of materials, and where their parts are used."""

from dataclasses import dataclass

import msgspec


@dataclass(frozen=True)
class BomChoice:
    """Overrides for the columns of a bill of materials."""

    parent: str | None = None
    part: str | None = None
    description: str | None = None
    quantity: str | None = None
    level: str | None = None
    path: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """Names for the columns of a file that has no header row."""
    sheet: str | None = None
    encoding: str | None = None


class BomLine(msgspec.Struct, frozen=True, gc=False):
    """`parent` holds `quantity` of `item`. With no parent, the line only describes a product."""

    parent: str | None
    item: str
    """The part number, or for an item that has none, the path of names that leads to it."""
    number: str | None
    description: str | None
    quantity: str
    """As written: it may be no number, such as `AR` for "as required"."""


class Route(msgspec.Struct, frozen=True):
    """One way down from a product to a part."""

    path: tuple[str, ...]
    """From below the product to the part."""
    quantities: tuple[str, ...]
    quantity: float | None
    """Their product, if all are numbers."""


class Use(msgspec.Struct, frozen=True):
    """All that one product holds of one matching part."""

    product: str
    product_description: str | None
    part: str
    description: str | None
    quantity: float
    """The sum over all routes whose quantities are numbers."""
    uncounted: bool
    """Whether there is more, by a route with a quantity such as `AR`."""
    route_count: int
    routes: tuple[Route, ...]
    """The first few."""


class WhereUsed(msgspec.Struct, frozen=True):
    products: tuple[str, ...]
    uses: tuple[Use, ...]
    notes: tuple[str, ...] = ()
