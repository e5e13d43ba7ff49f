"""Which of two events about a part is the newer, for Python and for Postgres."""

from typing import NamedTuple
from uuid import UUID


class Position(NamedTuple):
    topic: UUID
    partition: int
    offset: int
    time_ms: int

    def follows(self, other: "Position") -> bool:
        """Offsets order a partition, and time the rest. Equal times go by topic and partition."""
        if self[:2] == other[:2]:
            return self.offset > other.offset
        return (self.time_ms, *self[:2]) > (other.time_ms, *other[:2])


def follows(one: str, other: str) -> str:
    """`Position.follows` as SQL, for two rows that have the position columns of `parts`."""
    here, there = (f"{row}.event_topic, {row}.event_partition" for row in (one, other))
    return f"""CASE WHEN ({here}) = ({there}) THEN {one}.event_offset > {other}.event_offset
                    ELSE ({one}.event_time_ms, {here}) > ({other}.event_time_ms, {there}) END"""
