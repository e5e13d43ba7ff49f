"""Verdicts that nobody asked for: a label for any stored part, and taking verdicts back."""

from collections.abc import Sequence
from datetime import datetime

from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.requests import review_id
from partwise.catalogue.review.verdicts import (
    Import,
    Outcome,
    Result,
    apply_verdicts,
    record_verdicts,
)
from partwise.schemas.errors import InputError
from partwise.schemas.events import Verdict
from partwise.schemas.review import Label
from partwise.store.postgres.categories import lock_categories
from partwise.store.postgres.database import Database
from partwise.store.postgres.settling import add_corrections, read_stored
from partwise.store.postgres.verdicts import Asked, lock_parts, verdicts_to_revert

BATCH = 2_000
"""Verdicts to a transaction, so that a long job never keeps a worker waiting for a part."""


def correct_parts(
    cursor: Cursor, labels: Sequence[Label], reviewer: str, imported: Import | None = None
) -> list[Result]:
    """Give each part a verdict on the text that it has now. An open audit stays open."""
    keys = {(source, part_id) for source, part_id, _ in labels if "\0" not in source + part_id}
    lock_categories(cursor, to_change=False)
    lock_parts(cursor, keys)
    frozen = {
        (each.part.source, each.part.id): review_id("correction", each.part, each.text_fields)
        for each in read_stored(cursor, keys)
    }
    add_corrections(cursor, frozen)
    asked = {request: Asked("correction", "withdrawn", key) for key, request in frozen.items()}
    verdicts = [
        Verdict(review_id=frozen[source, part_id], category=category, reviewer=reviewer)
        for source, part_id, category in labels
        if (source, part_id) in frozen
    ]
    results = iter(record_verdicts(cursor, verdicts, asked, None, imported))
    return [next(results) if label[:2] in frozen else _unknown(label) for label in labels]


def revert_verdicts(
    database: Database,
    by: str,
    *,
    reviewer: str | None = None,
    import_id: str | None = None,
    since: datetime | None = None,
) -> int:
    """Undo a reviewer's verdicts or an import's, and count them. What they replaced comes back."""
    if reviewer is None and import_id is None:
        raise InputError("Name the reviewer or the import to revert.")
    with database.transaction() as cursor:
        undos = [
            Verdict(review_id=request, reviewer=by, answer="undo", undoes=verdict_id)
            for request, verdict_id in verdicts_to_revert(cursor, reviewer, import_id, since)
        ]
    undone = 0
    for start in range(0, len(undos), BATCH):
        with database.transaction() as cursor:
            results = apply_verdicts(cursor, undos[start : start + BATCH])
        undone += sum(result.outcome is Outcome.UNDONE for result in results)
    return undone


def _unknown(label: Label) -> Result:
    where = f"source {label.source!r}" if label.source else "the default source"
    return Result(Outcome.UNKNOWN_PART, "", f"There is no part {label.id[:256]!r} in {where}.")
