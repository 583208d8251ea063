"""Check that mark1 works when it is installed as users install it.

    python scripts/check_installs.py

The README's Python example is run under `uv run`. Then a wheel is installed with no extras, beside
the oldest numba of any platform, and used away from the checkout with an empty cache. Needs the
`dev` extra.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV = sys.executable, "-m", "uv", "--quiet"
EXAMPLE = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[0]
OLDEST_NUMBA = min(re.findall(r'"numba>=([\d.]+)', (ROOT / "pyproject.toml").read_text("utf-8")))


def run(folder: Path, *command: object, **environment: str) -> str:
    """Run a command in a folder, out of reach of this environment, and return what it prints."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
    words = [str(word) for word in command]
    return subprocess.check_output(
        words, cwd=folder, env=inherited | environment, text=True
    ).strip()


def check_uv_run(folder: Path) -> None:
    left_out = shutil.ignore_patterns(".*", "__pycache__", "uv.lock")
    checkout = shutil.copytree(ROOT, folder / "checkout", ignore=left_out)
    python = *UV, "run", "--python", sys.executable, "python", "-c"
    assert run(checkout, *python, EXAMPLE) == "['E']"
    numba = run(checkout, *python, "import numba; print(numba.__version__)")
    locked = (checkout / "uv.lock").read_text("utf-8").count('\nname = "numba"\n')
    assert locked > 1, "the cap on numba for Intel Macs has spread to other platforms"
    print(f"The README's example works under uv, with numba {numba}")


def check_wheel(folder: Path) -> None:
    run(folder, *UV, "build", "--wheel", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    assert "mark1/py.typed" in zipfile.ZipFile(wheel).namelist()
    run(folder, *UV, "venv", "--python", sys.executable, "venv")
    run(folder, *UV, "pip", "install", "--python", "venv", wheel)
    run(folder, *UV, "pip", "install", "--python", "venv", f"numba=={OLDEST_NUMBA}")
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    shutil.copytree(ROOT / "assets", folder / "assets")

    def mark1(line: str) -> object:
        return json.loads(run(folder, programs / "mark1", *line.split(), "--json", **cache))

    assert run(folder, programs / "python", "-c", EXAMPLE, **cache) == "['E']"
    assert mark1("train letters:AEOX --out m.mark1")["test_accuracy"] > 0.9
    assert mark1("classify m.mark1 assets/drawings/E.png")[0]["label"] == "E"
    assert mark1("panel --run --frames 30 --screenshot p.png")["frames"] == 30
    assert mark1("panel --exhibit --frames 3")["frames"] == 3
    assert mark1("experiment alphabet --seeds 2")
    assert mark1("run assets/runs/first-run.toml --out results")
    assert mark1("lesson gates --out gates.png")["AND"]["converged"]
    print(f"{wheel.name} works with numba {OLDEST_NUMBA}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_uv_run(Path(scratch))
        check_wheel(Path(scratch))
