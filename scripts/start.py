"""Run mark1 from a checkout, with nothing installed but Python.

    python3 scripts/start.py                     open the panel
    python3 scripts/start.py tests               run the tests
    python3 scripts/start.py train letters:AEOX  or any other mark1 command

The first run makes a virtual environment in .venv and installs into it.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Install, unless that was done for this very pyproject.toml in this very folder."""
    stamp = VENV / ("installed" + target)
    recipe = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == recipe:
        return
    print(f"Setting up {VENV}. This takes a minute, once.", file=sys.stderr)
    steps = [
        [sys.executable, "-m", "venv", VENV],
        [PYTHON, "-m", "pip", "install", "--quiet", "--editable", target],
    ]
    for step in steps:
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Setting up failed, for the reason above.")
    stamp.write_bytes(recipe)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"mark1 needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if sys.argv[1:2] == ["tests"]:
        install(".[test]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "--numprocesses=auto", *sys.argv[2:]]
    else:
        install(".")
        command = [str(PYTHON), "-m", "mark1", *sys.argv[1:]]
    if os.name == "nt":  # where exec would hand the prompt back at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
