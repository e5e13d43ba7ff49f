import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys, tempfile, threading
from partwise.cli.process import quick_process

with quick_process():
    scratch = tempfile.TemporaryDirectory(dir=".")
    threading.Timer(0.05, lambda: sys.stdout.write("late")).start()
    {ending}
"""


@pytest.mark.parametrize(
    ("ending", "status"), [("pass", 0), ("sys.exit(0)", 0), ("sys.exit(3)", 3), ("1 / 0", 1)]
)
def test_a_quick_end_keeps_the_status_the_output_and_the_clean_up(tmp_path, ending, status):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(ending=ending)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (status, "late", [])
