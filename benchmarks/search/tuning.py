"""Fits the weights in models/search/evidence.py, and prints them with a cross-validated score.

    python -m benchmarks.search.tuning DATA

Right and wrong meanings come from `validation_words.txt`, which holds no dev query, from
`validation_pairs.txt`, and from made-up abbreviations of four corpora, where a dictionary word
stands for itself. The dictionary (Debian's `wamerican`) is used only here.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy import optimize, sparse

from partwise.models.search.candidates import Candidates, find_candidates
from partwise.models.search.contexts import Usage
from partwise.models.search.corpus import read_sentences
from partwise.models.search.learning import choose, find_links, gather_evidence
from partwise.models.search.spelling import COMPOUND
from partwise.models.search.terms import stem
from partwise.models.search.vocabulary import LIKELY

from .shortening import shortened

RIDGE = 0.3
FOLDS = 4


@dataclass
class Corpus:
    usage: Usage
    found: Candidates
    evidence: dict


@dataclass
class Claims:
    """Each says that the candidates in its row of `members` are together right, or wrong."""

    members: sparse.csr_array
    right: np.ndarray
    weight: np.ndarray
    fold: np.ndarray


def read_corpus(table):
    usage = Usage(read_sentences([table]))
    found = find_candidates(usage)
    return Corpus(usage, found, gather_evidence(usage, found)[0])


def read_lines(name):
    lines = (Path(__file__).parent / name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def as_claims(rows, candidates):
    members, right, weight, fold = zip(*rows, strict=True)
    starts = np.cumsum([0, *map(len, members)])
    matrix = (np.ones(starts[-1]), np.concatenate(members), starts)
    return Claims(
        sparse.csr_array(matrix, (len(rows), candidates)), *map(np.array, (right, weight, fold))
    )


def families(corpus):
    """Per validation word: its unit, and the units of all its spellings."""
    unit_of = {stem(forms[0]): unit for unit, forms in enumerate(corpus.usage.forms)}
    return [
        (unit_of[stem(words[0])], {unit_of[stem(w)] for w in words if stem(w) in unit_of})
        for words in read_lines("validation_words.txt")
        if stem(words[0]) in unit_of
    ]


def labelled_claims(corpus):
    usage, found, rows = corpus.usage, corpus.found, []
    holding = {}
    for at, full in enumerate(found.full):
        for part in usage.parts[full]:
            holding.setdefault(part, []).append(at)
    for number, (head, units) in enumerate(families(corpus)):
        total = usage.counts[list(units)].sum()
        pairs = np.unique([at for unit in units for at in holding.get(unit, [])]).astype(int)
        for short in set(found.short[pairs]) - {head}:
            right = short in units
            # A wrong word is judged on the head alone: the variants may have other meanings.
            own = pairs[found.short[pairs] == short]
            own = [at for at in own if right or head in usage.parts[found.full[at]]]
            share = usage.counts[short] / (total + usage.counts[short] * (not right))
            # The list leaves out many rare run-together words, so their absence proves nothing.
            if not right and usage.counts[short] < 3:
                own = [at for at in own if found.kinds[at] != COMPOUND]
            own = [at for at in own if right or not corpus.evidence["usually_apart"][at]]
            if own:
                rows.append((own, right, 0.1 + 4 * share**0.7, number % FOLDS))
        others = [at for at in np.flatnonzero(found.short == head) if found.full[at] not in units]
        if others:
            rows.append((others, False, 1.0, number % FOLDS))
    return as_claims(rows, len(found.short))


def other_claims(corpus, meanings, is_itself):
    """`meanings` gives the first word that some short forms stand for."""
    usage, order = corpus.usage, np.argsort(corpus.found.short, kind="stable")
    shorts, starts = np.unique(corpus.found.short[order], return_index=True)
    rows = []
    for short, pairs in zip(shorts, np.split(order, starts[1:]), strict=True):
        word, uses = usage.forms[short][0], usage.counts[short]
        if word in meanings:
            firsts = [usage.forms[usage.parts[full][0]][0] for full in corpus.found.full[pairs]]
            right = pairs[[stem(first) == stem(meanings[word]) for first in firsts]]
            if len(right):
                rows.append((right, True, 1.0, -1))
        elif is_itself(word, uses):
            rows.append((pairs, False, 0.1 + 0.15 * np.log(uses), -1))
    return as_claims(rows, len(order))


def templated(descriptions):
    """Nouns with modifiers at random: a catalogue in which context tells next to nothing."""
    heads = Counter(text.split(",")[0].strip("- ") for text in descriptions if text)
    nouns = [head for head, _ in heads.most_common(200) if head.isalpha()]
    others = [text.split()[-1].split(",")[-1] for text in descriptions[::25] if text]
    random = np.random.default_rng(0)
    columns = (random.choice(words, 12_000) for words in (nouns, others, others))
    return [", ".join(words) for words in zip(*columns, strict=True)]


def other_problems(data, dictionary):
    for name in ("search/vehicle_bom", "electronics/train"):
        corpus = read_corpus(pq.read_table(data / f"{name}.parquet"))
        meanings = dict(read_lines("validation_pairs.txt"))
        yield corpus, other_claims(corpus, meanings, lambda _, uses: uses >= 4)
    names = ("search/vehicle_bom", "electronics/train", "purchases/train")
    clean = [
        pq.read_table(data / f"{n}.parquet")["description"][:15_000].to_pylist() for n in names
    ]
    for texts in (*clean, templated(clean[0])):
        table, forms = shortened(texts, words=80, seed=0)
        corpus, meanings = read_corpus(table), {short: word for word, short in forms.items()}
        yield corpus, other_claims(corpus, meanings, lambda w, _: len(w) > 3 and w in dictionary)


def fit(names, problems, without_fold=None):
    prepared = []
    for corpus, claims in problems:
        zero = np.zeros(len(corpus.found.short))
        used = np.isin(corpus.found.short, corpus.found.short[claims.members.indices])
        table = np.stack([corpus.evidence.get(name, zero)[used] for name in names], axis=1)
        weight = claims.weight * (claims.fold != without_fold)
        prepared.append(
            (table, corpus.found.short[used], claims.members[:, used], claims.right, weight)
        )

    def loss(weights):
        value, slope = RIDGE * weights @ weights / 2, RIDGE * weights
        for table, short, members, right, weight in prepared:
            each = np.exp((table @ weights).clip(max=30))
            chance = each / (1 + np.bincount(short, each)[short])
            claimed = members @ chance
            likelihood = np.where(right, claimed, 1 - claimed) + 1e-3
            value -= weight @ np.log(likelihood)
            pull = chance * (members.T @ (np.where(right, -weight, weight) / likelihood))
            slope = slope + (pull - chance * np.bincount(short, pull)[short]) @ table
        return value, slope

    start = np.array([-3.0 * (name + "_uses" in names) for name in names])
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300})
    return dict(zip(names, found.x.round(2).tolist(), strict=True))


def kappas(corpus, weights, fold):
    """Per validation word of a fold: the word, whether it is abbreviated, kappa, and mistakes."""
    usage = corpus.usage
    unit_of = {forms[0]: unit for unit, forms in enumerate(usage.forms)}
    linked = {}
    for link in find_links(usage, corpus.found, choose(corpus.found, corpus.evidence, weights)):
        if link.confidence >= LIKELY:
            linked.setdefault(unit_of[link.word], set()).add(unit_of[link.variant])

    def holds(units):
        found = usage.sentence[np.isin(usage.text, list(units))]
        return np.bincount(found, minlength=usage.sentence[-1]) > 0

    for head, units in families(corpus)[fold::FOLDS]:
        learned = linked.get(head, set()) | {head}
        truth, found = holds(units), holds(learned)
        chance = truth.mean() * found.mean() + (1 - truth.mean()) * (1 - found.mean())
        mistakes = [
            f"{'-' if unit in units else '+'}{usage.forms[unit][0]}:{usage.counts[unit]}"
            for unit in units ^ learned
        ]
        kappa = ((truth == found).mean() - chance) / (1 - chance)
        yield usage.forms[head][0], holds([head]).sum() < 0.9 * truth.sum(), kappa, mistakes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dictionary", type=Path, default=Path("/usr/share/dict/words"))
    arguments = parser.parse_args()
    data, dictionary = arguments.data, set(arguments.dictionary.read_text().split())

    main_corpus = read_corpus(pq.read_table(data / "search/maintenance.parquet"))
    problems = [(main_corpus, labelled_claims(main_corpus)), *other_problems(data, dictionary)]
    names = sorted(main_corpus.evidence)

    scores = [
        score
        for fold in range(FOLDS)
        for score in kappas(main_corpus, fit(names, problems, fold), fold)
    ]
    for word, _, kappa, mistakes in sorted(scores, key=lambda score: score[2])[:50]:
        print(f"{word:<16}{kappa:.2f}  {' '.join(mistakes)}")
    abbreviated = [kappa for _, is_abbreviated, kappa, _ in scores if is_abbreviated]
    print(f"Cross-validated kappa: {np.mean(abbreviated):.3f} on {len(abbreviated)} abbreviated,")
    print(f"{np.mean([score[2] for score in scores]):.3f} on all {len(scores)}.")
    print("WEIGHTS =", fit(names, problems))


if __name__ == "__main__":
    main()
