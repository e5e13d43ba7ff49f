import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.models.classifier.remap import remapped
from partwise.schemas.taxonomy import Category, Taxonomy
from partwise.store.models import ModelStore


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result.stderr if fails else result.stdout


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def labelled(tmp_path):
    path = tmp_path / "labelled.csv"
    pyarrow.csv.write_csv(synthetic_catalogue(700, seed=7), path)
    return path


def test_train_then_evaluate_write_reports(labelled, tmp_path):
    store, report = tmp_path / "m", tmp_path / "check.html"
    trained = json.loads(run("train", labelled, "--model", store, "--learning-curve", "--json"))
    figures = json.loads(Path(trained["report"]).with_suffix(".json").read_text())
    assert set(figures["slices"]) == {"Known makers", "New makers"}
    assert figures["learning_curve"][0]["held_out_error"] > figures["headline"]["error"]["value"]
    printed = run("evaluate", labelled, "--model", store, "--report", report)
    assert "Rows        700" in printed
    assert "Nyloc" in report.read_text()


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [
        ("train", "--report", "parts.html"),
        ("evaluate", "--report", "parts.html"),
        ("classify", "--output", "parts.json"),
    ],
)
def test_no_output_replaces_the_input(model_store, tmp_path, command, option, name):
    source, line = tmp_path / "parts.json", '{"description": "nut", "category": "Nuts"}\n'
    source.write_text(line)
    refusal = run(command, source, "--model", model_store, option, tmp_path / name, fails=True)
    assert "parts.json is an input" in refusal
    assert source.read_text() == line


def test_training_again_keeps_renames_merges_and_retirements(trained, labelled, tmp_path):
    store, old = ModelStore(tmp_path / "m"), trained.model.taxonomy
    fuses, usb, spring, flat = (
        old[old.find(name)]
        for name in (
            "Power > Fuses",
            "Connectors > USB",
            "Fasteners > Washers > Spring",
            "Fasteners > Washers > Flat",
        )
    )
    changed = Taxonomy(
        [
            Category(fuses.id, fuses.path, retired=True),
            Category(usb.id, ("Connectors", "Serial")),
            *(category for category in old if category not in (fuses, usb, spring)),
        ]
    )
    merged = {spring.id: flat.id}
    places = [changed.find_id(merged.get(category.id, category.id)) for category in old]
    store.publish_remapped(remapped(trained.model, changed, places), store.publish(trained), merged)
    for _ in range(2):
        run("train", labelled, "--model", tmp_path / "m")
        assert store.taxonomy().categories == changed.categories


def test_classify_keeps_every_row_and_column_in_order(model_store, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(
        "id,description,status\n"
        "00123,CAP CER 22µF 25V X7R 0805,new\n123,,new\n1E5,=cmd|'/c calc'!A1,old\n",
        encoding="utf-8",
    )
    run("classify", source, "--model", model_store, "--output", output, "--explain")
    rows = read(output)
    assert [row["id"] for row in rows] == ["00123", "123", "1E5"]
    assert [row["status"] for row in rows] == ["accepted", "review", "review"]
    assert [row["input_status"] for row in rows] == ["new", "new", "old"]
    assert rows[0]["accepted"] == "Passives > Capacitors > Ceramic"
    assert "CER (+" in rows[0]["explanation"]
    assert rows[1]["reason"] == "no_text"
    assert not rows[2]["description"].startswith("=")


def test_a_large_file_keeps_its_order_across_threads(model, model_store, tmp_path):
    parts = synthetic_catalogue(150_000, seed=1)
    source, output = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(parts, source)
    run("classify", source, "--model", model_store, "--output", output)
    written = pq.read_table(output)
    assert written["id"].equals(parts["id"])
    assert (written["confidence"].to_numpy() == model.decide(parts, embed=False).confidence).all()


def test_trade_offs_need_no_retraining(model_store, labelled, tmp_path):
    def summary(*options):
        output = tmp_path / "out.csv"
        return json.loads(
            run("classify", labelled, "--model", model_store, "-o", output, "--json", *options)
        )

    assert summary("--beta", "0.05")["accepted"] < summary("--beta", "3")["accepted"]
    assert summary("--precision", "0.99")["precision_verified"] is True
    pyarrow.csv.write_csv(synthetic_catalogue(50, seed=7).select(["description"]), labelled)
    bare = summary("--precision", "0.99")
    assert bare["precision_verified"] is False
    assert "no mpn or manufacturer" in bare["note"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--precision", "99"], "like 0.99"),
        (["--precision", "0.9", "--beta", "1"], "not both"),
        (["--precision", "0.99999"], "cannot prove"),
        (["--text", "missing"], "missing"),
    ],
)
def test_errors_name_their_cause(model_store, labelled, tmp_path, options, cause):
    output = tmp_path / "out.csv"
    arguments = ("classify", labelled, "--model", model_store, "-o", output, *options)
    assert cause in run(*arguments, fails=True)
    assert not output.exists()


def imported_by(*arguments, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "partwise.cli", *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_no_numerical_library():
    imported = imported_by("--help")
    assert "click" in imported
    assert not imported & {"numpy", "pyarrow", "numba"}


def test_a_mistyped_command_is_answered_with_the_likely_one():
    assert "Did you mean 'train'?" in CliRunner().invoke(main, ["trian", "x"]).output


def test_classifying_needs_no_training_library_and_no_locale(model_store, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("description\ncap 22µF\ncap 22μF\ncap 22uF\n", encoding="utf-8")
    arguments = ("classify", source, "--model", model_store, "-o", output)
    imported = imported_by(*arguments, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert not imported & {"sklearn", "gensim", "pandas.core"}
    assert len({row["confidence"] for row in read(output)}) == 1


def test_times_with_nanoseconds_are_copied_without_pandas(model_store, tmp_path):
    source, output = tmp_path / "in.parquet", tmp_path / "out.jsonl"
    at = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    nested = pa.StructArray.from_arrays(
        [pa.ListArray.from_arrays([0, 1], at), pa.MapArray.from_arrays([0, 1], ["k"], at)], "ab"
    )
    pq.write_table(pa.table({"description": ["cap 22uF"], "at": at, "log": nested}), source)
    imported_by("classify", source, "--model", model_store, "-o", output)
    row, text = json.loads(output.read_text()), "2023-11-14 22:13:20.123456789"
    assert (row["at"], row["log"]) == (text, {"a": [text], "b": [["k", text]]})
