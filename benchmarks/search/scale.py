"""Search and similar parts over two million parts, beside what Postgres offers by itself.

    python -m benchmarks.search.scale prepare DATA --model DIR   # untimed; keeps a database
    python -m benchmarks.search.scale measure                    # on a quiet machine

The full-text peer has a stored tsvector of description, maker, part number and category, a GIN
index, and `ts_rank`. It is asked over a socket; partwise is asked over HTTP, and also counts all
matches and facets. Both get the same queries, by turns.
"""

import argparse
import http.client
import json
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from uuid import UUID

import numpy as np
import psutil
import psycopg2
import pyarrow.parquet as pq

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.search.upkeep import Indexer, relearn
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.web.server import running_server
from partwise.workers.local.postgres import LocalPostgres

from .queries import QUERIES

BROAD = ["resistor", "capacitor", "connector", "0603", "diode", "thick film resistor"]
ROUNDS, EXAMPLES = 3, 40

FULL_TEXT = """
    SET maintenance_work_mem = '1GB';
    SET max_parallel_workers_per_gather = 0;
    SET max_parallel_maintenance_workers = 0;
    CREATE TABLE full_text AS
    SELECT id, description, to_tsvector('english',
           concat_ws(' ', description, manufacturer, mpn, category)) AS words FROM catalogue;
    CREATE INDEX ON full_text USING gin (words);
    ANALYZE"""
RANKED = """SELECT id, description FROM full_text, websearch_to_tsquery('english', %s) query
            WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT 20"""
EXACT = """SELECT 1 - (vector <=> %(vector)s::halfvec) FROM parts WHERE id <> %(id)s
           ORDER BY vector <=> %(vector)s::halfvec LIMIT 10"""


@contextmanager
def catalogue(folder):
    with LocalPostgres(folder / "postgres").running() as server:
        settings = DatabaseSettings(server.url)
        with closing(Database(settings)) as database:
            migrate(database)
            yield settings, database


@contextmanager
def cpu_of(step, rows):
    """Prints the processor time of this process and of Postgres."""

    def used():
        family = psutil.Process().children(recursive=True)
        return np.array([time.process_time(), sum(sum(each.cpu_times()[:4]) for each in family)])

    before = used()
    yield
    ours, theirs = (used() - before) / rows * 1e6
    print(f"{step}: {ours:.1f} µs a part in Python, {theirs:.1f} in Postgres", flush=True)


def prepare(arguments):
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from distinct_parts import distinct_parts_file

    arguments.folder.mkdir(exist_ok=True)
    file = pq.ParquetFile(distinct_parts_file(arguments.data, arguments.folder, arguments.rows))
    model, topic = ModelStore(arguments.model).load(), UUID(int=1)
    with catalogue(arguments.folder) as (settings, database):
        ingest = Ingest(settings, topic)
        with closing(ingest.database), cpu_of("Loading", arguments.rows):
            for batch in file.iter_batches(5_000):
                changes = [Change(Part("", **row), False, 0, 0, 0) for row in batch.to_pylist()]
                ingest.store(classify_changes(model, topic, changes), {}, {})
        with cpu_of("Indexing", arguments.rows):
            Indexer().catch_up(database)
        with cpu_of("Learning words", arguments.rows):
            relearn(database)
        with cpu_of("The peer's index", arguments.rows), database.transaction() as cursor:
            cursor.execute(FULL_TEXT)
        with closing(psycopg2.connect(settings.url)) as connection:
            connection.autocommit = True
            connection.cursor().execute("VACUUM")


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return (time.perf_counter() - start) * 1000, result


def summary(name, times):
    p50, p95 = np.percentile(times, [50, 95])
    print(f"{name:<28} p50 {p50:7.1f} ms   p95 {p95:7.1f} ms   ({len(times)} requests)")
    return p50


def measure(arguments):
    with (
        catalogue(arguments.folder) as (settings, database),
        running_server(settings, None, port=0) as server,
        closing(http.client.HTTPConnection(urlsplit(server.url).netloc)) as client,
    ):

        def get(path, **parameters):
            client.request("GET", f"{path}?{urlencode(parameters)}")
            response = client.getresponse()
            answer = json.load(response)
            assert response.status == 200, answer
            return answer

        def ask(statement, parameters=None):
            with database.transaction() as cursor:
                cursor.execute(statement, parameters)
                return cursor.fetchall()

        [(parts,)] = ask("SELECT sum(live_count) FROM search_segments")
        cold = timed(get, "/api/search", q="resistor")[0]
        print(f"{parts:,} parts. The first search, which loads the index: {cold:.0f} ms")
        texts = [text for text, *_ in QUERIES] + BROAD
        rounds = [
            [
                (timed(get, "/api/search", q=text)[0], timed(ask, RANKED, [text])[0])
                for text in texts
            ]
            for _ in range(ROUNDS + 1)
        ]
        for name, last in (("All queries", None), ("Without the broad ones", len(QUERIES))):
            ours, theirs = np.concatenate([times[:last] for times in rounds[1:]]).T
            print(f"{name}:")
            summary("partwise, HTTP", ours)
            summary("Postgres full text, ranked", theirs)

        ids = [f"P{number}" for number in np.random.default_rng(0).choice(parts, EXAMPLES + 1)]
        results = []
        for part, vector in ask("SELECT id, vector::text FROM parts WHERE id = ANY(%s)", [ids]):
            ours, page = timed(get, "/api/similar", id=part)
            theirs, exact = timed(ask, EXACT, {"id": part, "vector": vector})
            # Many parts share a vector, so any part as near as the tenth is right.
            found = ask(
                "SELECT 1 - (vector <=> %s::halfvec) FROM parts WHERE source = '' AND id = ANY(%s)",
                [vector, [hit["id"] for hit in page["hits"]]],
            )
            results.append((ours, theirs, np.sum(np.ravel(found) >= exact[-1][0]) / 10))
        ours, theirs, recall = np.array(results[1:]).T
        ratio = summary("Exact scan", theirs) / summary("Similar parts, HTTP", ours)
        print(f"Recall@10 {recall.mean():.3f}; {ratio:.1f} times as fast at the median")
        print(f"Memory of the server: {psutil.Process().memory_info().rss / 1e6:,.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--folder", type=Path, default=Path(tempfile.gettempdir(), "partwise-search")
    )
    steps = parser.add_subparsers(required=True)
    first = steps.add_parser("prepare")
    first.add_argument("data", type=Path)
    first.add_argument("--model", required=True, help="A model trained on `electronics`.")
    first.add_argument("--rows", type=int, default=2_000_000)
    first.set_defaults(step=prepare)
    steps.add_parser("measure").set_defaults(step=measure)
    arguments = parser.parse_args()
    arguments.step(arguments)


if __name__ == "__main__":
    main()
