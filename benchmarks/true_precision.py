"""Whether the exported precision is true, with labels playing the reviewer.

    .ci/with-prometheus python benchmarks/true_precision.py DATA WORK --model STORE

`intervals` stores labelled parts in Postgres many times over, under another source each time so
that other audits are drawn, answers the audits, and compares each exported interval with the
precision of all accepted parts. `alerts` has Prometheus scrape good and bad suppliers.
"""

import argparse
import json
import socket
import subprocess
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pyarrow as pa
from peers.datasets import ELECTRONICS
from prometheus_client import CollectorRegistry
from sections import Row, Section, argument_parser, publish

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.precision import DEEPEST
from partwise.catalogue.review.verdicts import apply_verdicts
from partwise.models.classifier.model import Model
from partwise.schemas.events import Part, Verdict
from partwise.schemas.settings import DatabaseSettings, WorkerSettings
from partwise.schemas.taxonomy import NO_CATEGORY
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.endpoints import serve_endpoints
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres
from partwise.workers.monitor.quality import QualityCollector
from partwise.workers.monitor.quality_metrics import catalogue_metrics

RULES = Path(__file__).resolve().parents[1] / "deploy/prometheus/alerts.yml"
TOPIC = uuid.UUID(int=1)


class Catalogue:
    """An empty schema, filled as a worker with default settings fills it."""

    def __init__(self, settings: DatabaseSettings, model: Model) -> None:
        self.settings, self.model = settings, model
        self.database = Database(settings)
        migrate(self.database)
        self.ingest = Ingest(settings, TOPIC, WorkerSettings.audits_per_day)
        self.labels: dict[tuple[str, str], str] = {}

    def stream(self, source: str, rows: pa.Table) -> None:
        for batch in rows.to_batches(WorkerSettings.batch_size):
            changes = []
            for row in batch.to_pylist():
                self.labels[source, row["id"]] = row.pop("category")
                changes.append(Change(Part(source, **row), False, 0, len(self.labels), 0))
            self.ingest.store(classify_changes(self.model, TOPIC, changes), {}, {})

    def answer_audits(self) -> int:
        with self.database.transaction() as cursor:
            cursor.execute("SELECT review_id, source, id FROM requests WHERE kind = 'audit'")
            verdicts = []
            for review_id, *key in cursor.fetchall():
                label = self.labels[tuple(key)]
                known = self.model.taxonomy.find(label) != NO_CATEGORY
                answer = {"category": label} if known else {"answer": "new_category"}
                verdicts.append(Verdict(review_id=review_id, reviewer="labels", **answer))
            assert not any(result.refusal for result in apply_verdicts(cursor, verdicts))
        return len(verdicts)

    def close(self) -> None:
        self.ingest.database.close()
        with closing(self.database), self.database.transaction() as cursor:
            cursor.execute(f"DROP SCHEMA {self.settings.schema} CASCADE")


def true_precisions(model: Model, rows: pa.Table) -> dict[tuple[str | None, str], float]:
    """By category id (None for all) and level, over every accepted part."""
    taxonomy = model.taxonomy
    accepted = model.decide(rows.drop_columns("category"), embed=False).accepted.tolist()
    outcomes = defaultdict(list)
    for index, label in zip(accepted, rows["category"].to_pylist(), strict=True):
        truth = taxonomy.lineage(taxonomy.find(label))
        for level, claim in enumerate(taxonomy.lineage(index), 1):
            outcomes[None, str(level)].append(claim in truth)
            outcomes[taxonomy[claim].id, str(level)].append(claim in truth)
        if index != NO_CATEGORY:
            outcomes[None, DEEPEST].append(index in truth)
    return {key: float(np.mean(right)) for key, right in outcomes.items()}


def exported_intervals(catalogue: Catalogue) -> dict[tuple[str | None, str], dict[str, float]]:
    found = defaultdict(dict)
    with catalogue.database.transaction() as cursor:
        for family in catalogue_metrics(cursor):
            name = family.name.removeprefix("partwise_").removeprefix("category_")
            if name in ("precision", "precision_lower", "precision_upper"):
                for sample in family.samples:
                    key = (sample.labels.get("category_id"), sample.labels["level"])
                    found[key][name] = sample.value
    return found


