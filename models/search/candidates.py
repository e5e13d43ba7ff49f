"""Every meaning that a catalogue's words might have, with the evidence for each."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from partwise.models.search import spelling
from partwise.models.search.contexts import Floats, Indexes, Usage, compare
from partwise.models.search.spelling import Evidence

_MOST_WORDS = 40_000
_MOST_MEANINGS = 12_000
_MEANINGS_PER_WORD = 24
_OFTEN = 40
_SLIP_EXPONENT = 0.75
# Words of one kind share contexts too, so past these a closer likeness proves no more.
_CLOSE_FIT, _CLOSE_COSINE, _CLOSE_VECTORS = 1.5, 0.4, 0.6


@dataclass(frozen=True)
class Candidates:
    """Unit `short[i]` may stand for unit `full[i]`."""

    short: Indexes
    full: Indexes
    kinds: list[str]
    evidence: Mapping[str, Floats]


def find_candidates(usage: Usage) -> Candidates:
    """Pairs of units that spelling allows, with the evidence of their spelling and frequency."""
    options: dict[int, dict[int, tuple[float, str, Evidence]]] = defaultdict(dict)
    counts = usage.counts.tolist()
    for short, full, kind, evidence in (*_words(usage), *_phrases(usage)):
        # Only a first sifting, so that the costlier evidence of context is sought for fewer pairs.
        promise = (
            10 * evidence.get("jaro_winkler", 0.3)
            + 2 * evidence.get("same_consonants", 0)
            + math.log(counts[full])
        )
        if full not in options[short] or promise > options[short][full][0]:
            options[short][full] = (promise, kind, evidence)

    habits = spelling.Habits(
        forms[0] for unit, forms in enumerate(usage.forms) if len(forms[0]) > 3 and counts[unit] > 1
    )
    # Where people type freely, many words occur once. Generated text has few slips to find.
    once = np.count_nonzero(usage.counts[: usage.words][usage.is_word] == 1)
    tidiness = min(max(-math.log((once + 1) / len(usage.text)) - 4, 0), 3)
    pairs, kinds, rows = [], [], []
    for short, meanings in options.items():
        forms = usage.forms[short]
        # Frequent use suggests a word in its own right, but ten times the parts change nothing.
        uses = math.log(min(counts[short], _OFTEN))
        own = {
            "no_vowel": float(not spelling.has_vowel(forms[0]) and "/" not in forms[0]),
            "slashed": float("/" in forms[0]),
            "two_letters": float(len(forms[0]) == 2),
            "odd_ending": habits.odd_ending(forms[0]) * spelling.has_vowel(forms[0]),
            "no_word": 1.0
            if "/" in forms[0] or not spelling.has_vowel(forms[0])
            else habits.odd_letters(forms[0]),
            "inflected": float(len(forms) > 1),
            "conjugated": float(len(forms) > 1 and any(f.endswith(("ed", "ing")) for f in forms)),
        }
        for full in sorted(meanings, key=lambda full: -meanings[full][0])[:_MEANINGS_PER_WORD]:
            _, kind, evidence = meanings[full]
            ratio = math.log(counts[short] / counts[full])
            frequency = {
                kind: 1.0,
                f"{kind}_tidiness": tidiness * (1 - own["slashed"]),
                f"{kind}_uses": uses,
                f"{kind}_outnumbers": max(ratio + 1, 0),
                "plain_slip_uses": evidence.get("plain_slip", 0) * uses,
                "word_uses": (1 - own["no_word"]) * math.log1p(counts[short] / _OFTEN),
                "meaning_uses": math.log(counts[full]),
                "no_word_uses": own["no_word"] * uses,
                "usually_apart": evidence.get("run_together", 0) * (ratio <= 0) * (1 + uses),
            }
            pairs.append((short, full))
            kinds.append(kind)
            rows.append(evidence | own | frequency)
    columns: dict[str, Floats] = defaultdict(lambda: np.zeros(len(rows)))
    for index, row in enumerate(rows):
        for name, value in row.items():
            columns[name][index] = value
    shorts, fulls = np.array(pairs, np.int64).reshape(-1, 2).T
    return Candidates(shorts, fulls, kinds, dict(columns))


def context_evidence(
    usage: Usage, found: Candidates, same_as: Indexes, vectors: NDArray[np.float32]
) -> dict[str, Floats]:
    """The evidence of use, where each word of a context is read as `same_as[word]`."""
    short, full = found.short, found.full
    rarer = np.minimum(usage.counts[short], usage.counts[full])
    trust = np.log1p(rarer).clip(max=4) / 4
    ends = np.array([(usage.parts[unit][0], usage.parts[unit][-1]) for unit in full]).T
    first, last = (np.einsum("ij,ij->i", vectors[short], vectors[words]) for words in ends)
    is_phrase = full >= usage.words
    own_trust = np.log1p(usage.counts[short]).clip(max=4) / 4
    evidence = {
        "word2vec": first.clip(max=_CLOSE_VECTORS) * trust * ~is_phrase,
        # A phrase is often rare where its words are not.
        "word2vec_first": first * own_trust * is_phrase,
        "word2vec_last": last * own_trust * is_phrase,
        # Nobody writes a word in two ways in one line.
        "together": np.sqrt(usage.together(short, full) / (rarer + 1)),
    }
    beside, near = usage.neighbours(same_as), usage.surroundings(same_as)
    evidence["beside_first"] = (
        compare(beside, short, ends[0])["fit"].clip(max=_CLOSE_FIT) * own_trust * is_phrase
    )
    for name, counts in (("beside", beside), ("near", near)):
        measures = compare(counts, short, full)
        fit = measures["fit"].clip(max=_CLOSE_FIT)
        shortfall = (measures["own"] - measures["fit"]).clip(min=0) * own_trust
        evidence |= {
            f"{name}_fit": fit,
            f"{name}_trusted_fit": fit * trust,
            f"{name}_shortfall": shortfall,
            # What is no word stands for something, whatever habits it has of its own.
            f"{name}_shortfall_of_no_word": shortfall * found.evidence["no_word"],
            f"{name}_cosine": measures["cosine"].clip(max=_CLOSE_COSINE) * trust,
            f"{name}_own": measures["own"] * trust,
        }
    return evidence


def _spellings(usage: Usage, shortest: int, most: int) -> tuple[list[str], list[int]]:
    """The commonest spellings of words, and the unit of each."""
    found = [
        (form, unit)
        for unit in np.flatnonzero(usage.is_word).tolist()
        for form in usage.forms[unit]
        if len(form) >= shortest
    ]
    found = sorted(found, key=lambda each: -usage.form_counts[each[0]])[:most]
    return [form for form, _ in found], [unit for _, unit in found]


def _words(usage: Usage) -> Iterator[tuple[int, int, str, Evidence]]:
    shorts, short_units = _spellings(usage, 2, _MOST_WORDS)
    fulls, full_units = _spellings(usage, 3, _MOST_MEANINGS)
    counts = usage.counts.tolist()
    for one, other in spelling.alike(shorts, fulls):
        short, full = short_units[one], full_units[other]
        # A word's usual spelling speaks for it: one rare inflection proves nothing.
        if short == full or shorts[one] != usage.forms[short][0]:
            continue
        if usage.form_counts[fulls[other]] * 10 < counts[full] and counts[short] > 2:
            continue
        if "/" in fulls[other] or not spelling.has_vowel(fulls[other]):
            continue
        is_cut = len(shorts[one]) > 2 and fulls[other].startswith(shorts[one])
        if not is_cut and counts[full] * _OFTEN < counts[short]:
            continue
        if counts[full] == 1 and len(shorts[one]) < 3:
            continue
        is_initials = len(shorts[one]) == 3 and "/" in shorts[one]
        if is_initials or not (reading := spelling.as_word(shorts[one], fulls[other])):
            continue
        kind, evidence = reading
        # WITH is a word that WITHOUT is made of, not a way of writing it.
        rest = fulls[other][len(shorts[one]) :]
        evidence["cut_off_a_word"] = float(is_cut and len(rest) > 2 and usage.form_counts[rest] > 1)
        if evidence["cut_off_a_word"] and counts[full] < counts[short] ** 0.5:
            continue  # Someone once left out a space.
        is_plain = evidence.get("same_letters") or evidence.get("plain_slip")
        # Two spellings that are both common, such as SMA and SMB, are two things.
        most = counts[full] ** (1 if is_plain else _SLIP_EXPONENT)
        if kind != spelling.MISSPELLING or counts[short] <= most:
            yield short, full, kind, evidence


def _phrases(usage: Usage) -> Iterator[tuple[int, int, str, Evidence]]:
    by_start: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for unit in np.flatnonzero(usage.is_word).tolist():
        form = usage.forms[unit][0]
        is_initials = "/" in form or len(form) <= 3
        by_start[form.replace("/", "")[: 2 if is_initials else 3]].append((form, unit))
    for phrase in range(usage.words, len(usage.parts)):
        parts = usage.parts[phrase]
        words = [usage.forms[part][0] for part in parts]
        if any("/" in word or not spelling.has_vowel(word) for word in words):
            continue
        starts = (words[0][0] + words[1][0], "".join(words)[:3])
        shorts = [each for start in dict.fromkeys(starts) for each in by_start.get(start, ())]
        if not shorts:
            continue
        # A set phrase accounts for much of the use of at least one of its words.
        bond = math.log(usage.counts[phrase] / usage.counts[list(parts)].min()) + 2
        # Where W/SHOP is written, W/S is likelier to mean the same.
        half_spelt = math.log1p(usage.form_counts[f"{words[0][0]}/{words[1]}"]) * (len(words) == 2)
        for form, unit in shorts:
            if unit not in parts and (reading := spelling.as_phrase(form, words)):
                kind, evidence = reading
                if kind == spelling.INITIALS:
                    evidence |= {"bond": bond, "half_spelt": half_spelt}
                yield unit, phrase, kind, evidence
