"""Build a wheel, install it with no extras, and use it away from the checkout.

    python scripts/check_wheel.py [PYTHON]

PYTHON is the interpreter to install into; by default, this one. Needs the `dev` extra.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: object) -> str:
            words = [str(word) for word in command]
            return subprocess.check_output(words, cwd=folder, text=True)

        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
        (wheel,) = Path(folder).glob("*.whl")
        assert "mark1/py.typed" in zipfile.ZipFile(wheel).namelist()
        run(sys.argv[1] if sys.argv[1:] else sys.executable, "-m", "venv", "venv")
        programs = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin")
        run(programs / "pip", "install", "--quiet", wheel)

        def mark1(*words: object) -> object:
            return json.loads(run(programs / "mark1", *words, "--json"))

        assert mark1("train", "letters:AEOX", "--out", "m.mark1")["test_accuracy"] > 0.9
        assert mark1("classify", "m.mark1", ROOT / "assets/drawings/E.png")[0]["label"] == "E"
        assert mark1("panel", "--run", "--frames", 30, "--screenshot", "p.png")["frames"] == 30
        assert mark1("experiment", "alphabet")
        assert mark1("run", ROOT / "assets/runs/first-run.toml", "--out", "results")
        assert mark1("lesson", "gates", "--out", "gates.png")["AND"]["converged"]
        print(f"{wheel.name} works on {run(programs / 'python', '--version').strip()}")


if __name__ == "__main__":
    main()
