"""Search, similar parts and where-used, on real Postgres."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

import numpy as np
import pyarrow as pa
import pytest

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.search import bom, upkeep
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.file import FileSearch
from partwise.catalogue.search.similar import Example, UnknownPart, duplicate_parts, similar_parts
from partwise.catalogue.search.upkeep import Indexer, keep_search_current, refresh_vocabulary
from partwise.catalogue.search.where_used import where_used
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.bom import BomLine
from partwise.schemas.errors import InputError
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate

TOPIC = UUID(int=1)


@pytest.fixture
def connection(database):
    with closing(Database(database)) as opened:
        migrate(opened)
        yield opened


@pytest.fixture
def store(database, connection, model):
    """Commits parts as a worker does. A part with no text is a delete."""
    ingest, offsets = Ingest(database, TOPIC), itertools.count()

    def commit(parts):
        changes = [Change(p, not (p.description or p.mpn), 0, next(offsets), 0) for p in parts]
        ingest.store(classify_changes(model, TOPIC, changes), {}, {})

    with closing(ingest.database):
        yield commit


@pytest.fixture
def search(database, tmp_path, monkeypatch):
    monkeypatch.setenv("PARTWISE_HOME", str(tmp_path))
    with CatalogueSearch(database) as opened:
        yield opened


def described(**descriptions):
    return [Part("", name, text) for name, text in descriptions.items()]


def synthetic(rows, seed=3):
    table = synthetic_catalogue(rows, seed).drop_columns("category")
    return [Part(source="", **row) for row in table.to_pylist()]


def ids(page):
    return [hit.id for hit in page.hits]


def test_every_commit_shows_at_once_whether_indexed_or_not(store, search, connection, query):
    store([*synthetic(300), *described(a="FAIRING, ROOF", b="FRNG, ROOF", c="hex nut M6 zinc")])
    assert ids(search.search("fairing")) == ["a", "b"]
    store([*described(a=None, b="LIGHT, ROOF", d="FRNG, TANK"), Part("x", "a", 'N,"\\N" fairings')])
    query("DELETE FROM parts WHERE id = 'd'")
    [(passives,)] = query("SELECT id FROM categories WHERE levels = '{Passives}'")
    query("UPDATE parts SET accepted_id = %s WHERE id = 'c'", passives)
    query("UPDATE categories SET levels = '{Gizmos}' WHERE levels = '{Passives}'")
    for is_pending in (True, False):
        assert bool(query("SELECT FROM search_changes")) == is_pending
        assert [(hit.source, hit.id) for hit in search.search("fairing").hits] == [("x", "a")]
        assert ids(search.search("roof")) == ["b"]
        assert ids(search.search("gizmo zinc M6")) == ["c"]
        Indexer().catch_up(connection)
    query("UPDATE categories SET retired = true WHERE id = %s", passives)
    assert search.search("gizmo zinc M6").total == 0
    query("TRUNCATE parts CASCADE")
    assert search.search("roof").total == 0


def test_a_write_that_commits_after_a_later_one_was_indexed_is_found(
    store, search, database, connection
):
    store(synthetic(200) + described(slow="plain"))
    with closing(Database(database)) as other, other.transaction() as cursor:
        cursor.execute("UPDATE parts SET description = 'spoiler' WHERE id = 'slow'")
        store(described(quick="spoiler"))
        assert ids(search.search("spoiler")) == ["quick"]
    assert sorted(ids(search.search("spoiler"))) == ["quick", "slow"]
    Indexer().catch_up(connection)
    assert search.search("spoiler").total == 2


def test_a_file_and_postgres_agree_through_merges(store, search, connection, query, monkeypatch):
    monkeypatch.setattr(upkeep, "MAX_PARTS", 400)
    parts, indexer = synthetic(1500), Indexer()
    for start in range(0, 1500, 50):
        rewritten = [
            Part(
                "",
                old.id,
                f"{old.description} spare",
                fields={"bin": "loft", "qty": "many", "none": None},
            )
            for old in parts[start // 2 :][:9]
        ]
        store(parts[start : start + 50] + rewritten)
        if start < 1450:
            indexer.catch_up(connection)
    assert 3 < query("SELECT count(*) FROM search_segments")[0][0] < 9
    vocabulary = search.vocabulary()
    names = ["id", "description", "mpn", "manufacturer", "category", "bin"]
    rows = query(f"SELECT {', '.join(names[:-1])}, fields->>'bin' FROM catalogue")
    file = FileSearch(pa.table(list(zip(*rows, strict=True)), names=names), vocabulary=vocabulary)
    for text in (
        "capacitor 10uF",
        "spare loft",
        "NOT resistor",
        '"thick film" OR header',
        parts[7].mpn[:5],
    ):
        theirs, ours = file.search(text, limit=2000), search.search(text, limit=2000)
        assert ours.total > 0
        assert set(ours.hits) == set(theirs.hits)
        assert ours.facets == theirs.facets
    assert search.search("many OR null").total == 0
    whole, pages = ids(search.search("NOT resistor", limit=2000)), []
    for offset in range(0, len(whole), 500):
        pages += ids(search.search("NOT resistor", offset=offset, limit=500))
        indexer.catch_up(connection)
    assert pages == whole
    assert [
        row for rows, _ in search.matches("NOT resistor") for row in rows["id"].to_pylist()
    ] == whole


def test_a_steady_stream_is_merged_seldom_and_stays_in_few_segments(
    store, search, connection, query, monkeypatch
):
    monkeypatch.setattr(upkeep, "_MOST_SMALL_SEGMENTS", 4)
    indexer, counts = Indexer(), []
    for start in range(0, 1800, 300):
        store([Part("", str(n), "spoiler") for n in range(start, start + 300)])
        indexer.catch_up(connection)
        counts.append(query("SELECT count(*) FROM search_segments")[0][0])
    assert counts == [1, 2, 3, 4, 1, 2]
    assert search.search("spoiler").total == 1800


def test_upkeep_runs_by_itself_and_rebuilds_an_old_index(store, search, database, query):
    store(described(a="FAIRING, ROOF", b="FRNG, ROOF"))
    stop = threading.Event()
    thread = threading.Thread(target=keep_search_current, args=(database, stop))
    thread.start()
    while query("SELECT learned_from FROM search_words") != [(2,)] and thread.is_alive():
        time.sleep(0.1)
    stop.set()
    thread.join()
    assert query("SELECT count(*) FROM search_changes") == [(0,)]
    query("UPDATE search_segments SET format = 0, terms = ''")
    assert ids(search.search("fairing")) == ["a", "b"]
    store(described(c="BRACKET, ROOF", d="BRKT, ROOF"))
    refresh_vocabulary(database)
    assert query("SELECT learned_from, unlearned FROM search_words") == [(4, 0)]


def test_searches_see_each_part_once_while_others_write_and_index(store, search, connection):
    store([Part("", str(n), "spoiler") for n in range(300)])
    stop, totals = threading.Event(), set()

    def until_stopped(step):
        while not stop.is_set():
            step()

    indexer = Indexer()
    steps = [lambda: totals.add(search.search("spoiler").total)] * 2
    with ThreadPoolExecutor() as threads:
        running = [
            threads.submit(until_stopped, step)
            for step in (*steps, lambda: indexer.catch_up(connection))
        ]
        try:
            for start in range(0, 300, 5):
                store([Part("", str(n), f"spoiler {start}") for n in range(start // 2, start + 1)])
                time.sleep(0.01)
        finally:
            stop.set()
    assert [each.result() for each in running] == [None] * 3
    assert totals == {300}


def test_odd_text_is_indexed_like_any_other(store, search):
    chance = random.Random(0)
    pieces = [*'aZ9 /\n\r"\\,.-@µ½螺ßİ\u0301\u200b😀', "c/o", "\\.", "10uF", "é" * 1100]

    def text():
        return "x" + "".join(chance.choices(pieces, k=chance.randrange(12)))

    store(
        [
            Part(
                text()[:9],
                f"{n}{text()[:9]}",
                f"odd {text()}",
                text(),
                text(),
                {text()[:9]: [text()], "k": text()},
            )
            for n in range(400)
        ]
    )
    assert len(search.search("odd OR c/o OR 螺", limit=400).hits) == 400


def test_a_reader_who_cannot_write_still_finds_everything(store, database, query):
    store(described(a="fairings"))
    url = f"{database.url}&options=-cdefault_transaction_read_only%3Don"
    with CatalogueSearch(DatabaseSettings(url, database.schema)) as search:
        assert ids(search.search("fairing")) == ["a"]
    assert query("SELECT count(*) FROM search_segments") == [(0,)]


def test_similar_parts_are_pgvectors_nearest(store, search, query):
    parts = synthetic(1500)
    store(parts)
    for part in parts[:5]:
        exact = query(
            """SELECT 1 - (vector <=> (SELECT vector FROM parts WHERE id = %s)) FROM parts
               WHERE id <> %s ORDER BY 1 DESC LIMIT 10""",
            *[part.id] * 2,
        )
        scores = [hit.score for hit in similar_parts(search, part.id).hits]
        assert scores == pytest.approx(np.ravel(exact), abs=1e-4)
    with pytest.raises(UnknownPart):
        similar_parts(search, "none\0")
    query("INSERT INTO models VALUES ('old', 'other', 64)")
    query("UPDATE parts SET model_version = 'old' WHERE id = ANY(%s)", [p.id for p in parts[1:8]])
    page = similar_parts(search, parts[0].id)
    assert (page.total, page.notes[0][:25]) == (1492, "7 parts were not compared")


def test_a_narrow_filter_and_a_crowd_of_twins_still_fill_the_page(store, search, model, query):
    resistors = [Part("", f"r{n}", f"RES {n % 100}k 1% 1/10W 0603") for n in range(50_000)]
    store(resistors + [Part("", f"k{n}", f"power relay SPDT 12V coil {n}A") for n in range(30)])
    query("INSERT INTO categories VALUES ('k', '{Relays}', false)")
    query("UPDATE parts SET accepted_id = 'k' WHERE id LIKE 'k%'")
    like = Example.described("RES 10k 1% 0603", model)
    for only in ({"category": "Relays"}, {"where": "spdt"}):
        page = similar_parts(search, like, limit=20, **only)
        assert (page.total, [name[0] for name in ids(page)]) == (30, ["k"] * 20)

    page = similar_parts(search, "r10", limit=200)
    assert {hit.description for hit in page.hits} == {"RES 10k 1% 1/10W 0603"}
    assert len(set(ids(page)) - {"r10"}) == 200
    pages = [similar_parts(search, "r10", offset=at, limit=70) for at in range(0, 560, 70)]
    assert [hit for each in pages for hit in each.hits] == list(
        similar_parts(search, "r10", limit=560).hits
    )
    assert sum(hit.duplicate for each in pages for hit in each.hits) == 499


def test_duplicates(store, search):
    store(described(a="RES 4k7 0603", b="0603 res 4.7kΩ", c="RES 47k 0603"))
    store(
        [
            Part("", "d", "nut", "AB-1"),
            Part("x", "e", "hex nut", "ab1"),
            Part("", "f", "nut", "AB-2"),
            Part("", "g", "CAP 10uF 0805", "TBD"),
            Part("", "h", "LED red 5mm", "TBD"),
        ]
    )
    assert [[part[1] for part in group] for group in duplicate_parts(search)] == [
        ["a", "b"],
        ["d", "e"],
    ]
    for part, twin in ("ab", "de"):
        assert [hit.id for hit in similar_parts(search, part).hits if hit.duplicate] == [twin]
    assert not any(hit.duplicate for hit in similar_parts(search, "g").hits)


def test_where_used_joins_bills_to_the_catalogue(store, search):
    def bill(*edges):
        return [BomLine(parent, item, item, text, count) for parent, item, text, count in edges]

    def found():
        answer = where_used(search, "fairing NOT bracket")
        return [(use.product, use.part, use.quantity) for use in answer.uses]

    with pytest.raises(InputError, match="bom import"):
        found()
    store([Part("", "1", "FRNG, ROOF", "N33"), *described(N15="FAIRING, ROOF BRACKET")])
    bom.import_bom(
        search,
        "one",
        bill(("V1", "CAB", None, "2"), ("CAB", "N33", None, "3"), ("V1", "N15", "FAIRING", "1")),
    )
    bom.import_bom(search, "two", bill(("V2", "CAB", None, "1"), ("CAB", "N33", None, "4")))
    assert found() == [("V1", "N33", 8), ("V2", "N33", 4)]
    bom.import_bom(search, "two", bill(("V2", "N7", "FAIRING, SIDE", "1")))
    assert found() == [("V1", "N33", 6), ("V2", "N7", 1)]
    store([Part("", "1", "LIGHT, ROOF", "N33")])
    assert found() == [("V2", "N7", 1)]
    search.set_synonym("fairing", "light", True)
    assert found() == [("V1", "N33", 6), ("V2", "N7", 1)]
    bom.remove_bom(search, "one")
    assert found() == [("V2", "N7", 1)]
    assert bom.list_boms(search) == {"two": 1}


def test_a_line_is_found_by_its_own_words_and_those_of_its_present_part(store, search):
    def found(query):
        return {use.part for use in where_used(search, query).uses}

    texts = {"N1": "ROOF", "N2": None, "N3": "SIDE", "N4": None}
    bom.import_bom(search, "bill", [BomLine("V", n, n, text, "1") for n, text in texts.items()])
    assert found("roof") == {"N1"} and found("NOT roof") == {"N2", "N3", "N4"}
    store([Part("", "a", "MIRROR", "N1"), Part("", "b", "BUMPER", "N2", "Acme")])
    assert found("roof mirror") == {"N1"} and not found("roof NOT mirror")
    assert found("side OR maker:acme") == {"N2", "N3"}

    # An id outranks a part number, whether or not the older part is indexed yet.
    for _ in range(2):
        store([Part("other", "N2", "GRILLE")])
        assert (found("grille"), found("bumper")) == ({"N2"}, set())
        Indexer().catch_up(search)
    store([Part("", "a", "MIRROR", "N4")])
    assert found("mirror") == {"N4"}

    bom.import_bom(search, "bill", [BomLine(None, "V", "V", "MIRROR", "1")])
    assert not found("mirror OR NOT mirror")
