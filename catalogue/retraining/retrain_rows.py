"""Joins the original labels with people's verdicts, and says which rows nobody may train on."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.catalogue.model_input import model_input
from partwise.models.classifier.features import columns_for
from partwise.models.classifier.model import Model
from partwise.models.text.codes import text_codes
from partwise.schemas.events import Part
from partwise.schemas.parts import CATEGORY, ID, RESERVED, SELECTED, SOURCE, WEIGHT
from partwise.schemas.settings import DatabaseSettings
from partwise.schemas.taxonomy import NO_CATEGORY
from partwise.store.model_records import Learned
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.retraining import LabelRow, read_labels

# A verdict is about a part that the model was unsure of, and often stands for a whole series.
VERDICT_WEIGHT = 3.0
RESERVED_ONE_IN = 20
# Too few for one judgement to make a new category acceptable; the rest would only repeat these.
_MEMBERS_LEARNED = 3

_NUMBER, _JUDGEMENT, _TRUSTED = "verdict number", "verdict judgement", "verdict trusted"


@dataclass(frozen=True)
class Verdicts:
    """The categories that people gave, as a table of parts labelled in one model's taxonomy."""

    table: pa.Table

    @classmethod
    def read(cls, settings: DatabaseSettings | None, model: Model) -> "Verdicts":
        """Those in a category that the model lacks are left out. No database has none."""
        pages = [_as_table([], model)]
        if settings:
            with closing(Database(settings)) as database:
                migrate(database)
                with database.transaction() as cursor:
                    pages += [_as_table(page, model) for page in read_labels(cursor)]
        table = pa.concat_tables(pages)
        return cls(table.filter(table[CATEGORY].is_valid()))

    @property
    def numbers(self) -> NDArray[np.int64]:
        return self.table[_NUMBER].to_numpy()

    def learned(self, revision: str) -> Learned:
        """Two trainings on the same labels and taxonomy revision differ only if this does."""
        digest = hashlib.sha256(self.numbers.tobytes() + revision.encode()).hexdigest()[:16]
        return Learned(len(self.numbers), int(self.numbers.max(initial=0)), digest)


def _as_table(rows: list[LabelRow], model: Model) -> pa.Table:
    parts = [
        Part(r.source, r.id, r.description, r.mpn, r.manufacturer, r.fields or {}) for r in rows
    ]
    indexes = (model.taxonomy.find_id(row.category_id) for row in rows)
    names = [None if index == NO_CATEGORY else model.taxonomy.names[index] for index in indexes]
    return (
        pa.table(model_input(parts, model.fields))
        .append_column(CATEGORY, pa.array(names, pa.string()))
        .append_column(_NUMBER, pa.array([row.number for row in rows], pa.int64()))
        .append_column(_JUDGEMENT, pa.array([row.judgement for row in rows], pa.string()))
        .append_column(_TRUSTED, pa.array([row.trusted for row in rows], pa.bool_()))
    )


def labelled_rows(original: pa.Table, verdicts: Verdicts, fields: Sequence[str]) -> pa.Table:
    """Both kinds of label, marked `RESERVED`, `WEIGHT` and `SELECTED` for the trainer.

    Whether a verdict is reserved depends only on its text and on the original rows, so it never
    changes. A verdict replaces the original label of the same part with the same text.
    """
    given = verdicts.table
    old_texts, texts = texts_of(original, fields), texts_of(given, fields)
    drawn = [zlib.crc32(text.encode()) % RESERVED_ONE_IN == 0 for text in texts.to_pylist()]
    held = original[RESERVED].to_numpy()
    reserved = np.array(drawn, bool) | is_among(texts, old_texts.filter(held))
    reserved &= ~is_among(texts, old_texts.filter(~held))

    judgement = text_codes(given[_JUDGEMENT])
    is_single = np.bincount(judgement)[judgement] == 1
    learned = ~reserved & (_places_within(judgement, ~reserved) < _MEMBERS_LEARNED)
    members = np.bincount(judgement, learned)[judgement].clip(min=1)
    selected = ~given[_TRUSTED].to_numpy()
    added = (
        given.drop_columns([_NUMBER, _JUDGEMENT, _TRUSTED])
        .append_column(RESERVED, pa.array(reserved))
        .append_column(WEIGHT, pa.array(np.where(selected, VERDICT_WEIGHT, 1) / members))
        .append_column(SELECTED, pa.array(selected))
        # A reserved member of a group proves nothing, since its twins are trained on.
        .filter(learned | (reserved & is_single))
    )
    if SOURCE not in original.column_names:
        added = added.drop_columns(SOURCE)
    replaced = is_among(_identities(original, old_texts), _identities(given, texts))
    return pa.concat_tables([original.filter(~replaced), added], promote_options="permissive")


def texts_of(parts: pa.Table, fields: Sequence[str]) -> pa.Array:
    """All that a model reads of each part, as one string."""
    return _joined([_cells(parts, name) for name in columns_for(fields)])


def is_among(values: pa.Array, others: pa.Array) -> NDArray[np.bool_]:
    return pc.is_in(values, others).to_numpy(zero_copy_only=False)


def _identities(parts: pa.Table, texts: pa.Array) -> pa.Array:
    return _joined([_cells(parts, ID), texts])


def _cells(parts: pa.Table, name: str) -> pa.Array:
    column = parts[name] if name in parts.column_names else pa.chunked_array([pa.nulls(len(parts))])
    cells = column.cast(pa.large_string()).fill_null("").combine_chunks()
    return pc.utf8_lower(pc.utf8_trim_whitespace(cells))


def _joined(columns: list[pa.Array]) -> pa.Array:
    return pc.binary_join_element_wise(*columns, pa.scalar("\x1f", pa.large_string()))


def _places_within(groups: NDArray[np.int64], counted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each counted row, how many counted rows of its group come before it."""
    rows = np.flatnonzero(counted)
    rows = rows[np.argsort(groups[rows], kind="stable")]
    places = np.zeros(len(groups), np.int64)
    places[rows] = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
    return places
