"""Numbers that stand for texts, so that arrays can group and compare them."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def text_codes(texts: pa.ChunkedArray) -> NDArray[np.int64]:
    """Numbers the distinct texts in order of appearance. A null is -1."""
    indices = [chunk.indices for chunk in texts.dictionary_encode().chunks]
    return pa.chunked_array(indices, pa.int32()).fill_null(-1).to_numpy().astype(np.int64)
