"""Files, undo, and that nothing a visitor taught is lost without their choosing it."""

import json
import os
import zipfile
from datetime import datetime

import numpy as np
import pygame
import pytest
from PIL import Image

import mark1
from mark1.errors import Mark1Error
from mark1.operating import work
from mark1.operating.decks import DeckOptions
from mark1.operating.start import starting_operator
from tests.operating.drawings import written
from tests.panel.looking import drop, layout, pixels, run_to_the_end, teach


def close(visitor):
    visitor.send(pygame.Event(pygame.QUIT))


@pytest.mark.parametrize("name", ["ZERO", "REWIRE", "WIDE"])
def test_undo_brings_the_machine_back(visit, name):
    visitor = visit()
    controller = visitor.panel.controller
    teach(visitor, "AE")
    weights, wiring = controller.machine.weights, controller.machine.wiring
    visitor.click("PATCH")
    visitor.click(name)
    assert not np.array_equal(controller.machine.weights, weights)
    visitor.click("UNDO")
    assert np.array_equal(controller.machine.weights, weights)
    assert np.array_equal(controller.machine.wiring, wiring)
    assert [drawing.label for drawing in controller.work.drawings] == list("AE")


def test_work_is_offered_at_the_next_start(visit, tmp_path):
    first = visit(kept=tmp_path / "kept")
    teach(first, "AE")
    first.click("NEW CARD")
    first.click(layout.photocells.centre)
    first.click("TEACH O")
    close(first)
    assert first.panel.state.closed

    second = visit(kept=tmp_path / "kept")
    second.click("CONTINUE")
    before, after = first.panel.controller.work, second.panel.controller.work
    assert np.array_equal(after.machine.weights, before.machine.weights)
    for old, new in zip(before.drawings, after.drawings, strict=True):
        assert (old.label, old.picture.dtype) == (new.label, new.picture.dtype)
        assert np.array_equal(old.picture, new.picture)
    close(second)
    (file,) = (tmp_path / "kept").iterdir()
    assert len(work.read(file).drawings) == 3


def test_work_is_kept_without_closing(visit, tmp_path):
    visitor = visit(kept=tmp_path / "kept")
    teach(visitor, "AE")
    for _ in range(2):
        visitor.send(seconds=3)
        visitor.panel.state.autosave.task.finish(None)
    assert len(work.read(visitor.panel.state.autosave.files()[0]).drawings) == 2


def test_neither_a_fresh_start_nor_a_second_window_overwrites_work(visit, tmp_path):
    kept = tmp_path / "kept"
    one, other = visit(kept=kept), visit(kept=kept)
    for visitor, letter in [(one, "A"), (other, "E")]:
        teach(visitor, letter)
        close(visitor)
    close(visit(kept=kept))  # who does not answer the offer
    fresh = visit(kept=kept)
    fresh.click("START AFRESH")
    teach(fresh, "O")
    close(fresh)
    assert sorted(d.label for file in kept.iterdir() for d in work.read(file).drawings) == list(
        "AEO"
    )


def kept_work(folder):
    return [work.read(file) for file in folder.iterdir()]


def test_continuing_leaves_another_windows_later_work(visit, tmp_path):
    one = visit(kept=(kept := tmp_path / "kept"))
    teach(one, "A")
    one.panel.keep()
    other, third = visit(kept=kept), visit(kept=kept)
    third.click("CONTINUE")
    for number, letter in enumerate("EOXAEOX"):
        one.draw(letter, shift=number / 100)
        one.click(f"TEACH {letter}")
    close(one)
    other.click("CONTINUE")
    assert len(other.panel.controller.work.drawings) == 8
    teach(third, "E")
    close(other)
    close(third)
    assert sorted(len(each.drawings) for each in kept_work(kept)) == [2, 8]


@pytest.mark.parametrize("continued", [False, True])
@pytest.mark.parametrize("way", ["WIDE", "ZERO", "REWIRE", "open", "undo"])
def test_a_trained_machine_outlives_what_replaces_it(visit, tmp_path, way, continued):
    visitor = visit(kept=(kept := tmp_path / "kept"), cards=5, epochs=2)
    teach(visitor, "E")
    run_to_the_end(visitor)
    trained = visitor.panel.controller.machine.weights
    if continued:
        close(visitor)
        visitor = visit(kept=kept)
        visitor.click("CONTINUE")
    if way == "open":
        mark1.Machine("EX").save(tmp_path / "other.mark1")
        drop(visitor, tmp_path / "other.mark1")
    else:
        visitor.click("PATCH")
        visitor.click(way.upper())
    teach(visitor, "X")
    close(visitor)
    assert sum(np.array_equal(each.machine.weights, trained) for each in kept_work(kept)) == 1
    latest = work.read(visitor.panel.state.autosave.files()[0])
    assert np.array_equal(latest.machine.weights, visitor.panel.controller.machine.weights)


def test_a_lesson_that_is_undone_after_continuing_does_not_come_back(visit, tmp_path):
    first = visit(kept=(kept := tmp_path / "kept"))
    teach(first, "A")
    close(first)
    second = visit(kept=kept)
    second.click("CONTINUE")
    teach(second, "E")
    second.panel.keep()
    second.click("UNDO")
    close(second)
    assert [len(each.drawings) for each in kept_work(kept)] == [1, 1]


