import csv

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.files import workbook_writer
from partwise.files.parts_file import PartsFile
from partwise.files.writer import TableWriter, with_added
from partwise.schemas.errors import InputError

FORMATS = ["csv", "tsv", "xlsx", "jsonl", "parquet"]
FORMULAS = ["=1+1", "+5V", "-40℃~+85℃", "@SUM(A1)", "\t=1", " =1", "-2+3"]
AWKWARD = ["'=1", "'plain", "{=1}", "00123", "1E5", "-5", 'a "b", c\nd', "<r>&</r>", "_x0041_"]


def write(path, *tables):
    with TableWriter(path) as writer:
        for table in tables:
            writer.write(table)
    return path


def described(texts):
    return pa.table({"id": [f"P{row}" for row in range(len(texts))], "description": texts})


def rows_of(path):
    return pa.concat_tables(batch.rows for batch in PartsFile(path).batches())


@pytest.mark.parametrize("extension", FORMATS)
def test_text_comes_back_unchanged(tmp_path, extension):
    table = described([*FORMULAS, *AWKWARD, None]).rename_columns(["=id", "description"])
    table = table.append_column("mpn", table["=id"])
    path = write(tmp_path / f"out.{extension}", table.slice(0, 3), table.slice(3))
    assert rows_of(path).to_pylist() == table.to_pylist()


@given(
    st.lists(st.text("'=+-@ \t\r\n\",;\\1a℃", min_size=1, max_size=6), min_size=1, max_size=6),
    st.sampled_from(["csv", "tsv", "xlsx"]),
)
def test_any_text_survives_a_spreadsheet(tmp_path_factory, texts, extension):
    path = write(tmp_path_factory.getbasetemp() / f"any.{extension}", described(texts))
    assert rows_of(path)["description"].to_pylist() == texts


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_csv_cell_starts_a_formula(tmp_path, extension, separator):
    table = pa.table({"=name": FORMULAS, "list": [[text] for text in FORMULAS], "n": [-1.5] * 7})
    with write(tmp_path / f"out.{extension}", table).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header == ["'=name", "list", "n"]
    assert rows == [[f"'{text}", f"'{text}", "-1.5"] for text in FORMULAS]


def test_excel_cells_are_text_or_numbers(tmp_path):
    texts = ["=1+1", "{=1}", "http://a.example", "00123"]
    table = pa.table(
        {"text": texts, "p": pa.array([0.97] * 4, pa.float32()), "n": [10**17 + 1] * 4}
    )
    sheet = openpyxl.load_workbook(write(tmp_path / "out.xlsx", table)).active
    cells = [[(cell.value, cell.data_type) for cell in row] for row in sheet.iter_rows(min_row=2)]
    assert cells == [[(text, "s"), (0.97, "n"), (str(10**17 + 1), "s")] for text in texts]


def test_what_excel_cannot_hold_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Row 2 has 32,768 characters in 'description'"):
        write(tmp_path / "out.xlsx", described(["x" * 32_768]))
    monkeypatch.setattr(workbook_writer, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="2 rows at most"):
        write(tmp_path / "out.xlsx", described(["a", "b"]), described(["c"]))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", FORMATS)
def test_a_failure_leaves_the_earlier_file(tmp_path, extension):
    path = write(tmp_path / f"out.{extension}", described(["old"]))
    with pytest.raises(KeyboardInterrupt), TableWriter(path) as writer:
        writer.write(described(["new"]))
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert rows_of(path)["description"].to_pylist() == ["old"]


def test_a_replaced_file_stays_private(tmp_path):
    path = write(tmp_path / "out.csv", described(["old"]))
    path.chmod(0o600)
    assert write(path, described(["new"])).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("extension", FORMATS)
def test_writing_nothing_still_makes_a_file(tmp_path, extension):
    assert write(tmp_path / f"out.{extension}").exists()


def test_an_unknown_extension_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.tsv, \.xlsx"):
        TableWriter(tmp_path / "out.xls")


def test_clashing_input_columns_are_kept():
    rows = pa.table({"status": ["a"], "input_status": ["b"]})
    assert with_added(rows, {"status": pa.array(["c"])}).to_pylist() == [
        {"input_input_status": "a", "input_status": "b", "status": "c"}
    ]
