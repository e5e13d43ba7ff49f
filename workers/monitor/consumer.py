"""Faust's consumer, with the two changes that it has no settings for."""

from collections.abc import Mapping
from typing import Any

from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread, Consumer
from faust.types import TP


class _CommittedOnly(AIOKafkaConsumerThread):
    """Faust reads aborted transactions unless it also writes in transactions of its own."""

    def _create_worker_consumer(self, transport: Any) -> Any:
        consumer = super()._create_worker_consumer(transport)
        consumer._isolation_level = "read_committed"
        return consumer


class VerdictConsumer(Consumer):
    """Resumes, as a worker does, from the lower of the database's offset and the group's."""

    def __init__(self, *arguments: Any, stored: Mapping[int, int], **options: Any) -> None:
        self._stored = stored
        super().__init__(*arguments, **options)

    def _new_consumer_thread(self) -> AIOKafkaConsumerThread:
        return _CommittedOnly(self, loop=self.loop, beacon=self.beacon)

    async def seek_to_committed(self) -> Mapping[TP, int]:
        committed = await super().seek_to_committed()
        starts = {
            place: min(offset or 0, self._stored.get(place.partition, 0))
            for place, offset in committed.items()
        }
        await self.seek_wait(starts)
        return starts