def test_a_machine_that_is_replaced_as_soon_as_it_is_built_is_kept(visit, tmp_path):
    visitor = visit(kept=(kept := tmp_path / "kept"))
    teach(visitor, "AE")
    visitor.panel.state.submit(mark1.Operator.add_class, "heart")
    visitor.panel.state.submit(mark1.Operator.new_classes, ["sun", "moon"])
    close(visitor)
    assert sorted(len(each.classes) for each in kept_work(kept)) == [2, 4, 5]


def test_a_failed_save_stays_in_view_until_saving_works(visit, tmp_path):
    def warned():
        for _ in range(2):
            visitor.send(seconds=3)
            while visitor.panel.state.autosave.task.busy:
                visitor.send(seconds=0)
        return visitor.has("WORK NOT SAVED")

    (tmp_path / "file").touch()
    visitor = visit(kept=(kept := tmp_path / "file" / "kept"))
    for letter in "AE":
        teach(visitor, letter)
        assert warned()
    visitor.click("ZERO")
    (tmp_path / "file").unlink()
    assert not warned()
    assert sorted(each.machine.weights.any() for each in kept_work(kept)) == [False, True]


def test_it_asks_before_closing_if_work_cannot_be_kept(visit, tmp_path):
    (tmp_path / "file").touch()
    visitor = visit(kept=tmp_path / "file" / "kept")
    teach(visitor, "A")
    visitor.press(pygame.K_q, "q", pygame.KMOD_LMETA)
    close(visitor)  # a Mac sends both
    assert not visitor.panel.state.closed
    assert "Cannot keep your work" in visitor.panel.state.dialog.text
    visitor.click("QUIT ANYWAY")
    assert visitor.panel.state.closed


def test_damaged_work_is_reported_and_left_alone(visit, tmp_path):
    (file := tmp_path / "old.mark1work").write_bytes(b"PK\3\4 cut off")
    visitor = visit(kept=tmp_path)
    assert visitor.panel.controller.alarm
    assert file.name in visitor.panel.controller.line
    teach(visitor, "A")
    close(visitor)
    assert file.read_bytes() == b"PK\3\4 cut off"


def test_format_1_is_read_as_documented_and_a_later_one_refused(tmp_path):
    mark1.Machine("AB").save(tmp_path / "machine.mark1")
    Image.fromarray(np.eye(20, dtype=bool)).save(tmp_path / "0.png")
    for version in (1, 2):
        with zipfile.ZipFile(tmp_path / f"{version}.zip", "w") as archive:
            archive.writestr(
                "work.json", json.dumps({"format": version, "deck": None, "labels": ["B"]})
            )
            archive.write(tmp_path / "machine.mark1", "machine.mark1")
            archive.write(tmp_path / "0.png", "drawings/0.png")
    (drawing,) = work.read(tmp_path / "1.zip").drawings
    assert drawing.label == "B"
    assert np.array_equal(drawing.picture, np.eye(20, dtype=bool))
    with pytest.raises(Mark1Error, match="format 2"):
        work.read(tmp_path / "2.zip")


def test_any_damage_to_kept_work_is_a_plain_error(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "work"
    drawing = work.Drawing(np.full((9, 9), 255, np.uint8), "A")
    work.write(work.Work(mark1.Machine("AB", a_units=8), None, (drawing,)), path)
    whole, refused = np.fromfile(path, np.uint8), 0
    for _ in range(150):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=2)] = rng.integers(256, size=2)
        damaged.tofile(path)
        try:
            assert work.read(path).classes == ["A", "B"]
        except Mark1Error:
            refused += 1
    assert refused > 75


def test_own_drawings_are_rehearsed_and_exported(visit, tmp_path):
    names = ["a/b", "..", "é"]
    visitor = visit(names)
    controller = visitor.panel.controller
    for letter, name in zip("AEX", names, strict=True):
        visitor.draw(letter)
        visitor.click(f"TEACH {name}")
    visitor.click("ZERO")
    run_to_the_end(visitor)
    visitor.click("DECK")
    visitor.click("GALLERY (3)")
    visitor.click("EXPORT ALL")
    deck = mark1.load_deck(tmp_path / "drawings")
    assert sorted(deck.classes) == sorted(names)
    assert controller.machine.predict(controller.machine.see(deck.pictures)) == list(deck.labels)


def test_save_asks_before_replacing_and_open_restores(visit, tmp_path):
    visitor = visit()
    controller = visitor.panel.controller
    mark1.Machine("XY").save(tmp_path / "mine.mark1")
    teach(visitor, "AE")
    weights = controller.machine.weights
    visitor.press(pygame.K_s, "\x13", pygame.KMOD_LCTRL)
    visitor.type("mine")
    visitor.click("MACHINE ONLY")
    assert mark1.Machine.load(tmp_path / "mine.mark1").classes == ["X", "Y"]
    visitor.click("REPLACE")
    visitor.click("ZERO")
    visitor.click("OPEN")
    visitor.click("MACHINE mine.mark1")
    assert np.array_equal(controller.machine.weights, weights)


