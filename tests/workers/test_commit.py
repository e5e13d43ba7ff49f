"""Batches in quick succession share their deliveries, and still keep the order of the steps."""

from contextlib import closing
from uuid import UUID

import pytest

from partwise.catalogue.ingest import Change, DatabaseBehind, Ingest, classify_changes
from partwise.schemas.events import Part
from partwise.schemas.settings import KafkaSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.outbox import Outbox
from partwise.workers import commit
from partwise.workers.batch import Batch
from partwise.workers.metrics import Metrics
from partwise.workers.patience import Patience

TOPIC = UUID(int=1)


@pytest.fixture
def steps():
    return []


@pytest.fixture
def commit_at(database, model, steps, monkeypatch):
    """Commits an unfamiliar part at an offset; with none, an empty batch."""
    monkeypatch.setattr(commit, "_DELIVERY_SECONDS", 3600)

    class Recorder:
        def deliver(self, topic, messages):
            steps.extend(topic for _ in messages)

    with closing(Database(database)) as connection:
        migrate(connection)
    ingest = Ingest(database, TOPIC)
    committer = commit.Committer(
        KafkaSettings("unused"),
        ingest,
        Outbox(ingest.database),
        Recorder(),
        Patience(lambda: None),
        Metrics(lambda: model, dict),
        {},
        lambda offsets: steps.append(dict(offsets)),
    )

    def commit_one(offset=None):
        batch = Batch()
        if offset is not None:
            batch.changes.append(Change(Part("", str(offset), "zzqx wvvk"), False, 0, offset, 0))
            batch.offsets[0] = offset + 1
        committer.commit(batch, classify_changes(model, TOPIC, batch.changes))

    with closing(ingest.database):
        yield commit_one


def test_offsets_wait_for_the_review_messages_of_every_batch_before_them(commit_at, steps, query):
    for offset in range(3):
        commit_at(offset)
    assert query("SELECT count(*) FROM parts") == [(3,)]
    assert steps == ["parts.review", {0: 1}]
    commit_at()
    assert steps[2:] == ["parts.review", "parts.review", {0: 3}]


def test_a_restore_that_loses_only_an_unacknowledged_batch_is_noticed(commit_at, query):
    commit_at(0)
    commit_at(1)
    query("UPDATE offsets SET next_offset = 1")
    with pytest.raises(DatabaseBehind):
        commit_at(2)
