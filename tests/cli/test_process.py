"""What only a process of its own can show."""

import os
import signal
import subprocess
import sys

import pytest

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
def test_ctrl_c_ends_an_endless_run(tmp_path):
    program = """
import signal, sys
from mark1.cli import main
from mark1.hardware.trainer import Training
signal.signal(signal.SIGINT, signal.default_int_handler)
finish = Training.finish
Training.finish = lambda run, _: finish(run, lambda _: print(flush=True))
main("train letters --cards 9 --procedure forced --epochs 99999999 --out m.mark1".split())
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert err.startswith("Interrupted")
    assert (tmp_path / "m.mark1").exists()
