"""Follows a model store, so that a worker always has the newest model that loads."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from partwise.models.classifier.model import Model
from partwise.store.models import ModelStore
from partwise.workers.memory import release_free_memory

log = structlog.get_logger(__name__)

_CHECK_SECONDS = 1.0
# A version that failed is tried again, since the fault may have been the network's.
_RETRY_SECONDS = 60.0
# The model before a switch is freed only once its last batch is committed.
_RELEASE_SECONDS = 5.0


class ModelWatch:
    """`model` is always loaded and warm. Read it once per batch."""

    def __init__(self, store: ModelStore, on_failure: Callable[[], None]) -> None:
        self._store = store
        self._on_failure = on_failure
        self._failed: str | None = None
        self._retry_at = 0.0
        self.model = self._load(None)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Load new versions in the background, so that no batch waits for one."""
        done = threading.Event()

        def follow() -> None:
            while not done.wait(_CHECK_SECONDS):
                self.refresh()
                if time.monotonic() - self._loaded_at < _RELEASE_SECONDS:
                    release_free_memory()

        threading.Thread(target=follow, name="model-watch", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def refresh(self) -> None:
        """Switch to the store's current version. If that fails, log why and keep the old one."""
        version = None
        try:
            version = self._store.current_version()
            if version != self.model.version and not self._failed_lately(version):
                self.model = self._load(version)
        # Object stores raise errors of their own, and none is a reason to stop classifying.
        except Exception as error:
            if not self._failed_lately(version):
                self._failed, self._retry_at = version, time.monotonic() + _RETRY_SECONDS
                self._on_failure()
                log.error("model_refused", cause=str(error), keeping=self.model.version)

    def _failed_lately(self, version: str | None) -> bool:
        return version == self._failed and time.monotonic() < self._retry_at

    def _load(self, version: str | None) -> Model:
        model = self._store.load(version)
        model.warm_up()
        self._loaded_at = time.monotonic()
        log.info("model_loaded", version=model.version)
        return model
