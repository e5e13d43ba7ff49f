"""Decides whether a version may replace the current one, and switches between versions."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from numpy.typing import NDArray

from partwise.catalogue.retraining.promotion_evidence import (
    MEASURES,
    Difference,
    difference,
    outcomes,
)
from partwise.catalogue.retraining.retrain_rows import Verdicts, is_among, labelled_rows, texts_of
from partwise.models.classifier.model import Model
from partwise.models.classifier.remap import remapped
from partwise.models.training.labelled import find_labels
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, RESERVED, SELECTED
from partwise.schemas.settings import DatabaseSettings
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.store.model_records import Learned, Record
from partwise.store.models import ModelStore

ALL_ROWS, USUAL_ROWS = "all reserved rows", "the hold-out alone"
_FEWEST_USUAL_ROWS = 100
# A rollback is answered once this share of the verdicts that it threw out has been taken back.
_TAKEN_BACK = 0.1


@dataclass(frozen=True)
class Comparison:
    candidate: str
    current: str
    differences: list[Difference]
    objections: list[str]
    """Why the candidate may not be promoted; empty if it may."""
    anchors: dict[str, str]
    """By measure, the version that would still be the best so far after the promotion."""


def compare(
    store: ModelStore, database: DatabaseSettings | None, version: str, against: str
) -> Comparison:
    """Test `version` beside `against` and its anchors, on rows that none of them trained on."""
    standing, reference = store.record(against), store.load(against)
    verdicts = Verdicts.read(database, reference)
    anchors = {measure: best for measure, best in standing.anchors.items() if store.has(best)}
    rows = _unseen_rows(store, [against, version], verdicts, reference)
    usual = ~rows[SELECTED].fill_null(False).to_numpy()
    # Gains on hard cases must not hide a loss on the parts that usually arrive.
    sets = {ALL_ROWS: np.ones(len(rows), bool)}
    if _FEWEST_USUAL_ROWS <= usual.sum() < len(rows):
        sets[USUAL_ROWS] = usual

    candidate = _carried(store, version, against)
    loaded = {against: reference, version: candidate}

    @cache
    def answers(name: str) -> NDArray[np.int64]:
        return outcomes(loaded.get(name) or _carried(store, name, against), rows)

    def versus(other: str, measure: str, name: str = ALL_ROWS) -> Difference:
        old, new = answers(other)[sets[name]], answers(version)[sets[name]]
        return difference(measure, name, other, old, new)

    differences = [
        versus(other, measure, name)
        for measure in MEASURES
        for other in dict.fromkeys([against, anchors.get(measure, against)])
        for name in sets
        # A model that accepts nothing has nothing to lose, and no precision to compare with.
        if np.isfinite(reference.thresholds).any() or other != against
    ]
    objections = [
        f"A loss of {each.measure} against {each.reference}, of up to "
        f"{-100 * each.lower_bound:.2f} points, cannot be ruled out on {each.rows} "
        f"({each.count:,}); {100 * each.margin:.2f} is allowed."
        for each in differences
        if not each.no_worse
    ]
    objections += [
        f"It is not shown to be better than {other}, which was rolled back."
        for other in standing.overruled
        if store.has(other)
        and not _taken_back(store.record(other).learned, standing.learned, verdicts)
        and not any(versus(other, measure).better for measure in MEASURES)
    ]
    if (candidate.precision or 0) < (reference.precision or 0):
        objections.append(f"It does not prove the promised precision of {reference.precision}.")
    best = {measure: anchors.get(measure, against) for measure in MEASURES}
    best = {measure: other for measure, other in best.items() if not versus(other, measure).ahead}
    return Comparison(version, against, differences, objections, best)


def promote(store: ModelStore, comparison: Comparison) -> str:
    """Make the candidate current, and name it. Over objections, it is the new best so far."""
    if store.record(comparison.candidate).state == "promoted":
        return roll_back(store, comparison.candidate)
    anchors = {} if comparison.objections else comparison.anchors
    note = "Promoted over objections." if comparison.objections else "Promoted on evidence."
    record = replace(store.record(comparison.candidate), state="promoted", note=note)
    record = replace(record, previous=comparison.current, anchors=anchors, overruled=())
    return _switch(store, record, comparison.current)


def roll_back(store: ModelStore, version: str | None = None) -> str:
    """Return to `version`, or to the one that the current version replaced, and name it.

    Changes to the taxonomy stay. Retraining replaces it again only on new evidence.
    """
    current = store.record(store.current_version())
    version = version or current.previous
    if version is None or (version == current.previous and not store.has(version)):
        raise InputError(f"{store.location} has no version from before {current.version}.")
    if version == current.version:
        raise InputError(f"{version} is the current version already.")
    target = store.record(version)
    if target.state == "rejected":
        raise InputError(f"{version} was never current. To use it: partwise models promote")
    same_labels = store.labels_digest(version) == store.labels_digest(current.version)
    overruled = {current.version, *current.overruled} if same_labels else set()
    target = replace(target, state="promoted", overruled=tuple(sorted(overruled - {version})))
    restored = _switch(store, target, current.version)
    store.revise(replace(current, state="rolled_back", note=f"Rolled back to {restored}."))
    return restored


def _switch(store: ModelStore, record: Record, current: str) -> str:
    """Loading the version first means that a damaged one never becomes current."""
    model = _carried(store, record.version, current)
    if model.version != record.version:
        standing, note = store.record(current), f"{record.version}, under the current taxonomy."
        moved = replace(record, revision=standing.revision, merged=standing.merged)
        record = store.add(model, replace(moved, origin="taxonomy", note=note), record.version)
    store.switch(record, current)
    return record.version


def _carried(store: ModelStore, version: str, current: str) -> Model:
    """A version under the changes that people have made to the taxonomy of `current`."""
    model, own, standing = store.load(version), store.record(version), store.record(current)
    if standing.revision in ("", own.revision):
        return model
    merged = {gone: kept for gone, kept in standing.merged.items() if gone not in own.merged}
    taxonomy = store.taxonomy(current)
    ids = [merged.get(category.id, category.id) for category in model.taxonomy]
    pairs = list(zip(ids, model.taxonomy, strict=True))
    # A version from an earlier run of `train` can have categories of its own.
    missing = [category for known, category in pairs if taxonomy.find_id(known) == NO_CATEGORY]
    taxonomy = Taxonomy([*taxonomy, *missing])
    by_id = [(taxonomy.find_id(known), category) for known, category in pairs]
    indexes = [taxonomy.find(each.name) if at == NO_CATEGORY else at for at, each in by_id]
    return remapped(model, taxonomy, indexes)


def _unseen_rows(
    store: ModelStore, versions: list[str], verdicts: Verdicts, reference: Model
) -> pa.Table:
    """Reserved rows. Versions from different runs of `train` may have seen each other's."""
    origins = {store.labels_digest(version): version for version in reversed(versions)}
    fields, taxonomy = reference.fields, reference.taxonomy
    tables = [labelled_rows(store.labelled_rows(v), verdicts, fields) for v in origins.values()]
    every = pa.concat_tables(tables, promote_options="permissive")
    reserved = every[RESERVED].to_numpy()
    rows = every.filter(reserved)
    if len(tables) > 1:
        texts = texts_of(rows, fields)
        firsts = np.unique(texts.dictionary_encode().indices.to_numpy(), return_index=True)[1]
        seen = is_among(texts, texts_of(every.filter(~reserved), fields))
        rows = rows.take(firsts[~seen[firsts]])
    # Neither model may accept a retired category, so its parts would only dilute the figures.
    retired = np.array([category.retired for category in taxonomy] + [False])
    return rows.filter(~retired[find_labels(rows[CATEGORY], taxonomy)])


def _taken_back(overruled: Learned | None, kept: Learned | None, verdicts: Verdicts) -> bool:
    """Whether people have undone what the rolled-back version learned, if it learned anything."""
    if overruled is None:
        return True
    undone = overruled.count - int((verdicts.numbers <= overruled.last).sum())
    return undone >= max(1, _TAKEN_BACK * (overruled.count - (kept.count if kept else 0)))
