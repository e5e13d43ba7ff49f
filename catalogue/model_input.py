"""What a model is shown of parts that came as events: the same as if they had come in a file."""

from collections.abc import Sequence
from itertools import zip_longest

import pyarrow as pa

from partwise.files.cells import joined_lines, meaningful, without_placeholders
from partwise.schemas.event_reader import detail_texts, field_texts
from partwise.schemas.events import Part
from partwise.schemas.parts import DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE


def model_input(parts: Sequence[Part], model_fields: Sequence[str]) -> pa.RecordBatch:
    """The table of parts. Descriptive fields that the model does not know join the description."""
    return with_fields(standard_columns(parts), parts, model_fields)


def standard_columns(parts: Sequence[Part]) -> dict[str, pa.Array]:
    return {
        SOURCE: pa.array([part.source for part in parts], pa.string()),
        ID: pa.array([part.id for part in parts], pa.string()),
        DESCRIPTION: pa.array([part.description for part in parts], pa.string()),
        MPN: pa.array([part.mpn for part in parts], pa.string()),
        MANUFACTURER: pa.array([part.manufacturer for part in parts], pa.string()),
    }


def with_fields(
    standard: dict[str, pa.Array], parts: Sequence[Part], model_fields: Sequence[str]
) -> pa.RecordBatch:
    """`model_input`, for a caller that already has the parts' `standard_columns`."""
    columns = dict(standard)
    for name in (DESCRIPTION, MPN, MANUFACTURER):
        columns[name] = without_placeholders(standard[name])
    details = [detail_texts(part.fields, model_fields) if part.fields else () for part in parts]
    if any(details):
        lines = [meaningful(pa.array(nth, pa.string())) for nth in zip_longest(*details)]
        columns[DESCRIPTION] = joined_lines([columns[DESCRIPTION], *lines])
    if model_fields:
        texts = [field_texts(part.fields, model_fields) for part in parts]
        for name in model_fields:
            columns[name] = meaningful(pa.array([row.get(name) for row in texts], pa.string()))
    return pa.record_batch(columns)
