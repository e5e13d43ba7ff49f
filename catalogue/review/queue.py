"""The order of the review queue: what one answer would teach most about comes first.

Requests form a tree: by maker and predicted category, then by ever longer starts of the part
number, then by wording. A request is worth the sizes of the branches that it would be the first
to answer. A second answer in a branch teaches far less than the first one in another.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.parts import SERIES_LENGTHS
from partwise.store.postgres import queue
from partwise.store.postgres.queue import Cell

AUDIT_EVERY = 10
"""While audits are open, one item in this many is an audit."""

_RANKED = 2_000


def most_useful(cursor: Cursor, limit: int | None) -> list[str]:
    """The review ids of the open uncertain requests, best first."""
    queue.describe_new_requests(cursor)
    best = by_worth(queue.open_cells(cursor), queue.answered_cells(cursor))[:limit]
    if limit is None or len(best) < limit:
        # Every cell has had its turn, so what is left are near-copies.
        best = list(dict.fromkeys(best + queue.open_ids(cursor, "uncertain", limit)))
    return best[:limit]


def offered(cursor: Cursor, limit: int | None) -> list[str]:
    """The review ids of the open requests in the order offered, audits among them."""
    uncertain = iter(most_useful(cursor, limit))
    audits = iter(queue.open_ids(cursor, "audit", limit))
    order: list[str] = []
    for turn in count(1):
        first, second = (uncertain, audits) if turn % AUDIT_EVERY else (audits, uncertain)
        if len(order) == limit or (review_id := next(first, None) or next(second, None)) is None:
            break
        order.append(review_id)
    return order


def by_worth(waiting: Sequence[Cell], answered: Sequence[Cell]) -> list[str]:
    """One request from each waiting cell, always the one that is worth most given those before it.

    The first request taken from a branch is its best one. So from the twigs up, each branch hands
    its size to that request, and one sort gives the order that choosing in turn would.
    """
    cells = [*waiting, *answered]
    families = np.array([cell.family for cell in cells], np.int64)
    stems = np.array([cell.stem for cell in cells], f"U{SERIES_LENGTHS[-1]}")
    wordings = np.array([cell.wording for cell in cells], np.int64)
    order = np.lexsort((wordings, stems, families))
    sizes = np.array([cell.size for cell in cells], np.int64)[order]
    is_answered = order >= len(waiting)

    # Each level's branches are runs of the sorted cells; these mark where a run starts.
    starts = [_changes(families[order])]
    for key in (*(stems.astype(f"U{length}") for length in SERIES_LENGTHS), wordings):
        starts.append(starts[-1] | _changes(key[order]))
    worth = np.zeros(len(cells), np.int64)
    for level in reversed(starts):
        firsts, branch = np.flatnonzero(level), np.cumsum(level) - 1
        tied = np.flatnonzero(worth == np.maximum.reduceat(worth, firsts)[branch])
        best = tied[_changes(branch[tied])]
        worth[best] += np.add.reduceat(sizes, firsts) * ~np.logical_or.reduceat(is_answered, firsts)
    ranked = order[np.lexsort((wordings[order], -sizes, -worth))].tolist()
    return [review_id for index in ranked if (review_id := cells[index].review_id)]


def _changes(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Which values differ from the one before. The first does."""
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def rank_queue(cursor: Cursor) -> None:
    """Store the head of the queue, so that `claim_next` takes no longer when the queue is long."""
    uncertain, audits = most_useful(cursor, _RANKED), queue.open_ids(cursor, "audit", _RANKED)
    queue.write_ranking(cursor, "uncertain", uncertain)
    queue.write_ranking(cursor, "audit", audits)
    queue.forget_expired(cursor)


def claim_next(cursor: Cursor, reviewer: str) -> str | None:
    """Reserve the best request that no other reviewer has."""
    if (held := queue.held_by(cursor, reviewer)) and queue.claim(cursor, held, reviewer):
        return held
    kinds = (
        ["uncertain", "audit"] if queue.next_turn(cursor) % AUDIT_EVERY else ["audit", "uncertain"]
    )
    for kind in kinds:
        for ranked in (True, False):
            # Looking through all requests for an audit would be slow, and can wait for a ranking.
            if kind == kinds[0] == "audit" and not ranked:
                continue
            while review_id := queue.first_free(cursor, kind, reviewer, ranked=ranked):
                if queue.claim(cursor, review_id, reviewer):
                    return review_id
    return None
