"""Starting from no labels: groups rows, explains the groups, and writes what a person needs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from partwise.files.cells import joined_lines, meaningful
from partwise.files.column_kinds import SAMPLE_ROWS
from partwise.files.columns import Input, find_columns, to_parts
from partwise.files.group_sheet import (
    CHECK_NUMBER,
    CHECK_SHEET,
    GROUP_NUMBER,
    GROUPS_FILE,
    SHEET,
    refuse_to_overwrite,
    write_sheets,
)
from partwise.files.report import discovery_report
from partwise.files.writer import TableWriter, with_added
from partwise.models.discovery.grouping import NO_GROUP, Grouping, group_parts
from partwise.models.discovery.portraits import portray, readable
from partwise.models.discovery.terms import MOST_CHARACTERS
from partwise.models.training.crew import Progress
from partwise.models.training.trainer import ENOUGH_ROWS
from partwise.schemas.column_names import Kind, kind_of, listed, resolve
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.discovery import Discovery, Sizes, Tier
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, DESCRIPTION, MANUFACTURER, MPN
from partwise.schemas.taxonomy import Taxonomy

REPORT, RULES_FILE = "report.html", "rules.csv"
FILES = (GROUPS_FILE, REPORT, "report.json", RULES_FILE, SHEET, CHECK_SHEET)
ROWS_TO_CHECK = 300
_MOST_MEMBERS = 30_000
_FEWEST_KEPT = 20
# The rest of a group is where its strangers are, so a group's label is not passed on to them.
_TYPICAL_SHARE = 0.9
# A column with more values than this share of the rows is text or a code, not a category.
_CATEGORICAL = 0.2


@dataclass(frozen=True)
class Found:
    source: Input
    text: pa.Table
    grouping: Grouping
    report: Discovery

    def rows(self) -> pa.Table:
        """Every input row, with `group` and `group_name`; both are null for a row in no group."""
        groups = pa.array(self.grouping.group, mask=self.grouping.group == NO_GROUP)
        names = pa.array(self.grouping.names, pa.string()).take(groups)
        return with_added(self.source.rows, {"group": pc.add(groups, 1), "group_name": names})

    def save_groups(self, folder: Path) -> None:
        with TableWriter(folder / GROUPS_FILE) as writer:
            for batch in self.rows().to_batches(65_536):
                writer.write(pa.table(batch))
        discovery_report(self.report).write(folder / REPORT)

    def save(self, folder: Path) -> None:
        """Write groups.csv, the report, the sheets to fill in and any rules."""
        refuse_to_overwrite(folder)
        self.save_groups(folder)
        write_sheets(folder, self.report.groups, *self._members())
        if self.report.tiers:
            with TableWriter(folder / RULES_FILE) as writer:
                writer.write(_rules_table(self.report.tiers))

    def _members(self) -> tuple[pa.Table, list[str]]:
        """The rows that a first model may learn from, and the text of those to check."""
        random = np.random.default_rng(self.report.seed)
        parts, grouping = self.source.parts, self.grouping
        share = min(_MOST_MEMBERS / len(parts), 1)
        group_number, check_number = np.zeros((2, len(parts)), np.int64)
        for number, rows in enumerate(grouping.members(), 1):
            cosines = grouping.typicality[rows]
            core = rows[cosines >= cosines[int(_TYPICAL_SHARE * len(rows))]]
            kept = random.permutation(core)[: max(round(share * len(core)), _FEWEST_KEPT)]
            group_number[kept] = number
        # Rows in no group are drawn too, or precision would be measured on the easy rows alone.
        has_text = np.zeros(len(parts), bool)
        for name in {DESCRIPTION, MPN} & {*self.text.column_names}:
            has_text |= self.text[name].is_valid().to_numpy()
        to_check = random.permutation(np.flatnonzero(has_text))[:ROWS_TO_CHECK]
        check_number[to_check] = np.arange(1, len(to_check) + 1)
        members = parts.select([name for name in parts.column_names if name != CATEGORY])
        members = members.append_column(GROUP_NUMBER, [group_number])
        members = members.append_column(CHECK_NUMBER, [check_number])
        return members.filter(group_number + check_number > 0), readable(self.text, to_check)


def discover(
    source: Input,
    sizes: Sizes,
    title: str,
    *,
    taxonomy: Taxonomy | None = None,
    by: Sequence[str] = (),
    test: pa.Table | None = None,
    progress: Progress = lambda step, done, total: None,
) -> Found:
    """Group the rows and, if their columns have labels, fit the trees.

    `by` names the trees' categorical columns, and `test` has other rows to score them on.
    """
    if (by or test is not None) and not source.columns.labels:
        raise InputError("--by and --test are for the decision tree, so they need --label.")
    categorical = _categorical(source, by) if source.columns.labels else []
    tested = None if test is None else _like(source, test, categorical)
    text = _grouped_text(source)
    # Threads would add sums up in another order on another machine, and so change the groups.
    with threadpool_limits(1):
        grouping = group_parts(text, sizes, lambda rows: progress("Grouping", rows, len(text)))
        groups = portray(grouping, text, sizes.seed)
        notes, tiers = _notes(grouping, sizes), []
        if taxonomy is not None:
            from partwise.models.discovery.suggestions import suggest

            pairs = zip(groups, suggest(grouping, taxonomy, sizes.seed), strict=True)
            groups = [msgspec.structs.replace(group, guesses=each) for group, each in pairs]
        if source.columns.labels:
            try:
                tiers = _tiers(source, tested, categorical, grouping, sizes.seed, progress)
            except InputError as error:
                notes.append(f"There is no decision tree. {error}")
    if tiers and not categorical:
        notes.append(
            "Found no categorical columns, so the control can only give the commonest label. "
            "Name any with --by."
        )
    ungrouped, dimensions = int((grouping.group == NO_GROUP).sum()), grouping.space.vectors.shape[1]
    report = Discovery(
        title, len(text), ungrouped, dimensions, sizes.seed, notes, groups, categorical, tiers
    )
    return Found(source, text, grouping, report)


def _grouped_text(source: Input) -> pa.Table:
    """Every descriptive column joined, with the part number and maker."""
    parts, columns = source.parts, source.columns
    details = [key for key, name in columns.fields.items() if name in columns.details]
    text = parts.select([name for name in (MPN, MANUFACTURER) if name in parts.column_names])
    each = max(MOST_CHARACTERS // (1 + len(details)), MOST_CHARACTERS // 3)
    cells = [pc.utf8_slice_codeunits(parts[name], 0, each) for name in (DESCRIPTION, *details)]
    return text.add_column(0, DESCRIPTION, joined_lines([cell.combine_chunks() for cell in cells]))


def _tiers(
    source: Input,
    tested: Input | None,
    categorical: Sequence[str],
    grouping: Grouping,
    seed: int,
    progress: Progress,
) -> list[Tier]:
    from partwise.models.discovery.explanation import Examples, explain, split

    def examples(some: Input) -> Examples:
        columns = {name: meaningful(some.rows[name]) for name in categorical}
        return Examples(some.parts, _grouped_text(some), columns)

    learned, scored = split(examples(source), examples(tested) if tested else None, seed)
    if tiers := list(explain(grouping, learned, scored, source.columns.labels, seed, progress)):
        return tiers
    raise InputError("No level of the labels has two categories and rows to score.")


def _categorical(source: Input, by: Sequence[str]) -> list[str]:
    rows, columns = source.rows, source.columns
    if by:
        named = list(dict.fromkeys(resolve(name, rows.column_names, "--by") for name in by))
        for name in named:
            if name in columns.labels or kind_of(name) in (Kind.LABEL, Kind.PREDICTION):
                raise InputError(f"{name!r} is a label, so the tree may not ask about it.")
        return named
    usual = columns
    with suppress(InputError):  # With --text, no other column is a field.
        usual = find_columns(rows.slice(0, SAMPLE_ROWS), ColumnChoice(label=columns.labels), None)
    candidates = dict.fromkeys([*usual.fields.values(), columns.manufacturer, columns.source])
    return [
        name
        for name in candidates
        if name and name not in (*columns.text, *columns.details)
        if 1 < len(meaningful(rows[name]).unique()) <= _CATEGORICAL * len(rows)
    ]


def _like(source: Input, test: pa.Table, categorical: Sequence[str]) -> Input:
    columns = replace(source.columns, id=None, source=None)
    needed = (*columns.features, *columns.labels, *categorical)
    if missing := [name for name in dict.fromkeys(needed) if name not in test.column_names]:
        raise InputError(f"The rows to test on lack these columns: {listed(missing)}.")
    return Input(test, to_parts(test, columns), columns)


def _notes(grouping: Grouping, sizes: Sizes) -> list[str]:
    notes = []
    ungrouped = int((grouping.group == NO_GROUP).sum())
    if (rows := len(grouping.group) - ungrouped) < ENOUGH_ROWS:
        notes.append(
            f"Only {rows} rows have text, which is too few for groups to save work or mean much. "
            f"Label the rows themselves; a model is useful from about {ENOUGH_ROWS}."
        )
    if sizes.groups and len(grouping) < sizes.groups:
        notes.append(
            f"Made {len(grouping):,} groups, not {sizes.groups:,}: the rows have too few "
            "different wordings for more."
        )
    if sizes.dimensions and (used := grouping.space.vectors.shape[1]) < sizes.dimensions:
        notes.append(f"Used {used} dimensions, not {sizes.dimensions}: there are too few words.")
    if ungrouped:
        notes.append(
            f"{ungrouped:,} rows are in no group: they have no text, or only words that hardly "
            "any other row has."
        )
    return notes


def _rules_table(tiers: Sequence[Tier]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {
                "tier": tier.name,
                "rule": rule.sentence,
                "category": rule.category,
                "rows": rule.rows,
                "right": rule.right,
                "groups": " ".join(map(str, rule.groups)),
            }
            for tier in tiers
            for rule in tier.rules
        ]
    )
