"""numba picks its simulator when it is imported, so this file also runs as a script."""

import importlib.util
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.training import cuda
from partwise.models.training.fitting import on_cpu
from partwise.models.training.labelled import check_labelled, find_labels
from partwise.models.training.trainer import Learner


def fitted(device, rows):
    """The weights that `device` learns, and its share of right answers on other parts."""
    labelled = check_labelled(synthetic_catalogue(rows, seed=0), None)
    kept = []

    def watched(rows, model, steps):
        device(rows, model, steps)
        kept.append(model.weights)

    learner = Learner(labelled, watched)
    weights = learner.fit(np.arange(rows), "", lambda *_: None)
    unseen = synthetic_catalogue(1_000, seed=1)
    return kept[0], accuracy(weights, learner, unseen)


def accuracy(weights, learner, parts):
    from partwise.models.classifier.model import ranked
    from partwise.models.classifier.weights import SIGNALS

    plain = np.zeros((2, SIGNALS), np.float32)
    predicted = ranked(parts, (), weights, plain, learner.tree).predicted
    return float(np.mean(predicted == find_labels(parts["category"], learner.labelled.taxonomy)))


def simulate():
    expected, cpu_accuracy = fitted(on_cpu, 600)
    _, gpu_accuracy = fitted(cuda.find_gpu(), 600)
    cuda.MOST_IN_FLIGHT = 1
    in_order, _ = fitted(cuda.find_gpu(), 600)
    gap = np.linalg.norm(in_order - expected) / np.linalg.norm(expected)
    return {"cpu": cpu_accuracy, "gpu": gpu_accuracy, "gap": float(gap)}


def run_script(arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_the_simulated_gpu_learns_what_the_cpu_does():
    ran = run_script([__file__], NUMBA_ENABLE_CUDASIM="1")
    assert ran.returncode == 0, ran.stderr
    result = json.loads(ran.stdout)
    assert result["gap"] < 0.01
    assert result["cpu"] > 0.8
    assert result["gpu"] == pytest.approx(result["cpu"], abs=0.02)


@pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="needs the cuda extra")
def test_the_kernel_compiles_for_a_real_gpu(monkeypatch):
    # Nested functions are compiled for the current device, which has only to name its kind.
    turing = SimpleNamespace(compute_capability=(7, 5))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: turing)

    class Captured(Exception):
        pass

    def capture(rows, model, steps):
        step = next(iter(steps))
        room = tuple(np.empty((2, 2), kind) for kind in ("i4", "f4", "f4", "i4"))
        raise Captured(tuple(rows), step.order, (0, 1, step.seed), step.rate, tuple(model), room)

    with pytest.raises(Captured) as captured:
        fitted(capture, 200)
    signature = numba.void(*map(numba.typeof, captured.value.args))
    ptx, _ = numba.cuda.compile_ptx(cuda.kernel_source(), signature, fastmath=True, cc=(7, 5))
    assert ".entry" in ptx
    assert "st.global.f32" in ptx


@given(st.integers(0, 10**7), st.integers(0, 50_000), st.integers(1, cuda.MOST_IN_FLIGHT))
def test_launches_cover_each_place_once_within_the_scratch_space(seen, rows, most):
    runs = list(cuda.launches(seen, rows, most))
    assert [place for first, end, _ in runs for place in range(first, end)] == list(range(rows))
    assert all(1 <= threads <= most for _, _, threads in runs)


if __name__ == "__main__":
    print(json.dumps(simulate()))
