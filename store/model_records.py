"""What a store remembers about each version beside its weights, and which versions it keeps."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

import msgspec

KEPT_FOR_ROLLBACK = 5
KEPT_RECENT = 3


class Learned(msgspec.Struct, frozen=True):
    """The verdicts that were in force when a version was trained."""

    count: int
    last: int
    """The number of the newest."""
    digest: str


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """Unlike a manifest, this changes as the version is promoted or rolled back."""

    version: str
    made_at: datetime = datetime.fromtimestamp(0, UTC)
    origin: Literal["train", "retrain", "taxonomy"] = "train"
    state: Literal["promoted", "rejected", "rolled_back"] = "promoted"
    note: str = ""
    learned: Learned | None = None
    revision: str = ""
    """Names the last change made to the taxonomy since `train`, if any."""
    merged: dict[str, str] = {}
    """For each category id that was merged away, the id that has its labels now."""
    previous: str | None = None
    """Where a rollback leads."""
    anchors: dict[str, str] = {}
    """By measure, an earlier version that was better at it than this one and all between."""
    overruled: tuple[str, ...] = ()
    """The retrained versions that were rolled back to reach this one."""


def expendable(records: Sequence[Record], current: str) -> list[str]:
    """The versions that nothing needs any more. One made by `train` is never among them."""
    by_version = {record.version: record for record in records}
    newest = sorted(records, key=lambda record: record.made_at)[-KEPT_RECENT:]
    kept = {record.version for record in newest}
    version: str | None = current
    for _ in range(KEPT_FOR_ROLLBACK + 1):
        if version is not None and (record := by_version.get(version)):
            kept |= {version, *record.anchors.values(), *record.overruled}
            version = record.previous
    return [r.version for r in records if r.origin != "train" and r.version not in kept]
