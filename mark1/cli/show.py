"""The command `mark1 show`, which tells what is inside a saved machine."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1 import outputs
from mark1.cli import summary
from mark1.cli.console import JsonFlag, print_json
from mark1.cli.options import SavedMachine
from mark1.errors import Mark1Error
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1 import Machine

KINDS = {
    ("wiring",): outputs.WIRING,
    ("weights",): outputs.WEIGHTS,
    ("wiring", "weights"): outputs.WIRING_AND_WEIGHTS,
}


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


def show(
    saved: SavedMachine,
    wiring: Annotated[Path | None, _file("Export the (A, 400) wiring as .csv or .npz.")] = None,
    weights: Annotated[Path | None, _file("Export the (R, A) weights as .csv or .npz.")] = None,
    plot: Annotated[Path | None, _file("Draw the weights on the retina: .png, .svg, .pdf.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Summarise a saved machine, and export its wiring and weights."""
    machine = mark1.Machine.load(saved)
    wanted: dict[Path, list[str]] = {}
    for name, path in ("wiring", wiring), ("weights", weights):
        if path:
            wanted.setdefault(path.absolute(), []).append(name)
    exports = [
        (path, KINDS[tuple(names)], _exported(machine, path, names))
        for path, names in wanted.items()
    ]
    for path, kind, content in exports:  # so that one refusal leaves every file as it was
        outputs.check(path, kind, content)
    if plot:
        from mark1 import plots
        from mark1.plots import learned

        plots.check_target(plot)
        plots.save(learned.draw(machine), plot)
    for path, kind, content in exports:
        outputs.write(path, kind, content)

    settings = machine.settings.model_dump()
    if as_json:
        print_json(
            {
                "classes": machine.classes,
                "r_units": machine.r_units,
                "potentiometers": len(machine.potentiometers),
                "at_stops": machine.potentiometers.at_stops,
                "presentations": machine.presentations,
                "random_wiring": machine.plugboard.random,
                "settings": settings,
            }
        )
        return
    lines = {
        "Machine": summary.machine_line(machine),
        "Classes": ", ".join(map(str, machine.classes)),
        "Wiring": "random" if machine.plugboard.random else "patched, not as the settings draw it",
        "Trained": f"{counted(machine.presentations, 'card')} shown",
        "Motors": summary.stops_line(machine),
    }
    summary.print_lines(lines | {name: str(value) for name, value in settings.items()})


def _exported(machine: "Machine", path: Path, names: list[str]) -> bytes:
    """Return the named tables as a CSV or an npz file, as the ending of `path` says."""
    import numpy as np

    from mark1.machine.wiring_table import WiringTable

    ending, file = path.suffix.lower(), BytesIO()
    if ending not in (".csv", ".npz"):
        raise Mark1Error(f"cannot export to {path}: the name must end in .csv or .npz")
    if ending == ".csv" and len(names) > 1:
        raise Mark1Error(f"cannot export both tables to {path}: a CSV holds one, an npz both")
    wiring = WiringTable.of(machine.plugboard, machine.settings) if "wiring" in names else None
    if ending == ".csv":
        header, rows = wiring.csv() if wiring else ("", machine.weights)
        np.savetxt(file, rows, "%.17g", ",", header=header, comments="")
    else:
        arrays: dict[str, Any] = wiring.arrays() if wiring else {}
        if "weights" in names:
            arrays["weights"] = machine.weights
        np.savez_compressed(file, classes=machine.classes, codes=machine.codes, **arrays)
    return file.getvalue()
