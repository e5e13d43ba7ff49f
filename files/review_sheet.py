"""The review queue as a spreadsheet, and the answers that come back in it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import pyarrow as pa

from partwise.files.named_rows import named_rows
from partwise.models.classifier.decisions import CANDIDATES
from partwise.schemas.events import ReviewRequest, Verdict
from partwise.schemas.parts import field_name

_CANDIDATES = [f"candidate_{place}" for place in range(1, CANDIDATES + 1)]
_COLUMNS = ["description", "mpn", "manufacturer", "fields", "answer", "note", *_CANDIDATES]
_SCHEMA = pa.schema(
    dict.fromkeys([*_COLUMNS, "parent", "kind", "source", "id", "review_id"], pa.string())
)


def sheet_rows(requests: Sequence[ReviewRequest]) -> pa.Table:
    rows = [
        msgspec.structs.asdict(each.part)
        | dict(zip(_CANDIDATES, (choice.category for choice in each.candidates), strict=False))
        | {
            "fields": msgspec.json.encode(each.part.fields).decode() if each.part.fields else None,
            "parent": each.accepted,
            "kind": each.kind,
            "review_id": each.review_id,
        }
        for each in requests
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def sheet_verdicts(path: Path, reviewer: str) -> Iterator[tuple[int, Verdict]]:
    """The row number and verdict of each row that has an answer."""
    for number, row in named_rows(path, ["review_id", "answer"], ["note", "parent", *_CANDIDATES]):
        if not (written := row["answer"]):
            continue
        note = row.get("note") or None
        verdict = Verdict(review_id=row["review_id"], reviewer=reviewer, note=note)
        changes: dict[str, str | None] = {"category": written}
        if place := re.fullmatch(rf"([1-{CANDIDATES}])(\.0)?", written):
            changes = {"answer": "category", "category": row.get(f"candidate_{place[1]}")}
        elif (answer := field_name(written)) == "parent_only":
            changes = {"answer": answer, "category": row.get("parent")}
        elif answer in ("not_enough_information", "new_category"):
            changes = {"answer": answer}
        yield number, msgspec.structs.replace(verdict, **changes)
