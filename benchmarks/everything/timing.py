"""The inputs of one size, and the table that collects each step's time."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import pyarrow as pa
from sections import Row, Section
from speed import seconds

QUERIES = ["capacitor 10uF 0805", "MOSFET 30V", "resistor NOT 0603", '"pin header"', "pn:lm3"]
_MOST_RUNS, _PATIENCE_SECONDS = 5, 2.0


@dataclass(frozen=True)
class Sample:
    labelled: pa.Table
    folder: Path

    @property
    def parts(self) -> pa.Table:
        return self.labelled.drop_columns("category")

    @property
    def file(self) -> Path:
        return self.folder / "parts.parquet"

    @property
    def labelled_file(self) -> Path:
        return self.folder / "labelled.parquet"


@dataclass(frozen=True)
class Timings:
    features: list[str]
    slow: bool
    _seconds: dict[tuple[str, str], dict[int, float]] = field(default_factory=dict)

    def wants(self, sample: Sample, feature: str, up_to: float = float("inf")) -> bool:
        is_chosen = feature.lower().startswith(tuple(name.lower() for name in self.features))
        return is_chosen and (self.slow or len(sample.labelled) <= up_to)

    def measure(
        self,
        sample: Sample,
        feature: str,
        interface: str,
        action: Callable[[], object],
        *,
        up_to: float = float("inf"),
        never_above: float = float("inf"),
        once: bool = False,
        calls: int = 1,
    ) -> None:
        """The median of as many runs as fit in a few seconds, for each of `action`'s `calls`.

        Above `up_to` rows it runs only with --slow. `never_above` is for a step that takes minutes,
        and only repeats what another times.
        """
        if not self.wants(sample, feature, up_to) or len(sample.labelled) > never_above:
            return
        times = [seconds(action)]
        while not once and len(times) < _MOST_RUNS and sum(times) < _PATIENCE_SECONDS:
            times.append(seconds(action))
        self.record(sample, feature, interface, median(times) / calls)

    def record(self, sample: Sample, feature: str, interface: str, taken: float) -> None:
        rows = len(sample.labelled)
        self._seconds.setdefault((feature, interface), {})[rows] = taken
        print(f"{rows:>9,}  {feature}, {interface}: {taken:.3f} s", file=sys.stderr)

    def section(self, title: str) -> Section:
        """Each feature's rows stay together, so that a peer is beside partwise."""
        features = [feature for feature, _ in self._seconds]
        sizes = sorted({size for times in self._seconds.values() for size in times})
        rows: list[Row] = [
            {"Feature": feature, "Through": interface}
            | {f"{size:,}": _rounded(times.get(size)) for size in sizes}
            for (feature, interface), times in self._seconds.items()
        ]
        return Section(title, sorted(rows, key=lambda row: features.index(row["Feature"])))


def _rounded(taken: float | None) -> str | None:
    return None if taken is None else f"{taken:.{3 if taken < 0.1 else 2 if taken < 10 else 1}f}"
