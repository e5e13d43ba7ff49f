"""Verdicts as they arrive on the topic: bytes with a time. Each is applied, or kept as refused."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.review.corrections import BATCH
from partwise.catalogue.review.verdicts import Outcome, Result, apply_verdicts
from partwise.schemas.events import Verdict
from partwise.store.postgres.database import Database
from partwise.store.postgres.refusals import Refusal, read_refusals, replace_refusals


class Message(NamedTuple):
    value: bytes
    time: datetime

    @property
    def id(self) -> str:
        """The same for a replay or a copy, and different when an answer is given afresh."""
        stamped = b"%.3f %s" % (self.time.timestamp(), self.value)
        return hashlib.blake2b(stamped, digest_size=16).hexdigest()


def apply_messages(cursor: Cursor, messages: Sequence[Message]) -> Counter[Outcome]:
    """Safe to repeat, whatever the messages hold."""
    results: dict[int, Result] = {}
    verdicts: dict[int, Verdict] = {}
    for place, message in enumerate(messages):
        try:
            verdict = msgspec.json.decode(message.value, type=Verdict)
            own_id = verdict.verdict_id or message.id
            verdicts[place] = msgspec.structs.replace(verdict, verdict_id=own_id)
        except (ValueError, RecursionError) as error:
            results[place] = Result(Outcome.INVALID, message.id, f"Not a verdict: {error}"[:300])
    times = [messages[place].time for place in verdicts]
    applied = apply_verdicts(cursor, list(verdicts.values()), decided_at=times)
    results.update(zip(verdicts, applied, strict=True))
    refused = (
        Refusal(messages[place].id, result.outcome, result.refusal, *messages[place])
        for place, result in results.items()
        if result.refusal
    )
    replace_refusals(cursor, [message.id for message in messages], refused)
    return Counter(result.outcome for result in results.values())


def retry_refused(database: Database) -> Counter[Outcome]:
    """Try each refused message again, as after adding the category that it names."""
    with database.transaction() as cursor:
        messages = [Message(each.value, each.decided_at) for each in read_refusals(cursor)]
    outcomes: Counter[Outcome] = Counter()
    for start in range(0, len(messages), BATCH):
        with database.transaction() as cursor:
            outcomes += apply_messages(cursor, messages[start : start + BATCH])
    return outcomes
