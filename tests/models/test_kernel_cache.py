"""Each case is a new process, since that is where a kernel is compiled or loaded."""

import os
import shutil
import subprocess
import sys

MODULE = """
from partwise.models.kernels import kernel

@kernel
def root(values):
    return values[0] ** 0.5
"""
PROGRAM = """
import sys, tempfile, numpy

def refuse(**_):
    raise PermissionError

if "read-only" in sys.argv:  # numba's test of a folder. Permissions would not stop root.
    tempfile.TemporaryFile = refuse
from roots import root
assert root(numpy.array([9.0])) == 3
print("compiled" if "numba.np.linalg" in sys.modules else "loaded")
"""


def test_a_kernel_is_compiled_once_also_where_nothing_can_be_written(tmp_path):
    (tmp_path / "roots.py").write_text(MODULE)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "user")

    def start(*arguments):
        command = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [start(), start(), start("read-only")] == ["compiled", "loaded", "loaded"]
    shutil.rmtree(tmp_path / "__pycache__")
    assert start("read-only") == "compiled"
    assert not list(tmp_path.rglob("*.nbc"))
