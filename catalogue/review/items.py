"""A request as a reviewer sees it today, whatever has happened to the taxonomy since."""

from collections.abc import Sequence

from msgspec.structs import replace
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.review.precedents import Precedents
from partwise.schemas.events import Candidate, ReviewRequest
from partwise.schemas.review import Item, Precedent
from partwise.schemas.taxonomy import NO_CATEGORY, Category
from partwise.store.postgres import queue
from partwise.store.postgres.categories import Categories, read_categories

MOST_ALIKE = 200
_PRECEDENTS = 4


def open_requests(cursor: Cursor, review_ids: Sequence[str]) -> list[ReviewRequest]:
    """Those that are open, with today's category names and no retired candidate."""
    categories = read_categories(cursor)
    return [_renamed(request, categories) for request in queue.read_open(cursor, review_ids)]


def read_item(
    cursor: Cursor, review_id: str, reviewer: str, trained_on: Precedents | None
) -> Item | None:
    """None if the request is no longer open."""
    request = next(iter(open_requests(cursor, [review_id])), None)
    if request is None or request.kind == "audit":
        # The model's nearest training rows would give its answer away.
        return Item(request) if request else None
    categories = read_categories(cursor)
    found = [
        Precedent(description, mpn, maker, "", category_id, by)
        for description, mpn, maker, category_id, by in queue.answered_alike(cursor, review_id, 2)
    ]
    found += trained_on.like(request.part, _PRECEDENTS) if trained_on else []
    precedents = [
        replace(each, category=category.name, category_id=category.id)
        for each in found
        if (category := _live(categories, categories.find_id(each.category_id)))
    ]
    alike = queue.read_alike(cursor, review_id, reviewer, MOST_ALIKE)
    return Item(request, alike, precedents[:_PRECEDENTS])


def _renamed(request: ReviewRequest, categories: Categories) -> ReviewRequest:
    shares: dict[Category, float] = {}
    for candidate in request.candidates:
        if category := _live(categories, categories.find_id(candidate.category_id)):
            shares[category] = min(shares.get(category, 0) + (candidate.probability or 0), 1)
    if request.kind == "audit":
        by_name = sorted(shares, key=lambda category: category.name.casefold())
        return replace(request, candidates=[Candidate(each.name, each.id) for each in by_name])
    parent = _live(categories, categories.find(request.accepted or ""))
    return replace(
        request,
        candidates=[Candidate(each.name, each.id, share) for each, share in shares.items()],
        accepted=parent.name if parent else "",
    )


def _live(categories: Categories, index: int) -> Category | None:
    is_live = index != NO_CATEGORY and not categories.taxonomy[index].retired
    return categories.taxonomy[index] if is_live else None
