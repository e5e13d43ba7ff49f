"""Runs `measure.py` beside a throwaway Apache Kafka broker."""

import os
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(BENCHMARKS))

from stream.measure import main, parse_arguments  # noqa: E402

arguments = parse_arguments()
if "PARTWISE_TEST_KAFKA" not in os.environ:
    with_kafka = BENCHMARKS.parent / ".ci" / "with-kafka"
    os.execv(with_kafka, [with_kafka, sys.executable, *sys.argv])
main(arguments)
