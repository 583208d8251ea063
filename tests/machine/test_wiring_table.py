"""The wiring as a file: written by `show`, edited in a spreadsheet, and read by `--wiring`."""

from pathlib import Path

import numpy as np
import pytest

from mark1 import Machine, Mark1Error

WIRING = np.zeros((3, 400), int)
WIRING[0, [0, 399]], WIRING[2, 7] = (1, -2), 3
CELLS = [str(cell) for cell in range(400)]
ROWS = [[str(count) for count in row] for row in WIRING]


def text(rows, mark=",", end="\n"):
    return "".join(mark.join(row) + end for row in rows)


def with_column(heading, values, header=CELLS):
    return [[*header, heading]] + [[*row, value] for row, value in zip(ROWS, values, strict=True)]


def machine_from(tmp_path, content):
    (tmp_path / "w.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return Machine("AB", wiring=tmp_path / "w.csv")


@pytest.mark.parametrize("name", ["w.csv", "w.npz"])
@pytest.mark.parametrize("patched", [False, True])
def test_what_show_writes_trains_the_same_machine(command, name, patched):
    machine = Machine(["horizontal", "vertical"], seed=5)
    if patched:
        machine.patch(0, 0, -2)
        machine.set_threshold(3, -1)
        machine.set_feed(0, 1)
    machine.save("m.mark1")
    assert command("show", "m.mark1", "--wiring", name).status == 0
    assert command("train", "bars", "--wiring", name, "--out", "new.mark1").status == 0
    for part in "wiring", "thresholds", "feeds":
        assert np.array_equal(getattr(Machine.load("new.mark1"), part), getattr(machine, part))
    if name == "w.csv":
        assert Path(name).read_text().startswith("threshold,feeds,0,1,") == patched


@pytest.mark.parametrize("name", ["w.csv", "w.npz"])
@pytest.mark.parametrize(
    ("made", "options"),
    [
        ({"threshold": 3}, []),
        ({"preset": "large", "a_units": 50}, []),
        ({"preset": "large", "a_units": 50, "threshold": 2}, ["--preset", "large"]),
    ],
)
def test_one_threshold_for_all_units_comes_back_too(command, name, made, options):
    machine = Machine(["horizontal", "vertical"], **made)
    machine.save("m.mark1")
    assert command("show", "m.mark1", "--wiring", name).err == ""
    command("train", "bars", "--wiring", name, *options, "--out", "new.mark1")
    assert np.array_equal(Machine.load("new.mark1").thresholds, machine.thresholds)


def test_a_saved_machine_cannot_be_given_other_wires(command):
    Machine(["horizontal", "vertical"]).save("m.mark1")
    assert (
        "would rewire" in command("train", "bars", "--resume", "m.mark1", "--wiring", "edges").err
    )


SAVED = {
    "bare": text(ROWS),
    "Excel in Europe": "\ufeff" + text(ROWS, ";", "\r\n"),
    "tabs": text(ROWS, "\t"),
    "numpy's default": text([[f"{int(cell):.18e}" for cell in row] for row in ROWS], " "),
    "decimal commas": text([[f"{cell},00" for cell in row] for row in ROWS], ";"),
    "quoted": text([[f'"{cell}"' for cell in row] for row in ROWS]),
    "blanks for 0": text(
        [[cell.strip("0") or "0" * (n == 1) for n, cell in enumerate(r)] for r in ROWS]
    ),
    "typeset minus": text(ROWS).replace("-", "\N{MINUS SIGN}"),
    "title and empty rows": text([["My wiring"], [""] * 400, *ROWS, [], [""] * 402]),
    "empty columns": text([[*row, "", ""] for row in ROWS]),
    "numbered": text([CELLS, *ROWS]),
    "named": text([[f"cell {cell}" for cell in CELLS], *ROWS]),
    "pandas": text([["", *CELLS]] + [[str(n), *row] for n, row in enumerate(ROWS)]),
    "columns reversed": text([row[::-1] for row in [CELLS, *ROWS]]),
    "notes": text(with_column("Note", ["left", "", '"a, b"'])),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it(tmp_path, way):
    assert np.array_equal(machine_from(tmp_path, SAVED[way]).wiring, WIRING)


@pytest.mark.parametrize("header", [CELLS, [""] * 400])
def test_a_column_of_thresholds(tmp_path, header):
    machine = machine_from(tmp_path, text(with_column("Thresholds", ["1", "0", "-2"], header)))
    assert machine.thresholds.tolist() == [1, 0, -2]


BAD = {
    "row 2: it has 399 cells": text([ROWS[0], ROWS[1][1:]]),
    "row 1: it has 401 cells.*heading 'threshold'": text(with_column("", "123")[1:]),
    "row 3: a count of wires cannot be 'x'": text([ROWS[0], [], ["x", *ROWS[1][1:]]]),
    "row 1: a count of wires cannot be 'x'": text([["x", *ROWS[0][1:]], *ROWS]),
    "row 1: a count of wires cannot be 0.5": text([["0.5", *ROWS[1][1:]]]),
    "row 1: a count of wires cannot be '1,000'": text([["1,000", *ROWS[1][1:]]], ";"),
    "row 3: a threshold cannot be empty": text(with_column("threshold", ["1", "", "1"])),
    "row 4: .*feeds R-unit 2": text(with_column("feeds", "012")),
    "row 2: column 401 needs a heading": text(with_column("", "222")),
    "401 columns.*'treshold', must be headed": text(with_column("treshold", "111")),
    "row 1: a count of wires cannot be inf": text([["9" * 5000, *ROWS[1][1:]]]),
    "no rows": "",
    "CSV UTF-8": b"\x89PNG\r\n\x1a\n",
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_table_is_refused_by_its_row(tmp_path, message):
    with pytest.raises(Mark1Error, match=rf"w\.csv.*{message}"):
        machine_from(tmp_path, BAD[message])


def test_a_missing_file_and_an_npz_of_something_else(tmp_path):
    np.savez(tmp_path / "other.npz", images=[1])
    (tmp_path / "text.npz").write_text("1,2")
    for name, message in ("none.csv", "No such"), ("other.npz", "no array"), ("text.npz", "not an"):
        with pytest.raises(Mark1Error, match=message):
            Machine("AB", wiring=tmp_path / name)
