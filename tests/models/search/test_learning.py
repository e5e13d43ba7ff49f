import itertools
import random

import pyarrow as pa
import pytest

from partwise.models.search import corpus
from partwise.models.search.learning import learn_vocabulary
from partwise.models.search.vocabulary import Vocabulary

# Each thing has its own company, and its other spellings. No real catalogue is behind them.
THINGS = {
    "manifold": ("exhaust intake inlet gasket", ["mnfld", "manif", "mainfold"]),
    "thermostat": ("coolant housing radiator wax", ["thermostst"]),
    "wheel speed": ("sensor ring cable tone", ["w/speed"]),
    "track": ("shoe idler roller chain", []),
    "truck": ("cab mirror horn seat", []),
    "pin": ("split clevis dowel cotter", []),
    "pinion": ("gear crown steering rack", []),
}


@pytest.fixture(scope="module")
def parts():
    chance, rows = random.Random(0), []
    for base, (thing, (company, others)) in enumerate(THINGS.items()):
        sides = ["front", "rear", "upper", "lower", "inner"]
        for (one, two), side in itertools.product(
            itertools.permutations(company.split(), 2), sides
        ):
            written = chance.choice([thing] * 10 + others)
            rows.append(
                {"mpn": f"K{base}-{len(rows)}", "description": f"{one} {written} {two} {side}"}
            )
    return pa.Table.from_pylist(rows)


@pytest.fixture(scope="module")
def vocabulary(parts):
    return learn_vocabulary([parts])


def test_learns_each_kind_of_variant_and_nothing_else(vocabulary):
    assert {(link.variant, link.meaning, link.kind) for link in vocabulary.links} == {
        ("mnfld", "manifold", "abbreviation"),
        ("manif", "manifold", "truncation"),
        ("mainfold", "manifold", "misspelling"),
        ("thermostst", "thermostat", "misspelling"),
        ("w/speed", "wheel speed", "compound"),
    }


def test_learns_base_part_numbers(vocabulary):
    assert {base.base: base.word for base in vocabulary.bases}["k4"] == "truck"


def test_order_and_batching_change_nothing(parts, vocabulary):
    backwards = parts.take(list(reversed(range(len(parts)))))
    assert learn_vocabulary([backwards.slice(0, 99), backwards.slice(99)]) == vocabulary
    assert Vocabulary.decode(vocabulary.encode()) == vocabulary


def test_a_large_catalogue_is_sampled_the_same_in_any_order(parts, monkeypatch):
    monkeypatch.setattr(corpus, "_MOST_TOKENS", 500)
    sample = corpus.read_sentences([parts])
    assert 250 < sum(map(len, sample)) <= 500
    assert corpus.read_sentences([parts.slice(200), parts.slice(0, 200)]) == sample


@pytest.mark.parametrize("texts", [[], [None], [""], ["10uF 5"], ["nut"], ["螺母 é/à x" * 400]])
def test_too_little_text_teaches_nothing(texts):
    assert not learn_vocabulary([pa.table({"description": pa.array(texts, pa.string())})]).links


def test_a_word_of_a_set_phrase_is_not_short_for_its_neighbour(parts):
    places = ["valve", "pipe", "cooler", "head", "flange", "adaptor"]
    texts = [f"gasket exhaust gas recirculation {place}" for place in places]
    texts += [f"seal exhaust gas recirculation {place}" for place in places[:3]]
    texts += [f"gasket exhaust {one} {other}" for one, other in itertools.permutations(places, 2)]
    links = learn_vocabulary([parts, pa.table({"description": texts})]).links
    assert "gas" not in {link.variant for link in links}
