"""Run mark1 from a checkout, with nothing installed but Python.

    python3 scripts/start.py                     open the panel
    python3 scripts/start.py tests               run the tests
    python3 scripts/start.py train letters:AEOX  or any other mark1 command

The first run makes a virtual environment in .venv and installs into it. The environment is made
afresh if the Python that made it is gone.
"""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def check_python(version: tuple[int, int], platform: str) -> None:
    """Stop where numba has no wheel, since pip would compile for a long time and then fail."""
    if version < (3, 11):
        sys.exit(f"mark1 needs Python 3.11 or later, and this is {version[0]}.{version[1]}.")
    if platform == "darwin x86_64" and version > (3, 13):
        sys.exit("On an Intel Mac, numba has no wheel for this Python. Use Python 3.11 to 3.13.")
    if platform == "win32 arm64" and version < (3, 12):
        sys.exit("On Windows on Arm, numba has no wheel for this Python. Use Python 3.12 or later.")


def this_platform() -> str:
    # Windows reports Arm to an x64 Python too, which uses x64 wheels.
    built_for = sysconfig.get_platform().split("-")[-1]
    return f"{sys.platform} {built_for if os.name == 'nt' else os.uname().machine}"


def in_venv(code: str) -> bool:
    """Whether the environment's Python starts, and runs this without an error."""
    try:
        return not subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode
    except OSError:
        return False


def install(target: str) -> None:
    """Install, unless that was done for this very pyproject.toml in this very folder."""
    stamp = VENV / ("installed" + target)
    recipe = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    usable = in_venv("import mark1")
    if usable and stamp.exists() and stamp.read_bytes() == recipe:
        return
    steps: list[list[str | Path]] = []
    if not usable:
        check_python(sys.version_info[:2], this_platform())
    if not (
        usable or in_venv(f"import sys; assert sys.version_info[:2] == {sys.version_info[:2]}")
    ):
        steps.append([sys.executable, "-m", "venv", "--clear", VENV])
    elif not in_venv("import pip"):
        steps.append([PYTHON, "-m", "ensurepip"])
    never_built = "numba,llvmlite,opencv-python-headless"
    pip = ["pip", "install", "--quiet", "--only-binary", never_built, "--editable", target]
    print(f"Setting up {VENV}. This takes a minute, once.", file=sys.stderr)
    for step in [*steps, [PYTHON, "-m", *pip]]:
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Setting up failed, for the reason above.")
    stamp.write_bytes(recipe)


def main() -> None:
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
