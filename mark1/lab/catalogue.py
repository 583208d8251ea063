"""The list of experiments, each of which is a run file in experiments/."""

from pathlib import Path
from typing import Any

from mark1.errors import check_names
from mark1.files import StrPath
from mark1.lab.execute import Results, run

_NAMES = (
    *("alphabet", "typeface", "positions", "noise", "damage", "trainer", "bars", "left-right"),
    *("square-circle", "formulas", "motors", "rotation", "unsteady", "tolerance"),
    *("capacity", "parity", "connectedness"),
)
EXPERIMENTS = {name: Path(__file__).parent / "experiments" / f"{name}.toml" for name in _NAMES}


def experiment(name: str, out: StrPath | None = None, **options: Any) -> Results:
    """Repeat an experiment. The options are those of `run`."""
    check_names([name], EXPERIMENTS, "experiment")
    return run(EXPERIMENTS[name], out, **options)
