"""numba picks its simulator when it is imported, so this file also runs as a script."""

import importlib.util
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.model import ranked
from partwise.models.classifier.weights import SIGNALS
from partwise.models.kernels import inlined
from partwise.models.training import cuda
from partwise.models.training.fitting import on_cpu
from partwise.models.training.labelled import check_labelled, find_labels
from partwise.models.training.trainer import Learner
from partwise.models.training.update import Scratch, scratch_layout, update_by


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
    return np.concatenate(kept), accuracy(weights, learner, unseen)


def accuracy(weights, learner, parts):
    plain = np.zeros((2, SIGNALS), np.float32)
    predicted = ranked(parts, (), weights, plain, learner.tree).predicted
    return float(np.mean(predicted == find_labels(parts["category"], learner.labelled.taxonomy)))


def gap(weights, expected):
    return float(np.linalg.norm(weights - expected) / np.linalg.norm(expected))


def simulated_update(team, meet):
    """The simulator wraps its arrays, which compiled code cannot read, and is slow to meet."""
    update = inlined(update_by(team, inlined(lambda: None)))

    def unwrapped(value):
        if isinstance(value, tuple):
            return type(value)(*map(unwrapped, value))
        return value if np.isscalar(value) else np.asarray(value)

    return lambda rows, row, seed, *rest: update(
        unwrapped(rows), row, np.uint64(seed), *map(unwrapped, rest)
    )


def simulate():
    cuda.TEAM, cuda.update_by = 1, simulated_update
    expected, cpu_accuracy = fitted(on_cpu, 600)
    _, gpu_accuracy = fitted(cuda.find_gpu(), 600)
    cuda.MOST_IN_FLIGHT = 1
    in_order, _ = fitted(cuda.find_gpu(), 600)
    return {"cpu": cpu_accuracy, "gpu": gpu_accuracy, "gap": gap(in_order, expected)}


def by_three_threads(rows, model, steps):
    scratch = Scratch(*(np.empty(*array) for array in scratch_layout(rows, model)))
    update = update_by(3, threading.Barrier(3, timeout=120).wait)

    def learn(step, member):
        for row, seed in zip(step.order, step.seeds, strict=True):
            update(rows, row, seed, step.rate, model, scratch, member)

    with ThreadPoolExecutor(3) as team:
        for step in steps:
            list(team.map(learn, [step] * 3, range(3)))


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


def test_a_team_learns_what_one_thread_does():
    assert gap(fitted(by_three_threads, 200)[0], fitted(on_cpu, 200)[0]) < 0.01


@pytest.mark.skipif(not numba.cuda.is_available(), reason="needs a GPU")
def test_a_real_gpu_learns_what_the_cpu_does(monkeypatch):
    _, on_gpu = fitted(cuda.find_gpu(), 20_000)
    assert on_gpu == pytest.approx(fitted(on_cpu, 20_000)[1], abs=0.01)
    monkeypatch.setattr(cuda, "MOST_IN_FLIGHT", 1)
    in_order, _ = fitted(cuda.find_gpu(), 600)
    assert gap(in_order, fitted(on_cpu, 600)[0]) < 0.1


@pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="needs the cuda extra")
def test_the_kernel_compiles_for_a_real_gpu(monkeypatch):
    # Nested functions are compiled for the current device, which has only to name its kind.
    turing = SimpleNamespace(compute_capability=(7, 5))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: turing)

    class Captured(Exception):
        pass

    def capture(rows, model, steps):
        step = next(iter(steps))
        room = tuple(np.empty((2, 2), kind) for _, kind in scratch_layout(rows, model))
        raise Captured(tuple(rows), step[:2], (0, 1), step.rate, tuple(model), room)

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
    assert all(1 <= teams <= most for _, _, teams in runs)


if __name__ == "__main__":
    print(json.dumps(simulate()))
