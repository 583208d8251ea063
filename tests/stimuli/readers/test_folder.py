import os
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from mark1 import Mark1Error, load_deck
from mark1.camera import see
from mark1.stimuli.readers import write_folder
from tests.camera.photos import drawing, on_white

A, F = (on_white(drawing(glyph, (48, 48))) for glyph in "AF")


def save(path, picture=A):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, "PNG")


def test_pictures_are_read_and_clutter_is_not(tmp_path):
    for name in ("A/10.PNG", "A/2.png", "A/more/no suffix", "__MACOSX/A/1.png", ".git/1.png"):
        save(tmp_path / name)
    save(tmp_path / unicodedata.normalize("NFD", "É") / "1.png", ~np.pad(F, 30, "edge"))
    for name in (".DS_Store", "Thumbs.db", "._2.png", "notes.txt", "README"):
        (tmp_path / "A" / name).write_text("not a picture")
    (tmp_path / "empty").mkdir()
    deck = load_deck(tmp_path)
    assert [Path(file).name for file in deck.pictures] == ["2.png", "10.PNG", "no suffix", "1.png"]
    assert deck.labels.tolist() == ["A", "A", "A", "É"]
    assert deck.classes == ["A", "É"]
    assert (see(deck.pictures, "centre") == see([A, A, A, F], "centre")).all()


def test_a_lone_picture_of_the_other_tone_keeps_it(tmp_path):
    write_folder(tmp_path, [A] * 30 + [~A], "A" * 31)
    assert (see(load_deck(tmp_path).pictures, "centre") == see(A, "centre")).all()


def test_a_doubtful_picture_takes_the_tone_of_its_folder(tmp_path):
    half = np.full((16, 16), 255, np.uint8)
    half[:, :10] = 0
    write_folder(tmp_path, [A] * 12 + [half], "A" * 13)
    assert not see(half, "fixed")[0, 10, 2]
    assert see(load_deck(tmp_path).pictures[-1:], "fixed")[0, 10, 2]


def test_ink_overrules_the_pictures(tmp_path):
    write_folder(tmp_path, [A[::2, ::2]], "A")
    assert see(load_deck(tmp_path, ink="light").pictures, "fixed").mean() > 0.6


@pytest.mark.parametrize("name", ["bad.png", "bad.heic", "scan.pdf", "art.xcf", "raw.CR3"])
def test_an_unreadable_picture_is_named_and_never_left_out(name, tmp_path):
    write_folder(tmp_path, [A] * 100, "A" * 100)
    (tmp_path / "A" / name).write_bytes((tmp_path / "A" / "0001.png").read_bytes()[1:])
    with pytest.raises(Mark1Error, match=name):
        see(load_deck(tmp_path).pictures, "centre")


@pytest.mark.parametrize(
    ("files", "given", "cause"),
    [
        (["1.png"], ".", "no labels; put each class in a sub-folder"),
        (["train/1.png", "test/1.png"], ".", "train part of .* has no labels"),
        (["1.png"], "1.png", "one picture, not a data set"),
        (["cards.xlsx"], "cards.xlsx", "pandas.read_excel"),
        (["cat.ndjson"], ".", r"Quick, Draw!.*\.npy"),
        (["cat.ndjson"], "cat.ndjson", r"Quick, Draw!.*\.npy"),
        ([], "gone", "gone: there is no such file or folder"),
    ],
)
def test_the_wrong_path_gets_advice(files, given, cause, tmp_path):
    for name in files:
        save(tmp_path / name)
        if name.endswith((".ndjson", ".xlsx")):
            (tmp_path / name).write_text('{"drawing": [[[0, 9, 5, 7], [0, 9, 2, 4]]]}')
    with pytest.raises(Mark1Error, match=cause):
        load_deck(tmp_path / given)


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_circle_of_links_is_read_once(tmp_path):
    save(tmp_path / "A" / "1.png")
    (tmp_path / "A" / "again").symlink_to(tmp_path / "A")
    assert len(load_deck(tmp_path)) == 1


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_folders_that_all_link_to_each_other_are_each_read_once(tmp_path):
    names = "ABCDEFGHIJKL"
    write_folder(tmp_path / "set", [A] * 12, names)
    save(tmp_path / "outside.png")
    for name in names:
        (tmp_path / "set" / name / "up").symlink_to(tmp_path)
        for other in names:
            (tmp_path / "set" / name / f"to {other}").symlink_to(tmp_path / "set" / other)
    assert load_deck(tmp_path / "set").labels.tolist() == list(names)


def test_folders_past_the_limit_of_depth_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("a/" * 1100 + "1.png", b"")
    paths = [tmp_path / "set.zip"]
    if os.name != "nt":  # its paths are too short
        save(tmp_path / "set" / ("a/" * 101) / "1.png")
        paths.append(tmp_path / "set")
    for path in paths:
        with pytest.raises(Mark1Error, match="more than 100 deep"):
            load_deck(path)


@pytest.mark.parametrize("row", ["1.png,A", "1,A", "A,0,1,1,0"])
def test_naming_a_file_does_not_walk_the_folders_beside_it(row, tmp_path, monkeypatch):
    save(tmp_path / "scans" / "1.png")
    (tmp_path / "home" / "photos" / "old").mkdir(parents=True)
    (tmp_path / "cards.csv").write_text(row)
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert load_deck(tmp_path / "cards.csv", ink="light").classes == ["A"]
    assert max(len(path.relative_to(tmp_path).parts) for path in listed) <= 1


@settings(max_examples=40)
@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=1, max_size=5))
@example(["a", "A", "..", "a/b", "CON", "x" * 400, "", " a", "__MACOSX", "e\u0301", "é", "x\r"])
@example(["DATA"])
@example(["test"])
def test_any_class_name_comes_back(tmp_path_factory, labels):
    folder = tmp_path_factory.mktemp("deck")
    files = write_folder(folder, [A] * len(labels), labels)
    deck = load_deck(folder)
    found = dict(zip(map(Path, deck.pictures), deck.labels, strict=True))
    assert found == dict(zip(files, labels, strict=True))
    assert len({entry.name.casefold() for entry in folder.iterdir()}) == len(set(labels))


def test_writing_again_adds_and_overwrites_nothing(tmp_path):
    write_folder(tmp_path, [A], ["?"])
    write_folder(tmp_path, [F], ["?"])
    deck = load_deck(tmp_path)
    assert deck.labels.tolist() == ["?", "?"]
    assert np.array_equal([np.asarray(Image.open(file)) for file in deck.pictures], [A, F])


def test_a_failed_export_leaves_only_what_was_there(tmp_path):
    (kept,) = write_folder(tmp_path, [A], "A")
    with pytest.raises(Mark1Error, match="picture 2"):
        write_folder(tmp_path, [F, None], "AA")
    assert list(tmp_path.rglob("*.png")) == [kept]
    with pytest.raises(Mark1Error, match="cannot write"):
        write_folder(kept, [A], "A")
