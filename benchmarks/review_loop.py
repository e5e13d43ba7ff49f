"""What 1,000 answers are worth: stream new makers' parts, answer some, retrain and backfill.

    python benchmarks/review_loop.py DATA_FOLDER MODEL_STORE

The store must hold a model trained on `electronics/train`; it is copied, not changed. The labels
of `dev_new_makers` play the reviewer. Each order of answering gets its own catalogue in a
throwaway Postgres, and is scored on the parts that it left unanswered. A candidate that is turned
down is promoted anyway, so that the orders can be compared; the output says so.
"""

import argparse
import random
import shutil
import tempfile
import uuid
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

import pyarrow.parquet
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.retraining.backfill import backfill
from partwise.catalogue.retraining.promotion import promote
from partwise.catalogue.retraining.retrain import retrain
from partwise.catalogue.review.queue import offered
from partwise.catalogue.review.verdicts import apply_verdicts
from partwise.models.classifier.model import Model
from partwise.schemas.events import Part, Verdict
from partwise.schemas.settings import DatabaseSettings, WorkerSettings
from partwise.schemas.taxonomy import NO_CATEGORY
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.queue import open_ids
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

Order = Callable[[Cursor, int], list[str]]


def at_random(cursor: Cursor, count: int) -> list[str]:
    waiting = open_ids(cursor, "uncertain", None)
    return random.Random(0).sample(waiting, min(count, len(waiting)))


ORDERS: dict[str, Order] = {"offered": offered, "random": at_random}


def stream(settings: DatabaseSettings, model: Model, parts: list[Part]) -> None:
    topic, size = uuid.uuid4(), WorkerSettings.batch_size
    changes = [Change(part, False, 0, offset, 0) for offset, part in enumerate(parts)]
    ingest = Ingest(settings, topic, WorkerSettings.audits_per_day)
    with closing(ingest.database):
        for first in range(0, len(changes), size):
            ingest.store(classify_changes(model, topic, changes[first : first + size]), {}, {})


def answer(cursor: Cursor, review_ids: list[str], labels: dict[str, str], model: Model) -> set[str]:
    """Answer each request on its own, and name the parts."""
    cursor.execute("SELECT review_id, id FROM requests WHERE review_id = ANY(%s)", [review_ids])
    asked = dict(cursor.fetchall())
    verdicts = [
        Verdict(review_id=review_id, reviewer="labels", answer="new_category", note=label)
        if model.taxonomy.find(label := labels[asked[review_id]]) == NO_CATEGORY
        else Verdict(review_id=review_id, reviewer="labels", category=label)
        for review_id in review_ids
    ]
    apply_verdicts(cursor, verdicts)
    return set(asked.values())


def score(
    database: Database, labels: dict[str, str], answered: set[str]
) -> tuple[set[str], dict[str, bool]]:
    """Among unanswered parts: those in the queue, and whether each accepted one is right."""
    with database.transaction() as cursor:
        cursor.execute("SELECT id FROM requests WHERE kind = 'uncertain' AND state = 'open'")
        queue = {part_id for (part_id,) in cursor.fetchall()} - answered
        cursor.execute("SELECT id, category FROM catalogue WHERE status = 'accepted'")
        accepted = cursor.fetchall()
    return queue, {key: labels[key] == given for key, given in accepted if key not in answered}


def precision(right: Collection[bool]) -> str:
    return f"{sum(right) / max(len(right), 1):.3%} of {len(right):,}"


def run(name: str, url: str, store: ModelStore, rows: list[dict[str, str]], answers: int) -> None:
    settings, model = DatabaseSettings(url, name), store.load()
    labels = {row["id"]: row["category"] for row in rows}
    parts = [Part("", r["id"], r["description"], r["mpn"], r["manufacturer"]) for r in rows]
    with closing(Database(settings)) as database:
        migrate(database)
        stream(settings, model, parts)
        with database.transaction() as cursor:
            answered = answer(cursor, ORDERS[name](cursor, answers), labels, model)
        before, right_before = score(database, labels, answered)
        result = retrain(store, settings)
        if result.comparison and not result.promoted:
            promote(store, result.comparison)
        backfill(store, settings)
        after, right = score(database, labels, answered)
    how = "on evidence" if result.promoted else "over objections"
    print(f"{name}: {len(answered):,} parts answered, promoted {how}")
    for each in result.comparison.differences if result.comparison else []:
        print(
            f"  {each.measure} on {each.rows}: {each.reference_value:.2%} -> "
            f"{each.candidate_value:.2%}, at worst {100 * each.lower_bound:+.2f} points, "
            f"{-100 * each.margin:.2f} allowed"
        )
    left = precision([right[key] for key in before - after])
    joined = precision([right_before[key] for key in after - before])
    print(f"  queue      {len(before):,} -> {len(after):,} ({len(after) / len(before):.1%})")
    print(f"  precision  {precision(right_before.values())} -> {precision(right.values())}")
    print(f"  right among those that left the queue: {left}; that joined it: {joined}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--answers", type=int, default=1_000)
    parser.add_argument("--orders", nargs="+", choices=list(ORDERS), default=list(ORDERS))
    options = parser.parse_args()
    file = options.data / "electronics" / "dev_new_makers.parquet"
    rows = pyarrow.parquet.read_table(file).to_pylist()
    with temporary_home() as home, LocalPostgres(home.postgres).running() as server:
        for name in options.orders:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copytree(options.model, folder, dirs_exist_ok=True)
                run(name, server.url, ModelStore(folder), rows, options.answers)


if __name__ == "__main__":
    main()
