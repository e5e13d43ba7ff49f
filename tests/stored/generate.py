"""Writes one of everything that this release stores, from synthetic data. See README.md."""

import json
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

import msgspec
import numpy as np
import openpyxl
import stored_formats as stored

from partwise.catalogue.discovery import discover
from partwise.catalogue.review.corrections import correct_parts
from partwise.catalogue.review.queue import claim_next, rank_queue
from partwise.catalogue.review.review_files import export_queue
from partwise.catalogue.search.bom import import_bom
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.upkeep import Indexer
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.catalogue.taxonomy_changes import apply_plan, live_taxonomy, preview_edits
from partwise.files.columns import Columns, Input
from partwise.files.taxonomy_sheet import write_taxonomy_sheet
from partwise.models.search.learning import learn_vocabulary
from partwise.models.training.trainer import train
from partwise.schemas.bom import BomLine
from partwise.schemas.discovery import Sizes
from partwise.schemas.review import Label
from partwise.schemas.taxonomy import derived_id, split_path
from partwise.schemas.taxonomy_edits import Edit
from partwise.store.model_records import Learned
from partwise.store.models import ModelStore
from partwise.store.postgres import queue, search_words
from partwise.store.postgres.closed_letters import close_letters
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.vocabulary import WordsFolder
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

FLAT = "Fasteners > Washers > Flat"
DIMENSIONS = 4
EVENTS = [
    {"id": "K-7", "source": "shop", "description": ["hex nut M6", "DIN 934"], "price": 0.04},
    {"id": 8, "mpn": 4148, "manufacturer": "Hexaquill", "name": "diode", "tags": {"a": [1]}},
    {"id": "K-9", "description": "washer", "Finish": "passivated", "mpn": "ZZ9-100"},
    {"id": "K-10", "blurb": "rubber grommet", "described_by": ["blurb"], "Größe": "M6"},
    {"id": "K-11", "description": "RES 4.7kΩ 1% 0603"},
    {"id": "K-12", "description": "to be deleted"},
    {"op": "d", "before": {"id": "K-12", "description": "to be deleted"}, "source": {}},
    *({"id": f"V-{n}", "description": f"assorted, see drawing {n}"} for n in range(10)),
    {"description": "no id"},
]


def write_model(folder, database):
    """A store whose one version has a further field, and a renamed, merged and retired category."""
    parts = synthetic_catalogue(400, seed=0)
    labels = parts["category"].to_pylist()
    for field, value, word in (("finish", "zinc plated", "Screws"), ("grösse", "M6", "Nuts")):
        parts = parts.append_column(field, [[value if word in each else None for each in labels]])
    # So few rows would give no feature a dense row of weights.
    with mock.patch("partwise.models.training.export._IN_CACHE", 20):
        trained = train(parts)
    assert len(trained.model.weights.dense) > 10
    vectors = trained.model.word_vectors
    narrow = replace(vectors, vectors=np.ascontiguousarray(vectors.vectors[:, :DIMENSIONS]))
    store = ModelStore(folder / "model")
    first = store.publish_model(replace(trained.model, word_vectors=narrow), trained.labelled_rows)

    def edit(old, new=None, **changes):
        return Edit(0, derived_id(split_path(old)), split_path(new or old), **changes)

    edits = [
        edit("Connectors > USB", "Connectors > Serial", synonyms=("USB",)),
        edit("Fasteners > Washers > Spring", merge_into=FLAT),
        edit("Power > Fuses", retired=True),
    ]
    version = apply_plan(database, store, preview_edits(database, store, edits))
    history = {"learned": Learned(3, 7, "0" * 16), "anchors": {"precision": first}}
    history |= {"previous": first, "overruled": (first,)}
    store.revise(msgspec.structs.replace(store.record(version), **history))
    shutil.rmtree(folder / "model/versions" / first)
    return store


