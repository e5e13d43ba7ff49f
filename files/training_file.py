"""The file that a model is trained on: labelled parts, or a filled-in group sheet."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from partwise.files.group_sheet import is_group_sheet, read_group_labels
from partwise.files.parts_file import PartsFile
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.taxonomy import Taxonomy


def read_training_file(
    path: Path, choice: ColumnChoice, taxonomy: Taxonomy | None, tell: Callable[[str], None]
) -> pa.Table:
    """The parts with their categories. `tell` is told how the file was understood."""
    if is_group_sheet(path):
        parts, summary = read_group_labels(path, taxonomy)
        tell(summary)
        return parts
    file = PartsFile(path, choice)
    tell(file.describe())
    return file.read_parts()
