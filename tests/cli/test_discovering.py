"""From a file with no labels to a first model, and from the review queue to missing categories."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.csv
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from partwise.api import train
from partwise.api.discovery import discover
from partwise.catalogue.precision import held_out_figures
from partwise.catalogue.retraining.retrain import retrain
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.models.discovery.portraits import readable
from partwise.schemas.errors import InputError
from partwise.store.models import ModelStore

MARKUP = "</script><img src=x> zorblat 0805"
CATALOGUE = synthetic_catalogue(2_000, seed=0)
OTHERS = synthetic_catalogue(1_000, seed=1)


def run(*arguments, fails=False, env=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.stderr if fails else result.stdout


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def answer(path, shown, rows=None):
    """Label a sheet as a person who knows the catalogue would, from the text in one column."""
    texts = readable(CATALOGUE, range(len(CATALOGUE)))
    known = dict(zip(texts, CATALOGUE["category"].to_pylist(), strict=True))
    workbook = openpyxl.load_workbook(path)
    header, *cells = workbook.active.rows
    names = [cell.value for cell in header]
    for row in cells[:rows]:
        row[names.index("category")].value = known[row[names.index(shown)].value]
    workbook.save(path)


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    """A run on the unlabelled catalogue, with its group sheet filled in."""
    folder = tmp_path_factory.mktemp("discover")
    pyarrow.csv.write_csv(CATALOGUE.drop_columns("category"), folder / "parts.csv")
    run("discover", folder / "parts.csv", "-o", folder / "out")
    answer(folder / "out" / "sheet.xlsx", "most_typical")
    return folder


@pytest.fixture(scope="module")
def first_store(grouped):
    """Trained on the groups and on too few checked rows."""
    out = shutil.copytree(grouped / "out", grouped / "few")
    answer(out / "check.xlsx", "text", rows=40)
    summary = run("train", out / "sheet.xlsx", "--model", grouped / "m", "--json")
    return ModelStore(grouped / "m"), json.loads(summary)


def test_every_row_is_kept_in_order_and_a_seed_repeats(grouped, tmp_path):
    rows = read(grouped / "out" / "groups.csv")
    assert list(rows[0]) == ["id", "mpn", "manufacturer", "description", "group", "group_name"]
    assert [row["id"] for row in rows] == CATALOGUE["id"].to_pylist()
    run("discover", grouped / "parts.csv", "-o", tmp_path)
    for name in ("groups.csv", "report.html"):
        assert (tmp_path / name).read_bytes() == (grouped / "out" / name).read_bytes()
    assert "has answers typed" in run(
        "discover", grouped / "parts.csv", "-o", grouped / "out", fails=True
    )
    assert "would be replaced" in run(
        "discover", tmp_path / "groups.csv", "-o", tmp_path, fails=True
    )


def test_a_model_from_group_labels_predicts_but_claims_nothing(first_store):
    store, summary = first_store
    model = store.load()
    decisions = model.decide(OTHERS)
    predicted = np.array(model.taxonomy.names)[decisions.predicted]
    assert np.mean(predicted == OTHERS["category"].to_pylist()) > 0.8
    assert decisions.confidence.max() < 0.9
    assert set(decisions.accepted) == set(model.traded_off(beta=10).decide(OTHERS).accepted) == {-1}
    assert (summary["rows"], summary["precision"]["value"], summary["error"]["value"]) == (
        0,
        None,
        None,
    )
    assert "precision is unknown" in " ".join(summary["notes"])
    page = Path(summary["report"]).read_text(encoding="utf-8")
    assert "%" not in page.partition("<main>")[2].replace("95% intervals", "")
    figures = held_out_figures(model)
    assert (figures.coverage, figures.levels, figures.categories) == (None, [], [])
    with pytest.raises(InputError, match="too few rows were checked"):
        model.traded_off(precision=0.5)


def test_checked_rows_alone_set_thresholds_and_figures(grouped, tmp_path):
    out = shutil.copytree(grouped / "out", tmp_path / "out")
    answer(out / "check.xlsx", "text")
    with pytest.warns(UserWarning) as notes:
        classifier = train(out / "sheet.xlsx")
    model = classifier.model
    assert any(
        f"rests on {len(model.held_out.truth)} checked rows" in str(n.message) for n in notes
    )
    assert 280 < len(model.held_out.truth) <= 300 and not model.held_out.unseen_group.any()
    _, accepted, right = held_out_figures(model).levels[0]
    found = classifier.evaluate(OTHERS).headline
    assert found.coverage.value > 0.5
    assert found.precision.value == pytest.approx(right / accepted, abs=0.06)
    with pytest.raises(InputError, match="no labelled rows"):
        classifier.evaluate(["hex nut"], [None])
    with pytest.raises(InputError, match=r"cannot prove a precision of 0\.995"):
        model.traded_off(precision=0.995)


def test_retraining_takes_only_peoples_answers_as_evidence(first_store, desk, tmp_path):
    store = ModelStore(shutil.copytree(first_store[0].location, tmp_path / "m"))
    desk.model = store.load()
    rows = OTHERS.to_pylist()[:600]
    desk.put(*((row["id"], row["description"], row["mpn"], row["manufacturer"]) for row in rows))
    asked = desk.open()
    assert len(asked) == len(rows)
    for row in rows:
        desk.say(asked[row["id"]], row["category"])
    result = retrain(store, desk.settings)
    candidate = store.load(result.comparison.candidate)
    assert 400 < len(candidate.held_out.truth) <= 640
    assert np.mean(candidate.decide(OTHERS[600:]).status == 0) > 0.5
    assert result.promoted, result.comparison.objections


def test_ten_rows_and_no_text_explain_themselves(tmp_path):
    small, empty = tmp_path / "small.csv", tmp_path / "empty.csv"
    pyarrow.csv.write_csv(CATALOGUE[:10], small)
    printed = run("discover", small, "-o", tmp_path / "a", "--groups", 350, "--label", "category")
    for part in ("Only 10 rows have text", "groups, not 350", "no decision tree. Only 10 rows"):
        assert part in printed
    assert all(row["group"] for row in read(tmp_path / "a" / "groups.csv"))
    for content, cause in (
        ("id,price\n1,2\n3,4\n", "no column"),
        ("id,description\na,\nb,\n", "nothing to group"),
    ):
        empty.write_text(content)
        assert cause in run("discover", empty, "-o", tmp_path / "b", fails=True)
    assert not (tmp_path / "b").exists()


@pytest.fixture(scope="module")
def purchases():
    """Two text columns, two tiers, and a band that tells licences from projects."""
    kinds = [
        ("Legal", "advice on contracts", "low", "Services", "Law"),
        ("Legal", "counsel in court", "high", "Services", None),
        ("Software", "platform for payroll", "low", "Goods", "Licences"),
        ("Software", "platform for payroll", "high", "Services", "Projects"),
        ("Odd", MARKUP, "low", "Goods", MARKUP),
    ]
    frame = pd.DataFrame(kinds * 60, columns=["name", "description", "band", "segment", "family"])
    return frame.assign(group="mine")


def test_trees_for_every_tier_beside_the_control_and_the_classifier(purchases):
    found = discover(purchases, groups=3, label=["segment", "family"], test=purchases[:100])
    assert found.report.columns == ["band"]
    assert [
        (tier.name, tier.scored_rows, tier.tree.value, tier.control.value, tier.classifier.value)
        for tier in found.report.tiers
    ] == [("segment", 100, 1, 0.8, 1), ("family", 80, 1, 0.5, 1)]
    assert list(found.rows.columns[-3:]) == ["input_group", "group", "group_name"]
    assert any(name.startswith("Legal") for name in found.rows.group_name)
    assert found.rows.group.equals(discover(purchases, groups=3).rows.group)
    with pytest.raises(InputError, match="'family' is a label"):
        discover(purchases, label="segment", by="family")


def test_the_report_works_in_a_browser_and_text_stays_text(purchases, open_report, tmp_path):
    purchases.to_csv(tmp_path / "in.csv", index=False)
    (tmp_path / "taxonomy.csv").write_text("path\nServices > Legal advice\nGoods > Timber\n")
    options = ["--groups", 3, "--label", "segment,family", "--taxonomy", tmp_path / "taxonomy.csv"]
    run("discover", tmp_path / "in.csv", "-o", tmp_path, *options)
    assert len(read(tmp_path / "rules.csv")) == 3 + 4
    report = tmp_path / "report.html"
    assert "<img" not in report.read_text(encoding="utf-8")
    with open_report(report) as page:
        expect(page.locator("#map circle")).to_have_count(3)
        page.locator("#map g", has_text="Legal").locator("circle").click()
        expect(page.locator("#group")).to_contain_text("Services > Legal advice")
        page.get_by_label("Search groups").fill("zorblat")
        expect(page.locator("#group li").first).to_contain_text(MARKUP)
        expect(page.locator("#group-table tbody tr")).to_have_count(1)
        page.get_by_label("Tier").select_option(label="family")
        expect(page.locator("#tree .final")).to_have_count(4)
        page.get_by_label("Search rules").fill("“high”")
        expect(page.locator("#rule-table b")).to_have_text(["Services > Projects"])
        page.get_by_label("Search rules").fill("1")
        expect(page.locator("#rule-table tbody")).to_contain_text("If band is “high”")
        page.get_by_label("Search rules").fill("0805")
        expect(page.locator("#rule-table b")).to_have_text([f"Goods > {MARKUP}"])


def test_the_queue_points_out_a_missing_category(desk, tmp_path):
    env = {"PARTWISE_DATABASE_URL": desk.settings.url, "PARTWISE_SCHEMA": desk.settings.schema}
    assert "No parts are waiting" in run("gaps", "-o", tmp_path, fails=True, env=env)
    desk.put(*((f"t{n}", f"Timber pallet {'stackable' * (n % 2)}") for n in range(30)))
    desk.put(*((f"c{n}", f"capacitor {n % 2 + 1}0uF") for n in range(30)))
    desk.put(*desk.certain(5), audited=True)
    summary = json.loads(run("gaps", "-o", tmp_path, "--groups", 2, "--json", env=env))
    assert summary["rows"] == 60
    assert [(set(gap["name"].split(", ")), gap["rows"]) for gap in summary["gaps"]] == [
        ({"Timber", "pallet", "stackable"}, 30)
    ]

    rows = pd.read_csv(tmp_path / "groups.csv", dtype=str)
    rows.loc[rows.id.str.startswith("t"), "answer"] = desk.FLAT
    rows.to_csv(tmp_path / "groups.csv", index=False)
    assert "has answers typed" in run("gaps", "-o", tmp_path, fails=True, env=env)
    run("review", "import", tmp_path / "groups.csv", env=env)
    assert len(desk.open()) == 30
