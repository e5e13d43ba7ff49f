"""A short run of the fault harness, and proof that its checker can fail."""

import ast
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from faults import checker
from faults.injuries import WEIGHTS, schedule
from faults.rig import running_rig
from faults.run import Plan, run

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.training.trainer import train
from partwise.store.models import ModelStore

pytestmark = [pytest.mark.faults, pytest.mark.timeout(900)]

SHORT_RUN = [
    "kill_monitor",
    "kill_workers_before_storing",
    "add_worker",
    "pause_worker",
    "kill_broker",
    "swap_model",
    "cut_database",
    "kill_workers_before_delivering",
    "restore_postgres",
    "switch_protocol",
    "cut_kafka",
    "kill_worker",
    "restart_postgres",
]


@pytest.fixture(scope="module")
def rig():
    with running_rig() as running:
        yield running


@pytest.fixture(scope="module")
def models(model_store, tmp_path_factory):
    folder = shutil.copytree(model_store, tmp_path_factory.mktemp("faults") / "models")
    ModelStore(folder).publish(train(synthetic_catalogue(3_000, seed=1)))
    return folder


@pytest.fixture(scope="module")
def outcome(rig, models, tmp_path_factory):
    return run(rig, Plan(0, 30_000, SHORT_RUN), models, tmp_path_factory.mktemp("logs"))


def test_nothing_is_lost_stale_or_brought_back(outcome):
    assert {problem: cases[:5] for problem, cases in outcome.problems.items()} == {}
    assert outcome.events.total() == 30_000
    assert len(outcome.sent.bad) > 100 and len(outcome.sent.answers) > 100


def test_the_checker_fails_when_the_commit_order_is_broken(rig, models, tmp_path):
    faults = ["kill_workers_before_storing", "kill_workers_before_delivering"]
    broken = run(rig, Plan(0, 20_000, faults, "consumer", broken=True), models, tmp_path)
    assert {"part lost", "uncertain part not on the review topic"} <= broken.problems.keys()


def damage(sent, found):
    """Each problem, with a change to a sound run's findings that amounts to it."""
    key, row = next((k, row) for k, row in found.rows.items() if row.decided_by == "person")
    plain, unjudged = next((k, row) for k, row in found.rows.items() if row.decided_by == "model")
    deleted = next(k for k, version in sent.parts.items() if version is None)
    review_id, request = next(
        (k, each) for k, each in dict(found.review).items() if each and each.kind == "uncertain"
    )
    withdrawn = next((k, each) for k, each in found.review if each and each.key not in found.rows)
    (note, undone), (dead_id, letter) = found.verdicts[0], found.dead[0]
    elsewhere = letter | {"origin": {"partition": 99, "offset": 0}}
    older = row._replace(version=row.version._replace(event=0))

    def rows(changes):
        return {"rows": {k: v for k, v in (found.rows | changes).items() if v}}

    return {
        "part lost": rows({key: None}),
        "part stale": rows({key: older}),
        "part never sent": rows({("", "stray"): row}),
        "deleted part present": rows({deleted: row}),
        "verdict not in force": rows({key: row._replace(category="Another")}),
        "verdict stale": rows({plain: unjudged._replace(decided_by="person")}),
        "verdict lost": {"verdicts": found.verdicts[1:]},
        "verdict stored twice": {"verdicts": [*found.verdicts, (note, undone)]},
        "verdict never sent": {"verdicts": [*found.verdicts, ("stray", False)]},
        "undo lost or invented": {"verdicts": [(note, not undone), *found.verdicts[1:]]},
        "uncertain part not on the review topic": {"review": [*found.review, (review_id, None)]},
        "request stale": {"review": [*found.review, withdrawn]},
        "review id not stable": {"review": [*found.review, ("x", request._replace(review_id="x"))]},
        "bad event not on the dead topic": {"dead": [d for d in found.dead if d[0] != dead_id]},
        "dead id not stable": {"dead": [*found.dead, ("x", letter | {"dead_id": "x"})]},
        "dead letter altered": {"dead": [*found.dead, (dead_id, letter | {"value": "eA=="})]},
        "good event dead-lettered": {"dead": [*found.dead, (dead_id, elsewhere)]},
    }


def test_the_checker_sees_each_kind_of_damage(outcome):
    for problem, changes in damage(outcome.sent, outcome.found).items():
        assert problem in checker.problems(outcome.sent, replace(outcome.found, **changes))


def test_the_checker_imports_nothing_of_partwise():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert not [name for name in modules if name.startswith(("partwise", "faults"))]


def test_a_seed_fixes_a_schedule_with_every_kind_of_fault():
    assert schedule(1, 100) == schedule(1, 100) != schedule(2, 100)
    assert set(schedule(1, 100)) == {*WEIGHTS, "switch_protocol"}
