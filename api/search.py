"""Search from Python: `open_file` and `connect`, then `.search(query)`."""

from pathlib import Path

from partwise.catalogue.search.bom import import_bom
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.file import FileSearch
from partwise.catalogue.search.similar import Example, duplicate_parts, similar_parts
from partwise.catalogue.search.where_used import where_used, where_used_in
from partwise.files.bom_file import BomFile
from partwise.schemas.bom import BomChoice, BomLine
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.settings import DatabaseSettings

__all__ = [
    "CatalogueSearch",
    "Example",
    "FileSearch",
    "connect",
    "duplicate_parts",
    "import_bom",
    "open_file",
    "read_bom",
    "similar_parts",
    "where_used",
    "where_used_in",
]


def open_file(path: Path | str, choice: ColumnChoice | None = None) -> FileSearch:
    """Search a file of parts. The first search learns its vocabulary, which is then cached."""
    return FileSearch.open(path, choice or ColumnChoice())


def connect(database_url: str, schema: str = DatabaseSettings.schema) -> CatalogueSearch:
    """Search a catalogue in Postgres. Close it, or use it in a `with` block."""
    return CatalogueSearch(DatabaseSettings(database_url, schema))


def read_bom(path: Path | str, choice: BomChoice | None = None) -> list[BomLine]:
    """The lines of a bill of materials. A product that it does not name is named after the file."""
    return BomFile(path, choice or BomChoice(), Path(path).stem).lines
