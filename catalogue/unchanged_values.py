"""Fills in the values that an update left out as unchanged, from the part's version before it."""

from collections.abc import Container, Iterable
from uuid import UUID

from partwise.catalogue.ingest import Change
from partwise.schemas.descriptive import descriptive_keys
from partwise.schemas.event_reader import BadEvent
from partwise.schemas.events import Part
from partwise.schemas.formats.message_reader import Incomplete, read_row
from partwise.schemas.parts import DESCRIPTION, MANUFACTURER, MPN, field_name
from partwise.store.postgres.earlier_parts import Stored

_TEXT = (DESCRIPTION, MPN, MANUFACTURER)


def completed(
    update: Change,
    incomplete: Incomplete,
    topic: UUID,
    stored: Stored | None,
    in_batch: Iterable[Change],
    text_fields: Container[str],
) -> Change:
    """`update` as a whole part, given the part's stored row and its other changes in the batch.

    Raises `BadEvent` if text is missing and no earlier version has it. Other fields are left out.
    """
    own = update.position(topic)
    place = (update.partition, update.offset, update.time_ms)
    if stored and not own.follows(stored.position):
        return Change(stored.part, stored.deleted, *place)  # A repeat, which the store will skip.
    previous = stored
    for other in in_batch:
        position = other.position(topic)
        if own.follows(position) and (previous is None or position.follows(previous.position)):
            previous = Stored(other.part, other.deleted, position)

    row = dict(incomplete.row)
    if previous and not previous.deleted:
        values = _values(previous.part)
        row |= {name: values[name] for name in incomplete.missing if name in values}
    else:
        descriptive = descriptive_keys(row | dict.fromkeys(incomplete.missing))
        for name in incomplete.missing:
            if name in _TEXT or name in descriptive or field_name(name) in text_fields:
                raise BadEvent(
                    "unavailable_value",
                    f"`{name}` was left out as unchanged, but the part is not in the catalogue. "
                    "Take a snapshot of the row, or set REPLICA IDENTITY FULL on its table.",
                )
    return Change(read_row(row, update.part.source.encode(), text_fields), False, *place)


def _values(part: Part) -> dict[str, object]:
    return part.fields | {name: getattr(part, name) for name in _TEXT}
