"""A live taxonomy as a sheet to edit, and the edits read back from it."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from partwise.files.named_rows import named_rows
from partwise.files.taxonomy_file import is_retired, split_synonyms
from partwise.files.writer import TableWriter
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Taxonomy, split_path
from partwise.schemas.taxonomy_edits import Edit


def write_taxonomy_sheet(path: Path, taxonomy: Taxonomy, parts: Mapping[str, int]) -> None:
    columns = {
        "id": [category.id for category in taxonomy],
        "path": taxonomy.names,
        "synonyms": ["; ".join(category.synonyms) for category in taxonomy],
        "retired": ["yes" if category.retired else "no" for category in taxonomy],
        "merge_into": [""] * len(taxonomy),
        "parts": [parts.get(category.id, 0) for category in taxonomy],
    }
    with TableWriter(path) as writer:
        writer.write(pa.table(columns))


def read_taxonomy_edits(path: Path) -> list[Edit]:
    edits = []
    for number, row in named_rows(path, ["path"], ["id", "synonyms", "retired", "merge_into"]):
        levels, where = split_path(row["path"]), f"{path}: Row {number:,}"
        if not levels or any("\0" in cell for cell in row.values()):
            raise InputError(f"{where} has no path, or holds a NUL.")
        synonyms = split_synonyms(row["synonyms"]) if "synonyms" in row else None
        retired = is_retired(row["retired"], where) if "retired" in row else None
        edits.append(
            Edit(number, row.get("id") or None, levels, synonyms, retired, row.get("merge_into"))
        )
    return edits
