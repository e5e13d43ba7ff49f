"""Has the current model decide and embed every stored part that another model decided."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from partwise.catalogue.audits import Auditor
from partwise.catalogue.ingest import Change, Classified, classify_changes
from partwise.models.classifier.model import Model
from partwise.schemas.errors import Unavailable
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings, WorkerSettings
from partwise.store.models import ModelStore
from partwise.store.postgres import backfill as stored
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.models import register_model
from partwise.store.postgres.parts import prepare_writing, settle_requests, stage
from partwise.store.postgres.queue import open_counts
from partwise.store.postgres.retraining import only_one

# Small enough that a worker or reviewer never waits long for a row.
_PAGE = 2_000
_FIRST_KEY = ("", "")
# Only a worker that cannot load the current model keeps making rows stale for this long.
_MOST_PASSES, _REST_SECONDS = 20, 0.5


@dataclass(frozen=True)
class Backfilled:
    version: str
    parts: int
    queue_before: int
    queue_after: int
    stale: int
    """Parts that stayed locked, or that a worker keeps deciding with another model."""


def backfill(
    store: ModelStore,
    settings: DatabaseSettings,
    *,
    audits_per_day: int = WorkerSettings.audits_per_day,
    progress: Callable[[str, int, int], None] | None = None,
) -> Backfilled:
    """Repeat until no part is stale. It waits for any other backfill, and follows a model switch.

    Each page is a transaction, so after an interruption a new run does only what is left.
    """
    with (
        closing(Database(settings)) as reader,
        closing(Database(settings, prepare_writing)) as writer,
    ):
        model, auditor, written = store.load(), Auditor(audits_per_day), 0
        migrate(reader)
        with only_one(settings, "backfill", wait=True):
            with reader.transaction() as cursor:
                before = open_counts(cursor)["uncertain"]
            for passes in range(_MOST_PASSES + 1):
                if store.current_version() != model.version:
                    model = store.load()
                with reader.transaction() as cursor:
                    stale = stored.count_stale(cursor, model.version)
                    after = open_counts(cursor)["uncertain"]
                if not stale or passes == _MOST_PASSES:
                    break
                time.sleep(_REST_SECONDS if passes else 0)
                total = written + stale
                for count in _written(writer, auditor, _stale_batches(store, model, reader)):
                    written += count
                    if progress:
                        progress("Reclassifying stored parts", min(written, total), total)
    return Backfilled(model.version, written, before, after, stale)


def _stale_batches(store: ModelStore, model: Model, database: Database) -> Iterator[Classified]:
    """Each page decided afresh, until the last one or until the model is replaced."""
    after = _FIRST_KEY
    while store.current_version() == model.version:
        with database.transaction() as cursor:
            rows = stored.read_stale(cursor, model.version, after, _PAGE)
        if not rows:
            return
        after = (rows[-1].source, rows[-1].id)
        by_topic = defaultdict(list)
        for row in rows:
            text = (row.description, row.mpn, row.manufacturer, row.fields or {})
            place = (row.event_partition, row.event_offset, row.event_time_ms)
            by_topic[row.event_topic].append(Change(Part(row.source, row.id, *text), False, *place))
        for topic, changes in by_topic.items():
            yield classify_changes(model, UUID(topic), changes)


def _written(database: Database, auditor: Auditor, batches: Iterator[Classified]) -> Iterator[int]:
    """Count the rows written of each batch. The next one is made in the meantime."""
    with ThreadPoolExecutor(1) as writer:
        batch = next(batches, None)
        while batch:
            writing = writer.submit(_write, database, auditor, batch)
            batch = next(batches, None)
            yield writing.result()


def _write(database: Database, auditor: Auditor, batch: Classified) -> int:
    """Rows that are locked for too long, or in a deadlock, are left for the next pass."""
    try:
        with database.transaction() as cursor:
            register_model(cursor, batch.model)
            batch.text_keys.store(cursor)
            stage(cursor, batch.rows)
            written = stored.replace_answers(cursor)
            settle_requests(cursor, batch.model.fields)
            stored.update_suggestions(cursor)
            news = [written.get((part.source, part.id), False) for part in batch.decided.parts]
            auditor.sample(cursor, batch.decided, np.array(news))
    except Unavailable:
        return 0
    return len(written)
