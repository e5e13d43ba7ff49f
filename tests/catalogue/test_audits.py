"""Audits are a true random sample, of a sensible size, that gives nothing away."""

import json
from contextlib import closing
from dataclasses import replace
from itertools import count
from uuid import UUID

import numpy as np
import pytest
from scipy.stats import kstest

from partwise.catalogue.audits import Auditor
from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.events import Part
from partwise.store.postgres import intake

TOPIC = UUID(int=1)
AUDITS = """SELECT review_id, state, sampling_probability, accepted_id, model_version
            FROM requests WHERE kind = 'audit' ORDER BY 1"""


def parts(size, source="", seed=5):
    rows = synthetic_catalogue(size, seed).drop_columns("category").to_pylist()
    return [Part(source, **row) for row in rows]


@pytest.fixture
def send(desk):
    offsets = count()

    def store(parts, per_day=200, model=desk.model, first=None):
        places = offsets if first is None else count(first)
        changes = [Change(part, False, 0, next(places), 0) for part in parts]
        ingest = Ingest(desk.settings, TOPIC, per_day)
        with closing(ingest.database):
            ingest.store(classify_changes(model, TOPIC, changes), {}, {})

    return store


def decided(model, parts):
    changes = [Change(part, False, 0, offset, 0) for offset, part in enumerate(parts)]
    return classify_changes(model, TOPIC, changes).decided


def test_replays_and_resent_parts_are_not_drawn_again(send, query, model):
    sent = parts(600)
    send(sent, per_day=1_000)
    audits = query(AUDITS)
    counted = query("SELECT sum(parts), sum(audit_weight) FROM intake")
    assert 50 < len(audits) < 200 and counted[0][0] == 600
    send(sent, per_day=1_000_000, first=0)
    send(sent, per_day=1_000_000, model=replace(model, version="newer"))
    assert query(AUDITS) == audits
    assert query("SELECT sum(parts), sum(audit_weight) FROM intake") == counted


def test_only_the_news_in_a_batch_is_drawn(send, query, desk):
    same, edited, new = (Part("", *part) for part in desk.certain(3))
    send([same, edited], per_day=0)
    assert query(AUDITS) == []
    edited = Part("", edited.id, edited.description + " new", edited.mpn, edited.manufacturer)
    send([same, edited, new], per_day=1_000_000)
    assert desk.open("audit").keys() == {edited.id, new.id}


def test_weights_add_up_to_the_accepted_parts_and_small_categories_are_favoured(send, query):
    send(parts(4_000), per_day=1_500)
    (accepted,), *_ = query("SELECT count(*) FROM parts WHERE accepted_id IS NOT NULL")
    drawn = query(
        """SELECT sampling_probability,
                  (SELECT count(*) FROM parts WHERE predicted_id = r.predicted_id)
           FROM requests r WHERE kind = 'audit'"""
    )
    probability, size = np.array(drawn).T
    error = np.sqrt(((1 - probability) / probability**2).sum())
    assert abs((1 / probability).sum() - accepted) < 3 * error < 0.15 * accepted
    small, largest = size < np.quantile(size, 0.2), size == size.max()
    assert probability[small].mean() > probability[largest].mean()


def test_draws_are_uniform_and_unrelated_even_for_serial_ids(model):
    draws = decided(model, [Part("", f"{n:06}", "hex nut M6") for n in range(20_000)]).draws
    assert kstest(draws, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.03


def test_the_load_stays_near_the_budget_and_a_new_source_is_still_checked(send, query):
    query("INSERT INTO intake VALUES (now(), 'big', 0, 0, 0, 0, 0, 0, 0, 10000000)")
    send(parts(1_000, "big") + parts(1_000, "new"))
    ((source, audits),) = query(
        "SELECT source, count(*) FROM requests WHERE kind = 'audit' GROUP BY 1"
    )
    assert source == "new" and 5 <= audits <= 30


def test_any_number_of_sources_is_counted_in_bounded_rows(send, query):
    send([Part(f"s{n}", "1", "hex nut M6") for n in range(3_000)])
    assert query("SELECT count(*), sum(parts) FROM intake") == [(1_001, 3_000)]
    assert query("SELECT parts FROM intake WHERE source = %s", intake.OTHER_SOURCES) == [(2_000,)]


def test_partly_accepted_parts_are_audited_and_rejected_ones_are_not(send, query, desk):
    send([Part("", "partial", "capacitor 10uF"), Part("", "vague", desk.VAGUE)], 1_000_000)
    assert desk.shown("partial")[1] == "partial"
    assert desk.open("audit").keys() == {"partial"}


def test_an_audit_hides_the_models_answer(send, query, desk):
    send([Part("", *part) for part in desk.certain(60)], per_day=1_000_000)
    places = set()
    for message, predicted in query("SELECT message, predicted_id FROM requests"):
        assert message.keys() == {"review_id", "kind", "part", "candidates"}
        assert "probability" not in json.dumps(message["candidates"])
        offered = [candidate["category_id"] for candidate in message["candidates"]]
        assert len(offered) == 5
        places.add(offered.index(predicted))
    assert len(places) >= 4


def test_an_audit_lasts_as_long_as_its_text(desk, query):
    (part,) = desk.certain(1)
    desk.put(part, audited=True)
    desk.put((part[0], desk.VAGUE))
    assert [state for _, state, *_ in query(AUDITS)] == ["withdrawn"]


def test_backfilled_answers_are_audited_but_are_not_arrivals(desk, query):
    certain = desk.certain(4)
    desk.put(*certain)
    batch = decided(desk.model, [Part("", *part) for part in certain])
    desk.run(Auditor(1_000_000).sample, batch, np.array([True, False, False, True]))
    assert desk.open("audit").keys() == {batch.parts[0].id, batch.parts[3].id}
    assert query("SELECT sum(parts) FROM intake") == [(4,)]
