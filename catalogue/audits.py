"""Draws a random sample of the model's accepted answers for people to check.

Each new answer is drawn once, independently, with a known probability above zero. The
probability falls as the day's traffic grows, so that the load stays near a daily budget. It
depends on what came before and on the category, but never on the draw or on being right.
"""

import math
import random
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.requests import review_id
from partwise.models.classifier.decisions import CANDIDATES, Decisions, Reason, Status
from partwise.models.classifier.model import Model
from partwise.schemas.events import Candidate, Part, ReviewRequest
from partwise.schemas.parts import SOURCE
from partwise.schemas.settings import WorkerSettings
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy
from partwise.store.postgres import intake
from partwise.store.postgres.audits import open_audits

# A day with no traffic yet is treated as one with this much, which caps the rate.
_QUIET_DAY = 5_000
_MOST_FAVOUR = 10
# Sources are users' text, so there may be any number of them.
_MOST_SOURCES = 1_000
_REFRESH_SECONDS = 10


@dataclass(frozen=True)
class Decided:
    """A batch of parts with all that sampling them needs, worked out away from the database."""

    model: Model
    parts: Sequence[Part]
    decisions: Decisions
    sources: list[str]
    source_index: NDArray[np.int32]
    draws: NDArray[np.float64]
    """Uniform between 0 and 1, and the same whenever the same text gets the same answer."""
    favour: NDArray[np.float64]
    """How many times the usual rate each part is audited at; 0 if no level was accepted."""

    @classmethod
    def of(
        cls,
        model: Model,
        parts: Sequence[Part],
        shown: pa.RecordBatch,
        decisions: Decisions,
        accepted_id: pa.Array,
    ) -> "Decided":
        sources = shown[SOURCE].dictionary_encode()
        favour = _favour(model)[decisions.predicted] * (decisions.accepted != NO_CATEGORY)
        draws = _draws([*shown.columns, accepted_id])
        names, index = sources.dictionary.to_pylist(), sources.indices.to_numpy()
        return cls(model, parts, decisions, names, index, draws, favour)


def _draws(columns: Sequence[pa.Array]) -> NDArray[np.float64]:
    texts = pc.binary_join_element_wise(*columns, "\0", null_handling="replace")
    state = np.fromiter(map(zlib.crc32, texts.view(pa.binary()).to_pylist()), np.uint64)
    # A checksum of serial numbers has patterns, which SplitMix64's mixing steps remove.
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return (state >> np.uint64(11)) / 2.0**53


def _favour(model: Model) -> NDArray[np.float64]:
    """Half of the audits follow the traffic, and half the square root of a category's size."""
    examples = model.examples.clip(1)
    leaves = examples[model.tree.leaves]
    by_root = leaves.sum() / np.sqrt(leaves).sum() / np.sqrt(examples)
    return np.minimum((1 + by_root) / 2, _MOST_FAVOUR)


class Auditor:
    """For one thread at a time. Auditors share one budget through the database."""

    def __init__(self, per_day: int = WorkerSettings.audits_per_day) -> None:
        self._per_day = per_day
        self._traffic: dict[str, float] = {}
        self._read_at = -math.inf

    def admit(self, cursor: Cursor, decided: Decided, fresh: NDArray[np.bool_]) -> None:
        """`sample` parts that have just arrived, and count them towards their source's drift."""
        self._record(cursor, decided, np.flatnonzero(fresh), arrived=True)

    def sample(self, cursor: Cursor, decided: Decided, fresh: NDArray[np.bool_]) -> None:
        """Open audits among the `fresh` parts: those to which this transaction gave a new answer.

        An answer that was already stored must not be drawn again, or replays would skew the sample.
        """
        self._record(cursor, decided, np.flatnonzero(fresh), arrived=False)

    def _record(
        self, cursor: Cursor, decided: Decided, rows: NDArray[np.intp], arrived: bool
    ) -> None:
        if not len(rows):
            return
        self._refresh(cursor)
        sources, source_of = self._counted_sources(decided, rows)
        decisions, favour = decided.decisions, decided.favour[rows]
        status = decisions.status[rows]
        signals = (
            np.ones(len(rows)),
            status == Status.ACCEPTED,
            status == Status.PARTIAL,
            decisions.reason[rows] == Reason.UNFAMILIAR,
            decisions.confidence[rows],
            decisions.familiarity[rows],
        )
        totals = [np.bincount(source_of, signal) * arrived for signal in signals]
        weights = np.bincount(source_of, favour).tolist()
        intake.add_intake(cursor, sources, [*(total.tolist() for total in totals), weights])

        for source, weight in zip(sources, weights, strict=True):
            self._traffic[source] += weight
        probabilities = np.minimum(self._rates(sources)[source_of] * favour, 1)
        drawn = decided.draws[rows] < probabilities
        if drawn.any():
            requests = [_request(decided, row) for row in rows[drawn].tolist()]
            open_audits(cursor, requests, probabilities[drawn].tolist())

    def _rates(self, sources: Sequence[str]) -> NDArray[np.float64]:
        """Half of the budget follows the traffic, and half is shared equally between sources."""
        own = np.array([self._traffic[source] for source in sources]) * len(self._traffic)
        whole = sum(self._traffic.values())
        return self._per_day / 2 * (1 / (_QUIET_DAY + whole) + 1 / (_QUIET_DAY + own))

    def _refresh(self, cursor: Cursor) -> None:
        if time.monotonic() - self._read_at > _REFRESH_SECONDS:
            intake.forget_old_intake(cursor)
            day = intake.last_day(cursor)
            self._traffic = {source: totals.audit_weight for source, totals in day.items()}
            self._read_at = time.monotonic()

    def _counted_sources(
        self, decided: Decided, rows: NDArray[np.intp]
    ) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct names that these rows are counted under, and each row's place among them."""
        index = decided.source_index[rows]
        places: dict[str, int] = {}
        place_of = np.zeros(len(decided.sources), np.intp)
        for each in np.flatnonzero(np.bincount(index)).tolist():
            source = decided.sources[each]
            if source not in self._traffic and len(self._traffic) >= _MOST_SOURCES:
                source = intake.OTHER_SOURCES
            self._traffic.setdefault(source, 0.0)
            place_of[each] = places.setdefault(source, len(places))
        return list(places), place_of[index]


def _request(decided: Decided, row: int) -> ReviewRequest:
    part, taxonomy = decided.parts[row], decided.model.taxonomy
    identifier = review_id("audit", part, decided.model.fields)
    offered = _disguised(taxonomy, decided.decisions.candidates[row].tolist(), identifier)
    candidates = [Candidate(taxonomy.names[index], taxonomy[index].id) for index in offered]
    return ReviewRequest(identifier, "audit", part, candidates)


def _disguised(taxonomy: Taxonomy, ranked: list[int], seed: str) -> list[int]:
    """The candidates in the taxonomy's order, filled up with neighbours so that none stands out."""
    offered = {index for index in ranked if index != NO_CATEGORY and not taxonomy[index].retired}
    reach = 4 * CANDIDATES
    nearby = list(range(max(0, ranked[0] - reach), min(len(taxonomy), ranked[0] + reach)))
    random.Random(seed).shuffle(nearby)
    for index in nearby:
        if len(offered) < CANDIDATES and taxonomy.is_leaf(index) and not taxonomy[index].retired:
            offered.add(index)
    return sorted(offered)
