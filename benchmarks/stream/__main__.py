"""Runs `measure.py` beside a throwaway Apache Kafka broker."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from stream.measure import main, parse_arguments
from stream.rig import restart_beside_kafka

arguments = parse_arguments()
restart_beside_kafka()
main(arguments)
