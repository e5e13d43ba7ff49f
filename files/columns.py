"""The role of each column of a table, and the table of parts that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.files import column_content as content
from partwise.files.cells import blanked, joined_lines, meaningful, trimmed
from partwise.files.column_kinds import Sample
from partwise.files.labels import category_paths
from partwise.schemas import parts
from partwise.schemas.column_names import Kind, kind_of, listed, plain_name, resolve
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.descriptive import reading_order
from partwise.schemas.errors import InputError
from partwise.schemas.parts import field_name

_DESCRIPTIVE = (Kind.DESCRIPTION, Kind.DETAIL, Kind.REFERENCE)


@dataclass(frozen=True)
class Columns:
    """Input columns by role. A column with no role is never seen by a model."""

    id: str | None = None
    source: str | None = None
    text: tuple[str, ...] = ()
    """Joined into the description."""
    mpn: str | None = None
    manufacturer: str | None = None
    labels: tuple[str, ...] = ()
    """One column of paths, or one per level."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Field name to input column."""
    unused: tuple[str, ...] = ()
    details: tuple[str, ...] = ()
    """Columns kept apart from `text`, which join it for a model that was not trained on them."""

    @property
    def features(self) -> tuple[str, ...]:
        """Every input column that a model gets to see."""
        names = (*self.text, self.mpn, self.manufacturer, *self.fields.values())
        return tuple(name for name in names if name)

    def describe(self) -> str:
        """One line that says which column is used for what."""
        roles = {
            "id": [self.id],
            "source": [self.source],
            "text": self.text,
            "part number": [self.mpn],
            "manufacturer": [self.manufacturer],
            "fields": self.fields.values(),
            "label": self.labels,
            "not used": self.unused,
        }
        named = {role: [name for name in names if name] for role, names in roles.items()}
        return "; ".join(f"{role}: {listed(names)}" for role, names in named.items() if names)


@dataclass(frozen=True)
class Input:
    """The rows as they were, and the table of parts, row for row."""

    rows: pa.Table
    parts: pa.Table
    columns: Columns


def find_columns(sample: pa.Table, choice: ColumnChoice, fields: Sequence[str] | None) -> Columns:
    """Give columns their roles, by the user's choice, then by name, then by their first values.

    With `fields=None`, each usable further column is a field of its own. Otherwise only those
    named stay fields, and the other descriptive columns join the description. No label, nor
    any column that gives one away, is ever a feature.
    """
    names = sample.column_names

    def chosen(wanted: str | None, option: str) -> str | None:
        return resolve(wanted, names, option) if wanted else None

    text = [resolve(name, names, "--text") for name in choice.text]
    id_column = chosen(choice.id, "--id")
    mpn, maker = chosen(choice.mpn, "--mpn"), chosen(choice.manufacturer, "--manufacturer")
    given = [name for name in (*text, mpn, maker) if name]
    labels = tuple(resolve(name, names, "--label") for name in choice.label)
    if both := [name for name in labels if name in given]:
        raise InputError(f"{both[0]!r} cannot be the label and also describe the part.")

    columns = Sample(sample, labels, given)
    labels = columns.labels
    mpn = mpn or columns.fullest(Kind.MPN)
    if mpn is None:
        mpn = columns.fullest(Kind.PART_NUMBER)
    elif id_column is None and not columns.of(Kind.ID):
        # Beside the maker's number, a plain part number is the catalogue's own.
        own = (name for name in columns.of(Kind.PART_NUMBER) if columns.identifies(name))
        id_column = next(own, None)
    id_column = id_column or min(
        columns.of(Kind.ID), key=lambda name: field_name(name) != parts.ID, default=None
    )
    id_column = id_column or columns.item_key()
    maker = maker or columns.fullest(Kind.MANUFACTURER)

    further = [
        name for name in columns.of(*_DESCRIPTIVE, Kind.LINK, Kind.UNKNOWN) if name != id_column
    ]
    details: list[str] = []
    if fields is not None:
        known = [name for name in columns.free if field_name(name) in fields]
        text = text or _descriptive(columns, [name for name in further if name not in known])
    elif text:
        known = []
    else:
        descriptive = _descriptive(columns, further)
        leading = max(1, len(columns.of(Kind.DESCRIPTION)))
        text, details = descriptive[:leading], descriptive[leading:]
        known = [name for name in further if name not in text and columns.is_usable(name)]
    if not (text or mpn or known):
        text, mpn = columns.of(Kind.NOTE), columns.fullest(Kind.SUPPLIER_NUMBER)
    if not (text or mpn or known):
        raise InputError(
            f"Found no column that describes the parts among: {listed(names)}. "
            "Name one or more with --text."
        )

    source = columns.fullest(Kind.SOURCE)
    kept: dict[str, str] = {}
    for name in sorted(known, key=names.index):
        if field_name(name) not in ("", *parts.STANDARD_COLUMNS):
            kept.setdefault(field_name(name), name)
    used = {id_column, source, mpn, maker, *text, *labels, *kept.values()}
    unused = tuple(name for name in names if name not in used)
    return Columns(id_column, source, tuple(text), mpn, maker, labels, kept, unused, tuple(details))


def _descriptive(columns: Sample, candidates: Sequence[str]) -> list[str]:
    """The columns worth reading as a description, the most telling first."""
    named = [
        name
        for kind in _DESCRIPTIVE
        for name in sorted(columns.of(kind), key=reading_order)
        if name in candidates
    ]
    unnamed = sorted(
        (name for name in columns.of(Kind.UNKNOWN) if name in candidates), key=plain_name
    )
    if named:
        return named + [name for name in unnamed if columns.is_prose(name)]
    unnamed = [name for name in unnamed if content.are_text(columns.values(name))]
    return sorted(unnamed, key=lambda name: not columns.is_prose(name))


def to_parts(
    rows: pa.Table, columns: Columns, numbers: NDArray[np.int64] | None = None
) -> pa.Table:
    """The table of parts, row for row. `numbers` are the row numbers that an error may cite."""

    def text_of(name: str) -> pa.Array:
        text = meaningful(rows[name])
        if kind_of(name) is Kind.REFERENCE:
            return blanked(text, pc.match_substring_regex(text, content.DESIGNATORS))
        return text

    keys = {parts.ID: columns.id, parts.SOURCE: columns.source}
    table = {key: trimmed(rows[name]) for key, name in keys.items() if name}
    texts = [text_of(name) for name in columns.text] or [pa.nulls(len(rows), pa.string())]
    table[parts.DESCRIPTION] = joined_lines(texts)
    features = {parts.MPN: columns.mpn, parts.MANUFACTURER: columns.manufacturer, **columns.fields}
    table |= {key: text_of(name) for key, name in features.items() if name}
    if columns.labels:
        table[parts.CATEGORY] = category_paths(rows, columns.labels, numbers)
    return pa.table(table)
