"""What Prometheus is told about a catalogue, on real Postgres."""

from dataclasses import replace

import pytest

from partwise.schemas.taxonomy import Category, split_path
from partwise.store.models import ModelStore
from partwise.store.postgres.categories import write_categories
from partwise.workers.monitor.quality import QualityCollector

DEEPEST = {"level": "deepest"}


@pytest.fixture
def scrape(database, model_store):
    """Each call is a newly started exporter. Its result looks up one sample."""

    def run(database=database, store=model_store):
        families = QualityCollector(database, ModelStore(store)).collect()
        samples = {
            (sample.name, frozenset(sample.labels.items())): sample.value
            for family in families
            for sample in family.samples
        }
        return lambda name, **labels: samples.get((f"partwise_{name}", frozenset(labels.items())))

    return run


@pytest.fixture
def audits(desk, query):
    """The review ids of six audits of one category, and its id and path."""
    (part,) = desk.certain(1)
    desk.put(*((str(number), *part[1:]) for number in range(6)), audited=True)
    ((category_id, path),) = query("SELECT DISTINCT category_id, category FROM catalogue")
    assert path != desk.FLAT
    return list(desk.open("audit").values()), category_id, path


def test_before_any_verdict_precision_is_absent_but_held_out_precision_is_not(audits, scrape):
    _, category_id, path = audits
    category = {"category_id": category_id, "level": str(path.count(" > ") + 1)}
    value = scrape()
    for name in ("precision", "precision_lower", "precision_upper"):
        assert value(name, **DEEPEST) is value(f"category_{name}", **category) is None
    assert value("category_audits", outcome="unanswered", **category) == 6
    assert value("category_held_out_precision", **category) > 0.9
    assert value("category_info", category_id=category_id, category=path) == 1
    assert value("queue_requests", kind="audit") == 6
    assert value("queue_requests", kind="uncertain") == 0
    assert value("queue_oldest_seconds", kind="audit") > 0
    assert value("queue_oldest_seconds", kind="uncertain") is None


def test_only_audits_count_and_each_by_its_weight(audits, scrape, desk, query):
    (right, wrong, unclear, undone, *_), _, path = audits
    query("UPDATE requests SET sampling_probability = 0.25 WHERE review_id = %s", right)
    desk.say(right, path, verdict_id="once")
    desk.say(right, path, verdict_id="once")
    desk.say(wrong, desk.FLAT)
    desk.say(unclear, answer="not_enough_information")
    desk.say(undone, desk.FLAT)
    desk.say(undone, answer="undo")
    deleted = next(key for key, review_id in desk.open("audit").items() if review_id != undone)
    desk.put((deleted,), ("vague", desk.VAGUE))
    desk.say(desk.open()["vague"], desk.FLAT)

    value = scrape()
    outcomes = {"right": 1, "wrong": 1, "unclear": 1, "unanswered": 2, "withdrawn": 1}
    assert {each: value("audits", outcome=each, **DEEPEST) for each in outcomes} == outcomes
    assert value("precision", **DEEPEST) == value("source_precision", source="") == 0.8
    assert value("model_precision", version=desk.model.version) == 0.8
    assert value("precision_lower", **DEEPEST) < 0.1 and value("precision_upper", **DEEPEST) > 0.99
    assert value("effective_audits", **DEEPEST) == pytest.approx(25 / 17)

    query("UPDATE requests SET opened_at = now() - interval '31 days'")
    assert scrape()("precision", **DEEPEST) is None


def test_precision_follows_a_merge(audits, scrape, desk, query):
    (first, *_), category_id, path = audits
    desk.say(first, desk.FLAT)
    assert scrape()("precision", **DEEPEST) == 0
    ((flat,),) = query("SELECT id FROM categories WHERE levels = %s", desk.FLAT.split(" > "))
    desk.run(write_categories, [], {category_id: flat}, edited=True)
    value = scrape()
    assert value("category_precision", category_id=flat, level="3") == 1
    for name in (path, desk.FLAT):
        assert value("category_info", category_id=category_id, category=name) is None


def test_a_retired_category_is_no_longer_exported(audits, scrape, desk):
    (first, *_), category_id, path = audits
    desk.say(first, desk.FLAT)
    retired = Category(category_id, split_path(path), retired=True)
    desk.run(write_categories, [retired], {}, edited=True)
    value = scrape()
    assert value("quality_up", reading="database") == 1
    assert value("precision", **DEEPEST) is None
    assert value("category_info", category_id=category_id, category=path) is None


def test_drift_shows_in_a_sources_latest_parts(desk, query, scrape):
    assert scrape()("coverage") is None
    desk.put(*desk.certain(400))
    before = scrape()
    assert before("source_coverage", source="") == 1
    query("UPDATE intake SET hour = hour - interval '5 hours'")
    desk.put(*((f"v{number}", "zxqv wlkj") for number in range(400)))
    value = scrape()
    assert value("coverage") == 0.5
    assert (value("source_parts", source=""), value("source_coverage", source="")) == (400, 0)
    assert value("source_unfamiliar", source="") == 1
    for signal in ("source_familiarity", "source_confidence"):
        assert value(signal, source="") < before(signal, source="") / 2


def test_sources_beyond_the_largest_share_one_label(desk, query, scrape):
    query("""INSERT INTO intake SELECT now(), n::text, 0, n, n, 0, 0, n, n, n
             FROM generate_series(1, 203) n""")
    value = scrape()
    assert value("source_parts", source="4") == 4
    assert value("source_parts", source="3") is None
    assert value("source_parts", source="(other)") == 1 + 2 + 3


def test_what_cannot_be_read_is_absent(desk, scrape, database, tmp_path):
    value = scrape(database=replace(database, url=f"postgresql:///none?host={tmp_path}"))
    assert (value("quality_up", reading="database"), value("quality_up", reading="model")) == (0, 1)
    assert value("queue_requests", kind="audit") is None
    assert value("held_out_coverage") > 0.5
    value = scrape(store=tmp_path)
    assert (value("quality_up", reading="database"), value("quality_up", reading="model")) == (1, 0)
    assert value("held_out_coverage") is None
