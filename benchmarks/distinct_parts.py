"""Any number of realistic parts that never repeat, so that no cache of whole rows can help."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from peers.datasets import ELECTRONICS

_NUMBER = re.compile(r"[0-9]+")
_SERIES_LENGTH = 4


def distinct_parts_file(data: Path, work: Path, rows: int) -> Path:
    """A Parquet file of `rows` different parts, made on first use."""
    path = work / f"parts_{rows}.parquet"
    if not path.exists():
        parts = _distinct_parts(data, ("train", "dev", "dev_new_makers"), rows, seed=0)
        pq.write_table(parts.drop_columns("category"), path)
    texts = pq.read_table(path, columns=list(ELECTRONICS.inputs))
    distinct = pc.count_distinct(pc.binary_join_element_wise(*texts.columns, "\n")).as_py()
    assert distinct == len(texts) == rows, f"{path} has {distinct} different parts, not {rows}"
    return path


def unseen_parts(data: Path, work: Path, rows: int) -> pa.Table:
    """Labelled parts, drawn afresh from those that no model is trained on."""
    path = work / f"unseen_parts_{rows}.parquet"
    if not path.exists():
        pq.write_table(_distinct_parts(data, ("dev", "dev_new_makers"), rows, seed=1), path)
    return pq.read_table(path)


def _distinct_parts(data: Path, files: Sequence[str], rows: int, seed: int) -> pa.Table:
    """Siblings of real parts: one number changes in the description, one after the series."""
    real = pa.concat_tables(ELECTRONICS.read(data, file) for file in files)
    columns = [real[name].to_pylist() for name in (*ELECTRONICS.inputs, "category")]
    originals = list(zip(*columns, strict=True))
    chance = random.Random(seed)
    parts: dict[tuple[str, str, str], str] = {}
    while len(parts) < rows:
        description, mpn, manufacturer, category = chance.choice(originals)
        mpn = mpn[:_SERIES_LENGTH] + _vary_a_number(mpn[_SERIES_LENGTH:], chance)
        parts[_vary_a_number(description, chance), mpn, manufacturer] = category
    descriptions, mpns, manufacturers = zip(*parts, strict=True)
    ids = [f"P{number}" for number in range(rows)]
    texts = {"mpn": mpns, "manufacturer": manufacturers, "description": descriptions}
    return pa.table({"id": ids, **texts, "category": list(parts.values())})


def _vary_a_number(text: str, chance: random.Random) -> str:
    """Redraw the last one or two digits of one number in the text."""
    numbers = list(_NUMBER.finditer(text))
    if not numbers:
        return text
    start, end = chance.choice(numbers).span()
    digits = min(2, end - start)
    redrawn = chance.randrange(10 ** (digits - 1), 10**digits)
    return f"{text[: end - digits]}{redrawn}{text[end:]}"
