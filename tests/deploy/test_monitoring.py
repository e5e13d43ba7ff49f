"""The shipped dashboards and alerts, against a real Prometheus that scrapes `partwise up`."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.store.postgres.database import Database
from partwise.workers.publisher import Outgoing, Publisher

DEPLOY = Path(__file__).parents[2] / "deploy"
RULES = DEPLOY / "prometheus/alerts.yml"
RUNBOOK = DEPLOY.parent / "docs/runbook.md"
MISFILED = 'Nuts & "Bolts" \\ Ltd'

needs_prometheus = pytest.mark.skipif(
    "PARTWISE_TEST_PROMETHEUS" not in os.environ, reason="Run `make test-monitoring`."
)


def panel_queries():
    for file in sorted((DEPLOY / "grafana/dashboards").glob("*.json")):
        for panel in json.loads(file.read_text())["panels"]:
            assert panel["targets"], panel["title"]
            for target in panel["targets"]:
                yield panel["title"], target["expr"].replace("$__rate_interval", "1m")


def test_every_alert_has_a_rule_test():
    alerts = set(re.findall(r"- alert: (\w+)", RULES.read_text()))
    raised = r"alertname: (\w+)\s+exp_alerts:"
    assert set(re.findall(raised, RULES.with_name("alerts_test.yml").read_text())) == alerts


def test_every_alert_links_to_its_own_runbook_entry():
    groups = yaml.safe_load(RULES.read_text())["groups"]
    rules = [rule for group in groups for rule in group["rules"] if "alert" in rule]
    entries = re.findall(r"^### (\w+)\n\n\w", RUNBOOK.read_text(), re.MULTILINE)
    assert {rule["alert"]: rule["annotations"].get("runbook_url") for rule in rules} == {
        entry: f"docs/runbook.md#{entry.lower()}" for entry in entries
    }


def test_the_runbook_names_real_commands_options_and_settings():
    text = RUNBOOK.read_text()
    for words in map(str.split, re.findall(r"`partwise ([a-z][^`]*)`", text)):
        command = main
        while words and hasattr(command, "commands"):
            command = command.get_command(None, words.pop(0))
        flags = {flag for option in command.params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= flags
    settings = {option.envvar for option in main.get_command(None, "worker").params}
    assert set(re.findall(r"PARTWISE_\w+", text)) <= settings


@needs_prometheus
def test_alert_rules():
    subprocess.run(["promtool", "test", "rules", RULES.with_name("alerts_test.yml")], check=True)


@contextmanager
def prometheus(addresses, folder):
    """Runs the shipped configuration, with only its ports and intervals changed."""
    config = (DEPLOY / "prometheus/prometheus.yml").read_text()
    config = config.replace("15s", "1s").replace("alerts.yml", str(RULES))
    config = config.replace("127.0.0.1:9464", urlsplit(addresses.metrics_url).netloc)
    config = config.replace("127.0.0.1:9465", urlsplit(addresses.quality_url).netloc)
    (folder / "prometheus.yml").write_text(config)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def ask(query):
        with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': query})}") as answer:
            return json.load(answer)["data"]["result"]

    command = ["prometheus", "--config.file=prometheus.yml", f"--web.listen-address={address}"]
    # Debian's build would otherwise keep its data in a folder of the system's.
    command += ["--storage.tsdb.path=data", "--log.level=warn"]
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            yield ask
        finally:
            server.terminate()


def eventually(find):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(URLError):
            if found := find():
                return found
        time.sleep(0.3)
    return find()


def has_value(result):
    return any(sample["value"][1] != "NaN" for sample in result)


def alerts(ask):
    found = ask('ALERTS{alertstate="firing", source!=""}')
    return {(each["metric"]["alertname"], each["metric"]["source"]) for each in found}


@needs_prometheus
def test_every_panel_has_data_and_bad_suppliers_raise_alerts(local, tmp_path):
    good, misfiled = synthetic_catalogue(600, seed=7), synthetic_catalogue(300, seed=8)
    foreign = pa.table({"description": [f"zxqv wlkj {number}" for number in range(250)]})
    labels = {("good", row["id"]): row["category"] for row in good.to_pylist()}
    labels |= {(MISFILED, key): "Fasteners > Washers > Flat" for key in misfiled["id"].to_pylist()}

    def produce(rows, source):
        pq.write_table(rows, tmp_path / "parts.parquet")
        assert local.run("produce", tmp_path / "parts.parquet", "--source", source).exit_code == 0

    with local.up("--audits-per-day", 2_000), prometheus(local.addresses, tmp_path) as ask:
        assert eventually(lambda: ask("sum(up) == 2"))
        for rows, source in ((good, "good"), (misfiled, MISFILED), (foreign, "foreign")):
            produce(rows, source)
        drifting = {
            ("PartwiseSourceCoverageLow", "foreign"),
            ("PartwiseSourceUnfamiliar", "foreign"),
        }
        assert eventually(lambda: alerts(ask) == drifting), alerts(ask)
        assert ask("partwise_precision") == []

        kafka = local.addresses.kafka
        database = Database(local.addresses.database)
        with closing(database), database.transaction() as cursor:
            cursor.execute("SELECT review_id, source, id FROM requests WHERE kind = 'audit'")
            audits = cursor.fetchall()
        verdicts = [
            {"review_id": review_id, "category": labels[source, key], "reviewer": "labels"}
            for review_id, source, key in audits
        ]
        # Each is sent twice, and counts once.
        messages = [Outgoing(each["review_id"], json.dumps(each)) for each in verdicts * 2]
        Publisher(kafka).deliver(kafka.verdicts_topic, messages)
        judged = 'sum(partwise_audits{level="deepest", outcome=~"right|wrong"})'
        assert eventually(lambda: ask(f"{judged} == {len(audits)}"))
        expected = drifting | {("PartwiseSourceMisfiled", MISFILED)}
        assert eventually(lambda: alerts(ask) == expected), alerts(ask)

        assert [
            (title, query) for title, query in panel_queries() if not has_value(ask(query))
        ] == []
        used = set(re.findall(r"\bpartwise[_:][\w:]+", RULES.read_text()))
        assert [name for name in used if not ask(name)] == []
        for url in (local.addresses.metrics_url, local.addresses.quality_url):
            with urlopen(url) as page:
                subprocess.run(["promtool", "check", "metrics"], input=page.read(), check=True)
