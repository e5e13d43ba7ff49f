"""The worker a careful team would write with fastText, gensim and `execute_values`.

It fills partwise's own tables, with the same order rule and the same three commit steps. It does
less than partwise: no levels, deletes, withdrawals, dead letters or metrics.
"""

import argparse
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import fasttext
import numpy as np
import psycopg2
import pyarrow.parquet as pq
from confluent_kafka import Consumer, Producer
from gensim.models import KeyedVectors, Word2Vec
from peers.cleaning import lines, plain_words
from peers.datasets import ELECTRONICS
from peers.fast_text import train
from psycopg2.extras import execute_values

BATCH = 5_000
DIMENSIONS = 64
THRESHOLD = 0.3
_TEXT = ("description", "mpn", "manufacturer")
_VECTOR = "[" + ",".join(["%.4f"] * DIMENSIONS) + "]"
_COLUMNS = """event_offset event_time_ms event_topic event_partition confidence status description
    mpn manufacturer fields predicted_id accepted_id model_version vector""".split()  # noqa: SIM905
_UPSERT = f"""
    INSERT INTO parts AS p (source, id, {", ".join(_COLUMNS)}) VALUES %s
    ON CONFLICT (source, id) DO UPDATE SET {", ".join(f"{c} = excluded.{c}" for c in _COLUMNS)}
    WHERE CASE WHEN p.event_partition = excluded.event_partition
               THEN excluded.event_offset > p.event_offset
               ELSE excluded.event_time_ms > p.event_time_ms END"""
_REQUESTS = """INSERT INTO requests (review_id, kind, unsent, source, id, description, mpn,
    manufacturer, model_version, message) VALUES %s ON CONFLICT DO NOTHING"""
_OFFSETS = """INSERT INTO offsets VALUES %s
    ON CONFLICT (topic, partition) DO UPDATE SET next_offset = excluded.next_offset"""
_TOPIC_ID = "0" * 32

Event = tuple[bytes, int, int, int]
"""Value, partition, offset, and timestamp in milliseconds."""


class Pipeline:
    def __init__(self, job: dict[str, str]) -> None:
        models = Path(job["models"])
        self.classifier = fasttext.load_model(str(models / "classifier.bin"))
        self.words = KeyedVectors.load(str(models / "words.kv"))
        self.connection = psycopg2.connect(
            job["database_url"], options=f"-c search_path={job['name']},public"
        )
        self.producer = Producer({"bootstrap.servers": job["kafka"], "enable.idempotence": True})
        self.review_topic = f"{job['name']}.review"
        self.category_ids = {
            label: hashlib.md5(label.encode()).hexdigest()[:12] for label in self.classifier.labels
        }

    def process(self, events: Iterable[Event]) -> None:
        newest, offsets = {}, {}
        for value, partition, offset, time_ms in events:
            part = json.loads(value)
            newest[part.pop("source", ""), part.pop("id")] = (part, partition, offset, time_ms)
            offsets[partition] = offset + 1
        keys = sorted(newest)
        texts = [[newest[key][0].pop(name, None) for name in _TEXT] for key in keys]
        cleaned = [plain_words(" ".join(filter(None, text))) for text in texts]
        labels, probabilities = self.classifier.predict(cleaned)

        rows, requests = [], []
        for key, text, label, probability, vector in zip(
            keys, texts, labels, probabilities, self.embed(cleaned), strict=True
        ):
            fields, partition, offset, time_ms = newest[key]
            confidence, category = float(probability[0]), self.category_ids[label[0]]
            sure = confidence >= THRESHOLD
            position = (offset, time_ms, _TOPIC_ID, partition)
            kept = json.dumps(fields) if fields else None
            decision = (category, category if sure else None, "peer", vector)
            rows.append((*key, *position, confidence, 0 if sure else 2, *text, kept, *decision))
            if not sure:
                message = json.dumps({"id": key, "text": text, "best": label[0], "p": confidence})
                review_id = hashlib.md5(message.encode()).hexdigest()
                requests.append((review_id, "uncertain", False, *key, *text, "peer", message))

        with self.connection, self.connection.cursor() as cursor:
            execute_values(cursor, _UPSERT, rows, page_size=1_000)
            execute_values(cursor, _REQUESTS, requests, page_size=1_000)
            execute_values(cursor, _OFFSETS, [(_TOPIC_ID, *each) for each in offsets.items()])
        for request in requests:
            self.producer.produce(self.review_topic, request[-1], request[0])
        self.producer.flush()

    def embed(self, cleaned: list[str]) -> list[str | None]:
        """Mean word vectors for the whole batch, much faster than `get_mean_vector` per part."""
        index = self.words.key_to_index
        known = [[index[word] for word in line.split() if word in index] for line in cleaned]
        starts = np.cumsum([0] + [len(row) or 1 for row in known[:-1]])
        flat = [word for row in known for word in row or [0]]
        sums = np.add.reduceat(self.words.vectors[flat], starts)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        pairs = zip(sums.tolist(), known, strict=True)
        return [_VECTOR % tuple(vector) if row else None for vector, row in pairs]


def train_models(job: dict[str, str]) -> None:
    """fastText in its fastest mode: hierarchical softmax over single words."""
    models = Path(job["models"])
    rows = pq.read_table(job["train"])
    inputs = rows.select(list(_TEXT))
    sentences = [line.split() for line in lines(inputs)]
    Word2Vec(sentences, vector_size=DIMENSIONS, epochs=1).wv.save(str(models / "words.kv"))
    settings = {"loss": "hs", "dim": DIMENSIONS, "epoch": 10, "lr": 1.0}
    train(inputs, ELECTRONICS.labels(rows), settings).save_model(str(models / "classifier.bin"))


def run_on_confluent(job: dict[str, str]) -> None:
    pipeline = Pipeline(job)
    consumer = Consumer(
        {
            "bootstrap.servers": job["kafka"],
            "group.id": job["name"],
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
            "fetch.queue.backoff.ms": 10,
        }
    )
    consumer.subscribe([job["topic"]])
    while True:
        messages = [m for m in consumer.consume(BATCH, float(job["wait"])) if not m.error()]
        if messages:
            pipeline.process(
                (m.value(), m.partition(), m.offset(), m.timestamp()[1]) for m in messages
            )
            consumer.commit()


def run_on_faust(job: dict[str, str]) -> None:
    import faust

    pipeline = Pipeline(job)
    app = faust.App(
        job["name"],
        broker=f"kafka://{job['kafka']}",
        web_enabled=False,
        datadir=str(Path(job["models"], "faust")),
        topic_disable_leader=True,
        topic_allow_declare=False,
        stream_buffer_maxsize=4 * BATCH,
        broker_max_poll_records=BATCH,
    )

    @app.agent(app.topic(job["topic"], key_serializer="raw", value_serializer="raw"))
    async def classify(stream):
        async for events in stream.take_events(BATCH, within=float(job["wait"])):
            pipeline.process(
                (e.value, e.message.partition, e.message.offset, round(e.message.timestamp * 1000))
                for e in events
            )

    faust.Worker(app, loglevel="WARNING", quiet=True).execute_from_commandline()


JOBS = {"train": train_models, "confluent": run_on_confluent, "faust": run_on_faust}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("settings", type=json.loads)
    arguments = parser.parse_args()
    JOBS[arguments.job](arguments.settings)
