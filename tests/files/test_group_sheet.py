import csv

import openpyxl
import pyarrow as pa
import pytest

from partwise.files.group_sheet import (
    CHECK_NUMBER,
    GROUP_NUMBER,
    is_group_sheet,
    read_group_labels,
    refuse_to_overwrite,
    write_sheets,
)
from partwise.schemas.discovery import Group, Guess, Member
from partwise.schemas.errors import InputError
from partwise.schemas.parts import UNCHECKED
from partwise.schemas.taxonomy import Taxonomy

TAXONOMY = Taxonomy([]).extended(["Parts > Nuts", "Parts > Other", "Tools > Other"])


def write(folder, texts=("nut", "hex nut", "saw", "stray")):
    groups = [
        Group(n, "=name", 2, 1, [Member(1, "=1+1", 1, 1)], [], [], 0, 0, 0, 0, guesses)
        for n, guesses in ((1, [Guess("Parts > Nuts", 1)]), (2, []))
    ]
    members = {"description": texts, GROUP_NUMBER: [1, 1, 2, 0], CHECK_NUMBER: [0, 2, 0, 1]}
    write_sheets(folder, groups, pa.table(members), [texts[3], texts[1]])
    return folder / "sheet.xlsx"


def fill(path, *answers, column="category"):
    workbook = openpyxl.load_workbook(path)
    place = [cell.value for cell in workbook.active[1]].index(column) + 1
    for row, answer in enumerate(answers, 2):
        workbook.active.cell(row, place, answer)
    workbook.save(path)
    return path


def labels(path, taxonomy=None):
    parts, _ = read_group_labels(path, taxonomy)
    assert parts.column_names == ["description", "category", UNCHECKED]
    return [tuple(row.values()) for row in parts.to_pylist()]


def test_a_checked_row_outranks_its_group_and_only_it_counts_as_checked(tmp_path):
    sheet = fill(write(tmp_path), 1, None)
    assert labels(sheet) == [("nut", "Parts > Nuts", True), ("hex nut", "Parts > Nuts", True)]
    fill(tmp_path / "check.xlsx", "Tools>Other", " nuts ")
    assert labels(fill(sheet, "Parts > Other"), TAXONOMY) == [
        ("nut", "Parts > Other", True),
        ("hex nut", "Parts > Nuts", False),
        ("stray", "Tools > Other", False),
    ]


def test_a_sheet_may_be_sorted_and_saved_elsewhere_as_csv(tmp_path):
    sheet = fill(write(tmp_path / "run"), "A", "B")
    header, *rows = openpyxl.load_workbook(sheet).active.values
    assert {cell.data_type for row in openpyxl.load_workbook(sheet).active for cell in row} <= {
        "s",
        "n",
    }
    copy = tmp_path / "mine.csv"
    with copy.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *reversed(rows)])
    assert is_group_sheet(copy) and not is_group_sheet(tmp_path / "run" / "check.xlsx")
    assert labels(copy) == labels(sheet)

    moved = (tmp_path / "run").rename(tmp_path / "moved")
    assert len(labels(moved / "sheet.xlsx")) == 3
    with pytest.raises(InputError, match=r"members-\w+.parquet, from `discover`. Put that file"):
        labels(copy)


@pytest.mark.parametrize(
    ("answers", "numbers", "cause"),
    [
        ((), (), "No group has a category yet"),
        (("Nuts", 1), (), "Row 3 chooses suggestion 1, which is empty"),
        (("Nutz",), (), "Row 2 has 'Nutz', which is not in the taxonomy"),
        (("Other",), (), "may be 'Parts > Other' or 'Tools > Other'"),
        (("Nuts",), ("x",), "Row 2 has 'x' under 'group'"),
        (("Nuts",), (0,), "Row 2 has the number 0"),
        (("Nuts", "Tools > Other"), (1, 1), "Row 3 gives number 1 a second category"),
    ],
)
def test_mistakes_are_named_by_row(tmp_path, answers, numbers, cause):
    sheet = fill(fill(write(tmp_path), *answers), *numbers, column="group")
    with pytest.raises(InputError, match=cause):
        labels(sheet, TAXONOMY)


def test_answers_are_never_overwritten_nor_applied_to_another_run(tmp_path):
    sheet = write(tmp_path)
    refuse_to_overwrite(tmp_path)
    earlier = fill(sheet, "A").rename(tmp_path / "earlier.xlsx")
    write(tmp_path, ("other", "rows", "all", "together"))
    assert [text for text, _, _ in labels(earlier)] == ["nut", "hex nut"]
    fill(tmp_path / "check.xlsx", "B")
    with pytest.raises(InputError, match=r"check\.xlsx has answers typed into it"):
        refuse_to_overwrite(tmp_path)
    with pytest.raises(InputError, match=r"check\.xlsx: Row 2 is from another run"):
        labels(earlier)
