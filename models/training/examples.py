"""Training rows as arrays of feature numbers, made once and shared by every fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from partwise.models.classifier.features import columns_for, extract, scan_parts
from partwise.models.text.keys import MISSING, KeyTable


@dataclass(frozen=True)
class Examples:
    """Laid out like `Features`, with each key replaced by its position in `keys`."""

    keys: NDArray[np.uint64]
    features: NDArray[np.int32]
    tokens: NDArray[np.uint8]
    starts: NDArray[np.int64]
    columns: int
    truth: NDArray[np.int32]
    makers: NDArray[np.int64]
    """One per real row. The made-up rows come after those."""

    @classmethod
    def of(
        cls,
        parts: pa.Table,
        truth: NDArray[np.int32],
        fields: Sequence[str],
        makers: NDArray[np.int64],
    ) -> "Examples":
        table = KeyTable()
        features, tokens, starts = [], [], [np.zeros(1, np.int64)]
        for chunk in scan_parts(parts, fields):
            extracted = extract(chunk)
            features.append(table.add(extracted.keys))
            tokens.append(extracted.tokens.astype(np.uint8))
            starts.append(extracted.starts[1:] + starts[-1][-1])
        joined = np.concatenate(features)
        # Past the table's capacity, new features share one position that is never given weights.
        joined[joined == MISSING] = len(table)
        columns = len(columns_for(fields))
        return cls(
            table.keys,
            joined,
            np.concatenate(tokens),
            np.concatenate(starts),
            columns,
            truth,
            makers,
        )
