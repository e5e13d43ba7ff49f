"""How well a model did on labelled parts. This is also the layout of a report's JSON file."""

from typing import Any

import msgspec


class Estimate(msgspec.Struct, frozen=True):
    """A share between 0 and 1, with its 95% interval. All None where there were no rows."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def percent(self) -> str:
        if self.value is None:
            return "n/a"
        return f"{self.value:.2%} ({self.low:.2%} to {self.high:.2%})"

    def decimal(self) -> str:
        if self.value is None:
            return "n/a"
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class LevelFigures(msgspec.Struct, frozen=True):
    level: int
    rows: int
    """Rows whose label reaches this level. Accuracy, F1 and coverage are about these."""
    accuracy: Estimate
    weighted_f1: Estimate
    precision: Estimate
    """Of all answers accepted at this level, the share that is right."""
    coverage: Estimate


class Headline(msgspec.Struct, frozen=True):
    rows: int
    error: Estimate
    """The share of rows whose predicted path is not exactly the label."""
    macro_f1: Estimate
    """Over the full paths that were labelled or predicted."""
    mean_weighted_f1: Estimate
    precision: Estimate
    """Of the fully accepted parts, the share that is right."""
    coverage: Estimate
    """The share of parts that are fully accepted."""
    levels: list[LevelFigures]


class CategoryFigures(msgspec.Struct, frozen=True):
    """One category with everything under it. A share is None where it has no rows."""

    id: str
    name: str
    parent: int
    """An index into `Evaluation.categories`, or -1."""
    examples: int
    support: int
    precision: float | None
    recall: float | None
    f1: float | None
    f_beta: float | None
    threshold: float | None
    """None if the category is never accepted."""
    accepted: int
    accepted_precision: float | None
    predicted_above: list[int]
    """Predictions at or above each of `Evaluation.curve_thresholds`; empty if there are none."""
    right_above: list[int]


class TradeOff(msgspec.Struct, frozen=True):
    """What one threshold on the confidence of the full path would give."""

    threshold: float
    coverage: float
    precision: float


class CalibrationBin(msgspec.Struct, frozen=True):
    rows: int
    confidence: float
    accuracy: Estimate


class LearningPoint(msgspec.Struct, frozen=True):
    rows: int
    training_error: float
    held_out_error: float


class Suspect(msgspec.Struct, frozen=True):
    """A row that the model confidently puts in another branch than its label does."""

    row: int
    """Its position among the evaluated parts, from 1."""
    id: str | None
    text: str
    label: str
    predicted: str
    confidence: float


class Evaluation(msgspec.Struct, frozen=True):
    title: str
    model_version: str
    beta: float
    notes: list[str]
    headline: Headline
    slices: dict[str, Headline]
    statuses: dict[str, int]
    reasons: dict[str, int]
    categories: list[CategoryFigures]
    curve_thresholds: list[float]
    trade_offs: list[TradeOff]
    confusions: list[tuple[int, int, int]]
    """(label, predicted, rows), most rows first, as indexes into `categories`; -1 for none."""
    calibration: list[CalibrationBin]
    calibration_error: float | None
    """The expected gap between confidence and accuracy (ECE)."""
    learning_curve: list[LearningPoint]
    suspects: list[Suspect]
    unknown_rows: int
    """Rows whose label the model lacks. They count as errors."""
    unknown_labels: dict[str, int]

    def summary(self) -> str:
        """A few lines for a terminal. Brackets hold 95% intervals."""
        whole = self.headline
        if not whole.rows:
            return "\n".join(["Error and precision: not measured", *self.notes])
        lines = [
            f"Rows        {whole.rows:,}",
            f"Error       {whole.error.percent()}",
            f"Macro-F1    {whole.macro_f1.decimal()}",
            f"Coverage    {whole.coverage.percent()} of parts are fully accepted",
            f"Precision   {whole.precision.percent()} of those are right",
        ]
        if len(whole.levels) > 1:
            lines += [
                f"Level {level.level:<5} {level.accuracy.percent()} right"
                for level in whole.levels
                if level.rows
            ]
            lines.append(f"Weighted F1 {whole.mean_weighted_f1.decimal()}, mean of the levels")
        lines += [
            f"{name}: {part.rows:,} rows, error {part.error.percent()}, "
            f"precision {part.precision.percent()}, coverage {part.coverage.percent()}"
            for name, part in self.slices.items()
        ]
        if self.unknown_rows:
            lines.append(f"Rows with a label that the model lacks: {self.unknown_rows:,}")
        return "\n".join([*lines, *self.notes])

    def brief(self) -> dict[str, Any]:
        """The headline figures as plain data, for `--json`."""
        extra = ("model_version", "slices", "statuses", "reasons", "unknown_rows", "notes")
        return msgspec.to_builtins(
            msgspec.structs.asdict(self.headline) | {name: getattr(self, name) for name in extra}
        )
