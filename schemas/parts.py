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

# Optional columns of labelled rows. No field can have a name with a space.
RESERVED = "reserved hold-out"
"""Whether the row is in the permanent hold-out, which no model trains on."""
WEIGHT = "training weight"
"""How many times the row is shown in each pass of training."""
SELECTED = "selected case"
"""Whether the row was chosen for being hard, so that it says nothing about usual precision."""
UNCHECKED = "unchecked label"
"""Whether the label was given to the row's whole group, so that it is no evidence of precision."""

STANDARD_COLUMNS = (ID, SOURCE, DESCRIPTION, MPN, MANUFACTURER, CATEGORY)

SERIES_LENGTHS = (2, 3, 4, 5, 6, 8)
"""The starts of a part number that a model learns from. Every stored model depends on them."""


def field_name(column: str) -> str:
    """The name that a column or event key goes by as a field: `Shop Section` is `shop_section`."""
    return re.sub(r"[\W_]+", "_", column.casefold()).strip("_")
