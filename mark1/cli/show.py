"""`mark1 show`: what is inside a saved machine."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1.cli import outputs, summary
from mark1.cli.console import JsonFlag, note, print_json
from mark1.cli.options import SavedMachine
from mark1.errors import Mark1Error
from mark1.files import check_writable, replacing
from mark1.hardware.presets import PRESETS
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1 import Machine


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
    exports: dict[Path, list[str]] = {}
    for name, path in ("wiring", wiring), ("weights", weights):
        if path:
            exports.setdefault(path.absolute(), []).append(name)
    for path, names in exports.items():
        _check_export(path, names, saved)
    if plot:
        outputs.check_plot(plot, saved)
        from mark1 import plots
        from mark1.plots import learned

        plots.save(learned.draw(machine), plot)
    for path, names in exports.items():
        _export(machine, path, names)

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


def _check_export(path: Path, names: list[str], saved: Path) -> None:
    if path.suffix.lower() not in (".csv", ".npz"):
        raise Mark1Error(f"cannot export to {path}: the name must end in .csv or .npz")
    if path.suffix.lower() == ".csv" and len(names) > 1:
        raise Mark1Error(f"cannot export both tables to {path}: a CSV holds one, an npz both")
    outputs.check_apart(path, "the machine", saved)
    check_writable(path)


def _export(machine: "Machine", path: Path, names: list[str]) -> None:
    import numpy as np

    from mark1.machine.wiring_table import WiringTable

    tables: dict[str, Any] = {"weights": machine.weights} if "weights" in names else {}
    header, rows = "", machine.weights
    if "wiring" in names:
        table = WiringTable.of(machine.plugboard, machine.settings)
        tables |= table.arrays()
        header, rows = table.csv()
        threshold = machine.thresholds[0]
        if table.thresholds is None and threshold != PRESETS["wide"]["threshold"]:
            note(f"Note: the table holds the wires alone: use it with --threshold {threshold}.")
    with replacing(path) as file:
        if path.suffix.lower() == ".npz":
            np.savez_compressed(file, classes=machine.classes, codes=machine.codes, **tables)
        else:
            np.savetxt(file, rows, "%.17g", ",", header=header, comments="")
