"""Opens each stored format with today's code, and says what it holds as plain data.

`generate.py` records these readings beside the fixtures, and `test_stored.py` repeats them.
"""

import json
import re
import subprocess
import uuid
from contextlib import closing
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
import pyarrow as pa
from confluent_kafka import TIMESTAMP_CREATE_TIME, Message

from partwise.catalogue.ingest import Ingest, classify_changes
from partwise.catalogue.review import verdict_messages
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.similar import similar_parts
from partwise.catalogue.search.where_used import where_used
from partwise.files.group_sheet import is_group_sheet, read_group_labels
from partwise.files.review_sheet import sheet_verdicts
from partwise.files.taxonomy_sheet import read_taxonomy_edits
from partwise.schemas.settings import DatabaseSettings
from partwise.store.models import ModelStore
from partwise.store.postgres import queue
from partwise.store.postgres.categories import read_categories
from partwise.store.postgres.closed_letters import closed_among
from partwise.store.postgres.database import Database
from partwise.store.postgres.history import read_history
from partwise.store.postgres.offsets import read_offsets
from partwise.store.postgres.refusals import read_refusals
from partwise.store.vocabulary import WordsFolder
from partwise.workers.batch import BatchDecoder
from partwise.workers.local.binaries import postgres_programs

TOPIC = uuid.UUID(int=1)
SENT_AT = datetime(2025, 1, 1, tzinfo=UTC)
QUERIES = ("0603", "4k7 OR 4.7k", '"hex nut"', "maker:oxenfold", "pn:ZZ9", "category:Washers")
QUERIES += ("capacitor AND NOT ceramic", "grommet", "@hardware", "K-7", "plated")


class Case(NamedTuple):
    """Wording that takes every path through the scanner and the features."""

    description: str | None
    mpn: str | None = None
    manufacturer: str | None = None
    finish: str | None = None


CASES = [
    Case("CAP CER 0.1µF 50V X7R 0603", "ABC1234-TR", "Altavane"),
    Case("ceramic capacitors 100 nF ±10% 6,3V"),
    Case("RES 4k7 1/10W 100ppm/°C -55℃~+125℃"),
    Case("thick film resistor 4.7 k Ohm 5,000 pcs XK12345B"),
    Case("ferrite bead 600Ω@100MHz 2A", None, "Corvexa"),
    Case("MCU 32BIT 64KB 72MHz LQFP48\nmicrocontroller 3V3"),
    Case("cable with terminal block 4P 5.08mm"),
    Case('SHCS M6x20 1/4" 1½ Gehäuse 螺丝', None, None, "zinc plated"),
    Case("flat washer M8", None, "Oxenfold", "plain"),
    Case("spring washer M8 A2 stainless"),
    Case("FUSE 2A 250V slow blow 5x20mm"),
    Case("USB-C receptacle 16P SMT"),
    Case("capacitor 10uF"),
    Case(None, "QRS4410-LF", "Hexaquill"),
    Case("lorem ipsum"),
    Case(None),
]


def plain(value):
    return json.loads(msgspec.json.encode(value))


def read_model(folder):
    store = ModelStore(folder / "model")
    model, rows = store.load(), store.labelled_rows()
    parts = pa.Table.from_pylist([case._asdict() for case in CASES])
    decisions, names = model.decide(parts), [*model.taxonomy.names, None]
    return plain(
        {
            "taxonomy": list(model.taxonomy),
            "records": store.records(),
            "vectors_version": model.vectors_version,
            "labelled_rows": [len(rows), *rows.slice(0, 3).to_pylist()],
            "predicted": [names[index] for index in decisions.predicted],
            "accepted": [names[index] for index in decisions.accepted],
            "confidence": decisions.confidence.tolist(),
            "vectors": decisions.vectors.tolist(),
            "held_out": model.held_out.decide(
                model.thresholds, model.examples, model.tree
            ).status.tolist()[:60],
        }
    )


def read_sheets(folder):
    sheet = folder / "sheets/sheet.xlsx"
    assert is_group_sheet(sheet)
    return plain(
        {
            "groups": read_group_labels(sheet, None)[0].to_pylist(),
            "review": list(sheet_verdicts(folder / "sheets/review.xlsx", "ann")),
            "taxonomy": read_taxonomy_edits(folder / "sheets/taxonomy.xlsx"),
            "guidance": WordsFolder(folder).guidance(),
        }
    )


def read_catalogue(settings):
    with closing(Database(settings)) as database, database.transaction() as cursor:
        cursor.execute("SET LOCAL timezone = 'UTC'; SELECT source, id FROM catalogue ORDER BY 1, 2")
        keys, categories = cursor.fetchall(), read_categories(cursor)
        return plain(
            {
                "parts": [read_history(cursor, *key) for key in keys],
                "former_names": categories.former,
                "merged": categories.merged,
                "open": {
                    kind: sorted(queue.open_ids(cursor, kind, None))
                    for kind in ("uncertain", "audit")
                },
                "offsets": read_offsets(cursor, TOPIC),
                "refused": [each.outcome for each in read_refusals(cursor)],
                "closed": sorted(closed_among(cursor, [f"{TOPIC}:0:{n}" for n in range(100)])),
            }
        )


def read_search(settings):
    """What matches, but not in which order: a later release may rank better."""
    with CatalogueSearch(settings) as search:
        found = {query: search.search(query, limit=100).hits for query in QUERIES}
        return plain(
            {
                "found": {query: sorted(hit.id for hit in hits) for query, hits in found.items()},
                "nearest": similar_parts(search, "K-7", source="shop").hits[0].id,
                "links": search.vocabulary().links,
                "where_used": where_used(search, '"hex nut"').uses,
            }
        )


def messages(folder, topic):
    """A topic's values, one to a line."""
    return (folder / f"messages/{topic}.txt").read_bytes().splitlines()


def ingest(folder, settings, values, first_offset=0):
    """Do a worker's job on these events, with the fixture's model: (outcomes, dead letters)."""
    model = ModelStore(folder / "model").load()
    stamp = (TIMESTAMP_CREATE_TIME, int(SENT_AT.timestamp() * 1000))
    sent = [
        Message(partition=0, offset=offset, key=b"key", value=value, timestamp=stamp)
        for offset, value in enumerate(values, first_offset)
    ]
    batch = BatchDecoder("parts.new", TOPIC, 0).decode(sent, model.fields)
    writer = Ingest(settings, TOPIC, audits_per_day=400)
    with closing(writer.database):
        outcomes = writer.store(classify_changes(model, TOPIC, batch.changes), batch.offsets, {})
        writer.note_unreadable(batch.unreadable)
    return +outcomes, batch.dead


def apply_verdicts(settings, values):
    with closing(Database(settings)) as database, database.transaction() as cursor:
        sent = [verdict_messages.Message(value, SENT_AT) for value in values]
        return verdict_messages.apply_messages(cursor, sent)


def new_database(server):
    """A dump names its schema, so each one needs a database of its own."""
    name = f"stored_{uuid.uuid4().hex}"
    postgres("createdb", "--maintenance-db", server.url, name)
    settings = DatabaseSettings(server.url.replace("/postgres?", f"/{name}?"))
    postgres("psql", "-X", "-c", "CREATE EXTENSION vector", settings.url)
    return settings


def dump(settings, *options):
    text = postgres("pg_dump", "--no-owner", "--schema", settings.schema, *options, settings.url)
    # Comments name the server's version, and the two commands a random key.
    return re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", text)


def postgres(program, *arguments):
    command = [postgres_programs() / program, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
