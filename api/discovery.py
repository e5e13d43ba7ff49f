"""Grouping from Python: `discover`, then `.rows`, `.report` and `.save(folder)`."""

import warnings
from pathlib import Path
from typing import Any

from partwise.api.tables import Names, like, listed, read_input
from partwise.catalogue import discovery
from partwise.files.taxonomy_file import read_taxonomy
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.discovery import Sizes

__all__ = ["Discovered", "discover"]


class Discovered:
    """What `discover` found. `report` has the groups, and with labels the trees."""

    def __init__(self, data: Any, found: discovery.Found) -> None:
        self._data, self._found = data, found
        self.report = found.report

    @property
    def rows(self) -> Any:
        """Every row with `group` and `group_name` added, in the kind of table that was given."""
        return like(self._data, self._found.rows(), self._found.source.rows.num_columns)

    def save(self, folder: str | Path) -> None:
        """Write the files of `partwise discover`."""
        self._found.save(Path(folder))


def discover(
    data: Any,
    *,
    groups: int | None = None,
    dimensions: int | None = None,
    seed: int = 0,
    text: Names = (),
    taxonomy: str | Path | None = None,
    label: Names = (),
    by: Names = (),
    test: Any = None,
) -> Discovered:
    """`data` is whatever `train` takes, and the options are those of `partwise discover`.

    It warns of rows in no group, and of sizes that the data could not fill.
    """
    choice = ColumnChoice(text=listed(text), label=listed(label))
    found = discovery.discover(
        read_input(data, choice, None, labelled=bool(label)),
        Sizes(groups, dimensions, seed),
        "Groups",
        taxonomy=read_taxonomy(Path(taxonomy)) if taxonomy else None,
        by=listed(by),
        test=None if test is None else read_input(test, choice, None, labelled=False).rows,
    )
    for note in found.report.notes:
        warnings.warn(note, stacklevel=2)
    return Discovered(data, found)
