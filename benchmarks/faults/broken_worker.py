"""`partwise`, with the steps of a commit out of order. The checker must fail on what it leaves."""

from contextlib import suppress

from confluent_kafka import KafkaException

from partwise.catalogue.ingest import Ingest
from partwise.cli.main import main
from partwise.store.postgres.offsets import advance_offsets
from partwise.workers.commit import Committer

commit, store = Committer.commit, Committer._store


def offsets_before_rows(self, batch, classified):
    ingest: Ingest = self.ingest
    with ingest.database.transaction() as cursor:
        advance_offsets(cursor, ingest._topic, batch.offsets)
    # The group's too: a worker resumes from the lower of the two.
    reader = self.acknowledge.__self__
    reader.acknowledge(batch.offsets)
    reader._report()
    with suppress(KafkaException):
        reader._consumer.commit(asynchronous=False)
    commit(self, batch, classified)


def marked_before_delivered(self, batch, classified):
    store(self, batch, classified)
    taken = []
    self.outbox.drain(taken.extend)
    self._send_reviews(taken)


if __name__ == "__main__":
    Committer.commit, Committer._store = offsets_before_rows, marked_before_delivered
    main()
