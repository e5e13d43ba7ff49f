import contextlib

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.search.file import FileSearch
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.search import learning
from partwise.models.search.syntax import QueryError
from partwise.models.search.vocabulary import Vocabulary
from partwise.schemas.errors import InputError

TRUCK_PARTS = {
    "N33-1068-199AC3": "FAIRING, ROOF",
    "J83-1001-193AD3": "LIGHT, ROOF",
    "S78-1201-3117": "SEAT, DRIVER",
    "15-1068-199AC3": "FAIRING, ROOF",
    "15-6023-5J22K": "FRNG, ROOF BRACKET",
    "N33-1201-3117": "FRNG, FUEL TANK",
    "AACS16034-033123": "SEAT, FASTENER M12",
}
TRUCKS = pa.table({"mpn": list(TRUCK_PARTS), "description": list(TRUCK_PARTS.values())})
FAIRINGS = {"N33-1068-199AC3", "15-1068-199AC3", "N33-1201-3117"}
SHOP = [
    ("a", "washer M8/8.4mm", "W-84", "Oxenfold", "Hardware > Washers"),
    ("b", "washer 6.4mm", "W-64", None, "Hardware > Washers"),
    ("c", "22µF 25 V X7R 0805", "GRM21BR71E226", "Altavane", "Passives > Capacitors"),
    ("d", "30V 5A SOT-23", "AO3400", "Hexaquill", "Semiconductors > MOSFETs"),
    ("e", "60V 24nC@30V SOT23", "BSS-110K", "Hexaquill", "Semiconductors > MOSFETs"),
    ("f", "30V gate", "DRV1", "Altavane", "Semiconductors > MOSFET Drivers"),
    ("g", "RES 4k7 1mΩ", None, None, None),
    ("h", "hex nut\nsteel screw M8 X 20", None, None, "Hardware > Nuts"),
    ("K-9", "nut, hex, für Öl 螺母 POS2 c/o", None, None, "Hardware > Nuts"),
]


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("PARTWISE_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    names = ["id", "description", "mpn", "manufacturer", "category"]
    table = pa.table(list(zip(*SHOP, strict=True)), names=names)
    return FileSearch(table, home=tmp_path_factory.mktemp("shop"))


def numbers(search, query):
    return {hit.mpn for hit in search.search(query, limit=100).hits}


def ids(search, query):
    return [hit.id for hit in search.search(query).hits]


@pytest.mark.parametrize("others", [0, 3000])
def test_the_three_fairings(others):
    mixed = [TRUCKS, synthetic_catalogue(3000, 1).select(["mpn", "description"]).slice(0, others)]
    search = FileSearch(pa.concat_tables(mixed))
    assert numbers(search, "FAIRING AND NOT BRACKET") == FAIRINGS
    assert numbers(search, "frng NOT brackets") == numbers(search, "fairng NOT brkt") == FAIRINGS
    [reason] = search.search("fairing").hits[-1].reasons
    assert (reason.found, reason.why) == ("FRNG", "learned abbreviation of fairing")


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "washer 8.4mm": "a",
        "washer (8.4mm OR NOT 8.4mm)": "a b",
        "washer 0.84 cm": "a",
        "capacitor 22uF 25V": "c",
        "22000nF,0805": "c",
        "25V/22μF": "c",
        "MOSFET 30V": "d e f",
        "4.7 kOhm 1mOhm": "g",
        "1MΩ": "",
        "10k": "",
        "resistor": "g",
        "altavane NOT capacitor": "f",
        "maker:hexaquill 5A": "d",
        "maker:washer": "",
        "category:mosfets": "d e",
        'category:"Hardware > Nuts" steel': "h",
        "21br71": "c",
        "grm": "c",
        "pn:110": "e",
        "w84": "a",
        "k-9": "K-9",
        "SOT-23": "d e",
        "sot23": "e d",
        "M8x20": "h",
        '"hex nuts"': "h",
        '"nut steel"': "",
        "fur ol 螺母 pos c/o": "K-9",
        "NOT (hardware OR semiconductors OR passives)": "g",
    }.items(),
)
def test_queries(shop, query, expected):
    assert ids(shop, query) == expected.split()


def test_reasons_give_spans_in_characters(shop):
    [hit] = shop.search("螺母 c/o nuts").hits
    shown = [hit.description[r.start : r.end] for r in hit.reasons if r.field == "description"]
    assert shown == ["螺母", "c/o", "nut"]
    assert [r.found for r in hit.reasons if r.field == "category"] == ["Hardware > Nuts"]


def test_facets_count_every_match_one_level_down(shop):
    def facets(**options):
        return [(f.category, f.count) for f in shop.search("30V OR nut", limit=1, **options).facets]

    assert facets() == [("Semiconductors", 3), ("Hardware", 2)]
    assert facets(category="Semiconductors")[0] == ("Semiconductors > MOSFETs", 2)
    for refused in ({"category": "Toys"}, {"limit": 0}, {"offset": -1}):
        with pytest.raises(InputError):
            shop.search("nut", **refused)


QUERIES = st.sampled_from(["nut", "30V", "hardware", '"hex nut"', "pn:w", "(washer OR gate)"])


