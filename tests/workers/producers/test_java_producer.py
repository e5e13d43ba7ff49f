"""Bytes written by Kafka's own Java producer, read by the worker and by Faust."""

import json
import subprocess

from partwise.store.models import ModelStore
from partwise.workers.monitor.service import running_monitor

CODECS = ("none", "gzip", "snappy", "lz4", "zstd")
PADDING = "compressible " * 50


def test_every_codec_is_read_and_no_aborted_transaction(stream, desk, java):
    ways = {codec: (codec, "plain") for codec in CODECS}
    ways |= {"first": ("zstd", "abort"), "kept": ("zstd", "commit"), "last": ("zstd", "abort")}
    desk.put(*((f"asked {name}", desk.VAGUE) for name in ways))
    lines = [("zstd", "abort", stream.kafka.parts_topic, "none")]
    for name, way in ways.items():
        part = {"id": name, "description": "Ω hex nut", "padding": PADDING}
        lines.insert(-1, (*way, stream.kafka.parts_topic, name, json.dumps(part)))
        verdict = {"review_id": desk.open()[f"asked {name}"], "category": desk.FLAT}
        verdict |= {"reviewer": name, "note": PADDING}
        lines.insert(-1, (*way, stream.kafka.verdicts_topic, "k", json.dumps(verdict)))
    text = "\n".join(map("\t".join, lines))
    subprocess.run(java("Send.java", stream.kafka.servers), input=text.encode(), check=True)

    expected = {*CODECS, "kept"}
    stream.start()
    stream.settle()
    assert stream.ids("description = 'Ω hex nut'") == expected
    store = ModelStore(stream.model_store)
    with running_monitor(stream.kafka, stream.database, store, "127.0.0.1", 0):
        # This one follows the last aborted verdict, so by then that has been passed over.
        closing = {"review_id": desk.open()["asked last"], "category": desk.FLAT, "reviewer": "end"}
        stream.publisher.deliver(stream.kafka.verdicts_topic, [("k", json.dumps(closing), None)])
        stream.wait_for(lambda: stream.query("SELECT 1 FROM verdicts WHERE reviewer = 'end'"))
    assert {name for (name,) in stream.query("SELECT reviewer FROM verdicts")} == {*expected, "end"}
