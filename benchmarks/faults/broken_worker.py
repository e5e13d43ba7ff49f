"""`partwise`, with the steps of a commit out of order. The checker must fail on what it leaves."""

from partwise.catalogue.ingest import Ingest
from partwise.cli.main import main
from partwise.store.postgres.offsets import advance_offsets
from partwise.store.postgres.outbox import Outbox
from partwise.workers.commit import Committer

commit, drain = Committer.commit, Outbox.drain


def offsets_before_rows(self, batch, classified):
    ingest: Ingest = self.ingest
    with ingest.database.transaction() as cursor:
        advance_offsets(cursor, ingest._topic, batch.offsets)
    self.acknowledge(batch.offsets)
    commit(self, batch, classified)


def marked_before_delivered(self, deliver):
    taken = []
    drain(self, taken.extend)
    deliver(taken)


if __name__ == "__main__":
    Committer.commit, Outbox.drain = offsets_before_rows, marked_before_delivered
    main()