@given(QUERIES, QUERIES)
def test_operators_are_set_operations(shop, one, other):
    left, right = set(ids(shop, one)), set(ids(shop, other))
    assert set(ids(shop, f"{one} AND NOT {other}")) == left - right
    assert set(ids(shop, f"NOT (NOT {one} NOT {other})")) == left | right
    assert set(ids(shop, f"{one} OR {other}")) == left | right


@given(
    st.lists(st.text(max_size=6) | st.sampled_from([*'()"@/,-±', "pn:", " OR ", "1", "a/b"])).map(
        "".join
    )
)
def test_any_text_is_answered_or_refused(shop, query):
    with contextlib.suppress(QueryError):
        assert shop.search(query).total <= len(SHOP)


def test_a_word_that_no_part_spells_out_is_found_by_spelling_alone():
    texts = ["POS 2 TYRE", "W/S CRACKED", "CAR JACK", *(f"SCREEN {word}" for word in "abcdef")]
    search = FileSearch(pa.table({"id": texts, "description": texts}))
    assert ids(search, "position") == ["POS 2 TYRE"]
    assert ids(search, "windscreen") == ["W/S CRACKED"]
    assert ids(search, "carburettor") == []
    assert "no part holds" in search.search("position").hits[0].reasons[0].why


def test_people_outrank_what_was_learned():
    search = FileSearch(TRUCKS)
    search.set_synonym("Fairings", "FRNG", False)
    search.set_synonym("lamp", "light", True)
    search.set_synonym("fuel tank", "reservoir", True)
    assert len(numbers(search, "fairing")) == len(numbers(search, "frng")) == 2
    assert search.synonyms()[0] == []
    assert numbers(search, "lamps OR reservoir") == {"J83-1001-193AD3", "N33-1201-3117"}
    search.set_synonym("FRNG", "fairings", None)
    assert len(numbers(search, "fairing")) == 4


def test_concepts_match_by_their_best_term_and_rank_by_cosine():
    search = FileSearch(TRUCKS)
    search.set_concepts(
        {"Aerodynamic": ["fairing", "air dam"], "attachment": ["bracket", "fastener"]}
    )
    assert numbers(search, "@aerodynamic AND NOT @attachment") == FAIRINGS
    assert numbers(search, "aerodynamic fairings NOT attachment") == FAIRINGS
    *pure, bracket = search.search("@aerodynamic").hits
    assert bracket.mpn == "15-6023-5J22K"
    assert bracket.score < 0.75 * pure[-1].score
    with pytest.raises(QueryError, match="Known: aerodynamic, attachment"):
        search.search("@aero")


def test_a_concept_takes_in_words_that_are_used_like_its_own():
    vectors = np.array([[1, 0], [0.9, 0.436], [0.6, 0.8]], "<f2").tobytes()
    vocabulary = Vocabulary((), (), ("fairing", "light", "seat"), (50, 50, 50), vectors, 2)
    search = FileSearch(TRUCKS, vocabulary=vocabulary, concepts={"aero": ["fairing"]})
    assert [hit.description[:5] for hit in search.search("@aero").hits] == [
        "FAIRI",
        "FAIRI",
        "LIGHT",
    ]
    assert search.suggestions() == {"aero": [("light", 0.9), ("seat", 0.6)]}


def test_the_vocabulary_is_cached_by_content(tmp_path, monkeypatch):
    learned = FileSearch(TRUCKS).vocabulary()
    monkeypatch.setattr(learning, "learn_vocabulary", lambda tables: Vocabulary())
    assert FileSearch(TRUCKS).vocabulary() == learned
    [cached] = tmp_path.glob("search/*.vocabulary")
    assert FileSearch(TRUCKS.slice(1)).vocabulary() == Vocabulary()
    cached.write_bytes(cached.read_bytes()[:20])
    assert FileSearch(TRUCKS).vocabulary() == Vocabulary()


def test_a_table_with_no_parts_or_no_text_finds_nothing():
    for texts in ([], [None]):
        search = FileSearch(pa.table({"description": pa.array(texts, pa.string())}))
        assert search.search('nut OR 10uF OR "a b"').total == 0


def test_a_word_cut_from_a_categorys_name_finds_that_category(shop):
    assert ids(shop, "cap 22uF 0805") == ["c"]
    assert set(ids(shop, "pass")) == {"c"}
    assert ids(shop, "har") == []
    assert "c" not in ids(shop, "NOT cap")


def test_a_words_own_meaning_comes_first_and_alone_where_it_is_common():
    def found(descriptions, category):
        rows = [("1", "10uF", "Capacitors"), *(("2", each, category) for each in descriptions)]
        table = pa.table(list(zip(*rows, strict=True)), names=["id", "description", "category"])
        return ids(FileSearch(table), "cap")

    assert found(["fuel cap"], "Tanks") == found(["fuel filler"], "Caps") == ["2", "1"]
    uses = ("fuel", "oil", "hub", "radiator", "valve", "dust")
    assert found([f"{each} cap" for each in uses], "Tanks") == ["2"] * 6


def test_a_query_that_finds_nothing_is_offered_with_one_term_less(shop):
    assert shop.looser("mosfet 31V SOT-23") == [("mosfet SOT-23", 2)]
    assert shop.looser('"hex nut" (8.4mm OR 6.4mm)') == [('"hex nut"', 1), ("(8.4mm OR 6.4mm)", 2)]
    assert shop.looser("zzzz") == []
