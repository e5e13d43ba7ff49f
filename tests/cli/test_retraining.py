import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from partwise.cli.main import main
from partwise.cli.retraining import DURATION
from partwise.store.models import ModelStore
from partwise.store.postgres.attempts import count_failures, seconds_since_retraining
from partwise.store.postgres.retraining import only_one
from partwise.workers.monitor.quality_metrics import catalogue_metrics


@pytest.fixture
def partwise(desk, trained, tmp_path):
    ModelStore(tmp_path).publish(trained)
    settings = {
        "PARTWISE_MODEL": str(tmp_path),
        "PARTWISE_DATABASE_URL": desk.settings.url,
        "PARTWISE_SCHEMA": desk.settings.schema,
    }

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, arguments, env=settings, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    run.settings = settings
    return run


def test_retrain_then_compare_roll_back_and_promote(partwise, desk):
    first = desk.model.version
    desk.put(("a", "asdf"), *desk.certain(3))
    assert "Nothing new" in partwise("retrain")
    desk.say(desk.open()["a"], desk.FLAT)
    result = partwise("retrain", "--json")
    second = result["current"]
    assert (result["promoted"], result["verdicts"], result["backfill"]["parts"]) == (True, 1, 4)
    assert desk.query("SELECT learned_from FROM search_words") == [(4,)]
    assert "coverage" in partwise("models", "compare", first)

    assert partwise("models", "rollback", "--json") == {"current": first}
    listed = partwise("models", "list", "--json")["versions"]
    assert [row["state"] for row in listed] == ["current", "rolled back"]
    assert "Reclassified 4 parts" in partwise("backfill")
    assert "--force" in partwise("models", "promote", second, status=1)
    assert partwise("models", "promote", second, "--force", "--json") == {"current": second}
    assert f"{second}  current" in partwise("models", "list")


@pytest.mark.parametrize("command", ["compare", "promote", "rollback"])
@pytest.mark.parametrize("version, said", [("nope", "no model nope"), ("../x", "not the name")])
def test_an_unknown_version_is_named(partwise, command, version, said):
    assert said in partwise("models", command, version, status=1)


def test_a_missing_gpu_is_a_clear_error_and_a_failure_until_the_next_good_run(partwise, desk):
    desk.query("UPDATE retraining SET ended_at = now() - interval '3 days'")
    ran = subprocess.run(
        [sys.executable, "-m", "partwise.cli", "retrain", "--device", "cuda"],
        env=os.environ | partwise.settings | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 1
    assert ran.stderr.startswith("Error: No CUDA GPU")
    with only_one(desk.settings, "retraining"):
        assert "Another retraining" in partwise("retrain", status=1)
    partwise("backfill")
    assert desk.run(count_failures) == {"retrain": 1, "backfill": 0}
    assert desk.run(seconds_since_retraining) > 3 * 86_400
    partwise("retrain")
    assert not desk.query("SELECT FROM attempts")
    assert desk.run(seconds_since_retraining) < 86_400


def test_a_run_has_failed_once_it_is_killed_and_not_before(partwise, desk, wait_for):
    command = [sys.executable, "-m", "partwise.cli", "backfill"]
    with (
        only_one(desk.settings, "backfill"),
        subprocess.Popen(command, env=os.environ | partwise.settings) as waiting,
    ):
        try:
            wait_for(lambda: desk.query("SELECT FROM attempts"))
            assert not desk.run(count_failures)["backfill"]
        finally:
            waiting.kill()
    wait_for(lambda: desk.run(count_failures)["backfill"])
    metrics = desk.run(lambda cursor: {each.name: each for each in catalogue_metrics(cursor)})
    failed = {
        each.labels["command"]: each.value for each in metrics["partwise_failed_runs"].samples
    }
    assert failed == {"retrain": 0, "backfill": 1}
    partwise("retrain")
    assert not desk.run(count_failures)["backfill"]


def test_durations(partwise):
    assert [DURATION(text) for text in ("90s", "1.5h", "7d")] == [90, 5_400, 604_800]
    for bad in ("24", "0h", "-1h", "daily"):
        assert "such as 30m" in partwise("retrain", "--every", bad, status=2)
