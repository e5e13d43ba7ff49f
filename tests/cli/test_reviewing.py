"""The commands for review through files, and for changing a live taxonomy."""

import csv
import json
import re
import shutil

import openpyxl
import pytest
from click.testing import CliRunner

from partwise.catalogue.review import review_files
from partwise.catalogue.review.items import open_requests
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.store.models import ModelStore

FLAT = "Fasteners > Washers > Flat"


@pytest.fixture
def store(model_store, tmp_path):
    return ModelStore(shutil.copytree(model_store, tmp_path / "model"))


@pytest.fixture
def run(desk, store):
    settings = {
        "PARTWISE_DATABASE_URL": desk.settings.url,
        "PARTWISE_SCHEMA": desk.settings.schema,
        "PARTWISE_MODEL": store.location,
    }

    def invoke(*arguments, fails=False):
        done = CliRunner().invoke(main, map(str, arguments), env=settings, catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        return done.stderr if fails else done.stdout

    return invoke


def write(path, *rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_the_queue_goes_out_as_a_workbook_and_answers_come_back(desk, run, tmp_path):
    answers = {
        "number": 2,
        "path": FLAT,
        "vague": "Not enough information",
        "blank": None,
        "wrong": "No > Such",
        "taken": FLAT,
    }
    desk.put(*((part, "=asdf()") for part in answers))
    sheet = tmp_path / "queue.xlsx"
    run("review", "export", sheet)
    assert "may hold answers" in run("review", "export", sheet, fails=True)

    book = openpyxl.load_workbook(sheet)
    header, *rows = book.active.rows
    rows = [dict(zip([cell.value for cell in header], row, strict=True)) for row in rows]
    for row in rows:
        assert (row["description"].value, row["description"].data_type) == ("=asdf()", "s")
        row["answer"].value = answers[row["id"].value]
    book.save(sheet)
    desk.say(desk.open()["taken"], "Fasteners", "bob")

    for _ in range(2):
        refusals = run("review", "import", sheet, "--reviewer", "ann", fails=True)
        assert "no category 'No > Such'" in refusals and "bob has answered" in refusals
        assert desk.query("SELECT count(*) FROM verdicts") == [(4,)]
    assert desk.shown("number")[0] == rows[0]["candidate_2"].value
    assert desk.shown("path")[0] == FLAT and desk.shown("taken")[0] == "Fasteners"
    assert desk.open().keys() == {"blank", "wrong"}

    assert "nothing was undone" in run(
        "review", "revert", "--reviewer", "ann", "--since", "2999-01-01", fails=True
    )
    assert "undone: 3" in run("review", "revert", "--reviewer", "ann")
    assert desk.open().keys() == answers.keys() - {"taken"}


def test_trusted_labels_and_corrections_reach_any_stored_part_and_can_be_reverted(
    desk, run, tmp_path
):
    part = desk.certain(1)[0]
    desk.put(part, ("007", desk.VAGUE))
    before = desk.query("SELECT * FROM catalogue ORDER BY id")
    file = write(tmp_path / "labels.csv", ["id", "category"], [part[0], FLAT], ["007", FLAT])

    imported = json.loads(run("labels", "import", file, "--json"))
    assert imported["outcomes"] == {"applied": 2}
    assert desk.query("SELECT DISTINCT trusted, kind FROM verdicts_in_force") == [
        (True, "correction")
    ]
    assert imported["import_id"] in run("review", "revert", fails=True)
    run("review", "revert", "--import", imported["import_id"])
    assert desk.query("SELECT * FROM catalogue ORDER BY id") == before

    assert "no part '007' in source 'erp'" in run(
        "labels", "import", file, "--source", "erp", fails=True
    )
    run("labels", "set", part[0], FLAT)
    assert desk.shown(part[0]) == (FLAT, "accepted", "person")


def test_labels_keep_the_order_of_their_file_across_batches(desk, run, tmp_path, monkeypatch):
    monkeypatch.setattr(review_files, "BATCH", 2)
    parts = [f"k{number}" for number in range(12)]
    desk.put(*((part, desk.VAGUE) for part in parts))
    rows = [[part, label] for label in ("Power", "Nonesuch", FLAT) for part in reversed(parts)]
    file = write(tmp_path / "labels.csv", ["id", "category"], *rows)
    refusals = run("labels", "import", file, fails=True)
    assert "12 refused" in refusals
    assert re.findall(r"Row (\d+)", refusals) == [str(row) for row in range(14, 24)]
    assert {desk.shown(part) for part in parts} == {(FLAT, "accepted", "person")}


def test_inserting_one_category_and_retiring_another_disturbs_nothing_else(
    desk, run, store, tmp_path
):
    parts = desk.certain(80)
    desk.put(*parts, ("by hand", desk.VAGUE))
    retired = desk.shown(parts[0][0])[0]
    desk.say(desk.open()["by hand"], retired)
    before = dict(desk.query("SELECT id, category FROM catalogue"))
    file = write(tmp_path / "t.csv", ["path", "retired"], ["AAA > First", ""], [retired, "yes"])

    preview = run("taxonomy", "apply", file)
    affected = {part for part, category in before.items() if category == retired}
    assert f"retire   {retired}  (parts: {len(affected)})" in preview
    assert store.current_version() == desk.model.version and not desk.open()

    run("taxonomy", "apply", file, "--yes")
    assert desk.open().keys() == affected
    assert dict(desk.query("SELECT id, category FROM catalogue")) == before | dict.fromkeys(
        affected
    )
    requests = desk.run(open_requests, list(desk.open().values()))
    assert retired not in {each.category for request in requests for each in request.candidates}
    assert desk.say(desk.open()["by hand"], retired) == "retired_category"
    assert desk.say(desk.open()["by hand"], "AAA > First") == "applied"

    rows, old, new = synthetic_catalogue(500, seed=3), desk.model, store.load()
    assert new.taxonomy.names[0] == "AAA"
    was, now = old.decide(rows), new.decide(rows)
    was_retired = was.predicted == old.taxonomy.find(retired)
    assert was_retired.any() and now.status[was_retired].all()
    assert (now.status == was.status)[~was_retired].all()
    assert [new.taxonomy.names[each] for each in now.predicted[~was_retired]] == [
        old.taxonomy.names[each] for each in was.predicted[~was_retired]
    ]


def test_renames_moves_and_merges_carry_parts_verdicts_and_labels_along(desk, run, store, tmp_path):
    parts = desk.certain(40)
    desk.put(*parts, ("judged", desk.VAGUE), ("late", desk.VAGUE))
    used = {desk.shown(part[0])[0]: part[0] for part in parts}
    gone, moved = [name for name in used if not name.startswith("Fasteners")][:2]
    desk.say(desk.open()["judged"], gone)
    labels = store.labelled_rows()["category"].to_pylist()

    file = tmp_path / "taxonomy.csv"
    run("taxonomy", "export", file)
    assert "may hold edits" in run("taxonomy", "export", file, fails=True)
    assert "already matches" in run("taxonomy", "apply", file, "--yes")
    assert store.current_version() == desk.model.version
    header, *rows = csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
    by_name = {row[1]: row for row in rows}
    by_name["Fasteners"][1] = 'Fixings, "misc"'
    by_name[moved][1] = "Elsewhere > AC/DC"
    by_name[gone][4] = FLAT
    write(file, header, *rows)
    run("taxonomy", "apply", file, "--yes")

    flat = FLAT.replace("Fasteners", 'Fixings, "misc"')
    assert desk.shown(used[gone]) == (flat, "accepted", "model")
    assert desk.shown(used[moved])[0] == "Elsewhere > AC/DC"
    assert desk.shown("judged") == (flat, "accepted", "person")
    assert desk.query("SELECT category_id FROM verdicts_in_force") == [(by_name[FLAT][0],)]
    carried = store.labelled_rows()["category"].to_pylist()
    assert carried.count(flat) == labels.count(FLAT) + labels.count(gone)
    for former in (FLAT, gone, by_name[gone][0]):
        assert (
            desk.say(desk.query("SELECT review_id FROM requests WHERE id = 'late'")[0][0], former)
            == "applied"
        )
        assert desk.shown("late")[0] == flat

    version = store.current_version()
    assert "already matches" in run("taxonomy", "apply", file, "--yes")
    assert store.current_version() == version

    desk.query("DELETE FROM models")
    desk.put(parts[0])
    assert desk.shown(used[gone])[0] == flat, "A model from before the change must not undo it."


def test_serve_refuses_other_addresses_without_a_password(run):
    assert "PARTWISE_WEB_PASSWORD" in run("serve", "--host", "0.0.0.0", fails=True)
