"""Finds the parts most like a given one, and likely duplicates."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.search.base import check_page, describe
from partwise.catalogue.search.cache import Snapshot
from partwise.catalogue.search.database import CatalogueSearch
from partwise.models.classifier.model import Model
from partwise.models.search.neighbours import likely_duplicates
from partwise.schemas.errors import InputError
from partwise.schemas.parts import DESCRIPTION
from partwise.schemas.search import Hit, Page
from partwise.store.postgres import search_parts as catalogue

# Sketches choose neighbours a window at a time, and pgvector orders each window. The windows
# are the same for every page, so pages neither overlap nor leave gaps.
_WINDOW = 100


class UnknownPart(InputError):
    """No part has this source and id."""


@dataclass(frozen=True)
class Example:
    """What parts are compared with."""

    text: pa.Table
    vector: NDArray[np.float32]
    space: str
    key: int | None = None
    """The hash of a stored part's source and id."""

    @classmethod
    def described(cls, description: str, model: Model) -> "Example":
        """A part that has only this description, as `model` embeds it."""
        text = pa.table({DESCRIPTION: [description.encode(errors="replace").decode()]})
        vector = model.decide(text).vectors[0]
        if not vector.any():
            raise InputError("The description holds no word to compare parts by.")
        return cls(text, vector, model.vectors_version)


def similar_parts(
    search: CatalogueSearch,
    part: str | Example,
    *,
    source: str = "",
    where: str | None = None,
    category: str | None = None,
    offset: int = 0,
    limit: int = 10,
) -> Page:
    """The parts nearest to a stored part, by id, or to an example; the score is the cosine.

    Only parts that match the query `where` and lie in `category` are compared.
    """
    check_page(offset, limit)
    with search.moment(with_sketches=True) as (cursor, snapshot, index):
        example = _stored_example(cursor, source, part) if isinstance(part, str) else part
        allowed = [shelf.live for shelf in snapshot.shelves]
        if where is not None or category:
            allowed = [scores > 0 for scores in index.scores(index.compile(where, category))]
        if example.key is not None:
            allowed = _without(example.key, allowed, snapshot)
        scores = (
            sketches.closeness(example.vector, example.space) * own
            for sketches, own in zip(snapshot.sketches, allowed, strict=True)
        )
        first, last = offset // _WINDOW * _WINDOW, -(-(offset + limit) // _WINDOW) * _WINDOW
        near = index.rank(scores, last)[first:]
        exact = catalogue.cosines(cursor, example.vector, *snapshot.keys_of(near))
        order = np.lexsort((-exact, np.arange(len(exact)) // _WINDOW))[offset - first :][:limit]
        page = replace(near, shelves=near.shelves[order], parts=near.parts[order])
        found = catalogue.read_parts(cursor, *snapshot.keys_of(page))
    duplicates = likely_duplicates(example.text, found, exact[order])
    hits = zip(describe(index, found, exact[order]), duplicates, strict=True)
    left_out = sum(map(np.count_nonzero, allowed)) - near.total
    note = (
        f"{left_out:,} parts were not compared: they have no vector, or one from another "
        "model's word vectors until `partwise backfill` has run."
    )
    return Page(
        near.total,
        tuple(Hit(*row, duplicate=duplicate) for row, duplicate in hits),
        notes=(note,) if left_out else (),
    )


def duplicate_parts(search: CatalogueSearch) -> list[list[tuple[str, str, str | None, str | None]]]:
    """Groups of parts that are likely to be one: source, id, part number and description."""
    with search.transaction() as cursor:
        return catalogue.duplicate_groups(cursor)


def _stored_example(cursor: Cursor, source: str, part_id: str) -> Example:
    is_text = not re.search("[\0\ud800-\udfff]", source + part_id)
    found = catalogue.read_vector(cursor, source, part_id) if is_text else None
    if found is None:
        raise UnknownPart(f"No part has the id {part_id!r} and the source {source!r}.")
    vector, space, key = found
    if not len(vector):
        raise InputError(f"Part {part_id!r} has no text to compare others with.")
    return Example(catalogue.read_parts(cursor, [source], [part_id]), vector, space, key)


def _without(
    key: int, allowed: list[NDArray[np.bool_]], snapshot: Snapshot
) -> list[NDArray[np.bool_]]:
    allowed = allowed.copy()
    for shelf, keys in enumerate(snapshot.keys):
        if len(places := keys.holding(np.array([key]))):
            allowed[shelf] = allowed[shelf].copy()
            allowed[shelf][places] = False
    return allowed
