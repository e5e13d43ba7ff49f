"""How good a model is: on its own held-out rows, or on any labelled parts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from partwise.catalogue.classify import Tally, decide_on_all_cores, precision_note
from partwise.models.classifier.model import Model
from partwise.models.training.evaluation import evaluate
from partwise.models.training.labelled import NO_LABELS, find_labels
from partwise.schemas.errors import InputError
from partwise.schemas.evaluation import Evaluation
from partwise.schemas.parts import CATEGORY, SOURCE

if TYPE_CHECKING:
    from partwise.models.training.learning_curve import Point
    from partwise.models.training.trainer import Trained


def assess_training(trained: "Trained", title: str, curve: Sequence["Point"] = ()) -> Evaluation:
    model = trained.model
    scoring = (
        "Each row was scored by a model that had not trained on it. The thresholds were chosen "
        "on these scores; `evaluate` on other rows is the independent check."
    )
    notes = [scoring, *trained.notes] if len(trained.held_out_rows) else [*trained.notes]
    slices = {}
    if trained.grouped_by:
        groups = "sources" if trained.grouped_by == SOURCE else "makers"
        unseen = model.held_out.unseen_group
        slices = {f"Known {groups}": ~unseen, f"New {groups}": unseen}
    elif not trained.unchecked.any():
        notes.append(
            "The rows name too few makers or sources to hold any out, so precision on a new "
            "supplier's wording is unverified."
        )
    return evaluate(
        model,
        model.held_out.truth,
        trained.held_out_decisions,
        title=title,
        beta=model.beta,
        parts=trained.parts.take(trained.held_out_rows),
        slices=slices,
        learning_curve=curve,
        notes=notes,
    )


def assess(model: Model, parts: pa.Table, title: str) -> Evaluation:
    """Score the rows that have a label."""
    if CATEGORY not in parts.column_names:
        raise InputError(NO_LABELS)
    labelled = parts.filter(pc.is_valid(parts[CATEGORY]))
    if not len(labelled):
        raise InputError("There are no labelled rows to evaluate.")
    decisions = decide_on_all_cores(model, labelled)
    notes = []
    if len(labelled) < len(parts):
        notes.append(f"Left out {len(parts) - len(labelled):,} rows with no label.")
    tally = Tally()
    tally.add(labelled, decisions)
    if promise := precision_note(model, tally):
        notes.append(promise[1].removesuffix(" Check a sample with `evaluate`."))
    truth = find_labels(labelled[CATEGORY], model.taxonomy)
    return evaluate(
        model, truth, decisions, title=title, beta=model.beta, parts=labelled, notes=notes
    )
