import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mark1 import Machine, Mark1Error
from tests.cards import blots, machines


@pytest.fixture
def saved(tmp_path):
    machine = Machine("AB", a_units=20)
    machine.train(*blots("AB", 10))
    machine.save(tmp_path / "m.mark1")
    return tmp_path / "m.mark1"


def replace_member(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    if name.endswith(".json"):
        members[name] = json.dumps(change(json.loads(members[name])))
    else:
        np.save(file := io.BytesIO(), change(np.load(io.BytesIO(members[name]))))
        members[name] = file.getvalue()
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


@given(machines(faults=True), st.data())
def test_a_loaded_machine_is_the_saved_one(tmp_path_factory, machine, data):
    retinas, labels = blots(machine.classes, 10)
    machine.train(retinas, labels, epochs=1)
    machine.knock_out([0])
    names = st.text(min_size=1) | st.integers(-9, 9)
    count = len(machine.classes)
    machine.rename(data.draw(st.lists(names, min_size=count, max_size=count, unique_by=str)))
    path = tmp_path_factory.mktemp("saved") / "m.mark1"
    machine.save(path)
    loaded = Machine.load(path)
    assert (loaded.classes, loaded.settings) == (machine.classes, machine.settings)
    for part in "wiring", "weights", "dead_units":
        assert np.array_equal(getattr(loaded, part), getattr(machine, part))
    assert loaded.predict(retinas) == machine.predict(retinas)


def test_the_wiring_comes_from_the_file_and_not_from_the_seed(saved):
    wiring = Machine.load(saved).wiring
    replace_member(saved, "machine.json", lambda h: h | {"settings": h["settings"] | {"seed": 9}})
    assert np.array_equal(Machine.load(saved).wiring, wiring)


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("machine.json", lambda h: {"format": 4}, "format 4.*upgrade"),
        ("machine.json", lambda h: [], "header is damaged"),
        ("machine.json", lambda h: h | {"classes": ["A"]}, "at least 2"),
        ("machine.json", lambda h: h | {"classes": list("ABC")}, "positions table"),
        ("machine.json", lambda h: h | {"settings": {}}, "is missing"),
        ("machine.json", lambda h: h | {"bookmark": [1, 0, [-5, 0, 0]]}, "negative"),
        ("cells.npy", lambda wires: wires + 400, "outside the retina"),
        ("signs.npy", lambda signs: signs[1:], "signs table"),
        ("signs.npy", lambda signs: signs * 2, "neither"),
        ("starts.npy", lambda starts: starts[::-1], "starts table"),
        ("positions.npy", lambda ticks: ticks + 10**12, "past its end stop"),
        ("positions.npy", lambda ticks: ticks.astype(object), "positions table"),
    ],
)
def test_an_inconsistent_file_is_refused(saved, member, change, message):
    replace_member(saved, member, change)
    with pytest.raises(Mark1Error, match=f"m.mark1: .*{message}"):
        Machine.load(saved)


def test_a_damaged_file_is_refused_or_unharmed(saved):
    whole, weights = saved.read_bytes(), Machine.load(saved).weights
    for place in range(0, len(whole), 3):
        saved.write_bytes(whole[:place])
        with pytest.raises(Mark1Error, match=r"m\.mark1"):
            Machine.load(saved)
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :])
        with suppress(Mark1Error):
            assert np.array_equal(Machine.load(saved).weights, weights)


def test_a_flipped_bit_is_refused_or_does_no_harm(tmp_path):
    machine, path = Machine("AB", "wide", a_units=4000), tmp_path / "m.mark1"
    machine.save(path)
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:  # a table's header is read before its checksum is
        start = archive.getinfo("starts.npy").header_offset
    for bit in range(8 * start, 8 * start + 1600):
        flipped = bytearray(whole)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        with suppress(Mark1Error):
            assert np.array_equal(Machine.load(path).wiring, machine.wiring)


@pytest.mark.parametrize("name", ["empty", "table.csv", "arrays.npz", "picture.png"])
def test_a_sound_file_of_another_kind_is_not_called_damaged(tmp_path, name):
    (tmp_path / "empty").touch()
    (tmp_path / "table.csv").write_text("label,0\nA,1\n")
    np.savez(tmp_path / "arrays.npz", images=[0])
    Image.new("L", (9, 9)).save(tmp_path / "picture.png")
    with pytest.raises(Mark1Error, match=r"it is (empty|some other kind of file); `mark1 train"):
        Machine.load(tmp_path / name)


def test_the_panels_work_opens_as_its_machine():
    formats = Path(__file__).parents[1] / "formats"
    inside, alone = (Machine.load(formats / name) for name in ("1.mark1work", "1.mark1"))
    assert np.array_equal(inside.weights, alone.weights)


def test_a_full_disk_leaves_the_old_file_whole(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Mark1Error, match="No space left"):
        Machine("XY").save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_kill_during_a_save_leaves_the_old_file_whole(saved):
    before = saved.read_bytes()
    program = (
        "import os, sys, numpy, mark1; numpy.save = lambda *a, **k: os._exit(9);"
        "mark1.Machine('XY').save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", program, saved], check=False).returncode == 9
    assert saved.read_bytes() == before
