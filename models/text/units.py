"""Units of measure: every spelling that the scanner knows, packed into tables for kernels."""

from typing import NamedTuple

import numpy as np

from partwise.models.kernels import inlined

_PREFIXES = {"p": -12, "n": -9, "u": -6, "m": -3, "c": -2, "k": 3, "M": 6, "G": 9, "T": 12}


class Unit(NamedTuple):
    name: str
    spellings: str
    prefixes: str = ""
    """Where only one of `m` and `M` is listed, either case means it: 220MA is 220 mA."""


UNITS = (
    Unit("", ""),
    Unit("ohm", "ohm ohms r", "umkMG"),
    Unit("F", "f farad", "pnum"),
    Unit("H", "h", "num"),
    Unit("V", "v volt volts vdc vac vrms vpp", "numk"),
    Unit("A", "a amp amps adc", "pnumk"),
    Unit("W", "w watt watts", "umk"),
    Unit("Hz", "hz", "kMG"),
    Unit("s", "s sec", "pnum"),
    Unit("m", "m meter meters metre metres", "numck"),
    Unit("g", "g gram grams", "mk"),
    Unit("l", "l litre litres liter liters", "m"),
    Unit("B", "b byte bytes", "kMGT"),
    Unit("bit", "bit bits", "kMG"),
    Unit("bps", "bps", "kMG"),
    Unit("sps", "sps", "kMG"),
    Unit("Ah", "ah", "m"),
    Unit("Wh", "wh", "mk"),
    Unit("VA", "va", "k"),
    Unit("Pa", "pascal kpa mpa"),
    Unit("C", "nc"),
    Unit("cd", "cd", "m"),
    Unit("degC", "degc"),
    Unit("degF", "degf"),
    Unit("deg", "deg"),
    Unit("%", "% percent"),
    Unit("ppm", "ppm"),
    Unit("dB", "db"),
    Unit("dBm", "dbm"),
    Unit("dBi", "dbi"),
    Unit("in", 'in inch inches "'),
    Unit("ft", "ft feet foot"),
    Unit("mil", "mil"),
    Unit("oz", "oz"),
    Unit("lb", "lb lbs"),
    Unit("psi", "psi"),
    Unit("bar", "bar"),
    Unit("rpm", "rpm"),
    Unit("lm", "lm"),
    Unit("awg", "awg"),
    Unit("pin", "p pin pins pos position positions way"),
    Unit("ch", "ch channel channels"),
)
_INDEX = {unit.name: index for index, unit in enumerate(UNITS)}
OHM, VOLT, WATT, INCH = (_INDEX[name] for name in ("ohm", "V", "W", "in"))

# Whole suffixes that are not prefix plus spelling: unit, then the power of ten in lower and in
# upper case, or None where that case means something else.
_SHORTHAND = {
    "k": ("ohm", 3, 3),
    "meg": ("ohm", 6, 6),
    "u": ("F", -6, None),
    "n": ("F", -9, None),
    "kpa": ("Pa", 3, 3),
    "mpa": ("Pa", 6, 6),
    "nc": ("C", -9, None),
}
# After a space these are usually words or labels: "2 in 1", "type 3 B".
_ONLY_ATTACHED = {*'bfghlmnprsu"', "in", "as", "ps", "nc", "adc", "amp", "bar", "cd", "pa", "mil"}

MAX_SUFFIX = 12
NOT_A_UNIT = 0
SUFFIX_SLOTS = 4093


def suffix_key(suffix: str) -> int:
    """Five bits a letter, ignoring case. The scanner builds the same key as it reads."""
    key = 0
    for character in suffix:
        key = key << 5 | {"%": 27, '"': 28}.get(character, ord(character) & 31)
    return key


def _readings() -> dict[str, list[tuple[int, int]]]:
    """Each lower-cased suffix, with its (unit, power of ten) by the case of its first letter."""
    readings: dict[str, list[tuple[int, int]]] = {}
    for index, unit in enumerate(UNITS):
        for spelling in unit.spellings.split():
            readings[spelling] = [(index, 0), (index, 0)]
    for index, unit in enumerate(UNITS):
        for spelling in unit.spellings.split():
            for prefix in unit.prefixes:
                reading = (index, _PREFIXES[prefix])
                both = readings.setdefault(prefix.lower() + spelling, [reading, reading])
                if prefix == "M" and both[1] == (index, -3):
                    both[1] = reading
    for suffix, (name, *powers) in _SHORTHAND.items():
        readings[suffix] = [
            (NOT_A_UNIT, 0) if power is None else (_INDEX[name], power) for power in powers
        ]
    return {suffix: both for suffix, both in readings.items() if len(suffix) <= MAX_SUFFIX}


SUFFIXES = np.zeros(
    SUFFIX_SLOTS, [("key", "i8"), ("unit", "u1", 2), ("power", "i1", 2), ("spaced", "?")]
)
for _suffix, _both in _readings().items():
    _slot = suffix_key(_suffix) % SUFFIX_SLOTS
    while SUFFIXES[_slot]["key"]:
        _slot = (_slot + 1) % SUFFIX_SLOTS
    SUFFIXES[_slot] = (
        suffix_key(_suffix),
        *zip(*_both, strict=True),
        _suffix not in _ONLY_ATTACHED,
    )

UNIT_NAMES = np.array([int.from_bytes(unit.name.encode(), "little") for unit in UNITS], np.uint64)
UNIT_NAME_LENGTHS = np.array([len(unit.name) for unit in UNITS])
TAKES_PREFIX = np.array([bool(unit.prefixes) or unit.name in ("Pa", "C") for unit in UNITS])


@inlined
def look_up(key: int, first_letter: int, spaced: bool) -> tuple[int, int]:
    """The unit and power of ten of the suffix with this `suffix_key`."""
    slot = np.int64(np.uint64(key) % np.uint64(SUFFIX_SLOTS))
    while SUFFIXES[slot]["key"] != 0:
        entry = SUFFIXES[slot]
        if entry["key"] == key and (entry["spaced"] or not spaced):
            case = 0 if first_letter & 32 else 1
            return np.int64(entry["unit"][case]), np.int64(entry["power"][case])  # type: ignore[return-value]
        slot = (slot + 1) % SUFFIX_SLOTS
    return NOT_A_UNIT, 0
