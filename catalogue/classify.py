"""Classifies tables and files of parts, for the command line and for Python alike."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from partwise.files.parts_file import PartsFile
from partwise.files.writer import TableWriter, with_added
from partwise.models.classifier.decisions import Decisions, Reason, Status
from partwise.models.classifier.explanation import explain
from partwise.models.classifier.model import Model

_Result = TypeVar("_Result")

_ROWS_PER_TASK = 16_384
# Input that is accepted this much less often than the held-out rows is unlike them.
_SIMILAR_COVERAGE = 0.85


@dataclass
class Tally:
    """What became of the rows so far."""

    statuses: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Status.labels(), 0))
    filled: dict[str, int] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return sum(self.statuses.values())

    def add(self, parts: pa.Table, decisions: Decisions) -> None:
        counts = np.bincount(decisions.status, minlength=len(Status)).tolist()
        for name, count in zip(self.statuses, counts, strict=True):
            self.statuses[name] += count
        for name, column in zip(parts.column_names, parts.columns, strict=True):
            self.filled[name] = self.filled.get(name, 0) + len(column) - column.null_count


def decide_on_all_cores(model: Model, parts: pa.Table) -> Decisions:
    pieces = _on_all_cores([(parts, parts)], lambda _, some: model.decide(some, embed=False))
    return Decisions.joined(list(pieces))


def _on_all_cores(
    batches: Iterable[tuple[pa.Table, pa.Table]],
    task: Callable[[pa.Table, pa.Table], _Result],
) -> Iterator[_Result]:
    """`task` of each slice of each (rows, parts), in order and in bounded memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    waiting: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(cores) as pool:
        for rows, parts in batches:
            for first in range(0, max(len(parts), 1), _ROWS_PER_TASK):
                some = (table.slice(first, _ROWS_PER_TASK) for table in (rows, parts))
                waiting.append(pool.submit(task, *some))
                if len(waiting) > 4 * (cores or 1):
                    yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def classified(
    model: Model, batches: Iterable[tuple[pa.Table, pa.Table]], tally: Tally, *, explained: bool
) -> Iterator[pa.Table]:
    """The input rows with the model's answers added."""
    # The last name is for NO_CATEGORY.
    names = pa.array([*model.taxonomy.names, ""])
    statuses, reasons = pa.array(Status.labels()), pa.array(["", *Reason.labels()[1:]])

    def answered(rows: pa.Table, parts: pa.Table) -> tuple[pa.Table, pa.Table, Decisions]:
        decisions = model.decide(parts, embed=False)
        added = {
            "predicted": names.take(decisions.predicted % len(names)),
            "confidence": pa.array(decisions.confidence),
            "accepted": names.take(decisions.accepted % len(names)),
            "status": statuses.take(decisions.status),
        }
        if explained:
            added["reason"] = reasons.take(decisions.reason)
            added["explanation"] = explain(model, parts, decisions.predicted)
        return with_added(rows, added), parts, decisions

    for table, parts, decisions in _on_all_cores(batches, answered):
        tally.add(parts, decisions)
        yield table


def classify_file(
    model: Model, file: PartsFile, output: Path, advance: Callable[[int], None], *, explained: bool
) -> Tally:
    """Write every row of the file, in order. `advance` is told the rows decided so far."""
    tally = Tally()
    batches = ((batch.rows, batch.parts) for batch in file.batches())
    # Writing has a thread of its own: with reading, it would keep only three cores supplied.
    with TableWriter(output) as writer, ThreadPoolExecutor(1) as thread:
        writing = thread.submit(advance, 0)
        for table in classified(model, batches, tally, explained=explained):
            writing.result()
            writing = thread.submit(writer.write, table)
            advance(tally.rows)
        writing.result()
    return tally


def unlike_calibration(model: Model, tally: Tally) -> str | None:
    """Why the held-out precision says little about these rows, if that is so."""
    from scipy.special import bdtr

    if lacking := [name for name in model.filled if tally.filled.get(name, 0) < tally.rows / 2]:
        return f"most rows have no {' or '.join(lacking)}, which most training rows had"
    held_out = model.held_out.decide(model.thresholds, model.examples, model.tree)
    final = held_out.status == Status.ACCEPTED
    expected = min(final[rows].mean() for rows in model.held_out.slices())
    accepted = tally.statuses[Status.ACCEPTED.label]
    if bdtr(accepted, tally.rows, _SIMILAR_COVERAGE * expected) < 0.05:
        return (
            f"{accepted / tally.rows:.0%} of the rows were accepted, against at least "
            f"{expected:.0%} of the held-out rows, so they are worded differently"
        )
    return None


def precision_note(model: Model, tally: Tally) -> tuple[bool, str] | None:
    """Whether a promised precision carries over to these rows, and a sentence that says so."""
    if model.precision is None:
        return None
    promise = f"A precision of {100 * model.precision:g}%"
    if cause := unlike_calibration(model, tally):
        return False, f"{promise} is unverified here: {cause}. Check a sample with `evaluate`."
    return True, (
        f"{promise} held on {len(model.held_out.truth):,} held-out rows, with 95% confidence. "
        "It carries over as far as these rows are like those."
    )
