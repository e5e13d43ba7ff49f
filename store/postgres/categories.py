"""A catalogue's categories: those in use, those merged away, and the names they once had."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.taxonomy import NO_CATEGORY, SEPARATOR, Category, Taxonomy, split_path


@dataclass(frozen=True)
class Categories:
    revision: str
    taxonomy: Taxonomy
    merged: Mapping[str, str]
    """The id that each merged category now goes by."""
    former: Mapping[str, str]
    """The id behind each path that is no longer in use, in folded case."""

    def find_id(self, category_id: str) -> int:
        """The index in `taxonomy`, following a merge, or `NO_CATEGORY`."""
        return self.taxonomy.find_id(self.merged.get(category_id, category_id))

    def find(self, label: str) -> int:
        """The index for a path or id, present or past, or `NO_CATEGORY`."""
        index = self.taxonomy.find(label)
        if index != NO_CATEGORY:
            return index
        name = SEPARATOR.join(split_path(label)).casefold()
        return self.find_id(self.former.get(name, label.strip()))


_latest = Categories("", Taxonomy([]), {}, {})


def read_categories(cursor: Cursor) -> Categories:
    """Cheap while nothing has changed."""
    global _latest
    cursor.execute("SELECT revision::text FROM taxonomy")
    revision, known = cursor.fetchall()[0][0], _latest
    if revision != known.revision:
        cursor.execute(
            "SELECT id, levels, retired, merged_into FROM categories ORDER BY NOT edited, id"
        )
        rows = cursor.fetchall()
        cursor.execute("SELECT name, category_id FROM former_names ORDER BY ended_at")
        _latest = known = Categories(
            revision,
            Taxonomy(
                Category(category_id, tuple(levels), retired=retired)
                for category_id, levels, retired, merged_into in rows
                if merged_into is None
            ),
            {category_id: merged_into for category_id, _, _, merged_into in rows if merged_into},
            {name.casefold(): category_id for name, category_id in cursor.fetchall()},
        )
    return known


def lock_categories(cursor: Cursor, *, to_change: bool) -> None:
    """Keeps a verdict from landing in a category at the moment that it is retired."""
    cursor.execute(f"LOCK TABLE taxonomy IN {'EXCLUSIVE' if to_change else 'ROW SHARE'} MODE")


def adopt_categories(cursor: Cursor, taxonomy: Taxonomy) -> None:
    """Take a new model's categories, except where a person has edited them.

    A stored category whose path the model has under another id is merged into that one.
    """
    lock_categories(cursor, to_change=True)
    cursor.execute("SELECT id FROM categories WHERE edited")
    edited = {category_id for (category_id,) in cursor.fetchall()}
    adopted = [category for category in taxonomy if category.id not in edited]
    by_name = {category.name.casefold(): category.id for category in adopted}
    cursor.execute("SELECT id, array_to_string(levels, %s) FROM categories", [SEPARATOR])
    twins = {
        category_id: by_name[name.casefold()]
        for category_id, name in cursor.fetchall()
        if name.casefold() in by_name and taxonomy.find_id(category_id) == NO_CATEGORY
    }
    write_categories(cursor, adopted, twins, edited=False)


def write_categories(
    cursor: Cursor, categories: Iterable[Category], merged: Mapping[str, str], *, edited: bool
) -> None:
    """Add or change `categories`, and merge each key of `merged` into its value."""
    rows = [{"id": each.id, "levels": each.path, "retired": each.retired} for each in categories]
    cursor.execute(
        """CREATE TEMPORARY TABLE before AS SELECT id, levels FROM categories;
           INSERT INTO categories (id, levels, retired, edited)
           SELECT *, %(edited)s
           FROM json_to_recordset(%(rows)s) AS given (id text, levels text[], retired boolean)
           ON CONFLICT (id) DO UPDATE SET levels = excluded.levels, retired = excluded.retired,
                                          edited = excluded.edited, merged_into = NULL;
           UPDATE categories SET merged_into = survivor, edited = edited OR %(edited)s
           FROM unnest(%(absorbed)s::text[], %(survivors)s::text[]) AS merges (absorbed, survivor)
           WHERE current_id = absorbed;
           UPDATE categories c SET levels = survivor.levels, retired = survivor.retired
           FROM categories survivor WHERE survivor.id = c.merged_into;
           INSERT INTO former_names (name, category_id)
           SELECT array_to_string(before.levels, %(separator)s), id
           FROM before JOIN categories c USING (id) WHERE c.levels <> before.levels;
           DROP TABLE before;
           UPDATE taxonomy SET revision = gen_random_uuid()""",
        {
            "rows": msgspec.json.encode(rows).decode(),
            "edited": edited,
            "absorbed": list(merged),
            "survivors": list(merged.values()),
            "separator": SEPARATOR,
        },
    )


def parts_by_category(cursor: Cursor) -> dict[str, int]:
    """How many parts have each category id as their deepest accepted level."""
    cursor.execute(
        "SELECT category_id, count(*) FROM catalogue WHERE category_id IS NOT NULL GROUP BY 1"
    )
    return dict(cursor.fetchall())