def intervals(settings: DatabaseSettings, arguments: argparse.Namespace) -> Section:
    model = ModelStore(arguments.model).load()
    table: list[Row] = []
    for name in arguments.file or ["dev", "dev_new_makers"]:
        rows = ELECTRONICS.read(arguments.data, name)
        truths = true_precisions(model, rows)
        results, audits = defaultdict(list), []
        for trial in range(arguments.trials):
            with closing(Catalogue(settings, model)) as catalogue:
                catalogue.stream(f"trial {trial}", rows)
                audits.append(catalogue.answer_audits())
                for (category, level), found in exported_intervals(catalogue).items():
                    low, high = found["precision_lower"], found["precision_upper"]
                    truth = truths[category, level]
                    scope = f"each category of level {level}" if category else f"level {level}"
                    results[scope].append(
                        (low <= truth <= high, high - low, truth, found["precision"])
                    )
        for scope, found in sorted(results.items(), key=lambda item: (len(item[0]) > 15, item[0])):
            covered, widths, truth, estimate = 100 * np.array(found).T
            table.append(
                {
                    "Parts": f"{name}, {np.mean(audits):.0f} audits",
                    "Slice": scope,
                    "Intervals": len(found),
                    "Contain the truth, %": covered.mean(),
                    "Median width, points": np.median(widths),
                    "Mean truth, %": truth.mean(),
                    "Mean estimate, %": estimate.mean(),
                }
            )
    return Section(f"95% intervals over {arguments.trials} independent draws of audits", table)


def alerts(settings: DatabaseSettings, arguments: argparse.Namespace) -> Section:
    store = ModelStore(arguments.model)
    model = store.load()
    dev = ELECTRONICS.read(arguments.data, "dev")
    new_makers = ELECTRONICS.read(arguments.data, "dev_new_makers")
    # As when one column of a spreadsheet is sorted without the others.
    order = np.random.default_rng(0).permutation(len(dev))
    mixed = dev.take(order[:2_000]).drop_columns("description")
    mixed = mixed.append_column("description", dev["description"].take(order[2_000:4_000]))
    suppliers = {
        "dev": dev,
        "dev_new_makers": new_makers,
        "dev_other_sources": ELECTRONICS.read(arguments.data, "dev_other_sources"),
        "descriptions on the wrong rows": mixed,
    }
    registry = CollectorRegistry()
    registry.register(QualityCollector(settings, store))
    with (
        closing(Catalogue(settings, model)) as catalogue,
        serve_endpoints("127.0.0.1", 0, registry, {}) as target,
    ):
        for source, rows in suppliers.items():
            catalogue.stream(source, rows)
        with prometheus(target, arguments.work / "prometheus") as url:
            before = firing(url, "partwise_source_parts")
            catalogue.answer_audits()
            after = firing(url, "partwise_source_precision")
        table: list[Row] = []
        for source, rows in suppliers.items():
            low, high, audits = (
                registry.get_sample_value(f"partwise_source_{name}", {"source": source})
                for name in ("precision_lower", "precision_upper", "effective_audits")
            )
            table.append(
                {
                    "Source": source,
                    "Parts": len(rows),
                    "True precision, %": 100 * true_precisions(model, rows)[None, DEEPEST],
                    "Exported interval, %": f"{100 * low:.1f} to {100 * high:.1f}",
                    "Effective audits": round(audits),
                    "Alerts before any verdict": ", ".join(before[source]),
                    "Further alerts after audits": ", ".join(
                        name for name in after[source] if name not in before[source]
                    ),
                }
            )
    return Section("Alerts that fire in Prometheus", table)


@contextmanager
def prometheus(target: str, folder: Path) -> Iterator[str]:
    folder = folder / uuid.uuid4().hex
    folder.mkdir(parents=True)
    job = {"job_name": "monitor", "static_configs": [{"targets": [target.partition("//")[2]]}]}
    every = {"scrape_interval": "2s", "evaluation_interval": "1s"}
    config = {"global": every, "rule_files": [str(RULES)], "scrape_configs": [job]}
    (folder / "config.yml").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["prometheus", "--config.file=config.yml", f"--web.listen-address={address}"]
    command += ["--storage.tsdb.path=data", "--log.level=error"]
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            time.sleep(2)
            yield f"http://{address}"
        finally:
            server.terminate()


def firing(url: str, awaited: str) -> dict[str, list[str]]:
    """The alerts that are firing, by source, once a metric has appeared."""

    def ask(query: str) -> list[dict[str, str]]:
        with urlopen(f"{url}/api/v1/query?query={query}") as answer:
            return [each["metric"] for each in json.load(answer)["data"]["result"]]

    deadline = time.monotonic() + 120
    while not ask(awaited):
        assert time.monotonic() < deadline, f"{awaited} never appeared"
        time.sleep(0.5)
    time.sleep(4)
    found = defaultdict(list)
    for labels in ask("ALERTS"):
        if labels["alertstate"] == "firing":
            found[labels.get("source")].append(labels["alertname"])
    return found


SECTIONS = {section.__name__: section for section in (intervals, alerts)}


def main() -> None:
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--model", type=Path, required=True, help="trained on electronics/train")
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--file", action="append", help="default: dev and dev_new_makers")
    arguments = parser.parse_args()
    with temporary_home() as home, LocalPostgres(home.postgres).running() as postgres:
        for name in arguments.section or SECTIONS:
            section = SECTIONS[name](DatabaseSettings(postgres.url, "trial"), arguments)
            publish(section, arguments.work / "precision" / f"{name}.json")


if __name__ == "__main__":
    main()
