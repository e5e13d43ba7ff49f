"""Keeps a store's category ids, renames, merges and retirements when it is trained afresh."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from partwise.schemas.parts import CATEGORY
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy, derived_id, split_path


def continued(
    parts: pa.Table, taxonomy: Taxonomy, merged: Mapping[str, str]
) -> tuple[pa.Table, Taxonomy] | None:
    """The parts labelled in an existing taxonomy, and that taxonomy with their new labels added.

    None when most labels are strangers to it, which makes them another catalogue's.
    """
    if CATEGORY not in parts.column_names:
        return None
    labels = parts[CATEGORY].drop_null().unique()
    known = [_current_name(label, taxonomy, merged) for label in labels.to_pylist()]
    if 2 * known.count(None) >= len(known):
        return None
    names = pc.coalesce(pa.array(known, pa.string()), labels)
    relabelled = names.take(pc.index_in(parts[CATEGORY], labels))
    place = parts.column_names.index(CATEGORY)
    return parts.set_column(place, CATEGORY, relabelled), taxonomy.extended(names.to_pylist())


def _current_name(label: str, taxonomy: Taxonomy, merged: Mapping[str, str]) -> str | None:
    """A category that was renamed, moved or merged still has the id that its first path gave."""
    index = taxonomy.find(label)
    if index == NO_CATEGORY:
        first_id = derived_id(split_path(label))
        index = taxonomy.find_id(merged.get(first_id, first_id))
    return None if index == NO_CATEGORY else taxonomy.names[index]
