"""Review through files: the queue out, and answers or trusted labels in."""

import heapq
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TypeVar

from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.part_events import part_labels
from partwise.catalogue.review.corrections import BATCH, correct_parts
from partwise.catalogue.review.items import open_requests
from partwise.catalogue.review.queue import offered
from partwise.catalogue.review.verdicts import Import, Result, apply_verdicts
from partwise.files.parts_file import PartsFile
from partwise.files.review_sheet import sheet_rows, sheet_verdicts
from partwise.files.writer import TableWriter
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError, ServiceError
from partwise.schemas.parts import ID
from partwise.schemas.review import Label
from partwise.store.postgres.database import Database

T = TypeVar("T")

_REFUSALS_SHOWN = 10
# Postgres does most of an import's work, and each connection has a core of its own there.
_CONNECTIONS = 3


@dataclass
class Imported:
    import_id: str
    outcomes: Counter[str] = field(default_factory=Counter)
    refused: int = 0
    refusals: list[str] = field(default_factory=list)
    """The first few, each with its row number."""


def export_queue(database: Database, path: Path, limit: int | None) -> int:
    """Write open requests in the order offered, and count them. None is reserved."""
    written = 0
    with TableWriter(path) as writer:
        with database.transaction() as cursor:
            order = offered(cursor, limit)
        for start in range(0, max(len(order), 1), BATCH):
            with database.transaction() as cursor:
                requests = open_requests(cursor, order[start : start + BATCH])
            writer.write(sheet_rows(requests))
            written += len(requests)
    return written


def import_answers(database: Database, path: Path, reviewer: str) -> Imported:
    """Apply the answers in an exported queue. One that someone else has given since is kept."""
    imported = _new_import(trusted=False)
    return _in_batches(
        database,
        imported,
        [list(sheet_verdicts(path, reviewer))],
        lambda cursor, verdicts: apply_verdicts(cursor, verdicts, imported=imported),
    )


def import_labels(
    database: Database, path: Path, choice: ColumnChoice, source: str | None, reviewer: str
) -> Imported:
    """Take a file's categories as verdicts on the stored parts that `produce` made of its rows."""
    file = _labels_file(path, choice)
    if not file.columns.labels:
        raise InputError(f"{path} has no category column. Name it with --label.")
    imported = _new_import(trusted=True)
    # In order of key, each batch touches few pages of the indexes. A part's labels stay in order.
    lanes: list[list[tuple[int, Label]]] = [[] for _ in range(_CONNECTIONS)]
    for row in sorted(part_labels(file, source), key=lambda row: row[1][:2]):
        lanes[hash(row[1].id) % _CONNECTIONS].append(row)
    return _in_batches(
        database,
        imported,
        lanes,
        lambda cursor, some: correct_parts(cursor, some, reviewer, imported),
    )


def _labels_file(path: Path, choice: ColumnChoice) -> PartsFile:
    try:
        return PartsFile(path, choice)
    except InputError:
        if choice.text:
            raise
        # Ids and categories are enough here, though a file of parts needs some text.
        return PartsFile(path, replace(choice, id=choice.id or ID, text=(choice.id or ID,)))


def _new_import(trusted: bool) -> Import:
    return Import(f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}", trusted)


def _in_batches(
    database: Database,
    imported: Import,
    lanes: Sequence[Sequence[tuple[int, T]]],
    apply: Callable[[Cursor, list[T]], list[Result]],
) -> Imported:
    """The lanes run side by side. All rows are read first, so a damaged file changes nothing."""
    summary, refusals = Imported(imported.id), list[tuple[int, str]]()

    def run(connection: Database, batch: Sequence[tuple[int, T]]) -> list[Result]:
        with connection.transaction() as cursor:
            return apply(cursor, [row for _, row in batch])

    with ExitStack() as stack:
        connections = [stack.enter_context(closing(Database(database.settings))) for _ in lanes]
        threads = stack.enter_context(ThreadPoolExecutor(len(lanes)))
        for start in range(0, max(map(len, lanes)), BATCH):
            batches = [lane[start : start + BATCH] for lane in lanes]
            try:
                results = list(chain.from_iterable(threads.map(run, connections, batches)))
            except ServiceError as error:
                raise ServiceError(
                    f"{error} Import {imported.id} is unfinished. Run the command again to finish."
                ) from None
            for (number, _), result in zip(chain.from_iterable(batches), results, strict=True):
                summary.outcomes[result.outcome] += 1
                if result.refusal:
                    summary.refused += 1
                    refusals.append((number, result.refusal))
            refusals = heapq.nsmallest(_REFUSALS_SHOWN, refusals)
    summary.refusals = [f"Row {number:,}: {refusal}" for number, refusal in refusals]
    return summary
