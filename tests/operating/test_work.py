"""Saved work, and what may be read because of it."""

import json
import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.operating import decks, examination, files, work
from tests.operating.drawings import trained, written


def test_renaming_a_class_that_is_not_there_is_refused():
    operator = mark1.Operator(mark1.Machine("EX"))
    with pytest.raises(mark1.Mark1Error, match="'Z'"):
        operator.rename_class("Z", "Q")
    assert operator.undo() == "There is nothing to undo."


def test_huge_drawings_are_refused_before_they_are_decoded(tmp_path, monkeypatch):
    Image.new("1", (9_000, 9_000), 1).save(blank := BytesIO(), "PNG")
    mark1.Machine("EX").save(machine := BytesIO())
    with zipfile.ZipFile(path := tmp_path / "huge.mark1work", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("work.json", json.dumps({"format": 1, "deck": None, "labels": ["E"] * 80}))
        archive.writestr("machine.mark1", machine.getvalue())
        for number in range(80):
            archive.writestr(f"drawings/{number}.png", blank.getvalue())
    monkeypatch.setattr(work, "picture", None)
    with pytest.raises(mark1.Mark1Error, match="limit"):
        work.read(path)


def test_the_deck_of_someone_elses_work_is_read_only_when_asked_for(tmp_path, monkeypatch):
    deck, read, load_deck = mark1.load_deck("letters:AEOX", cards=10), [], decks.load_deck
    np.savez(path := tmp_path / "private.npz", images=deck.pictures, labels=deck.labels)
    work.write(work.Work(trained(), str(path)), theirs := tmp_path / "theirs.mark1work")
    monkeypatch.setattr(decks, "load_deck", lambda *a, **k: read.append(a) or load_deck(*a, **k))
    files.open_file(operator := mark1.Operator(mark1.Machine("EX")), theirs)

    assert "the deck" not in operator.teach(written("a")[0], "A")
    operator.add_class("heart")
    operator.picture_of("A", 0)
    assert read == []
    with pytest.raises(mark1.Mark1Error, match="pick it under DECK"):
        examination.examine(operator.loader, operator.work)

    operator.show(1)  # STEP
    assert "and the deck" in operator.teach(written("e")[0], "E")


def test_the_test_heeds_the_choice_of_labels(tmp_path):
    heading = ",".join(["label", "kind", *(f"pixel{n}" for n in range(400))])
    for part, count in ("train", 4), ("test", 2):
        pixels = 255 * np.eye(400, dtype=int)[count : 2 * count]
        rows = [
            ",".join(["ab"[n % 2], "uv"[n % 2], *map(str, row)]) for n, row in enumerate(pixels)
        ]
        (tmp_path / f"{part}.csv").write_text("\n".join([heading, *rows]))
    loader = decks.DeckLoader(decks.DeckOptions(labels="kind"))
    operator = mark1.Operator(mark1.Machine("uv"), tmp_path, loader)
    test = examination.examine(loader, operator.work)
    assert (test.kind, list(test.cards.labels)) == ("fresh cards", ["u", "v"])
