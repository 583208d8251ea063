"""The same result on any processor, any number of threads, after a fork, and with no compiler."""

import hashlib
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings

import mark1
from mark1.hardware import rule
from mark1.hardware.compiled import partner
from mark1.threads import in_parallel
from tests.cards import blots, machines, running

ROOT = Path(__file__).parents[2]


def fingerprint(_=None):
    retinas, labels = blots("ABCDE", 1600)
    digest = hashlib.sha256()
    for options in {"response": "independent"}, {"system": "gamma", "decay": 1e-3, "shake": 1}:
        machine = mark1.Machine("ABCDE", "wide", a_units=2100, **options)
        report = machine.train(retinas, labels, epochs=2)
        digest.update(machine.weights.tobytes())
        digest.update(repr((report.history, machine.predict(retinas))).encode())
    return digest.hexdigest()


@pytest.fixture(scope="module")
def expected():
    return fingerprint()


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_any_thread_count(expected, monkeypatch, threads):
    monkeypatch.setattr("mark1.threads.threads", lambda: threads)
    assert fingerprint() == expected


def printed(program, folder=ROOT, **environment):
    environment = os.environ | {"PYTHONPATH": str(folder)} | environment
    return subprocess.check_output(
        [sys.executable, "-c", program], env=environment, cwd=folder, text=True
    ).strip()


@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_DISABLE_JIT": "1"}])
def test_with_no_modern_instructions_and_with_no_compiler(expected, setting):
    program = "from tests.hardware.test_compiled import fingerprint; print(fingerprint())"
    assert printed(program, **setting) == expected


@settings(max_examples=60)
@given(machines(faults=True))
def test_the_plain_and_the_compiled_forms_agree(machine):
    retinas, labels = blots(machine.classes, 20)
    retinas[3], results = False, []
    for form in "plain", "compiled":
        with running(form):
            twin = machine.copy()
            shown = twin.training(retinas, labels, epochs=2).advance(40)
            results.append([*shown, twin.weights, *twin.read(retinas), twin.activations(retinas)])
    assert all(map(np.array_equal, *results))


def test_more_a_units_than_16_bits_can_number():
    retinas, labels = blots("AB", 4)
    machine = mark1.Machine("AB", "wide", a_units=2**16 + 1)
    with running("compiled"):
        machine.train(retinas, labels, epochs=1)
        assert np.array_equal(
            machine.read(retinas).sums, machine.activations(retinas) @ machine.weights.T
        )
    assert machine.weights[:, -1].any() == machine.activations(retinas)[:, -1].any()


def test_a_few_cards_need_no_compiler():
    program = """
import sys; sys.modules["numba"] = None
import mark1
machine = mark1.Machine("AE", shake=1)
retinas = machine.see("assets/drawings/E.png")
machine.train(retinas, ["E"])
print(machine.predict(retinas))
"""
    assert printed(program) == "['E']"


def test_an_edit_to_a_primitive_leaves_no_stale_cache(tmp_path):
    shutil.copytree(
        ROOT / "mark1", tmp_path / "mark1", ignore=shutil.ignore_patterns("*.nb?", "fonts")
    )
    program = """
import numpy as np
from mark1.hardware.shake import shaken
print(shaken(np.ones((99, 400), bool), 0, 0, 0).sum())
"""
    assert printed(program, tmp_path) == "39600"
    simd = tmp_path / "mark1/hardware/compiled/simd.py"
    simd.write_text(simd.read_text("utf-8").replace('"gt": ">"', '"gt": "<"'), "utf-8")
    assert printed(program, tmp_path) == "0"


def test_the_training_loop_counts_no_references(monkeypatch):
    """If numba's counting crept back in, nothing would be wrong but the speed."""
    fresh = numba.njit(rule.learn.plain, error_model="numpy")
    mark1.Machine("AB").train(*blots("AB", 99), epochs=1)
    monkeypatch.setattr(rule.learn, "plainly_if", lambda _: fresh)
    mark1.Machine("AB").train(*blots("AB", 99), epochs=1)
    (code,) = fresh.inspect_llvm().values()
    body = re.search(r"^define [^\n]*learn.*?^}", code, re.S | re.M)[0]
    assert "llvm.prefetch" in body
    assert "NRT_incref" not in body


@pytest.mark.parametrize("when", ["before", "beside", "never"])
def test_a_partner_changes_nothing_whenever_it_runs(monkeypatch, when):
    def start(work, *arguments):
        started.append(when)
        if when == "beside":
            return in_background(work, *arguments)
        if when == "before":
            work(*arguments)
        return Future()

    retinas, labels = blots("ABC", 3000)
    labels[::50] = "A" * 60  # so that corrections go on
    alone, paired = (mark1.Machine("ABC", "wide", a_units=6000, margin=0) for _ in range(2))
    monkeypatch.setattr(partner, "threads", lambda: 1)
    history = alone.train(retinas, labels, epochs=4).history
    started, in_background = [], partner.in_background
    monkeypatch.setattr(partner, "threads", lambda: 2)
    monkeypatch.setattr(partner, "in_background", start)
    assert paired.train(retinas, labels, epochs=4).history == history
    assert np.array_equal(paired.weights, alone.weights)
    assert started
    assert history[-1].corrections


def test_several_python_threads(expected):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fingerprint, range(4))) == {expected}


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers(expected):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(fingerprint, range(2)).get(120) == [expected] * 2


def test_jobs_keep_their_order_may_nest_and_report_the_first_failure():
    def row(number):
        return in_parallel(lambda factor: number * factor, range(3))

    assert in_parallel(row, range(50)) == [[0, n, 2 * n] for n in range(50)]
    with pytest.raises(KeyError, match="7"):
        in_parallel(dict.fromkeys(range(7)).__getitem__, range(50))
