"""IDX and npz files, and what holds for every data set that comes as an array."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pytest

from mark1 import Mark1Error, limits, load_deck
from mark1.camera import see
from tests.stimuli.readers.samples import IMAGES, LABELS, assert_is_the_sample, idx_bytes

IDX_LABELS = idx_bytes(LABELS.astype(np.uint8))


def idx(tmp_path, images, labels=IDX_LABELS, name="my-{}-idx{}-ubyte"):
    if labels is not None:
        (tmp_path / name.format("labels", 1)).write_bytes(labels)
    (tmp_path / name.format("images", 3)).write_bytes(images)
    return tmp_path / name.format("images", 3)


def npz(tmp_path, **arrays):
    np.savez_compressed(tmp_path / "my.npz", **{"images": IMAGES, "labels": LABELS, **arrays})
    return tmp_path / "my.npz"


@pytest.mark.parametrize("name", ["t-{}-idx{}-ubyte", "t-{}-idx{}-ubyte.gz", "t-{}.idx{}-ubyte"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx_is_gzipped_or_not_whatever_its_name(name, pack, tmp_path):
    assert_is_the_sample(load_deck(idx(tmp_path, pack(idx_bytes(IMAGES)), pack(IDX_LABELS), name)))


def test_idx_of_floats(tmp_path):
    assert_is_the_sample(load_deck(idx(tmp_path, idx_bytes(IMAGES.astype(">f4"), 0x0D))))


def test_emnist_is_turned_upright(tmp_path):
    stored = idx_bytes(IMAGES.transpose(0, 2, 1))
    assert_is_the_sample(load_deck(idx(tmp_path, stored, name="emnist-digits-{}-idx{}-ubyte")))


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (idx_bytes(IMAGES)[:-5], IDX_LABELS, "images.*cut off.*5 bytes"),
        (idx_bytes(IMAGES)[:9], IDX_LABELS, "images.*cut off"),
        (gzip.compress(idx_bytes(IMAGES))[:-5], IDX_LABELS, "images.*cut off"),
        (idx_bytes(IMAGES) + b"x", IDX_LABELS, "images.*longer than its header"),
        (idx_bytes(IMAGES), IDX_LABELS[:-1], "labels.*cut off"),
        (idx_bytes(IMAGES), b"<html>", "labels.*not an IDX file"),
        (idx_bytes(IMAGES), None, "has no labels; add an array with a matching name"),
        (idx_bytes(IMAGES[:9]), IDX_LABELS, "9 pictures but 30 labels"),
        (IDX_LABELS, IDX_LABELS, "holds labels"),
        (b"<html>", IDX_LABELS, "not an IDX file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_idx_file_is_named_with_the_cause(images, labels, cause, tmp_path):
    with pytest.raises(Mark1Error, match=cause):
        load_deck(idx(tmp_path, images, labels))


@pytest.mark.parametrize(
    "arrays",
    [
        {},
        {"images": IMAGES.reshape(30, 64)},
        {"labels": LABELS.astype(float)},
        {"labels": LABELS.astype("S1")},
        {"labels": LABELS.astype(str)[:, None]},
    ],
)
def test_npz(arrays, tmp_path):
    assert_is_the_sample(load_deck(npz(tmp_path, **arrays)))


def test_classes_are_in_counting_order(tmp_path):
    assert load_deck(npz(tmp_path, labels=np.arange(30))).classes == [str(n) for n in range(30)]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"labels": LABELS.astype(object)}, "Python objects"),
        ({"labels": np.eye(10)[LABELS] / 2}, "one for each card"),
        ({"labels": np.full(30, np.nan)}, "label is missing"),
        ({"images": IMAGES[:0], "labels": LABELS[:0]}, "no pictures"),
        ({"images": IMAGES.reshape(30, 64)[:, 1:]}, "shape"),
        ({"images": IMAGES.astype(str)}, "not numbers"),
        ({"images": np.where(LABELS[:, None, None] == 3, np.nan, IMAGES)}, "picture 4 has"),
        ({"images": np.zeros((1001, 2, 2)), "labels": np.arange(1001)}, "1,001 classes"),
    ],
)
def test_a_bad_npz_is_named_with_the_cause(arrays, cause, tmp_path):
    with pytest.raises(Mark1Error, match=rf"my\.npz.*{cause}"):
        load_deck(npz(tmp_path, **arrays))


def test_an_npz_with_other_names_needs_its_labels_named(tmp_path):
    np.savez(tmp_path / "my.npz", scans=IMAGES, digit=LABELS, writer=LABELS % 2)
    with pytest.raises(Mark1Error, match=r"no labels.*name another with --labels"):
        load_deck(tmp_path / "my.npz")
    assert_is_the_sample(load_deck(tmp_path / "my.npz", labels="digit"))


@pytest.mark.parametrize(
    ("shape", "cause"),
    [((limits.CARDS + 1, 1, 1), "cards"), ((9, 2**16, 2**16), "GiB"), ((10**6, 50, 50), "cut off")],
)
def test_a_false_header_claims_no_memory(shape, cause, tmp_path):
    header = io.BytesIO()
    fields = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    with zipfile.ZipFile(tmp_path / "my.npz", "w") as archive:
        archive.writestr("images.npy", header.getvalue())
    tracemalloc.start()
    try:
        for path in (tmp_path / "my.npz", idx(tmp_path, idx_bytes(IMAGES, shape=shape))):
            with pytest.raises(Mark1Error, match=cause):
                load_deck(path)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_the_tone_of_the_set_holds_for_a_card_that_would_mislead(tmp_path):
    images = IMAGES.copy()
    images[5] = np.pad(np.zeros((2, 2)), 3, constant_values=16)  # a bold O that fills its box
    deck = load_deck(npz(tmp_path, images=images))
    assert see(images[5], "fixed").mean() < 0.3
    assert see(deck.pictures, "fixed")[5].mean() > 0.7
    assert see(deck.pictures[5:6], "fixed", deck.ink).mean() > 0.7


def test_ink_overrules_the_pictures(tmp_path):
    light, dark = (load_deck(npz(tmp_path), ink=ink).pictures for ink in ("light", "dark"))
    assert see(light, "fixed").mean() < 0.5 < see(dark, "fixed").mean()
    with pytest.raises(Mark1Error, match="ink cannot be 'black'"):
        load_deck(npz(tmp_path), ink="black")


def test_saved_retinas_stay_as_they_are(tmp_path):
    retinas = np.random.default_rng(0).random((30, 20, 20)) < 0.9
    assert (see(load_deck(npz(tmp_path, images=retinas)).pictures, "centre") == retinas).all()


@pytest.mark.parametrize("kind", ["idx", "gzip", "npz", "csv"])
def test_damage_anywhere_gives_a_deck_or_a_message(kind, tmp_path):
    if kind == "csv":
        path = tmp_path / "my.csv"
        np.savetxt(path, np.column_stack([LABELS, IMAGES.reshape(30, 64)]), "%d", ",")
    elif kind == "npz":
        path = npz(tmp_path)
    else:
        path = idx(tmp_path, (gzip.compress if kind == "gzip" else bytes)(idx_bytes(IMAGES)))
    whole, rng, messages = path.read_bytes(), np.random.default_rng(0), []
    for _ in range(150):
        data = bytearray(whole)
        at = int(len(data) * rng.random() ** 3)
        data[at : at + rng.choice([1, 1, 3, len(data)])] = rng.bytes(rng.integers(2))
        path.write_bytes(data)
        try:
            deck = load_deck(path)
        except Mark1Error as error:
            messages.append(str(error))
        else:
            assert len(see(deck.pictures, "centre")) == len(deck.labels) > 0
    assert messages
    assert all(str(tmp_path) in message for message in messages)


def test_an_empty_label_is_named(tmp_path):
    with pytest.raises(Mark1Error, match="picture 30 has no label"):
        load_deck(npz(tmp_path, labels=[*LABELS[:-1].astype(str), ""]))


def test_pictures_come_in_the_processors_own_byte_order_and_can_be_changed(tmp_path):
    pictures = load_deck(idx(tmp_path, idx_bytes(IMAGES.astype(">f4"), 0x0D))).pictures
    assert pictures.dtype == np.float32
    pictures /= 255
    assert np.allclose(pictures, IMAGES / 255)
