"""Which words one spelling could stand for, and how naturally it would do so."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, LCSseq, Prefix
from rapidfuzz.process import cdist

TRUNCATION, ABBREVIATION, MISSPELLING = "truncation", "abbreviation", "misspelling"
INITIALS, COMPOUND = "initials", "compound"

Evidence = dict[str, float]

_VOWELS = re.compile("[aeiouy]")
# English makes new words with these: a cooler is not a way of writing cool.
_DERIVES = re.compile(r".?(?:e?r|or|age|ant|ent|ly|y|al|ure|ion|ment|less|n|et|ery|ness)s?")
_PET_ENDING = re.compile(r"([^aeiou])\1?(?:y|ie)$")
_ROWS_AT_ONCE = 1_000
_ENOUGH_WORDS = 200


@lru_cache(maxsize=1 << 16)
def _skeleton(word: str) -> str:
    """The first letter and the consonants after it, without doubles."""
    return re.sub(r"(.)\1+", r"\1", word[0] + _VOWELS.sub("", word[1:]))


def alike(shorts: Sequence[str], fulls: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs with the same first letter, where the first is within the second or a slip from it."""
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((shorts, fulls)):
        for index, word in enumerate(words):
            groups[word[0]][side].append(index)
    for all_rows, columns in groups.values():
        right = [fulls[column] for column in columns]
        for start in range(0, len(all_rows) if columns else 0, _ROWS_AT_ONCE):
            rows = all_rows[start : start + _ROWS_AT_ONCE]
            left = [shorts[row].replace("/", "") for row in rows]
            lengths = np.array(list(map(len, left)), np.int16)[:, None]
            cores = list(map(without_pet_ending, left))
            within = cdist(cores, right, scorer=LCSseq.similarity, dtype=np.int16)
            within = within == np.array(list(map(len, cores)), np.int16)[:, None]
            slips = cdist(left, right, scorer=OSA.distance, dtype=np.int16) <= (lengths + 1) // 4
            for row, column in np.argwhere(within | slips).tolist():
                yield rows[row], columns[column]


def as_word(short: str, full: str) -> tuple[str, Evidence] | None:
    """How `short` would stand for one word, given that `alike` paired them."""
    letters = short.replace("/", "")
    shared = Prefix.similarity(letters, full)
    rests = letters[shared:], full[shared:]
    bones, full_bones = _skeleton(letters), _skeleton(full)
    evidence = {
        "jaro_winkler": JaroWinkler.similarity(letters, full) - 0.8,
        "same_consonants": float(bones == full_bones),
        "derived": float(
            shared > 2
            and any(a in ("", "e") and _DERIVES.fullmatch(b) for a, b in (rests, rests[::-1]))
        ),
    }
    if shared == len(letters):
        return TRUNCATION, evidence | {
            "cut_letters": math.log1p(len(rests[1])),
            "cut_one": float(len(rests[1]) == 1),
            "cut_length": min(shared, 7) - 4,
            "cut_before_vowel": float(
                bool(_VOWELS.match(rests[1])) and not _VOWELS.match(short[-1])
            ),
        }
    distance = OSA.distance(letters, full)
    is_within = LCSseq.similarity(letters, full) == len(letters)
    if not is_within and distance > (len(letters) + 1) // 4:
        is_pet_name = full.startswith(without_pet_ending(letters)) and len(full) > len(letters) + 2
        return (TRUNCATION, evidence | {"pet_name": 1.0}) if is_pet_name else None
    if is_within and (distance > 1 or len(letters) < 5):
        return ABBREVIATION, evidence | {
            "lost_consonants": min(len(full_bones) - len(bones), 5),
            "leading_consonants": float(full_bones.startswith(bones)),
            "same_ending": float(letters[-1] == full[-1]),
            "kept_vowels": float(
                bool(_VOWELS.search(rests[0].removesuffix(full[-1]))) and short[1] != "/"
            ),
            "vowels": len(_VOWELS.findall(letters[1:])) * (short[1] != "/"),
            "kept_length": min(len(letters), 5) - 3,
            "slashed_ending": float(
                len(short) > 4 and short[1] == "/" and full.endswith(short[2:])
            ),
        }
    return MISSPELLING, evidence | {
        "slips": distance - 1,
        "slip_length": min(len(full), 9) - 6,
        "same_letters": float(set(letters) == set(full)),
        "slip_in_short_word": float(len(full) < 5),
        # A letter lost, doubled or out of turn inside a long word seldom makes another word.
        "plain_slip": float(
            distance == 1
            and len(full) > 5
            and letters[-1] == full[-1]
            and (len(letters) != len(full) or sorted(letters) == sorted(full))
        ),
    }


def as_phrase(short: str, words: Sequence[str]) -> tuple[str, Evidence] | None:
    """How `short` would stand for a phrase: by the start of each word, or by all of them."""
    letters = short.replace("/", "")
    if letters == "".join(words):
        return COMPOUND, {"run_together": 1.0}
    if min(map(len, words)) < 3:
        return None
    if letters == "".join(word[0] for word in words):
        return INITIALS, {
            "three_initials": len(words) - 2,
            "slashed_initials": float("/" in short),
        }
    if len(words) == 2:
        for cut in (1,) if "/" in short else range(2, len(letters) - 2):
            if words[0].startswith(letters[:cut]) and words[1].startswith(letters[cut:]):
                whole = letters[:cut] == words[0] or letters[cut:] == words[1]
                return COMPOUND, {
                    "clipped": 1.0,
                    "whole_piece": float(whole),
                    "slashed_ending": float(whole and "/" in short),
                }
    return None


class Habits:
    """How one catalogue's words are usually spelt, so that a short form stands out."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        self._runs = Counter(
            run for word in self._words for run in (*_runs(word, 2), *_runs(word, 3))
        )

    def odd_ending(self, word: str) -> float:
        ending = word[-2:]
        return min(-math.log((self._runs[f"{ending}$"] + 0.2) / (self._runs[ending] + 2)), 4) - 2

    def odd_letters(self, word: str) -> float:
        """From 0 to 1: whether it has clusters of consonants that no other word has."""
        runs = [run for run in _runs(word, 3) if not has_vowel(run)]
        unique = sum(self._runs[run] <= (word in self._words) for run in runs)
        return min(unique, 2) / 2 if len(self._words) > _ENOUGH_WORDS else 0.0


def _runs(word: str, length: int) -> list[str]:
    edged = f"^{word}$"
    return [edged[at : at + length] for at in range(len(edged) - length + 1)]


def without_pet_ending(word: str) -> str:
    """The SPARK of SPARKY, or the GEN of GENNIE."""
    return _PET_ENDING.sub(r"\1", word) if len(word) > 4 else word


def has_vowel(word: str) -> bool:
    return bool(_VOWELS.search(word))


def is_plain_to_see(short: str, full: str) -> bool:
    """Whether a reader would take `short` for `full` with no context, given that they are alike."""
    if len(short.replace("/", "")) < 3 or (reading := as_word(short, full)) is None:
        return False
    kind, evidence = reading
    if evidence["derived"] or "pet_name" in evidence:
        return False
    if kind == TRUNCATION:
        return bool(evidence["cut_before_vowel"] or (evidence["cut_one"] and len(short) > 4))
    if kind == ABBREVIATION:
        return not evidence["kept_vowels"] and evidence["lost_consonants"] < len(short) - 2
    return len(full) >= 6 and evidence["slips"] <= (len(full) >= 9)
