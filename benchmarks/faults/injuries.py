"""Each fault, as a method. One may still be under way when the next begins."""

import random
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Protocol

import psycopg2
from confluent_kafka.admin import NewPartitions

from faults.brokers import Broker
from faults.fleet import Fleet, Process
from faults.rig import Rig, holds
from faults.workload import Catalogue
from partwise.store.models import ModelStore

_MOST_WORKERS = 4
_USUAL_WORKERS = 2

WEIGHTS = {
    "kill_worker": 10,
    "kill_workers_before_storing": 3,
    "kill_workers_before_delivering": 3,
    "stop_worker": 5,
    "add_worker": 7,
    "pause_worker": 10,
    "kill_monitor": 3,
    "pause_monitor": 3,
    "kill_broker": 6,
    "pause_broker": 3,
    "restart_postgres": 4,
    "crash_postgres": 5,
    "restore_postgres": 1,
    "cut_database": 8,
    "cut_kafka": 8,
    "swap_model": 7,
    "add_partitions": 1,
}


def schedule(seed: int, faults: int) -> list[str]:
    """Every kind if there is room. Halfway, the workers change to the other group protocol."""
    chance = random.Random(seed)
    names = chance.sample(list(WEIGHTS), min(faults - 1, len(WEIGHTS)))
    names += chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=faults - 1 - len(names))
    chance.shuffle(names)
    names.insert(len(names) // 2, "switch_protocol")
    return names


class Clock(Protocol):
    def wait(self, condition: Callable[[], object], seconds: float) -> bool: ...
    def later(self, seconds: float, action: Callable[[], None]) -> None: ...


class Injuries:
    def __init__(
        self, rig: Rig, fleet: Fleet, catalogue: Catalogue, clock: Clock, seed: int
    ) -> None:
        self._rig, self._fleet, self._catalogue, self._clock = rig, fleet, catalogue, clock
        self._chance = random.Random(seed)
        self._brokers_down = 0

    def kill_worker(self) -> None:
        self._fleet.kill_worker(self._victim())
        self._top_up()

    def kill_workers_before_storing(self) -> None:
        with self._batch_held():
            self._kill_workers()
        self._top_up()

    def kill_workers_before_delivering(self) -> None:
        with ExitStack() as stalls:
            with self._batch_held():
                for relay in self._rig.kafka_relays:
                    stalls.enter_context(relay.stalled())
            self._sleep(1.5, 2)
            self._kill_workers()
            for relay in self._rig.kafka_relays:
                relay.cut()
        self._top_up()

    def stop_worker(self) -> None:
        self._fleet.stop_worker(self._victim())
        self._top_up()

    def add_worker(self) -> None:
        if len(self._fleet.workers) == _MOST_WORKERS:
            self._fleet.stop_worker(self._fleet.workers[0])
        self._fleet.add_worker()

    def pause_worker(self) -> None:
        """Often past its session, so that it wakes with a batch of partitions it has lost."""
        worker = self._victim()
        self._pause(worker.popen, self._chance.uniform(2, 14))

    def kill_monitor(self) -> None:
        self._fleet.replace_monitor()

    def pause_monitor(self) -> None:
        self._pause(self._fleet.monitor.popen, self._chance.uniform(2, 25))

    def kill_broker(self) -> None:
        broker = self._spare_broker()
        broker.kill()
        self._clock.later(self._chance.uniform(0, 3), broker.start)
        self._count_as_down(6)

    def pause_broker(self) -> None:
        self._pause(self._spare_broker().process, seconds := self._chance.uniform(2, 8))
        self._count_as_down(seconds)

    def restart_postgres(self) -> None:
        self._rig.postgres.stop()
        self._sleep(0, 2)
        self._rig.postgres.start()

    def crash_postgres(self) -> None:
        self._rig.crash_postgres()
        self._sleep(0, 2)
        self._rig.postgres.start()

    def restore_postgres(self) -> None:
        """Back to a snapshot, once more events have been stored and more verdicts given."""
        rig, schema = self._rig, self._fleet.settings["schema"]
        rig.crash_postgres()
        rig.back_up()
        rig.postgres.start()
        count = f"SELECT count(*) FROM {schema}.verdicts"
        before = rig.ask(count)
        self._catalogue.allow(2_000, 2)
        self._clock.wait(lambda: rig.ask(count) > before + 5, 40)
        rig.crash_postgres()
        rig.restore()
        rig.postgres.start()

    def cut_database(self) -> None:
        with self._rig.database_relay.stalled():
            self._sleep(0, 2)
            self._rig.database_relay.cut()

    def cut_kafka(self) -> None:
        relays = self._chance.sample(self._rig.kafka_relays, self._chance.randint(1, 3))
        with ExitStack() as stalls:
            for relay in relays:
                stalls.enter_context(relay.stalled())
            self._sleep(0, 3)
            for relay in relays:
                relay.cut()

    def swap_model(self) -> None:
        store = ModelStore(str(self._fleet.settings["model"]))
        current = store.current_version()
        store.switch(next(each for each in store.records() if each.version != current), current)

    def add_partitions(self) -> None:
        topic, wanted = self._catalogue.kafka.parts_topic, self._catalogue.partitions + 1

        def added() -> bool:
            self._rig.admin.create_partitions([NewPartitions(topic, wanted)])[topic].exception()
            return len(self._rig.partitions(topic)) == wanted

        self._require(added, "A partition could not be added.")
        self._catalogue.partitions = wanted

    def switch_protocol(self) -> None:
        """Members of the two protocols cannot share this group, so it empties first."""
        fleet = self._fleet
        for worker in list(fleet.workers):
            fleet.stop_worker(worker)
        self._require(
            lambda: fleet.all_left() and self._rig.is_empty(str(fleet.settings["group"])),
            "The workers did not leave their group.",
        )
        was_classic = fleet.settings["group_protocol"] == "classic"
        fleet.settings["group_protocol"] = "consumer" if was_classic else "classic"
        self._top_up()

    @contextmanager
    def _batch_held(self) -> Iterator[None]:
        """Some worker is waiting to store a batch, and has the next one ready."""
        # The lock would hold a new worker up before it had any batch.
        self._clock.wait(lambda: any(worker.has_worked() for worker in self._fleet.workers), 120)
        with closing(psycopg2.connect(self._rig.postgres.url)) as connection:
            # A paused worker may be in the way, and is woken only while the clock is waited on.
            connection.cursor().execute("SET lock_timeout = '1s'")
            connection.commit()

            def locked() -> bool:
                connection.rollback()
                schema = self._fleet.settings["schema"]
                connection.cursor().execute(f"LOCK {schema}.parts IN SHARE MODE")
                return True

            self._require(locked, "The parts could not be locked.")
            self._catalogue.allow(600, 0)
            blocked = """SELECT count(*) FROM pg_stat_activity
                         WHERE wait_event_type = 'Lock' AND query LIKE 'EXECUTE upsert%'"""
            self._clock.wait(lambda: self._rig.ask(blocked), 30)
            self._sleep(0.3, 0.5)
            yield

    def _victim(self) -> Process:
        """One that is past its start-up, if there is any."""
        working = [worker for worker in self._fleet.workers if worker.has_worked()]
        choices = working or self._fleet.workers
        return choices[int(self._chance.random() * len(choices))]

    def _kill_workers(self) -> None:
        for worker in list(self._fleet.workers):
            self._fleet.kill_worker(worker)

    def _top_up(self) -> None:
        while len(self._fleet.workers) < _USUAL_WORKERS:
            self._fleet.add_worker()

    def _spare_broker(self) -> Broker:
        """Kafka itself promises nothing once two of three brokers are gone."""
        self._require(
            lambda: not self._brokers_down and holds(self._rig.replicated),
            "The brokers did not catch up with each other.",
        )
        return self._chance.choice(self._rig.cluster.brokers)

    def _count_as_down(self, seconds: float) -> None:
        """Until the others have noticed."""

        def done() -> None:
            self._brokers_down -= 1

        self._brokers_down += 1
        self._clock.later(seconds, done)

    def _pause(self, process: subprocess.Popen[bytes], seconds: float) -> None:
        process.send_signal(signal.SIGSTOP)
        self._clock.later(seconds, lambda: process.send_signal(signal.SIGCONT))

    def _sleep(self, least: float, most: float) -> None:
        time.sleep(self._chance.uniform(least, most))

    def _require(self, condition: Callable[[], object], otherwise: str) -> None:
        if not self._clock.wait(condition, 300):
            raise TimeoutError(otherwise)
