"""Runs whenever Python starts in the image, so that the build's kernels suit other machines.

numba compiles for the exact processor, and any other model would compile everything again.
x86-64-v3 suits all that have AVX2. On the rest, numba still chooses.
"""

import os
from pathlib import Path

with Path("/proc/cpuinfo").open() as lines:
    if any("avx2" in line.split() for line in lines):
        os.environ.setdefault("NUMBA_CPU_NAME", "x86-64-v3")
        os.environ.setdefault("NUMBA_CPU_FEATURES", "")
