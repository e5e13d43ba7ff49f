"""Which groups of uncertain parts belong in no category that the taxonomy has.

A model that is torn between two categories it knows puts nearly all its probability on those.
Where the right category is missing, it scatters its guesses, or keeps some for "none of these".
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from partwise.schemas.discovery import Gap, Group, Guess
from partwise.schemas.events import ReviewRequest
from partwise.schemas.taxonomy import SEPARATOR, split_path

FEWEST_PARTS = 10
_UNEXPLAINED = 0.35
# A group no tighter than the rest of the queue is leftovers, which no one category would hold.
_TIGHTER, _ALWAYS_TIGHT = 0.85, 0.97
_GUESSES = 3


def tight_enough(groups: Sequence[Group]) -> float:
    """The tightness from which a group of this queue counts as one kind of part."""
    usual = sum(each.tightness * each.rows for each in groups) / sum(each.rows for each in groups)
    return min(1 - _TIGHTER * (1 - usual), _ALWAYS_TIGHT)


def weigh_gap(requests: Sequence[ReviewRequest], is_tight: bool) -> tuple[list[Guess], Gap]:
    """The model's mean guesses for one group's requests, and what they say of a gap."""
    shares: defaultdict[str, float] = defaultdict(float)
    parents: Counter[tuple[str, ...]] = Counter()
    for request in requests:
        for candidate in request.candidates:
            shares[candidate.category] += (candidate.probability or 0) / len(requests)
        path = split_path(request.accepted or "")
        parents.update(path[:depth] for depth in range(1, len(path) + 1))
    best = sorted(shares, key=lambda name: -shares[name])[:_GUESSES]
    unexplained = max(1 - sum(shares[name] for name in best[:2]), 0)
    shared = [(), *(path for path, count in parents.items() if 2 * count > len(requests))]
    parent = sorted(shared, key=len)[-1]
    likely = len(requests) >= FEWEST_PARTS and unexplained >= _UNEXPLAINED and is_tight
    gap = Gap(round(unexplained, 3), SEPARATOR.join(parent), likely)
    return [Guess(name, round(shares[name], 3)) for name in best], gap
