import threading
from concurrent.futures import CancelledError

import pytest

from partwise.models.training.crew import crew


def test_an_interrupt_stops_a_job_that_would_never_end():
    started = threading.Event()

    def endless(report):
        while True:
            report("fitting", 0, 1)

    with pytest.raises(KeyboardInterrupt), crew(lambda *_: started.set()) as (threads, report):
        job = threads.submit(endless, report)
        started.wait()
        raise KeyboardInterrupt
    assert isinstance(job.exception(), CancelledError)
