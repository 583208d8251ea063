"""The same result on any processor, any number of threads, after a fork, and with no compiler."""

import hashlib
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import mark1
from mark1.threads import in_parallel
from tests.cards import blots, machines, running

ROOT = Path(__file__).parents[1]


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
    program = "from tests.test_speed import fingerprint; print(fingerprint())"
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


@pytest.mark.parametrize("levels", [2, 4, 5])
@pytest.mark.parametrize("source_sets", ["shared", "disjoint"])
def test_leaking_wipers_add_nothing_to_the_sums_but_their_weights(levels, source_sets):
    retinas, labels = blots("ABC", 20)
    flaws = {"levels": levels, "decay": 0.01, "source_sets": source_sets}
    machine = mark1.Machine("ABC", "wide", a_units=100, travel=6, **flaws)
    with running("compiled"):
        machine.train(retinas, labels, epochs=1)
        sums = machine.read(retinas).sums
    assert np.array_equal(sums, machine.activations(retinas) @ machine.weights.T)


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


def test_a_few_cards_do_not_wait_for_what_is_still_to_be_compiled():
    program = """
import numpy as np, mark1
from mark1.accelerator import compiler
retinas, machine = np.ones((99, 20, 20), bool), mark1.Machine("AB", inhibitory=0)
machine.activations(retinas)
compiler._compile = None
machine.train(retinas[:1], ["B"])
print(machine.predict(retinas[:1]))
"""
    assert printed(program) == "['B']"


def test_without_the_compiler_nothing_needs_numba_or_a_thread():
    program = """
import sys, threading; sys.modules["numba"] = threading.Thread.start = None
import mark1
deck = mark1.load_deck("letters:AE", cards=40)
machine = mark1.Machine(deck.classes)
machine.train(machine.see(deck.pictures), deck.labels)
print(machine.predict(machine.see("assets/drawings/E.png")))
"""
    assert printed(program, NUMBA_DISABLE_JIT="1") == "['E']"


TRAINING = """
import numpy as np, mark1
machine = mark1.Machine("AB", "wide", a_units=9, inhibitory=0, procedure="forced")
machine.train(np.ones((99, 20, 20), bool), ["A"] * 99, epochs=1)
print(machine.weights[0, 0])
"""


def copy_of_the_package(folder, *left_out):
    ignored = shutil.ignore_patterns("*.nb?", "fonts", *left_out)
    return shutil.copytree(ROOT / "mark1", folder / "mark1", ignore=ignored)


def test_deleting_the_accelerator_costs_only_time(tmp_path):
    copy_of_the_package(tmp_path, "accelerator")
    assert printed(TRAINING, tmp_path) == "99.0"


def test_an_edit_to_the_plain_motors_takes_effect_at_once(tmp_path):
    motors = copy_of_the_package(tmp_path) / "hardware" / "potentiometers.py"
    assert printed(TRAINING, tmp_path) == "99.0"
    with motors.open("a") as file:
        file.write("def pulse(pots, a, r, push, *_): pots.positions[a, r] += 2 * push")
    assert printed(TRAINING, tmp_path) == "198.0"


def test_a_start_from_the_cache_gives_what_the_plain_code_gives():
    program = """
import numpy as np, mark1
flaws = dict(decay=0.01, levels=5, backlash=1, asymmetry=0.2, motor_noise=0.3, meter_noise=1)
machine = mark1.Machine("ABC", "wide", a_units=50, travel=8, shake=1, system="gamma", **flaws)
retinas = np.random.default_rng(0).random((99, 20, 20)) < 0.3
machine.train(retinas, "ABC" * 33, epochs=1)
print(machine.read(retinas).sums.tolist())
"""
    assert printed(program) == printed(program) == printed(program, NUMBA_DISABLE_JIT="1")


def test_a_damaged_cache_is_written_anew_and_an_unwritable_one_is_done_without(tmp_path):
    program = "import mark1; print(mark1.load_deck('letters:AE', cards=2).pictures.sum())"
    expected = printed(program, NUMBA_CACHE_DIR=str(tmp_path))
    for ending in "nbi", "nbc":
        (file,) = tmp_path.rglob(f"*.{ending}")
        file.write_bytes(b"")
        assert printed(program, NUMBA_CACHE_DIR=str(tmp_path)) == expected
        assert file.read_bytes()
    file.unlink()
    file.mkdir()
    assert printed(program, NUMBA_CACHE_DIR=str(tmp_path)) == expected


@pytest.mark.parametrize("classes", [8, 9, 17, 33, 1000])
@pytest.mark.parametrize("source_sets", ["shared", "disjoint"])
def test_any_number_of_classes_gives_what_the_plain_code_gives(classes, source_sets):
    retinas, labels = blots(range(classes), 40)
    results = []
    for form in "plain", "compiled":
        machine = mark1.Machine(range(classes), "wide", a_units=1000, source_sets=source_sets)
        with running(form):
            machine.train(retinas, labels, epochs=2)
            results.append([machine.weights, *machine.read(retinas)])
    assert all(map(np.array_equal, *results))


@pytest.mark.parametrize("settings", [{}, {"decay": 1e-4}, {"source_sets": "disjoint"}])
def test_a_large_machine_with_few_pulses_gives_what_the_plain_code_gives(settings):
    retinas, labels = blots("ABC", 300)
    labels[::20] = "A" * 15  # so that pulses go on, with calm stretches between them
    results = []
    for form in "plain", "compiled":
        machine = mark1.Machine("ABC", "wide", a_units=7000, margin=0, **settings)
        with running(form):
            history = machine.train(retinas, labels, epochs=2).history
            results.append([history, machine.weights, *machine.read(retinas)])
    assert 0 < history[-1].corrections < 100
    assert all(map(np.array_equal, *results))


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
