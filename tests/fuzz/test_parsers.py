"""Each parser runs in a process of its own, so that the caps are its alone and a crash is seen."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("parser", "cases"), [("events", 5_000), ("files", 200), ("queries", 500)])
def test_damaged_input_is_read_or_refused_within_the_caps(parser, cases):
    command = [sys.executable, Path(__file__).with_name("fuzzing.py"), parser, "0", str(cases)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
