"""The order of the review queue: what one answer would teach most about comes first.

A request belongs to two groups: its maker's part-number series, and the requests with the same
wording and prediction. Its worth is the size of those groups, which falls steeply with each
answer that a group has had or is about to get.
"""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice

from psycopg2.extensions import cursor as Cursor

from partwise.store.postgres import queue
from partwise.store.postgres.queue import Cell

AUDIT_EVERY = 5
"""While audits are open, one item in this many is an audit."""

_RANKED = 2_000
# A part number says more about a part's category than a description shared with other series.
_WORDING_WORTH = 0.25


def most_useful(cursor: Cursor, limit: int | None) -> list[str]:
    """The review ids of the open uncertain requests, best first."""
    queue.describe_new_requests(cursor)
    best = list(islice(by_worth(queue.open_cells(cursor), queue.judged_cells(cursor)), limit))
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


def by_worth(cells: Sequence[Cell], judged: Iterable[tuple[int | None, int]]) -> Iterator[str]:
    """One request from each cell, always the one that is worth most given those before it."""
    sizes: Counter[int | None] = Counter()
    for cell in cells:
        sizes[cell.series] += cell.size
        sizes[cell.wording] += cell.size
    answers = Counter(group for groups in judged for group in groups)

    def cost(cell: Cell) -> float:
        wording = sizes[cell.wording] / (1 + answers[cell.wording]) ** 2
        if cell.series is None:
            return -wording
        return -sizes[cell.series] / (1 + answers[cell.series]) ** 2 - _WORDING_WORTH * wording

    # Worth only ever falls, so a cell needs a second look only when it reaches the top.
    heap = [(cost(cell), -cell.size, cell.review_id, cell) for cell in cells]
    heapq.heapify(heap)
    while heap:
        known, size, review_id, cell = heapq.heappop(heap)
        if (now := cost(cell)) > known:
            heapq.heappush(heap, (now, size, review_id, cell))
        else:
            answers.update((cell.series, cell.wording))
            yield review_id


def rank_queue(cursor: Cursor) -> None:
    """Store the head of the queue, so that `claim_next` takes no longer when the queue is long."""
    uncertain, audits = most_useful(cursor, _RANKED), queue.open_ids(cursor, "audit", _RANKED)
    queue.write_ranking(cursor, "uncertain", uncertain)
    queue.write_ranking(cursor, "audit", audits)
    queue.forget_expired(cursor)


def claim_next(cursor: Cursor, reviewer: str, passed: Collection[str] = ()) -> str | None:
    """Reserve the best request that no other reviewer has, leaving out those in `passed`."""
    if (held := queue.held_by(cursor, reviewer, passed)) and queue.claim(cursor, held, reviewer):
        return held
    kinds = (
        ["uncertain", "audit"] if queue.next_turn(cursor) % AUDIT_EVERY else ["audit", "uncertain"]
    )
    for kind in kinds:
        for ranked in (True, False):
            # Looking through all requests for an audit would be slow, and can wait for a ranking.
            if kind == kinds[0] == "audit" and not ranked:
                continue
            while review_id := queue.first_free(cursor, kind, reviewer, passed, ranked=ranked):
                if queue.claim(cursor, review_id, reviewer):
                    return review_id
    return None
