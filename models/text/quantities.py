"""Reads a number with its unit, however it is spelt, and writes its one normal form.

These helpers are compiled into the scanner. They read folded text that ends in spaces, so looking
a few characters ahead is always safe.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import inlined, store_word
from partwise.models.text.units import (
    INCH,
    MAX_SUFFIX,
    NOT_A_UNIT,
    OHM,
    TAKES_PREFIX,
    UNIT_NAME_LENGTHS,
    UNIT_NAMES,
    VOLT,
    WATT,
    look_up,
)

Text = NDArray[np.uint8]

MAX_DIGITS = 9
SPACE, QUOTE, PERCENT, COMMA, DOT, SLASH, ZERO = b' "%,./0'
LOWER_K, LOWER_M, LOWER_R, LOWER_V, LOWER_X = b"kmrvx"
_PREFIX_LETTERS = np.frombuffer(b"pnum kMGT", np.uint8)


@inlined
def is_digit(byte: int) -> bool:
    return np.uint8(byte - ZERO) < 10  # type: ignore[return-value]


@inlined
def is_letter(byte: int) -> bool:
    return (np.uint8((byte | 32) - 97) < 26) | (byte >= 0x80)  # type: ignore[return-value]


@inlined
def is_times(text: Text, at: int) -> bool:
    """Whether this is the x in 4x4."""
    return text[at] | 32 == LOWER_X and is_digit(text[at + 1])


@inlined
def _read_digits(text: Text, at: int, value: int) -> tuple[int, int]:
    while is_digit(text[at]):
        value = value * 10 + (text[at] - ZERO)
        at += 1
    return at, value


@inlined
def _read_suffix(text: Text, at: int, key: int) -> tuple[int, int]:
    """The end of the letters here and their `suffix_key`, which is 0 if they cannot be a unit."""
    if text[at] == PERCENT:
        return at + 1, key << 5 | 27
    if text[at] == QUOTE:
        return at + 1, key << 5 | 28
    start = at
    while is_letter(text[at]) and not is_times(text, at):
        if text[at] >= 0x80 or at - start >= MAX_SUFFIX - 1:
            return at, 0
        key = key << 5 | text[at] & 31
        at += 1
    return at, 0 if at == start or is_digit(text[at]) else key


@inlined
def _read_unit(text: Text, at: int) -> tuple[int, int, int]:
    """The end, unit and power of ten of `kOhm`, ` kOhm` or `k Ohm`."""
    spaced = text[at] == SPACE
    start = at + 1 if spaced else at
    end, key = _read_suffix(text, start, 0)
    if key == 0:
        return at, NOT_A_UNIT, 0
    if end - start == 1 and text[end] == SPACE:
        joined_end, joined_key = _read_suffix(text, end + 1, key)
        if joined_end - end > 2:
            unit, power = look_up(joined_key, text[start], False)
            if unit != NOT_A_UNIT and power != 0:
                return joined_end, unit, power
    unit, power = look_up(key, text[start], spaced)
    return (at if unit == NOT_A_UNIT else end), unit, power


@inlined
def _read_letter_point(text: Text, at: int, whole: int) -> tuple[int, int, int, int]:
    """Read the rest of 4k7, 4R7, 1M5 or 3V3, where the letter stands for the decimal point."""
    letter = text[at] | 32
    end, digits = _read_digits(text, at + 1, whole)
    places = end - at - 1
    unit_end, unit, _ = _read_unit(text, end)
    if unit == OHM and unit_end - end > 2:
        end = unit_end
    if places > 2 or is_letter(text[end]):
        return at, NOT_A_UNIT, 0, 0
    if letter == LOWER_V:
        return end, VOLT, digits, -places
    if letter in (LOWER_R, LOWER_K, LOWER_M):
        power = 0 if letter == LOWER_R else 3 if letter == LOWER_K else 6
        return end, OHM, digits, (-3 if text[at] == LOWER_M else power) - places
    return at, NOT_A_UNIT, 0, 0


@inlined
def read_quantity(text: Text, start: int, stands_alone: bool) -> tuple[int, int, int, int]:
    """Read `digits * 10**power` and its unit: (end, unit, digits, power).

    Without a unit, `end` is the end of the bare number. Commas and slashes join digits only in a
    number that `stands_alone`, so that `SOT-23,50V` keeps its 50 volts.
    """
    end, digits = _read_digits(text, start, 0)
    whole_digits = end - start
    power = 0
    short = stands_alone and whole_digits <= 3 and (text[start] != ZERO or whole_digits == 1)
    if text[end] == DOT and is_digit(text[end + 1]):
        point = end
        end, digits = _read_digits(text, point + 1, digits)
        power = point + 1 - end
    elif short and text[end] == COMMA and is_digit(text[end + 1]):
        after, joined = _read_digits(text, end + 1, digits)
        if after - end == 4 and digits > 0 and (joined % 1000 == 0 or not is_letter(text[after])):
            end, digits = after, joined
        elif (after - end < 4 or digits == 0) and _read_unit(text, after)[1] != NOT_A_UNIT:
            end, digits, power = after, joined, end + 1 - after
    elif short and text[end] == SLASH and is_digit(text[end + 1]):
        after, below = _read_digits(text, end + 1, 0)
        unit_end, unit, power_of_unit = _read_unit(text, after)
        if unit in (WATT, INCH) and digits < below <= 64 and power_of_unit == 0:
            return unit_end, unit, digits * 10**6 // below, -6
    elif whole_digits <= 3 and is_letter(text[end]) and is_digit(text[end + 1]):
        after, unit, joined, joined_power = _read_letter_point(text, end, digits)
        if unit != NOT_A_UNIT:
            return after, unit, joined, joined_power
    # A leading zero marks a size code such as 0603, whatever follows it.
    if end - start > MAX_DIGITS or (text[start] == ZERO and whole_digits > 2):
        return end, NOT_A_UNIT, 0, 0
    end, unit, power_of_unit = _read_unit(text, end)
    return end, unit, digits, power + power_of_unit


@inlined
def write_quantity(out: Text, at: int, unit: int, digits: int, power: int) -> tuple[int, Any]:
    """Write engineering notation, such as `4.7kohm`: (end, magnitude in half decades)."""
    ten, rest = np.uint32(10), np.uint32(digits)  # Unsigned division is much the faster.
    while rest > 0 and rest % ten == 0:
        rest //= ten
        power += 1
    count, leading = 1, rest
    while leading >= ten:
        leading //= ten
        count += 1
    if rest == 0:
        power = 0
    decade = count - 1 + power
    thousands = min(max(decade // 3, -4), 4) if TAKES_PREFIX[unit] else 0
    lowest = power - 3 * thousands
    highest = max(lowest + count - 1, 0)
    end = at + highest + 1 + (1 - lowest if lowest < 0 else 0)
    position = end
    for place in range(min(lowest, 0), highest + 1):
        if place == 0 and lowest < 0:
            position -= 1
            out[position] = DOT
        position -= 1
        out[position] = ZERO + (rest % ten if place >= lowest else 0)
        rest = rest // ten if place >= lowest else rest
    if thousands != 0:
        out[end] = _PREFIX_LETTERS[thousands + 4]
        end += 1
    store_word(out, end, UNIT_NAMES[unit])
    end += UNIT_NAME_LENGTHS[unit]
    return end, -100 if leading == 0 else 2 * decade + (leading >= 3)
