"""The sheet with a row per group, the sheet of rows to check, and the labels that come back.

Neither sheet holds the rows to train on. Those are in a members file, which both sheets name, and
whose name comes from its content: a sheet can never be applied to another run's groups.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from partwise.files.labels import category_paths
from partwise.files.named_rows import named_rows
from partwise.files.table_file import TableFile
from partwise.files.writer import TableWriter
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.discovery import Group
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, UNCHECKED, field_name
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy

GROUPS_FILE, SHEET, CHECK_SHEET = "groups.csv", "sheet.xlsx", "check.xlsx"
GROUP_NUMBER, CHECK_NUMBER = "group number", "check number"
"""The columns that a members file has beside its parts. Zero means none."""

_GROUP, _CHECK, _MEMBERS = "group", "check", "members"
_SUGGESTIONS = [f"suggestion_{place}" for place in (1, 2, 3)]
_MEMBERS_NAME = re.compile(r"members-[0-9a-f]{12}\.parquet")
_LARGEST_SHEET = 8_000_000


def write_sheets(
    folder: Path, groups: Sequence[Group], members: pa.Table, to_check: Sequence[str]
) -> None:
    """`to_check` has the text of each row that `members` gives a check number."""
    digest = hashlib.sha256(repr([(group.name, group.rows) for group in groups]).encode())
    for batch in members.to_batches(10_000):
        digest.update(repr(batch.to_pydict()).encode())
    stored = folder.resolve() / f"members-{digest.hexdigest()[:12]}.parquet"
    suggestions = {
        name: [each.guesses[place].category if each.guesses[place:] else "" for each in groups]
        for place, name in enumerate(_SUGGESTIONS)
        if any(group.guesses for group in groups)
    }
    sheet = {
        _GROUP: [group.number for group in groups],
        "group_name": [group.name for group in groups],
        "rows": [group.rows for group in groups],
        "tightness": [group.tightness for group in groups],
        "most_typical": [group.typical[0].text for group in groups],
        CATEGORY: [""] * len(groups),
        **suggestions,
        "also_typical": [" | ".join(each.text for each in group.typical[1:4]) for group in groups],
        "odd": [" | ".join(each.text for each in group.odd[:2]) for group in groups],
        _MEMBERS: [str(stored)] * len(groups),
    }
    check = {
        _CHECK: list(range(1, len(to_check) + 1)),
        "text": list(to_check),
        CATEGORY: [""] * len(to_check),
        _MEMBERS: [str(stored)] * len(to_check),
    }
    for path, table in ((stored, members), (folder / CHECK_SHEET, check), (folder / SHEET, sheet)):
        with TableWriter(path) as writer:
            writer.write(pa.table(table))


def refuse_to_overwrite(folder: Path) -> None:
    """Nobody's typing is lost to a second run."""
    for name, key, column in (
        (SHEET, _GROUP, CATEGORY),
        (CHECK_SHEET, _CHECK, CATEGORY),
        (GROUPS_FILE, "review_id", "answer"),
    ):
        path = folder / name
        if not path.exists():
            continue
        header = TableFile(path, ColumnChoice(text=(key, column))).schema.names
        is_ours = {key, column} <= set(map(field_name, header))
        if is_ours and any(row[column] for _, row in named_rows(path, [column], [])):
            raise InputError(
                f"{path} has answers typed into it. Choose another --output, or move it away."
            )


def is_group_sheet(path: Path) -> bool:
    try:
        if path.stat().st_size > _LARGEST_SHEET:
            return False
        file = TableFile(path, ColumnChoice(text=(_GROUP, CATEGORY, _MEMBERS)))
    except (InputError, OSError):
        return False  # Whichever reader comes next names the cause.
    names = {field_name(name) for name in file.schema.names}
    return _GROUP in names and ("most_typical" in names or {"group_name", _MEMBERS} <= names)


