"""Each column's kind, from its name and its first values together."""

from collections.abc import Sequence

import pyarrow as pa

from partwise.files import column_content as content
from partwise.files.cells import meaningful
from partwise.files.labels import find_labels
from partwise.schemas.column_names import Kind, is_item_number, kind_of, plain_name

SAMPLE_ROWS = 2_000


class Sample:
    """The first rows of a table. Columns that the user gave as features are left out."""

    def __init__(self, rows: pa.Table, labels: Sequence[str], given: Sequence[str]) -> None:
        self._rows = rows.slice(0, SAMPLE_ROWS)
        self._cells: dict[str, list[str | None]] = {}
        names = [name for name in rows.column_names if name not in given]
        self.labels = tuple(labels) or find_labels(self._rows.select(names))
        self._kinds = {name: self._kind(name) for name in names}
        self.free = [name for name in names if self._kinds[name] is not Kind.LABEL]
        """The columns that may become features."""

    def of(self, *kinds: Kind) -> list[str]:
        """The columns of the first kind, then those of the second, and so on."""
        return [name for kind in kinds for name, found in self._kinds.items() if found is kind]

    def fullest(self, kind: Kind) -> str | None:
        """Of several columns of one kind, such as alternative makers, the best filled."""
        return max(self.of(kind), key=lambda name: len(self.values(name)), default=None)

    def values(self, name: str) -> list[str]:
        return [cell for cell in self._column(name) if cell]

    def identifies(self, name: str) -> bool:
        values = self.values(name)
        return self._is_dense(name, 0.9) and content.are_distinct(values) and not _counts(values)

    def item_key(self) -> str | None:
        """A column such as `Item No.`, if what it holds cannot be positions in a list."""
        named = (name for name in self.of(Kind.POSITION) if is_item_number(name))
        keys = (name for name in named if not content.may_be_positions(self.values(name)))
        return next(filter(self.identifies, keys), None)

    def is_prose(self, name: str) -> bool:
        values = self.values(name)
        return self._is_dense(name, 0.5) and content.are_text(values) and content.are_prose(values)

    def is_usable(self, name: str) -> bool:
        """Whether a model could learn from it."""
        if self._kinds[name] is not Kind.UNKNOWN:
            return True
        return content.are_text(self.values(name)) and not content.are_codes(self.values(name))

    def _is_dense(self, name: str, share: float) -> bool:
        return len(self.values(name)) >= share * len(self._rows)

    def _column(self, name: str) -> list[str | None]:
        if name not in self._cells:
            self._cells[name] = meaningful(self._rows[name]).to_pylist()
        return self._cells[name]

    def _kind(self, name: str) -> Kind:
        kind = kind_of(name)
        if kind is Kind.TYPE:
            kind = Kind.UNKNOWN if self.labels else Kind.PART
        if name in self.labels or self._echoes_label(name, kind):
            return Kind.LABEL
        if kind is Kind.ID and _counts(self.values(name)):
            return Kind.POSITION
        if kind is Kind.PART_NUMBER and content.are_row_numbers(self.values(name)):
            return Kind.POSITION
        if kind is Kind.PART_NUMBER and content.are_distributor_numbers(self.values(name)):
            return Kind.SUPPLIER_NUMBER
        if kind is Kind.REFERENCE:
            return kind if content.word_share(self.values(name)) >= 0.1 else Kind.POSITION
        if kind not in (Kind.PART, Kind.UNKNOWN):
            return kind
        values = self.values(name)
        if _counts(values):
            return Kind.POSITION
        if content.are_links(values):
            return Kind.LINK
        if kind is Kind.PART:
            return Kind.DETAIL if content.are_text(values) or not values else Kind.BOOKKEEPING
        return Kind.SUPPLIER_NUMBER if content.are_distributor_numbers(values) else kind

    def _echoes_label(self, name: str, kind: Kind) -> bool:
        """`Group code` and `Subgroup` beside the label `Group`, or a copy under any name."""
        if kind not in (Kind.UNKNOWN, Kind.DESCRIPTION):
            return False
        plain = plain_name(name)
        stems = (plain_name(label).rstrip("0123456789_") for label in self.labels)
        if any(len(stem) > 2 and stem in plain for stem in stems):
            return True
        return kind is Kind.UNKNOWN and any(
            content.gives_away(self._column(name), self._column(label)) for label in self.labels
        )


def _counts(values: Sequence[str]) -> bool:
    """Whether values only say where a part is in this one list."""
    return content.are_row_numbers(values) or content.are_designators(values)
