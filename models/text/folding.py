"""The plain spelling of each non-ASCII character, in a table that the scanner reads.

The table fills as characters are first met, so Python runs once per distinct character and
start-up pays for none.
"""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from partwise.models.kernels import inlined, kernel

MAX_FOLDED_BYTES = 7
PLUS_MINUS = 1

_SIGNS = {
    "μ": "u",
    "Μ": "u",  # What the micro sign becomes when text is upper-cased.
    "Ω": "ohm",
    "ω": "ohm",
    "°": "deg",
    "±": chr(PLUS_MINUS),
    "×": "x",
    "⁄": "/",
    "−": "-",
    "′": "'",
    "’": "'",
    "”": '"',
    "、": ",",
    "⌀": " dia ",
}
_WHOLE_SIGNS = {"″": '"', "º": "deg", "˚": "deg", "™": " "}
_FILLED = 0x80

# Per code point: up to seven bytes of spelling, and their count with _FILLED in the top byte.
SPELLINGS = np.zeros(0x110000, np.uint64)


def learn_spellings(text: NDArray[np.uint8]) -> None:
    """Fill in `SPELLINGS` for every character of this UTF-8 text."""
    position = 0
    while True:
        position, code_point = _next_unfilled(text, position, SPELLINGS)
        if position >= len(text):
            return
        spelling = _spell(chr(code_point)).encode()[:MAX_FOLDED_BYTES]
        spelling = spelling.decode(errors="ignore").encode()
        SPELLINGS[code_point] = int.from_bytes(spelling, "little") | (len(spelling) | _FILLED) << 56


def _spell(character: str) -> str:
    if character in _WHOLE_SIGNS:
        return _WHOLE_SIGNS[character]
    if unicodedata.east_asian_width(character) == "W" and character.isalpha():
        # These scripts put no spaces between words, so each character is a token.
        return f" {character} "
    plain = "".join(map(_spell_part, unicodedata.normalize("NFKD", character)))
    return f" {plain}" if "/" in plain[1:] else plain  # Keeps 1½ from reading as 11/2.


def _spell_part(character: str) -> str:
    if character.isascii():
        return character
    if character in _SIGNS:
        return _SIGNS[character]
    category = unicodedata.category(character)
    if category in ("Mn", "Cf"):
        return ""
    if category == "Pd":
        return "-"
    if category == "Nd":
        return str(unicodedata.digit(character))
    return character.casefold() if category[0] in "LM" else " "


@inlined
def decode(text: NDArray[np.uint8], position: int) -> tuple[int, int]:
    """The code point that starts with a non-ASCII byte, and its length in bytes."""
    lead = np.int64(text[position])
    length = min(2 if lead < 0xE0 else 3 if lead < 0xF0 else 4, len(text) - position)
    code_point = lead & (0x7F >> length)
    for offset in range(1, length):
        code_point = code_point << 6 | text[position + offset] & 0x3F
    return min(code_point, 0x10FFFF), length  # type: ignore[return-value]


@kernel
def _next_unfilled(
    text: NDArray[np.uint8], position: int, spellings: NDArray[np.uint64]
) -> tuple[int, int]:
    while position < len(text):
        if text[np.uint64(position)] < 0x80:
            position += 1
            continue
        code_point, length = decode(text, position)
        if spellings[code_point] == 0:
            return position, code_point
        position += length
    return position, 0
