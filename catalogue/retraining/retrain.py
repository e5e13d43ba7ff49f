"""Learns from the original labels and people's verdicts, and promotes the result on evidence."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace

import msgspec
import pyarrow as pa

from partwise.catalogue.model_input import model_input
from partwise.catalogue.retraining.promotion import Comparison, compare, promote
from partwise.catalogue.retraining.retrain_rows import Verdicts, labelled_rows
from partwise.models.classifier.model import Model
from partwise.models.text.vectors import WordVectors
from partwise.models.training.crew import Progress
from partwise.models.training.fitting import Device
from partwise.models.training.trainer import SEED, train
from partwise.models.training.word_vectors import learn_word_vectors
from partwise.schemas.errors import InputError
from partwise.schemas.settings import DatabaseSettings
from partwise.store.model_records import Learned, Record
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.retraining import only_one, sample_parts

_PARTS_FOR_VECTORS = 500_000


@dataclass(frozen=True)
class Retrained:
    verdicts: int
    current: str
    """The version that is current afterwards."""
    promoted: bool = False
    comparison: Comparison | None = None
    """None if there was nothing new to learn from."""


def retrain(
    store: ModelStore,
    database: DatabaseSettings,
    *,
    again: bool = False,
    new_vectors: bool = False,
    device: Device | None = None,
    progress: Progress | None = None,
) -> Retrained:
    """Train a candidate, store it, and promote it if it is no worse. Raises `Busy` beside another.

    Unless asked `again` or for `new_vectors`, it does not repeat the last training.
    """
    with only_one(database, "retraining"):
        base = store.load()
        record = store.record(base.version)
        verdicts = Verdicts.read(database, base)
        learned = verdicts.learned(record.revision)
        if not (again or new_vectors) and _was_tried(store, record, learned):
            return Retrained(learned.count, base.version)

        original = store.labelled_rows(base.version)
        vectors = _vectors_for(database, base, original) if new_vectors else base.word_vectors
        trained = train(
            labelled_rows(original, verdicts, base.fields),
            taxonomy=base.taxonomy,
            progress=progress,
            word_vectors=vectors,
            device=device,
        )
        model = _traded_off_like(trained.model, base)
        draft = Record(model.version, origin="retrain", state="rejected", learned=learned)
        draft = msgspec.structs.replace(draft, revision=record.revision, merged=record.merged)
        candidate = store.add(model, draft, base.version)

        # The taxonomy may have been changed, or the model rolled back, during the training.
        current = store.current_version()
        try:
            comparison = compare(store, database, candidate.version, current)
            if store.labels_digest(current) != store.labels_digest(base.version):
                overtaken = [f"{current} was trained on other labels meanwhile."]
                comparison = replace(comparison, objections=overtaken)
            if not comparison.objections:
                current = promote(store, comparison)
        finally:
            store.prune()
        if comparison.objections:
            store.revise(msgspec.structs.replace(candidate, note=comparison.objections[0]))
        return Retrained(learned.count, current, not comparison.objections, comparison)


def _was_tried(store: ModelStore, current: Record, learned: Learned) -> bool:
    """Whether these verdicts made the current version, or the last one that was turned down."""
    if current.learned == learned or (current.learned is None and not learned.count):
        return True
    labels = store.labels_digest(current.version)
    return any(
        record.learned == learned
        and (record.note if record.state == "rejected" else record.version in current.overruled)
        and store.labels_digest(record.version) == labels
        for record in store.records()
    )


def _traded_off_like(model: Model, base: Model) -> Model:
    """One that cannot prove the promised precision stays without it, and `compare` objects."""
    if base.precision is None:
        return model.traded_off(beta=base.beta)
    with suppress(InputError):
        return model.traded_off(precision=base.precision)
    return model


def _vectors_for(settings: DatabaseSettings, base: Model, original: pa.Table) -> WordVectors:
    """Word vectors that know the wording of stored parts too, labelled or not."""
    with closing(Database(settings)) as database, database.transaction() as cursor:
        pages = sample_parts(cursor, _PARTS_FOR_VECTORS)
        stored = [pa.table(model_input(page, base.fields)) for page in pages]
    parts = pa.concat_tables([original, *stored], promote_options="permissive")
    return learn_word_vectors(parts, base.fields, SEED)
