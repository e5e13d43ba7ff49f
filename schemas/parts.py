"""The column names of a table of parts, which is what every reader makes and every model takes.

All columns are Arrow strings, any may be absent or hold nulls, and several descriptions of one
part are joined by line breaks. Any other column is a further field, which a model uses only if
it was trained on a field of that name.
"""

import re

ID = "id"
SOURCE = "source"
DESCRIPTION = "description"
MPN = "mpn"
MANUFACTURER = "manufacturer"
CATEGORY = "category"
RESERVED = "reserved hold-out"
"""Marks the permanent hold-out among stored labelled rows. No field can have this name."""

STANDARD_COLUMNS = (ID, SOURCE, DESCRIPTION, MPN, MANUFACTURER, CATEGORY)


def field_name(column: str) -> str:
    """The name that a column or event key goes by as a field: `Shop Section` is `shop_section`."""
    return re.sub(r"[\W_]+", "_", column.casefold()).strip("_")
