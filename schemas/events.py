"""The messages on each topic. Their JSON Schemas are generated from these types."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

MAX_EVENT_BYTES = 200_000
"""Low enough that a review request or dead letter quoting the event fits Kafka's 1 MB."""
MAX_MESSAGE_BYTES = 2**20
"""For a message that wraps its part, as a change event does with the row before and after."""
MAX_NESTING = 32
MAX_ID_LENGTH = 256
"""For `id` and `source` each. Together they always fit a Postgres index entry."""

SOURCE_HEADER = "source"
KEY_SCHEMA_HEADER = "__key_schema_id"
VALUE_SCHEMA_HEADER = "__value_schema_id"
HEADERS = (SOURCE_HEADER, KEY_SCHEMA_HEADER, VALUE_SCHEMA_HEADER)
"""All that partwise reads."""

Cause = Literal[
    "empty",
    "too_large",
    "not_json",
    "not_an_object",
    "too_deep",
    "bad_id",
    "bad_field",
    "no_text",
    "unknown_schema",
    "not_avro",
    "unavailable_value",
    "truncate",
]
Probability = Annotated[float, Meta(ge=0, le=1)]
Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
Remark = Annotated[str, Meta(max_length=4_000)]
Answer = Literal["category", "parent_only", "not_enough_information", "new_category", "undo"]


class PartEvent(msgspec.Struct, frozen=True):
    """A new or changed part, keyed by id. It needs some text, and further fields are kept."""

    id: Id | int
    source: Annotated[str, Meta(max_length=MAX_ID_LENGTH)] | None = None
    description: str | list[str] | None = None
    mpn: str | int | None = None
    manufacturer: str | None = None


class Part(msgspec.Struct, frozen=True, gc=False):
    """A part as stored. Several descriptions are joined by line breaks."""

    source: str
    id: str
    description: str | None = None
    mpn: str | None = None
    manufacturer: str | None = None
    fields: dict[str, Any] = {}


Key = tuple[str, str]
"""A part's source and id."""


class Candidate(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A category to offer. Audits leave out the probability."""

    category: str
    category_id: str
    probability: Probability | None = None


class ReviewRequest(msgspec.Struct, frozen=True, omit_defaults=True):
    """A question for a person, keyed by review_id. A tombstone withdraws it."""

    review_id: str
    kind: Literal["uncertain", "audit"]
    part: Part
    candidates: list[Candidate]
    reason: str | None = None
    accepted: Annotated[str, Meta(description="The accepted parent; empty if none.")] | None = None
    probabilities: (
        Annotated[list[Probability], Meta(description="Of each level of the first candidate.")]
        | None
    ) = None
    model_version: str | None = None


class Verdict(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A person's answer to one review request, keyed by review_id."""

    review_id: Id
    category: Annotated[Remark, Meta(description="A path, `A > B > C`, or an id.")] | None = None
    reviewer: Id
    verdict_id: Annotated[Id, Meta(description="Unique; a repeat changes nothing.")] | None = None
    answer: Annotated[Answer, Meta(description="Needed only without a category.")] | None = None
    note: Annotated[Remark, Meta(description="Such as the name of a missing category.")] | None = (
        None
    )
    group_id: Annotated[Id, Meta(description="Shared by one answer to many parts.")] | None = None
    undoes: Annotated[Id, Meta(description="For an undo, the verdict_id to cancel.")] | None = None


class Origin(msgspec.Struct, frozen=True):
    """Where an event was read."""

    topic: str
    topic_id: str
    partition: int
    offset: int
    timestamp_ms: int


class DeadLetter(msgspec.Struct, frozen=True):
    """An event that could not be read, keyed by dead_id, which its repeats share."""

    dead_id: str
    cause: Cause
    detail: str
    origin: Origin
    preview: Annotated[str, Meta(description="The start of the value, as text.")]
    key: bytes | None
    value: bytes | None
    headers: Annotated[dict[str, bytes], Meta(description="Those that partwise reads.")]
    truncated: Annotated[bool, Meta(description="If so, the whole event is at its origin.")]


def json_schemas() -> dict[str, dict[str, Any]]:
    """The JSON Schema of each topic's values, by the topic's default name."""
    types = {
        "parts.new": PartEvent,
        "parts.review": ReviewRequest,
        "parts.verdicts": Verdict,
        "parts.dead": DeadLetter,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {topic: dialect | msgspec.json.schema(kind) for topic, kind in types.items()}
