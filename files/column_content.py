"""What a column's first values say about it, where its name leaves doubt."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

Values = Sequence[str]
"""The cells of a column that hold something."""

_DESIGNATOR = r"[A-Za-z]{1,8}[_$]?\d{1,4}[A-Za-z]?"
DESIGNATORS = rf"^{_DESIGNATOR}(?:[\s,;\-]+{_DESIGNATOR})*[\s,;]*$"
"""A cell such as `C1, C2` or `R1-R4`."""

_USUAL_DESIGNATOR = re.compile(
    r"(BAT|BT|CN|CON|FB|IC|JP|LED|RN|RV|SW|TP|VR|[CDFJKLPQRSTUXY])\$?\d{1,4}[A-Z]?(?:[\s,;\-]|$)"
)
_AMOUNT = re.compile(
    r"(?:[A-Z]{3} )?[-+($€£¥ ]*\d[\d.,' ]*(?:[eE][-+]?\d+)?[)$€£¥% ]*(?:[A-Z]{3})?"
)
_DATE = re.compile(r"\d{1,4}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}(?:[T ]\d.*)?")
_POSITION = re.compile(r"[A-Za-z]{0,2}-?\d{1,4}(?:[.-]\d{1,3})*\.?[A-Za-z]?")
_FLAG = re.compile(r"y|n|x|yes|no|true|false", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w$])[^\W\d_]{3,}(?![\w$])")


def _share(values: Values, pattern: re.Pattern[str]) -> float:
    return sum(bool(pattern.fullmatch(value)) for value in values) / max(len(values), 1)


def are_row_numbers(values: Values) -> bool:
    """1, 2, 3 and so on, with a few gaps. `001` and `1001` start real ids."""
    numbers = [int(value) for value in values if re.fullmatch(r"0|[1-9][0-9]{0,8}", value)]
    if not numbers or len(numbers) < 0.75 * len(values) or numbers[0] > 1:
        return False
    steps = [after - before for before, after in itertools.pairwise(numbers)]
    return steps.count(1) + steps.count(2) >= 0.75 * len(steps)


def may_be_positions(values: Values) -> bool:
    """`10`, `000020`, `1.2.3`, `4a`, `A-1`: another list would use them again, for other parts."""
    counted = [value.strip("0") for value in values[:9]]
    return _share(values, _POSITION) > 0.5 or are_row_numbers(counted)


def are_designators(values: Values) -> bool:
    """`R1`, `C2, C3`. One series alone, as in `C1`, `C2`, `C3`, may as well be ids."""
    prefixes = [match[1] for value in values if (match := _USUAL_DESIGNATOR.match(value))]
    several = len(set(prefixes)) > 1 and not {"R", "C", "U"}.isdisjoint(prefixes)
    return several and len(prefixes) >= 0.6 * len(values)


def are_distributor_numbers(values: Values) -> bool:
    """Digi-Key's end in `-ND`, and Mouser's put a code for the maker in front."""
    digikey = _share(values, re.compile(r".*-ND", re.IGNORECASE))
    return digikey > 0.5 or _share(values, re.compile(r"\d{2,3}-[A-Z].{4,}")) > 0.7


def are_text(values: Values) -> bool:
    """Anything but amounts, dates, ticks and nested JSON."""
    other = (_AMOUNT, _DATE, _FLAG, re.compile(r"\[?\{.*", re.DOTALL))
    return bool(values) and sum(_share(values, pattern) for pattern in other) < 0.8


def are_links(values: Values) -> bool:
    return _share(values, re.compile(r"(?:https?://|www\.)\S+")) > 0.5


def are_codes(values: Values) -> bool:
    """Nearly all different, and with no spaces: keys of some other system."""
    return are_distinct(values, 0.95) and _share(values, re.compile(r"\S*\d\S*")) > 0.9


def are_distinct(values: Values, share: float = 1.0) -> bool:
    return bool(values) and len(set(values)) >= share * len(values)


def are_prose(values: Values) -> bool:
    """Several words each, and mostly different from row to row."""
    words = sum(len(value.split()) for value in values)
    return words >= 3 * len(values) and are_distinct(values, 0.5)


def word_share(values: Values) -> float:
    """The share of values that hold a plain word."""
    return sum(bool(_WORD.search(value)) for value in values) / max(len(values), 1)


def gives_away(values: Sequence[str | None], labels: Sequence[str | None]) -> bool:
    """Whether a column is the label, or a level below it, under another name.

    Its values repeat, and a repeated value practically always comes with the same label.
    """
    pairs = Counter(pair for pair in zip(values, labels, strict=True) if all(pair))
    distinct = len({value for value, _ in pairs})
    repeats = pairs.total() - distinct
    by_label: Counter[str | None] = Counter()
    for (_, label), count in pairs.items():
        by_label[label] += count
    # In rows that nearly all share one label, every column would look like a giveaway.
    varied = max(by_label.values(), default=0) <= 0.9 * pairs.total()
    return varied and repeats >= max(20, distinct) and len(pairs) - distinct <= 0.002 * repeats
