"""One run: events flow, faults strike, everything catches up, and the checker looks."""

import sched
import sys
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from faults import checker
from faults.fleet import Fleet
from faults.injuries import Injuries
from faults.rig import Rig, holds
from faults.workload import Catalogue, Reviewer
from partwise.schemas.settings import KafkaSettings
from partwise.workers.cluster import Cluster

_SLICE_SECONDS = 3
_PROGRESS_SECONDS = 40
_MOST_BEHIND = 30_000
# With nothing moving for this long after the last fault, something is stuck.
_STUCK_SECONDS = 150


@dataclass(frozen=True)
class Plan:
    seed: int
    events: int
    faults: Sequence[str]
    protocol: str = "classic"
    broken: bool = False


@dataclass(frozen=True)
class Outcome:
    sent: checker.Sent
    found: checker.Found
    events: Counter[str]
    problems: dict[str, list[object]]


class Clock:
    """While it waits, pauses end, brokers come back and processes are supervised."""

    def __init__(self, fleet: Fleet, producers: Sequence[Future[None]]) -> None:
        self._fleet, self._producers = fleet, producers
        self.pending = sched.scheduler()

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        self.pending.enter(seconds, 0, action)

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.pending.run(blocking=False)
            self._fleet.supervise()
            for producer in self._producers:
                if producer.done():
                    producer.result()
            if holds(condition):
                return True
            time.sleep(0.25)
        return False


def run(rig: Rig, plan: Plan, models: Path, logs: Path) -> Outcome:
    """`models` is a store with two versions or more. The processes' logs go into `logs`."""
    name = f"run_{uuid.uuid4().hex[:8]}"
    names = {f"{role}_topic": f"{name}.{role}" for role in ("parts", "review", "dead", "verdicts")}
    names |= {"group": name, "monitor_group": f"{name}.monitor"}
    kafka = KafkaSettings(rig.cluster.address, **names)
    settings = names | {"kafka": rig.relayed_kafka, "database_url": rig.relayed_url}
    settings |= {"schema": name, "model": models, "group_protocol": plan.protocol}
    settings |= {"max_poll_seconds": 8, "audits_per_day": 2_000, "batch_size": 1_000}
    sent = checker.Sent()
    catalogue, reviewer = Catalogue(kafka, sent, plan.seed, plan.events), Reviewer(kafka, sent)

    with ExitStack() as stack:
        for topic in kafka.topics:
            Cluster(kafka).ensure_topic(topic)
        fleet = stack.enter_context(closing(Fleet(settings, logs, plan.broken)))
        fleet.add_worker()
        fleet.add_worker()
        catalogue.partitions = len(rig.partitions(kafka.parts_topic))
        threads = stack.enter_context(ThreadPoolExecutor(2))
        stack.callback(catalogue.stopping.set)
        stack.callback(reviewer.stopping.set)
        sending = threads.submit(catalogue.run)
        clock = Clock(fleet, [sending, threads.submit(reviewer.run)])
        _strike(rig, plan, fleet, catalogue, clock)
        catalogue.allow(plan.events, 1)
        clock.wait(lambda: sending.done() and clock.pending.empty(), 600)
        caught_up = _catch_up(rig, kafka, name, reviewer, clock)

    found = checker.collect(
        kafka.servers, kafka.review_topic, kafka.dead_topic, rig.postgres.url, name
    )
    problems = checker.problems(sent, found)
    if not caught_up:
        problems["never caught up"] = [f"nothing moved for {_STUCK_SECONDS} s"]
    if fleet.crashes:
        problems["process crashed"] = list(fleet.crashes)
    return Outcome(sent, found, catalogue.counts, problems)


def _stored(rig: Rig, schema: object) -> int:
    """Events and verdicts together."""
    return rig.ask(f"SELECT coalesce(sum(next_offset), 0) FROM {schema}.offsets")


def _strike(rig: Rig, plan: Plan, fleet: Fleet, catalogue: Catalogue, clock: Clock) -> None:
    injuries = Injuries(rig, fleet, catalogue, clock, plan.seed)
    schema, began = fleet.settings["schema"], time.monotonic()
    clock.wait(lambda: fleet.crashes or fleet.workers[0].has_worked(), 300)
    if fleet.crashes:
        raise RuntimeError(f"Before any fault, {fleet.crashes[0]}")
    # Some faults send events of their own, so a tenth is held back.
    share = plan.events * 9 // 10 // len(plan.faults)
    for number, fault in enumerate(plan.faults, 1):
        before = _stored(rig, schema)
        catalogue.allow(share, _SLICE_SECONDS)
        # A fault means most when it finds the workers busy.
        clock.wait(lambda: False, _SLICE_SECONDS / 2)
        # They must also keep up, or most events would be stored after the last fault.
        goal = max(before, catalogue.made - _MOST_BEHIND)
        busy = clock.wait(lambda goal=goal: _stored(rig, schema) > goal, _PROGRESS_SECONDS)
        print(
            f"{time.strftime('%T', time.gmtime())} {time.monotonic() - began:5.0f} s  "
            f"{number:3}. {fault}, at event {catalogue.made:,}{'' if busy else ' (behind)'}",
            file=sys.stderr,
            flush=True,
        )
        getattr(injuries, fault)()


def _catch_up(
    rig: Rig, kafka: KafkaSettings, schema: str, reviewer: Reviewer, clock: Clock
) -> bool:
    """Whether lag reached zero everywhere: parts lead to requests, and those to verdicts."""

    def quiet() -> bool:
        review = rig.ends(kafka.review_topic)
        if reviewer.read_to != review:
            return False
        parts, verdicts = rig.ends(kafka.parts_topic), rig.ends(kafka.verdicts_topic)
        return (
            rig.committed(kafka.group, kafka.parts_topic) == parts
            and rig.committed(kafka.monitor_group, kafka.verdicts_topic) == verdicts
            and _stored(rig, schema) == sum([*parts.values(), *verdicts.values()])
            and rig.ask(f"SELECT restored IS NULL FROM {schema}.outbox")
            and rig.ask(f"SELECT NOT EXISTS (SELECT FROM {schema}.requests WHERE unsent)")
            and rig.ends(kafka.review_topic) == review
        )

    while True:
        before = _stored(rig, schema)
        if clock.wait(quiet, _STUCK_SECONDS):
            return True
        if _stored(rig, schema) == before:
            return False
