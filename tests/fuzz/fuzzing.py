"""Feeds a parser damaged input, under caps on memory and processor time.

    python tests/fuzz/fuzzing.py events|files|queries [SEED [CASES]]

Any input must be read or refused. Each bomb, which is small but stands for far more, must be
refused. The input that was being read when the run failed is left in the folder that it names.
"""

import faulthandler
import importlib
import random
import resource
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from partwise.schemas.errors import InputError

MOST_SECONDS = 10
MOST_MEGABYTES = 1_000
_BACKSTOP_BYTES = 6_000_000_000


def damaged(data, pieces, draw):
    """`data` after a few edits, some of which put in one of the format's `pieces`."""
    data = bytearray(data)
    for _ in range(draw.choice([1, 1, 1, 2, 3, 8])):
        start = draw.randint(0, len(data))
        end = start + draw.choice([0, 1, 1, 1, 2, 4, 16, 200])
        data[start:end] = draw.choice(
            [
                b"",
                draw.randbytes(end - start),
                bytes(byte ^ 1 << draw.randrange(8) for byte in data[start:end]),
                data[start:end] * draw.choice([2, 3, 40]),
                draw.choice(pieces),
                draw.choice(pieces),
            ]
        )
    return bytes(data)


def main(name, seed="0", cases="1000"):
    resource.setrlimit(resource.RLIMIT_DATA, (_BACKSTOP_BYTES, _BACKSTOP_BYTES))
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, chain=True)
    folder = Path(tempfile.mkdtemp(prefix="partwise-fuzz-"))
    print(f"The current input is in {folder}", flush=True)
    target = importlib.import_module(f"{name}_target").Target(folder)

    def outcome(case):
        (folder / "input").write_text(ascii(case)[:1_000_000])
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            target.read(case)
        except InputError as error:
            assert str(error).encode(), "A refusal must say why, in text that can be printed."
            return "refused"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            assert _peak_megabytes() < MOST_MEGABYTES, f"It took {_peak_megabytes()} MB."
        return "read"

    for bomb, case in target.bombs():
        assert outcome(case) == "refused", f"The bomb {bomb!r} was read."
    draw = random.Random(int(seed))
    outcomes = Counter(outcome(target.case(draw)) for _ in range(int(cases)))
    assert len(outcomes) == 2, f"The inputs are all alike: {outcomes}"
    print(f"{outcomes['read']} read, {outcomes['refused']} refused; {_peak_megabytes()} MB")
    shutil.rmtree(folder)


def _peak_megabytes():
    # getrusage would also count what the parent process held when it forked.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1000


if __name__ == "__main__":
    main(*sys.argv[1:])
