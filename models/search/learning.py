"""Learns a catalogue's abbreviations, misspellings and base part numbers, with no labels.

Each word either stands for itself or for one of the words and phrases that its spelling allows.
A log-linear model weighs the evidence of spelling, frequency and context for each choice.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from partwise.models.search.candidates import Candidates, context_evidence, find_candidates
from partwise.models.search.contexts import Floats, Indexes, Usage
from partwise.models.search.corpus import BASE, read_sentences
from partwise.models.search.evidence import WEIGHTS, odds
from partwise.models.search.spelling import MISSPELLING
from partwise.models.search.terms import stem
from partwise.models.search.vocabulary import LIKELY, Base, Link, Vocabulary

# Few parts answer a word this rare, so its best abbreviation is worth showing on less evidence.
_SELDOM, _POSSIBLE = 15, 0.08
_PLAUSIBLE = 0.15
_SURE = 0.7
_LONGEST_CHAIN = 3
_HARDLY_LEAVES = 0.9
_USES_FOR_A_VECTOR = 5
_MOST_VECTORS = 30_000


def learn_vocabulary(tables: Iterable[pa.Table]) -> Vocabulary:
    """Learn from tables of parts. The same parts give the same vocabulary, in any order."""
    usage = Usage(read_sentences(tables))
    found = find_candidates(usage)
    evidence, vectors = gather_evidence(usage, found)
    units = sorted(np.flatnonzero(usage.is_word).tolist(), key=lambda unit: -usage.counts[unit])
    known = [unit for unit in units[:_MOST_VECTORS] if usage.counts[unit] >= _USES_FOR_A_VECTOR]
    return Vocabulary(
        tuple(find_links(usage, found, choose(found, evidence, WEIGHTS))),
        tuple(_bases(usage)),
        tuple(usage.forms[unit][0] for unit in units),
        tuple(usage.counts[units].tolist()),
        vectors[known].astype("<f2").tobytes(),
        vectors.shape[1],
    )


def gather_evidence(
    usage: Usage, found: Candidates
) -> tuple[dict[str, Floats], NDArray[np.float32]]:
    """All evidence for the candidates, and the word vectors.

    Terse writers abbreviate the context too, so it is read again with sure variants merged.
    """
    same_as = np.arange(usage.words)
    vectors = usage.word_vectors()
    if not found.kinds:
        return {}, vectors
    evidence = {**found.evidence, **context_evidence(usage, found, same_as, vectors)}
    sure = (choose(found, evidence, WEIGHTS) > _SURE) & (found.full < usage.words)
    same_as[found.short[sure]] = found.full[sure]
    return evidence | context_evidence(usage, found, same_as[same_as], vectors), vectors


def choose(
    found: Candidates, evidence: Mapping[str, Floats], weights: Mapping[str, float]
) -> Floats:
    """The probability of each candidate, against its rivals and the word meaning itself."""
    each = odds(evidence, weights) * np.ones(len(found.short))
    return each / (1 + np.bincount(found.short, each)[found.short])


def find_links(usage: Usage, found: Candidates, probability: Floats) -> Iterator[Link]:
    """The likely meanings, following chains such as ELEC to ELECT to ELECTRICAL."""
    probability = _shared_by_relatives(usage, found, probability * ~_in_a_set_phrase(usage, found))
    kept = np.flatnonzero(probability > 0.02)
    steps = [(at, part) for at in kept for part in set(usage.parts[found.full[at]])]
    at, parts = np.array(steps, np.int64).reshape(-1, 2).T
    direct = sparse.csr_array((probability[at], (found.short[at], parts)), (usage.words,) * 2)
    reach = direct
    for _ in range(_LONGEST_CHAIN - 1):
        reach = direct + direct @ reach
    best = {found.short[at]: at for at in kept[np.argsort(probability[kept], kind="stable")]}
    misspelt = {
        word
        for word, at in best.items()
        if found.kinds[at] == MISSPELLING and probability[at] > _SURE
    }
    likely = reach.tocoo()
    for short, word, confidence in zip(likely.row, likely.col, likely.data, strict=True):
        if word in misspelt and found.full[best[word]] != short:
            continue
        meant = usage.parts[found.full[best[short]]]
        is_rare = usage.counts[word] < min(_SELDOM, 2 * usage.counts[short])
        is_best_guess = is_rare and meant == (word,) and len(usage.forms[short][0]) > 2
        if confidence >= (_POSSIBLE if is_best_guess else LIKELY) and short != word:
            yield Link(
                usage.forms[short][0],
                usage.forms[word][0],
                " ".join(usage.forms[part][0] for part in (meant if word in meant else [word])),
                found.kinds[best[short]],
                round(min(float(confidence), 1), 2),
                int(usage.counts[short]),
            )


def _in_a_set_phrase(usage: Usage, found: Candidates) -> NDArray[np.bool_]:
    """Candidates such as GAS for gasket, given `GASKET, EXHAUST GAS RECIRCULATION`.

    The word hardly leaves the middle of one phrase, and shares lines with its supposed meaning.
    That makes their contexts alike, although neither ever takes the other's place.
    """
    bound = [
        middle
        for phrase, parts in enumerate(usage.parts)
        for middle in parts[1:-1]
        if usage.counts[phrase] >= _HARDLY_LEAVES * usage.counts[middle]
    ]
    ruled_out = np.isin(found.short, bound) & (found.full < usage.words)
    if ruled_out.any():
        ruled_out[ruled_out] = usage.together(found.short[ruled_out], found.full[ruled_out]) > 1
    return ruled_out


def _shared_by_relatives(usage: Usage, found: Candidates, probability: Floats) -> Floats:
    """COND stands for both CONDITIONER and CONDITIONING, so those two are no rivals."""
    relatives = defaultdict(list)
    for at in np.flatnonzero((probability > _PLAUSIBLE) & (found.full < usage.words)):
        relatives[found.short[at], stem(stem(usage.forms[found.full[at]][0]))].append(at)
    shared = probability.copy()
    for group in relatives.values():
        shared[group] = probability[group].sum()
    return shared


def _bases(usage: Usage) -> Iterator[Base]:
    """Each base that several parts share, with the rarest word that most of them hold."""
    is_base = np.array([forms[0].startswith(BASE) for forms in usage.forms])
    firsts: Indexes = usage.text[np.flatnonzero(usage.text[:-1] == 0) + 1]
    at = np.flatnonzero(usage.is_word[usage.text])
    sentences, words = np.unique(np.stack([usage.sentence[at], usage.text[at]]), axis=1)
    held = sparse.csr_array(
        (np.ones(len(words)), (firsts[sentences - 1], words)), (usage.words,) * 2
    )
    totals = np.bincount(firsts, minlength=usage.words)
    for base in np.flatnonzero(is_base & (totals > 1)):
        row = slice(held.indptr[base], held.indptr[base + 1])
        usual = held.indices[row][held.data[row] > totals[base] * 0.6]
        if len(usual):
            word = usual[np.argmin(usage.counts[usual])]
            yield Base(usage.forms[base][0][1:], usage.forms[word][0], int(totals[base]))
