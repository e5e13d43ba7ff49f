import csv
import json

import pytest
from click.testing import CliRunner

from partwise.cli.main import Partwise
from partwise.cli.searching import COMMANDS

BILL = """parent,part number,description,qty,score
V1,CAB,"CAB, SLEEPER",2,9
CAB,N33-1,"FAIRING, ROOF\x1b[31m",3,9
CAB,N33-2,"FRNG, ROOF",AR,9
V2,15-3,"FRNG, ROOF BRACKET",1,9
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARTWISE_HOME", str(tmp_path / "home"))
    (tmp_path / "bill.csv").write_text(BILL)

    def invoke(line, fails=False):
        group = Partwise(commands=COMMANDS)
        result = CliRunner().invoke(group, line, catch_exceptions=False, color=True)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return invoke


def test_search_a_file(run, tmp_path):
    shown = run("search FAIRING AND NOT BRACKET --in bill.csv --limit 2 --output out.csv")
    assert "FRNG (learned abbreviation of fairing)" in shown
    assert "\x1b" not in shown
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["part number"] for row in rows] == ["N33-1", "N33-2"]
    assert list(rows[0])[-2:] == ["input_score", "score"]
    assert run("search banana roof --in bill.csv -o out.csv") == "0 parts.\n"
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1


def test_refusals(run, tmp_path):
    assert run("search 'roof (x' --in bill.csv", fails=True).endswith("  roof (x\n       ^\n")
    assert "No catalogue is running" in run("search roof", fails=True)
    assert "would be replaced" in run("search roof --in bill.csv --output ./bill.csv", fails=True)
    assert "one of" in run("similar", fails=True)
    assert (tmp_path / "bill.csv").read_text() == BILL


def test_synonyms_and_concepts_for_files(run, tmp_path):
    [link] = json.loads(run("synonyms list fairing --in bill.csv --json"))["learned"]
    assert link["variant"] == "frng"
    run("synonyms forbid frng fairing --in bill.csv")
    (tmp_path / "c.toml").write_text('aero = ["fairing"]')
    assert "@aero" in run("synonyms concepts c.toml --in bill.csv")
    assert json.loads(run("search @aero --in bill.csv --json"))["total"] == 1


def test_where_used_from_a_file_and_from_postgres(run, database, monkeypatch, tmp_path):
    from_file = run("where-used 'FAIRING AND NOT BRACKET' --in bill.csv --output uses.csv")
    assert "6 x  N33-1" in from_file
    assert "CAB (x2) > N33-2 (xAR)" in from_file
    assert "V2" not in from_file
    assert len((tmp_path / "uses.csv").read_text().splitlines()) == 3
    monkeypatch.setenv("PARTWISE_DATABASE_URL", database.url)
    monkeypatch.setenv("PARTWISE_SCHEMA", database.schema)
    assert "2 products" in run("bom import bill.csv")
    assert run("where-used 'FAIRING AND NOT BRACKET'") == from_file
    run("synonyms add bunk sleeper")
    assert json.loads(run("where-used bunk --json"))["products"] == ["V1"]
    assert run("search roof") == "0 parts.\n"
    assert "0 groups" in run("similar --duplicates")