@pytest.mark.parametrize("name", ["photo.png", "photo.HEIC"])
def test_a_dropped_picture_is_seen_as_the_command_line_sees_it(visit, tmp_path, name):
    picture = np.full((90, 140), 230, np.uint8)
    picture[20:70, 60:68] = picture[20:28, 60:100] = 20
    if name.endswith("HEIC"):
        pytest.importorskip("pillow_heif").from_pillow(Image.fromarray(picture)).save(
            tmp_path / name
        )
    else:
        Image.fromarray(picture).save(tmp_path / name)
    visitor = visit()
    drop(visitor, tmp_path / name)
    controller = visitor.panel.controller
    assert np.array_equal(
        controller.snapshot.cells, controller.machine.see([tmp_path / name]).ravel()
    )
    assert pixels(visitor, layout.pad.part(136, 120, 4, 60)).max() < 90


@pytest.mark.parametrize(
    "name", ["a.png", "a.mark1", "a.npz", "a.mark1work", "a.txt", "many.mark1"]
)
def test_a_bad_file_is_a_notice_and_changes_nothing(visit, tmp_path, name):
    if name == "many.mark1":
        mark1.Machine(range(37), a_units=64).save(tmp_path / name)
    else:
        (tmp_path / name).write_text("nonsense")
    visitor = visit()
    controller = visitor.panel.controller
    before = controller.work
    drop(visitor, tmp_path / name)
    assert controller.alarm
    assert name in controller.line or "room for 36" in controller.line
    assert controller.work is before


def test_photo_and_film(visit, tmp_path):
    visitor = visit()
    visitor.press(pygame.K_F12)
    shown = pixels(visitor)
    visitor.press(pygame.K_F9)
    visitor.draw("X", steps=6)
    visitor.press(pygame.K_F9)
    close(visitor)
    assert np.array_equal(np.asarray(Image.open(tmp_path / "mark1.png")), shown)
    with Image.open(tmp_path / "mark1.gif") as film:
        assert film.n_frames >= 4


def test_a_long_run_is_kept_as_it_goes(visit, tmp_path):
    visitor = visit(kept=tmp_path / "kept")
    controller, autosave = visitor.panel.controller, visitor.panel.state.autosave
    teach(visitor, "AE")
    controller.pace.speed = 1
    visitor.click("RUN")
    for _ in range(25):
        visitor.send(seconds=1)
        autosave.task.finish(None)
    kept = work.read(autosave.files()[0])
    assert controller.running
    assert len(kept.drawings) == 2
    assert kept.machine.presentations > 10


def test_earlier_work_shows_what_is_in_it_latest_first(visit, tmp_path):
    (kept := tmp_path / "kept").mkdir()
    visitor = visit(kept=kept)
    drawings = tuple(work.Drawing(written(letter)[0], letter) for letter in "EXE")
    for day in range(1, 12):
        path = kept / f"{20 - day}.mark1work"
        work.write(work.Work(mark1.Machine("EX", seed=day), None, drawings[: 1 + day % 3]), path)
        os.utime(path, (noon := datetime(1990, 6, day, 12).timestamp(), noon))
    (kept / "10.mark1work").write_text("damaged")
    os.utime(kept / "10.mark1work", (noon - 60, noon - 60))
    visitor.click("OPEN")
    visitor.click("EARLIER WORK")
    latest, damaged, *_ = visitor.panel.state.dialog.choices
    assert (latest.text, latest.preview().note) == ("11 Jun 1990, 12:00", "E X  ·  3 drawings")
    assert np.array_equal(latest.preview().pictures[1], written("X")[0])
    assert damaged.preview().note == "It cannot be opened"
    visitor.click(latest.text)
    assert visitor.panel.controller.machine.settings.seed == 11


def test_a_typed_path_can_be_corrected_and_its_folder_is_remembered(visit, tmp_path):
    (folder := tmp_path / "class 5").mkdir()
    mark1.Machine("EX").save(folder / "ours.mark1")
    visitor = visit()
    visitor.click("OPEN")
    visitor.type("class 5/ours")
    visitor.press(pygame.K_RETURN)
    assert "nothing called ours" in visitor.panel.state.dialog.complaint
    visitor.type(".mark1")
    visitor.press(pygame.K_RETURN)
    assert visitor.panel.controller.work.classes == ["E", "X"]
    assert visitor.panel.state.folder == folder


def test_the_whole_work_is_saved_under_a_pupils_name(visit, tmp_path, command):
    visitor = visit()
    teach(visitor, "AEX")
    visitor.click("SAVE")
    visitor.type("Zoë M.")
    visitor.click("WHOLE WORK")
    saved = tmp_path / "Zoë M..mark1work"
    assert command("test", saved, saved, "--json").json["accuracy"] > 0.6
    opened = starting_operator(saved, None, DeckOptions(), {}).work
    assert (opened.source, [d.label for d in opened.drawings]) == ("letters:AEOX", [*"AEX"])
    assert np.array_equal(opened.machine.weights, visitor.panel.controller.machine.weights)