def read_group_labels(path: Path, taxonomy: Taxonomy | None) -> tuple[pa.Table, str]:
    """The parts to train on, and a line that counts them.

    Rows that have only their group's label are marked `UNCHECKED`. Those answered in a check
    sheet, which lies beside this one or beside the members file, are not.
    """
    answers = list(_answers(path, _GROUP, taxonomy))
    if not answers:
        raise InputError(f"{path}: No group has a category yet. Type them under {CATEGORY!r}.")
    stored = _find_members(path, answers[0][1])
    members = pa.concat_tables(chunk.rows for chunk in TableFile(stored, ColumnChoice()).chunks())
    by_group = _by_number(path, answers, stored, members[GROUP_NUMBER])
    by_row = pa.nulls(len(members), pa.string())
    folders = dict.fromkeys([path.resolve().parent, stored.parent])
    for check in (
        at / Path(CHECK_SHEET).with_suffix(s) for at in folders for s in (".xlsx", ".csv")
    ):
        if check.exists():
            checked = list(_answers(check, _CHECK, taxonomy))
            by_row = pc.coalesce(by_row, _by_number(check, checked, stored, members[CHECK_NUMBER]))

    parts = members.drop_columns([GROUP_NUMBER, CHECK_NUMBER])
    parts = parts.append_column(CATEGORY, pc.coalesce(by_row, by_group))
    parts = parts.append_column(UNCHECKED, by_row.is_null()).filter(pc.field(CATEGORY).is_valid())
    checked_rows = len(by_row) - by_row.null_count
    return parts, (
        f"{len({number for _, _, number, _ in answers}):,} groups have a category, which "
        f"{len(parts) - checked_rows:,} of their rows take; {checked_rows:,} rows were checked."
    )


Answer = tuple[int, str, int, str]
"""The row of the sheet, the members file that it names, its group or check number, its category."""


def _answers(path: Path, key: str, taxonomy: Taxonomy | None) -> Iterator[Answer]:
    for row_number, row in named_rows(path, [key, CATEGORY, _MEMBERS], _SUGGESTIONS):
        written, where = row[CATEGORY], f"{path}: Row {row_number:,}"
        if (place := re.fullmatch(r"([123])(\.0)?", written)) and _SUGGESTIONS[0] in row:
            written = row.get(_SUGGESTIONS[int(place[1]) - 1], "")
            if not written:
                raise InputError(f"{where} chooses suggestion {place[1]}, which is empty.")
        label = category_paths(pa.table({CATEGORY: [written]}), [CATEGORY])[0].as_py()
        if label is None:
            continue
        if not (number := re.fullmatch(r"(\d{1,9})(\.0+)?", row[key])):
            raise InputError(f"{where} has {row[key]!r} under {key!r}, where a number belongs.")
        category = label if taxonomy is None else _in_taxonomy(label, taxonomy, where)
        yield row_number, row[_MEMBERS], int(number[1]), category


def _in_taxonomy(label: str, taxonomy: Taxonomy, where: str) -> str:
    """A path, an id, or a last level that only one category has."""
    if (index := taxonomy.find(label)) != NO_CATEGORY:
        return taxonomy.names[index]
    found = [each.name for each in taxonomy if each.path[-1].casefold() == label.casefold()]
    if len(found) > 1:
        raise InputError(f"{where} has {label!r}, which may be {found[0]!r} or {found[1]!r}.")
    if not found:
        raise InputError(f"{where} has {label!r}, which is not in the taxonomy.")
    return found[0]


def _find_members(sheet: Path, written: str) -> Path:
    name = PureWindowsPath(written).name  # It takes either kind of slash.
    if not _MEMBERS_NAME.fullmatch(name):
        raise InputError(f"{sheet}: The column {_MEMBERS!r} must stay as `discover` wrote it.")
    for path in (sheet.resolve().with_name(name), Path(written)):
        if path.is_file():
            return path
    raise InputError(f"{sheet}: Its rows are in {name}, from `discover`. Put that file beside it.")


def _by_number(
    path: Path, answers: Sequence[Answer], stored: Path, numbers: pa.ChunkedArray
) -> pa.Array:
    """The category that the answers give each member, or null."""
    known = set(np.unique(numbers.to_numpy()).tolist()) - {0}
    categories: dict[int, str] = {}
    for row, written, number, category in answers:
        where = f"{path}: Row {row:,}"
        if PureWindowsPath(written).name != stored.name:
            raise InputError(f"{where} is from another run of `discover` than {stored.name}.")
        if number not in known:
            raise InputError(f"{where} has the number {number}, which `discover` did not write.")
        if categories.setdefault(number, category).casefold() != category.casefold():
            raise InputError(f"{where} gives number {number} a second category.")
    places = pc.index_in(numbers.combine_chunks(), pa.array(categories, numbers.type))
    return pa.array(categories.values(), pa.string()).take(places)
