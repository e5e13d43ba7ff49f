"""The models that have written to a catalogue."""

from psycopg2.extensions import cursor as Cursor

from partwise.models.classifier.model import Model
from partwise.store.postgres.categories import adopt_categories


def register_model(cursor: Cursor, model: Model) -> None:
    """Record a model. Only its first use sets category names, so an old worker undoes no rename."""
    cursor.execute(
        """INSERT INTO models (version, vectors_version, dimensions, fields)
           VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING""",
        [model.version, model.vectors_version, model.dimensions, list(model.fields)],
    )
    if cursor.rowcount:
        adopt_categories(cursor, model.taxonomy)