def write_messages(folder, settings, database):
    def write(topic, values):
        lines = b"".join(msgspec.json.encode(value) + b"\n" for value in values)
        (folder / f"messages/{topic}.txt").write_bytes(lines)
        return stored.messages(folder, topic)

    (folder / "messages").mkdir()
    parts = synthetic_catalogue(30, seed=1).drop_columns("category").to_pylist()
    events = write("parts.new", [*parts, *EVENTS, msgspec.Raw(b"no JSON")])
    _, dead = stored.ingest(folder, settings, events)
    write("parts.dead", dead)
    with database.transaction() as cursor:
        close_letters(cursor, [dead[0].dead_id], "discarded")
        kinds = {kind: queue.open_ids(cursor, kind, None) for kind in ("uncertain", "audit")}
        requests = queue.read_open(cursor, kinds["uncertain"] + kinds["audit"])
    write("parts.review", requests)

    asked = {request.part.id: request.review_id for request in requests}
    verdicts = [
        {"review_id": asked["V-0"], "category": FLAT},
        {"review_id": asked["V-1"], "category": derived_id(("Fasteners",)), "verdict_id": "v1"},
        {"review_id": asked["V-2"], "answer": "not_enough_information"},
        {"review_id": asked["V-3"], "answer": "new_category", "note": "Drawings"},
        {"review_id": asked["V-4"], "category": "Connectors > USB", "group_id": "g"},
        {"review_id": asked["V-5"], "category": FLAT, "verdict_id": "v5"},
        {"review_id": asked["V-5"], "answer": "undo", "undoes": "v5"},
        {"review_id": asked["V-6"], "category": "No such category"},
        {"review_id": kinds["audit"][0], "category": FLAT},
    ]
    values = write("parts.verdicts", [verdict | {"reviewer": "ann"} for verdict in verdicts])
    stored.apply_verdicts(settings, values)


def fill_other_tables(folder, settings, database):
    with database.transaction() as cursor:
        correct_parts(cursor, [Label("", "K-9", FLAT)], "bob")
        rank_queue(cursor)
        cursor.execute("INSERT INTO attempts (command) VALUES ('retrain')")
        queue.skip(cursor, claim_next(cursor, "ann"), "ann")
        claim_next(cursor, "ann")
    Indexer().catch_up(database)
    with database.transaction() as cursor:
        wording = synthetic_catalogue(1_000, seed=0)
        unlearned = search_words.words_state(cursor).unlearned
        search_words.write_vocabulary(cursor, learn_vocabulary([wording]), len(wording), unlearned)
    # One change stays out of the index.
    stored.ingest(folder, settings, [b'{"id": "K-13", "description": "hex nut M8"}'], 90)
    with CatalogueSearch(settings) as search:
        search.set_synonym("grommet", "washer", True)
        search.set_synonym("cap", "capacitor", False)
        search.set_concepts({"hardware": ["nut", "screw"]})
        WordsFolder(folder).revise(lambda _: search.synonyms()[1])
        lines = [
            BomLine(None, "Cart", "Cart", "hand cart", "1"),
            BomLine("Cart", "Wheel", "Wheel", None, "4"),
            BomLine("Wheel", "K-7", "K-7", None, "5"),
            BomLine("Cart", "K-13", "K-13", None, "AR"),
        ]
        import_bom(search, "cart", lines)


def write_sheets(folder, database, store):
    def fill(name, column, answers):
        workbook = openpyxl.load_workbook(folder / name)
        place = [cell.value for cell in workbook.active[1]].index(column) + 1
        for row, answer in enumerate(answers, 2):
            workbook.active.cell(row, place, answer)
        workbook.save(folder / name)

    parts = synthetic_catalogue(24, seed=2).drop_columns("category")
    found = discover(Input(parts, parts, Columns()), Sizes(3), "Groups", taxonomy=store.taxonomy())
    found.save(folder)
    for name in ("groups.csv", "report.html", "report.json"):
        (folder / name).unlink()
    members = next(folder.glob("members-*")).name
    fill("sheet.xlsx", "category", [1, FLAT])
    fill("sheet.xlsx", "members", [f"groups/{members}"] * len(found.report.groups))
    fill("check.xlsx", "category", ["Passives > Resistors > Chip"])
    fill("check.xlsx", "members", [f"groups/{members}"] * len(parts))

    export_queue(database, folder / "review.xlsx", 5)
    fill("review.xlsx", "answer", [1, FLAT, "not enough information", "parent only"])
    with database.transaction() as cursor:
        write_taxonomy_sheet(folder / "taxonomy.xlsx", *live_taxonomy(cursor, store.load()))
    fill("taxonomy.xlsx", "merge_into", [None, "Power > Accessories"])


def generate(folder, server):
    settings = stored.new_database(server)
    with closing(Database(settings)) as database:
        migrate(database)
        store = write_model(folder, database)
        write_messages(folder, settings, database)
        fill_other_tables(folder, settings, database)
        write_sheets(folder / "sheets", database, store)
    (folder / "database.sql").write_text(stored.dump(settings), encoding="utf-8")
    readings = {
        "model": stored.read_model(folder),
        "sheets": stored.read_sheets(folder),
        "catalogue": stored.read_catalogue(settings),
        "search": stored.read_search(settings),
    }
    (folder / "expected").mkdir()
    for name, reading in readings.items():
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in reading.items())
        (folder / f"expected/{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    (release,) = sys.argv[1:]
    target = Path(__file__).parent / "releases" / release
    target.mkdir(parents=True)
    with temporary_home() as home, LocalPostgres(home.postgres).running() as running:
        generate(target, running)
