"""The models that have written to a catalogue, and their categories."""

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.models.classifier.model import Model


def register_model(cursor: Cursor, model: Model) -> None:
    """Record a model. Only its first use sets category names, so an old worker undoes no rename."""
    cursor.execute(
        """INSERT INTO models (version, vectors_version, dimensions) VALUES (%s, %s, %s)
           ON CONFLICT DO NOTHING""",
        [model.version, model.vectors_version, model.dimensions],
    )
    if cursor.rowcount:
        categories = [
            {"id": category.id, "levels": category.path, "retired": category.retired}
            for category in model.taxonomy
        ]
        cursor.execute(
            """INSERT INTO categories
               SELECT * FROM json_populate_recordset(NULL::categories, %s) ORDER BY id
               ON CONFLICT (id) DO UPDATE
               SET levels = excluded.levels, retired = excluded.retired""",
            [msgspec.json.encode(categories).decode()],
        )
