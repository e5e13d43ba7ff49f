"""Changes the taxonomy of a live catalogue and of its model together.

Parts, verdicts, audits and labels name categories by id, so they follow without being rewritten.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.review.corrections import BATCH
from partwise.catalogue.review.verdicts import settle_parts
from partwise.models.classifier.model import Model
from partwise.models.classifier.remap import remapped
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.schemas.taxonomy_edits import Edit, Plan, plan_edits
from partwise.store.models import ModelStore
from partwise.store.postgres import categories as stored
from partwise.store.postgres.database import Database
from partwise.store.postgres.models import register_model
from partwise.store.postgres.settling import in_retired_categories
from partwise.store.postgres.verdicts import lock_parts


@dataclass(frozen=True)
class Preview:
    model: Model
    revision: str
    plan: Plan
    parts: dict[str, int]
    """How many parts each present category holds, its subtree included."""

    @property
    def is_needed(self) -> bool:
        """Also true where only the model lags behind the catalogue."""
        return bool(self.plan.changes) or list(self.plan.taxonomy) != list(self.model.taxonomy)


def live_taxonomy(cursor: Cursor, model: Model) -> tuple[Taxonomy, dict[str, int]]:
    """The catalogue's categories with the model's synonyms, and the parts in each subtree."""
    register_model(cursor, model)
    synonyms = {category.id: category.synonyms for category in model.taxonomy}
    taxonomy = Taxonomy(
        replace(category, synonyms=synonyms.get(category.id, ()))
        for category in stored.read_categories(cursor).taxonomy
    )
    parts = dict.fromkeys((category.id for category in taxonomy), 0)
    for category_id, count in stored.parts_by_category(cursor).items():
        for index in taxonomy.lineage(taxonomy.find_id(category_id)):
            parts[taxonomy[index].id] += count
    return taxonomy, parts


def preview_edits(database: Database, store: ModelStore, edits: Sequence[Edit]) -> Preview:
    model = store.load()
    with database.transaction() as cursor:
        register_model(cursor, model)
        categories = stored.read_categories(cursor)
        taxonomy, parts = live_taxonomy(cursor, model)
    return Preview(model, categories.revision, plan_edits(taxonomy, categories.find, edits), parts)


def apply_plan(database: Database, store: ModelStore, preview: Preview) -> str:
    """Do exactly what was previewed, or nothing. Returns the model's new version."""
    plan, model = preview.plan, preview.model
    with database.transaction() as cursor:
        stored.lock_categories(cursor, to_change=True)
        before = stored.read_categories(cursor)
        if before.revision != preview.revision:
            raise InputError("The taxonomy has changed since the preview. Run the command again.")
        changed = {replace(each, synonyms=()) for each in plan.taxonomy} - set(before.taxonomy)
        stored.write_categories(cursor, changed, plan.merged, edited=True)
        after = stored.read_categories(cursor)
        places = [after.find_id(category.id) for category in model.taxonomy]
        places = [
            after.find(name) if place == NO_CATEGORY else place
            for place, name in zip(places, model.taxonomy.names, strict=True)
        ]
        # Last in the transaction, so that a store that refuses leaves the catalogue as it was.
        return store.publish_remapped(
            remapped(model, plan.taxonomy, places), model.version, after.merged
        )


def review_retired(database: Database) -> int:
    """Send the parts of retired categories to review, whoever put them there, and count them."""
    with database.transaction() as cursor:
        keys = in_retired_categories(cursor)
    for start in range(0, len(keys), BATCH):
        with database.transaction() as cursor:
            lock_parts(cursor, keys[start : start + BATCH])
            settle_parts(cursor, keys[start : start + BATCH])
    return len(keys)
