"""What the server keeps ready in the background, so that no request waits for it."""

import threading
import time
from contextlib import closing
from functools import lru_cache

import structlog

from partwise.catalogue.review.precedents import Precedents
from partwise.catalogue.review.queue import rank_queue
from partwise.models.classifier.model import Model
from partwise.schemas.errors import InputError
from partwise.schemas.settings import DatabaseSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database

log = structlog.get_logger(__name__)

_LEAST_REST_SECONDS = 1.0
_REST_PER_SECOND_OF_WORK = 9


class Upkeep:
    def __init__(self, database: DatabaseSettings, store: ModelStore | None) -> None:
        self._database = database
        self._store = store
        self._load = lru_cache(maxsize=1)(store.load) if store else None
        self._wanted = threading.Event()
        self._ranked = threading.Event()
        self._labels_of: tuple[str, str] | None = None
        self.precedents: Precedents | None = None

    def model(self) -> Model:
        """The store's current model."""
        if self._store is None or self._load is None:
            raise InputError("This server has no model. Start it with --model.")
        return self._load(self._store.current_version())

    def note_reviewer(self) -> None:
        """Ask for a fresh ranking. The very first reviewer waits for it, but not for long."""
        self._wanted.set()
        self._ranked.wait(timeout=3)

    def run(self, stop: threading.Event) -> None:
        """Does nothing while nobody is reviewing, and otherwise works a tenth of the time."""
        with closing(Database(self._database)) as database:
            while not stop.is_set():
                if not self._wanted.wait(timeout=0.2):
                    continue
                self._wanted.clear()
                start = time.monotonic()
                try:
                    try:
                        with database.transaction() as cursor:
                            rank_queue(cursor)
                    finally:
                        self._ranked.set()
                        rest = _REST_PER_SECOND_OF_WORK * (time.monotonic() - start)
                    self._follow_model()
                # Object stores raise errors of their own, and none is a reason to stop ranking.
                except Exception as error:
                    log.warning("review_upkeep_failed", cause=str(error))
                stop.wait(max(rest, _LEAST_REST_SECONDS))

    def _follow_model(self) -> None:
        if self._store is not None:
            model = self.model()
            labels = (self._store.labels_digest(model.version), model.vectors_version)
            if labels != self._labels_of:
                self.precedents = Precedents(model, self._store.labelled_rows(model.version))
                self._labels_of = labels
