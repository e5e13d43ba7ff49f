"""Checks a table of labelled parts, and says plainly what is too thin to learn from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.classifier.acceptance import MIN_EXAMPLES
from partwise.models.classifier.features import columns_for
from partwise.schemas.errors import InputError
from partwise.schemas.parts import (
    CATEGORY,
    DESCRIPTION,
    MANUFACTURER,
    RESERVED,
    SELECTED,
    STANDARD_COLUMNS,
    UNCHECKED,
    WEIGHT,
)
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy

FEWEST_ROWS = 20
MOST_FIELDS = 32
_RESERVED_SHARE = 0.02
_MARKS = (RESERVED, WEIGHT, SELECTED, UNCHECKED)
NO_LABELS = "Found no labels. Add a `category` column, or name one with --label."


@dataclass(frozen=True)
class Labelled:
    """The rows that have both a label and some text."""

    parts: pa.Table
    truth: NDArray[np.int32]
    taxonomy: Taxonomy
    fields: tuple[str, ...]
    notes: list[str]
    reserved: NDArray[np.bool_]
    weights: NDArray[np.float64]
    selected: NDArray[np.bool_]
    unchecked: NDArray[np.bool_]


def find_labels(labels: pa.ChunkedArray, taxonomy: Taxonomy) -> NDArray[np.int32]:
    """The taxonomy index of each label, or `NO_CATEGORY`."""
    labels = labels.fill_null("")
    distinct = labels.unique()
    indexes = np.array([taxonomy.find(label) for label in distinct.to_pylist()], np.int32)
    return indexes[pc.index_in(labels, distinct).to_numpy()]


def check_labelled(parts: pa.Table, taxonomy: Taxonomy | None) -> Labelled:
    """Without a taxonomy, the labels make one. With one, every label must be in it."""
    if CATEGORY not in parts.column_names:
        raise InputError(NO_LABELS)
    if DESCRIPTION not in parts.column_names:
        parts = parts.append_column(DESCRIPTION, pa.nulls(len(parts), pa.string()))
    given = parts
    parts = parts.drop_columns([name for name in _MARKS if name in parts.column_names])
    parts = parts.cast(pa.schema([(name, pa.string()) for name in parts.column_names]))
    fields = tuple(name for name in parts.column_names if name not in STANDARD_COLUMNS)
    if len(fields) > MOST_FIELDS:
        raise InputError(
            f"Found {len(fields)} further columns to learn from; the limit is {MOST_FIELDS}. "
            "Name those that describe a part with --text."
        )

    counted = parts[CATEGORY].drop_null().value_counts().to_pylist()
    # Commonest first, so that the usual spelling of a category is the one kept.
    labels = [entry["values"] for entry in sorted(counted, key=lambda entry: -entry["counts"])]
    if taxonomy is None:
        taxonomy = Taxonomy([]).extended(labels)
    elif unknown := [
        name for name in labels if name.strip() and taxonomy.find(name) == NO_CATEGORY
    ]:
        raise InputError(
            f"{len(unknown):,} labels are not in the taxonomy, such as {unknown[0]!r}. "
            "Add them to it, or correct them."
        )
    truth = find_labels(parts[CATEGORY], taxonomy)
    has_text = np.zeros(len(parts), bool)
    for name in {*columns_for(fields)} & {*parts.column_names} - {MANUFACTURER}:
        matches = pc.match_substring_regex(parts[name].fill_null(""), r"[\pL\p{Nd}]")
        has_text |= matches.to_numpy()

    has_label = truth != NO_CATEGORY
    left_out = {"no label": (~has_label).sum(), "no text": (has_label & ~has_text).sum()}
    notes = [f"Left out {count:,} rows with {lack}." for lack, count in left_out.items() if count]
    usable = has_label & has_text
    if usable.sum() < FEWEST_ROWS:
        raise InputError(
            f"Only {usable.sum()} of {len(parts):,} rows have both a label and text: too few to "
            f"learn from. Training needs {FEWEST_ROWS}, and is useful from about 200."
        )
    if len(np.unique(truth[usable])) < 2:
        raise InputError(
            f"Every row is labelled {taxonomy.names[truth[usable][0]]!r}. "
            "Training needs at least two categories."
        )
    drawn = np.random.default_rng(0).random(len(truth)) < _RESERVED_SHARE
    # Thin categories need every row they have.
    drawn &= np.bincount(truth[usable], minlength=len(taxonomy))[truth] >= 2 * MIN_EXAMPLES
    none = np.zeros(len(truth), bool)
    defaults = (drawn & ~_mark(given, UNCHECKED, none), np.ones(len(truth)), none, none)
    marks = [
        _mark(given, name, default)[usable] for name, default in zip(_MARKS, defaults, strict=True)
    ]
    return Labelled(parts.filter(usable), truth[usable], taxonomy, fields, notes, *marks)


def _mark(parts: pa.Table, name: str, default: NDArray[Any]) -> NDArray[Any]:
    if name not in parts.column_names:
        return default
    return pc.coalesce(parts[name].cast(pa.from_numpy_dtype(default.dtype)), default).to_numpy()
