"""What only a process of its own can show."""

import os
import signal
import subprocess
import sys

import pytest

import mark1

WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split(",")))  # importing these now fails
from mark1.cli import main
main(sys.argv[2:])
"""


@pytest.mark.parametrize(
    ("missing", "line"),
    [
        ("numba,pygame,matplotlib,numpy", "--help"),
        ("pygame,matplotlib,sklearn,distributed,joblib", "train letters:AEOX --cards 5"),
        ("pygame,sklearn,distributed", "experiment"),
        ("pygame,sklearn,numba", "lesson gates --json"),
    ],
)
def test_commands_load_only_what_they_need(missing, line):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    arguments = [sys.executable, "-c", WITHOUT, missing, *line.split()]
    result = subprocess.run(arguments, capture_output=True, text=True, env=environment)
    assert result.returncode == 0, result.stderr
    assert result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_an_endless_run_and_keeps_what_was_learned(tmp_path, name):
    program = """
import signal, sys
from mark1.cli import main
from mark1.machine.trainer import Training
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
finish = Training.finish
Training.finish = lambda run, _: finish(run, lambda _: print(flush=True))
main("train letters --cards 9 --procedure forced --epochs 99999999 --out m.mark1".split())
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        _, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert err.startswith("Interrupted")
    assert (tmp_path / "m.mark1").exists()


def test_ctrl_c_during_the_last_save_keeps_the_training(command, monkeypatch):
    mark1.Machine("XY").save("m.mark1")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    status = command("train", "bars", "--out", "m.mark1").status
    signal.signal(signal.SIGINT, usual)
    assert status == 130
    assert mark1.Machine.load("m.mark1").presentations > 0


# Each of these is made to happen in the place of a command.
MOMENTS = {
    "importing": "signal.raise_signal(signal.SIGINT)",
    "turned into another error": """
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    raise ImportError from None
""",
    "in a finaliser": """
class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
Litter()
threading.Event().wait()
""",
    "while the compiler works": """
from mark1.accelerator import compiler
def compile_for_ever(*_):
    time.sleep(0.2)
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    threading.Event().wait()
compiler._compile = compile_for_ever
compiler.compiled(abs)(1)
""",
}


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_is_quiet_at_awkward_moments(moment):
    program = """
import signal, sys, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(name, *_):
        if name == "typer":
            exec(sys.argv[1], globals())
sys.meta_path.insert(0, Finder)
from mark1.cli import main
sys.argv.append("--version")
main()
"""
    arguments = [sys.executable, "-c", program, MOMENTS[moment]]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr) == (130, "", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
@pytest.mark.parametrize("line", ["--help", "lesson", "lesson --json"])
def test_a_closed_pipe_gets_one_line(line):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        arguments = [sys.executable, "-m", "mark1", *line.split()]
        result = subprocess.run(arguments, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr == "mark1: cannot write the output: Broken pipe\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_closed_pipe_on_both_streams_is_not_taken_for_a_failed_expectation(tmp_path):
    (tmp_path / "job.toml").write_text('[[stage]]\ntrain = "bars"\nat_least = { accuracy = 1 }')
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        arguments = [sys.executable, "-m", "mark1", "run", "job.toml"]
        result = subprocess.run(arguments, stdout=pipe, stderr=pipe, cwd=tmp_path)
    assert result.returncode == 2
    assert (tmp_path / "job-results/report.html").exists()


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    mark1.Machine(["É", "Ж"]).save(tmp_path / "m.mark1")
    arguments = [sys.executable, "-m", "mark1", "show", tmp_path / "m.mark1"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(arguments, capture_output=True, text=True, env=environment)
    assert r"\xc9, \u0416" in result.stdout
