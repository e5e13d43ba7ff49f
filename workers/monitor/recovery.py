"""The monitor's share of a restore, which comes after the workers' and before any verdict."""

from collections.abc import Callable, Iterator
from contextlib import closing

import structlog

from partwise.catalogue.review.recovery import reconcile_requests
from partwise.catalogue.review.verdict_messages import retry_refused
from partwise.catalogue.review.verdicts import Outcome
from partwise.schemas.errors import Unavailable
from partwise.store.postgres.database import Database
from partwise.store.postgres.offsets import read_offsets
from partwise.store.postgres.recovery import finish_restore, pending_restore
from partwise.workers.cluster import Cluster
from partwise.workers.topic_reader import TopicReader

log = structlog.get_logger(__name__)

_PAGE = 5_000


class Recovery:
    """Call `attempt` until it returns. `go_on` is called between steps, and may raise to stop."""

    def __init__(self, cluster: Cluster, database: Database, go_on: Callable[[], None]) -> None:
        self._cluster = cluster
        self._database = database
        self._go_on = go_on
        # Fixed at the first attempt, so that new events cannot put the goal off for ever.
        self._goals: dict[object, dict[int, int]] = {}

    def attempt(self) -> None:
        """Does nothing unless a restore is pending. Raises `Unavailable` while workers catch up."""
        with self._database.transaction() as cursor:
            restore = pending_restore(cursor)
        if restore is None:
            return
        self._require_parts(restore)
        for page in self._review_pages():
            with self._database.transaction() as cursor:
                reconcile_requests(cursor, page)
        # Answers that came before the restore was noticed. An undo may need a second round.
        while retry_refused(self._database)[Outcome.APPLIED]:
            self._go_on()
        with self._database.transaction() as cursor:
            finish_restore(cursor, restore)
        log.info("restore_finished")

    def _require_parts(self, restore: str) -> None:
        topic = self._cluster.settings.parts_topic
        topic_id = self._cluster.topic_id(topic)
        if (restore, topic_id) not in self._goals:
            self._goals[restore, topic_id] = self._ends(topic)
        with self._database.transaction() as cursor:
            stored = read_offsets(cursor, topic_id)
        goal = self._goals[restore, topic_id]
        if behind := sum(max(0, end - stored.get(each, 0)) for each, end in goal.items()):
            raise Unavailable(
                f"The database was restored. Verdicts wait until the workers have stored "
                f"{behind:,} more events."
            )

    def _ends(self, topic: str) -> dict[int, int]:
        return self._cluster.end_offsets(topic, self._cluster.partitions(topic))

    def _review_pages(self) -> Iterator[list[tuple[str, bytes | None]]]:
        """The review topic as far as it goes now, in order within each partition."""
        settings = self._cluster.settings
        stretches = {each: range(end) for each, end in self._ends(settings.review_topic).items()}
        page: list[tuple[str, bytes | None]] = []
        with closing(TopicReader(settings)) as reader:
            for chunk in reader.read(settings.review_topic, stretches):
                self._go_on()
                for message in chunk:
                    if (key := message.key()) and b"\0" not in key:
                        page.append((key.decode(errors="replace"), message.value()))
                if len(page) >= _PAGE:
                    yield page
                    page = []
        yield page
