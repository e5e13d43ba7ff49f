"""fastText's side of the speed benchmarks, each job a process of its own."""

import argparse
import gc
import json
import time
from pathlib import Path

import fasttext
import pyarrow as pa
import pyarrow.parquet as pq

from peers.cleaning import lines
from peers.datasets import ELECTRONICS
from peers.fast_text import predict, train

_INPUTS = list(ELECTRONICS.inputs)
_BATCH_ROWS = 10_000


def train_model(model: Path, parts: Path, settings: str) -> None:
    rows = pq.read_table(parts)
    trained = train(rows.select(_INPUTS), ELECTRONICS.labels(rows), json.loads(settings))
    unfinished = model.with_suffix(".unfinished")
    trained.save_model(str(unfinished))
    unfinished.replace(model)


def time_predictions(model: Path, parts: Path, repeats: str) -> None:
    """Print the seconds of each pass of batch `predict` over lines that are already cleaned."""
    loaded = fasttext.load_model(str(model))
    cleaned = lines(pq.read_table(parts, columns=_INPUTS))
    batches = [cleaned[at : at + _BATCH_ROWS] for at in range(0, len(cleaned), _BATCH_ROWS)]
    loaded.predict(batches[0])
    seconds = []
    for _ in range(int(repeats)):
        started = time.perf_counter()
        for batch in batches:
            loaded.predict(batch)
        seconds.append(time.perf_counter() - started)
    print(json.dumps(seconds))


def classify_file(model: Path, parts: Path, output: str) -> None:
    """Copy a Parquet file, adding `predicted` and `confidence`."""
    loaded = fasttext.load_model(str(model))
    source = pq.ParquetFile(parts)
    added = [pa.field("predicted", pa.string()), pa.field("confidence", pa.float64())]
    schema = pa.schema([*source.schema_arrow, *added])
    with pq.ParquetWriter(output, schema) as writer:
        for batch in source.iter_batches():
            answers = predict(loaded, batch.select(_INPUTS))
            writer.write(pa.record_batch([*batch.columns, *answers], schema=schema))


JOBS = {"train": train_model, "time": time_predictions, "classify": classify_file}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("model", type=Path)
    parser.add_argument("parts", type=Path)
    parser.add_argument("detail", help="train: settings as JSON; time: repeats; classify: output")
    arguments = parser.parse_args()
    # `predict` returns two small objects a row, and collecting them would only slow it down.
    gc.disable()
    JOBS[arguments.job](arguments.model, arguments.parts, arguments.detail)


if __name__ == "__main__":
    main()
