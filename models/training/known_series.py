"""Made-up rows that hold only the start of a well-known part number, such as LM317 or BAT54.

A new maker's part often has no description beyond its package, and then only its series says what
it is.
"""

import random
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.training.trade_knowledge import Entry, names_of, read_entries, stems_of
from partwise.schemas.parts import MPN
from partwise.schemas.taxonomy import Taxonomy

_ROWS_PER_START, _VARIANTS_POWER, _DRAWS = 8, 0.7, 60
_INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")


def known_series(
    parts: pa.Table, truth: NDArray[np.int32], taxonomy: Taxonomy, seed: int
) -> tuple[pa.Table, NDArray[np.int32]]:
    """Rows with the columns of `parts`, and their labels. They never outnumber the real rows."""
    chance, made_up = random.Random(seed), list[tuple[str, int]]()
    if MPN in parts.column_names:
        plain = pc.replace_substring_regex(pc.ascii_lower(parts[MPN]), "[^a-z0-9]+", "")
        names = [[stems_of(name) for name in names_of(category)] for category in taxonomy]
        for entry in read_entries("part_series.txt"):
            named = [label for label, stems in enumerate(names) if entry.applies_to(stems)]
            rows = np.flatnonzero(np.isin(truth, named))
            # A name is not enough: a door's latch is no 74HC373. Real rows must bear the entry out.
            if labels := truth[rows[_match(entry, plain.take(rows))]].tolist():
                made_up += [(number, chance.choice(labels)) for number in _numbers(entry, chance)]
    made_up = chance.sample(made_up, min(len(made_up), len(truth)))
    columns = {name: [None] * len(made_up) for name in parts.column_names}
    table = pa.table(columns | {MPN: [number for number, _ in made_up]})
    labels = np.array([label for _, label in made_up], np.int32)
    return table.select(parts.column_names).cast(parts.schema), labels


def _match(entry: Entry, numbers: pa.ChunkedArray) -> NDArray[np.bool_]:
    pattern = "|".join(entry.terms).replace("#", r"\d")
    return pc.match_substring_regex(numbers, f"^({pattern})").fill_null(False).to_numpy()


def _numbers(entry: Entry, chance: random.Random) -> list[str]:
    """More of a start that has more variants."""

    def chosen(start: str) -> str:
        while "(" in start:
            start = _INNERMOST_CHOICE.sub(lambda found: chance.choice(found[1].split("|")), start)
        return start

    numbers = []
    for start in entry.terms:
        variants = [chosen(start) for _ in range(_DRAWS if "(" in start else 1)]
        count = round(_ROWS_PER_START * len(set(variants)) ** _VARIANTS_POWER)
        numbers += [chosen(start) for _ in range(count)]
    return [re.sub("#", lambda _: str(chance.randrange(10)), number) for number in numbers]
