"""The benchmark data, described once so that partwise and every peer see the same columns."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SEPARATOR = " > "


@dataclass(frozen=True)
class DevSet:
    """Rows to report on: a file, less the `dropped` columns."""

    name: str
    file: str
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    name: str
    inputs: tuple[str, ...]
    label_columns: tuple[str, ...]
    depth: int
    dev_sets: tuple[DevSet, ...] = (DevSet("dev", "dev"),)

    def path(self, data: Path, file: str) -> Path:
        return data / self.name / f"{file}.parquet"

    def read(self, data: Path, file: str) -> pa.Table:
        return pq.read_table(self.path(data, file))

    def read_inputs(self, data: Path, dev_set: DevSet) -> pa.Table:
        """The rows as a classifier may see them: without labels or dropped columns."""
        kept = [column for column in self.inputs if column not in dev_set.dropped]
        return self.read(data, dev_set.file).select(kept)

    def labels(self, rows: pa.Table) -> list[str]:
        """Each row's full path, `A > B > C`, as deep as its label goes."""
        columns = [rows[column].to_pylist() for column in self.label_columns]
        return [
            " ".join(SEPARATOR.join(filter(None, levels)).split())
            for levels in zip(*columns, strict=True)
        ]


def cut_to_level(path: str, level: int) -> str:
    """The first `level` levels of a path, or nothing if it is not that deep."""
    levels = path.split(SEPARATOR)
    return SEPARATOR.join(levels[:level]) if len(levels) >= level else ""


ELECTRONICS = Dataset(
    "electronics",
    inputs=("description", "mpn", "manufacturer"),
    label_columns=("category",),
    depth=3,
    dev_sets=(
        DevSet("dev", "dev"),
        DevSet("dev_new_makers", "dev_new_makers"),
        DevSet("dev_other_sources", "dev_other_sources"),
        DevSet("description_only", "dev_other_sources", dropped=("mpn", "manufacturer")),
    ),
)
PRODUCTS = Dataset(
    "products",
    inputs=("name", "description", "shop_section", "url"),
    label_columns=("category",),
    depth=3,
)
PURCHASES = Dataset(
    "purchases",
    inputs=("description", "value_band"),
    label_columns=("segment", "family", "class", "commodity"),
    depth=4,
)
DATASETS = {dataset.name: dataset for dataset in (ELECTRONICS, PRODUCTS, PURCHASES)}
