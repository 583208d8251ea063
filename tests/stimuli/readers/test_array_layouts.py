"""The ways in which people publish arrays and tables, and hold them in Python."""

import gzip
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import scipy.io
from PIL import Image

from mark1 import Mark1Error, load_deck
from mark1.camera import see
from mark1.stimuli import open_data
from tests.stimuli.readers.samples import IMAGES, LABELS, assert_is_the_sample, idx_bytes, png

try:
    import pyarrow as pa
    from pyarrow import parquet
except ImportError:  # it has no wheel for Windows on Arm
    pa = None

X, Y, HOT = IMAGES.reshape(30, 64), LABELS, np.eye(10, dtype=int)[LABELS]
TEST_X, TEST_Y = IMAGES[9::-1], LABELS[9::-1]
PIXELS = [f"pixel{n}" for n in range(64)]


def text(*columns, between=",", head="", form="%d"):
    rows = (between.join(form % cell for cell in row) for row in np.column_stack(columns))
    return "\n".join([head, *rows]).lstrip().encode()


def saved(folder, files):
    for name, content in files.items():
        (path := folder / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif name.endswith(".parquet"):
            if not pa:
                pytest.skip("needs pyarrow")
            hub = content.get("hub")
            columns = {head: cells for head, cells in content.items() if head != "hub"}
            parquet.write_table(pa.table(columns, metadata=hub), path)
        else:
            np.savez(path, **content) if isinstance(content, dict) else np.save(path, content)
    return folder / "set"


def idx(array):
    return idx_bytes(array.astype(np.uint8))


ALONE = {
    "X and y": {"a.npz": {"X": X, "y": Y}},
    "more arrays": {"a.npz": {"mean": IMAGES[0], "images": IMAGES, "id": Y * 0, "targets": Y}},
    "scikit-learn's": {
        "a.npz": {"data": X * 0, "images": IMAGES, "target": Y, "target_names": Y[:10]}
    },
    "unnamed": {"a.npz": {"arr_0": IMAGES, "arr_1": Y}},
    "one-hot": {"a.npz": {"data": X, "labels": HOT.astype(float)}},
    "indices of a split": {"a.npz": {"x": X, "y": Y[None], "train_idx": Y, "test_idx": Y}},
    "K-MNIST": {"k49-imgs.npz": {"arr_0": IMAGES}, "k49-labels.npz": {"arr_0": Y}},
    "X.npy and Y.npy": {"X.npy": X, "Y.npy": HOT},
    "the only labels": {"digits.npy": X, "labels.npy": Y},
    "labels as text": {"images.npy": IMAGES, "labels.txt": text(Y)},
    "one-hot labels as text": {"x.npy": X, "y.csv": text(HOT)},
    "numbered labels": {"x.npy": X, "y.csv": text(np.arange(30), Y, head="id,label")},
    "two tables": {"csvImages 30x64.csv": text(X), "csvLabel 30x1.csv": text(Y)},
    "two from pandas": {
        "x.csv": text(X, head=",".join(map(str, range(64)))),
        "y.csv": text(Y, head="0"),
    },
    "Arabic letters, sideways": {
        "csvTrainImages 30x64.csv": text(IMAGES.swapaxes(1, 2).reshape(30, 64)),
        "csvTrainLabel 30x1.csv": text(Y),
    },
    "ARFF": {"a.arff": text(X, Y, head="@attribute p real\n" * 64 + "@attribute c {0,1}\n@data")},
    "optdigits": {"optdigits.tra": text(X, Y)},
    "USPS": {"zip.train.gz": gzip.compress(text(Y, X, between=" ", form="%.4f"))},
    "semeion": {"semeion.data": text(X, HOT, between=" ").replace(b"\n", b" \r\n")},
    "headed one-hot": {
        "a.csv": text(X, HOT, head=",".join([*PIXELS, *(f"y_{n}" for n in range(10))]))
    },
    "parquet of pixels": {"a.parquet": dict(zip(PIXELS, X.T, strict=True)) | {"label": Y}},
    "parquet of lists": {"a.parquet": {"image": IMAGES.tolist(), "label": Y}},
}


@pytest.mark.parametrize("form", ALONE)
def test_a_file_or_its_folder_gives_the_deck(form, tmp_path):
    folder = saved(tmp_path, ALONE[form] | {"readme.txt": b"30 digits", "sample.png": png()})
    for path in folder, folder / next(iter(ALONE[form])):
        assert_is_the_sample(load_deck(path))


FLAT_TEST = TEST_X.reshape(10, 64)
SPLIT = {
    "Keras": {"m.npz": {"x_test": TEST_X, "x_train": IMAGES, "y_train": Y, "y_test": TEST_Y}},
    "run together": {"m.npz": {"trainX": X, "trainY": Y, "xtest": TEST_X, "ytest": TEST_Y}},
    "test alone named": {
        "m.npz": {"images": X, "labels": Y, "test_images": TEST_X, "test_labels": TEST_Y}
    },
    "an npz each": {"train.npz": {"x": X, "y": Y}, "val.npz": {"x": TEST_X, "y": TEST_Y}},
    "four npy": {"X_train.npy": X, "y_train.npy": Y, "X_test.npy": TEST_X, "y_test.npy": TEST_Y},
    "MNIST, some twice": {
        "raw/train-images-idx3-ubyte.gz": gzip.compress(idx(IMAGES)),
        "raw/train-images-idx3-ubyte/train-images-idx3-ubyte": idx(IMAGES),
        "raw/train-labels-idx1-ubyte": idx(Y),
        "raw/train-labels.idx1-ubyte": idx(Y),
        "raw/t10k-images.idx3-ubyte": idx(TEST_X),
        "raw/t10k-labels.idx1-ubyte": idx(TEST_Y),
    },
    "UCI": {"o.tra": text(X, Y), "o.tes": text(FLAT_TEST, TEST_Y), "o.names": b"1 2 3 4 5"},
    "USPS": {
        "zip.train": text(Y, X, between=" "),
        "zip.test": text(TEST_Y, FLAT_TEST, between=" "),
    },
}


@pytest.mark.parametrize("form", SPLIT)
def test_split_arrays_give_each_part(form, tmp_path):
    folder = saved(tmp_path, SPLIT[form])
    zipped = shutil.make_archive(tmp_path / "set", "zip", tmp_path, "set")
    for path in [folder, zipped] + [folder / "m.npz"] * ("m.npz" in SPLIT[form]):
        assert_is_the_sample(load_deck(path))
        test = load_deck(path, part="test")
        assert np.array_equal(test.pictures, TEST_X)
        assert test.labels.tolist() == list("9876543210")


def test_kaggles_digits_have_a_test_part_without_labels(tmp_path):
    files = {
        "train.csv": text(Y, X, head=",".join(["label", *PIXELS])),
        "test.csv": text(np.arange(10), FLAT_TEST, head=",".join(["id", *PIXELS])),
        "sample_submission.csv": text(np.arange(10), TEST_Y * 0, head="ImageId,Label"),
    }
    data = open_data(saved(tmp_path, files))
    assert_is_the_sample(data.deck())
    assert data.test_deck() is None
    with pytest.raises(Mark1Error, match=r"test part of .* has no labels"):
        data.deck("test")


@pytest.mark.parametrize("form", ["full_numpy_bitmap_{}.npy", "{}.npy", "{}/pictures_28.npy"])
def test_an_array_for_each_class(form, tmp_path):
    names = ["hot dog", "hot_tub", "train", "x", "y"]
    saved(tmp_path, {"class_names.txt": "\n".join(names).encode()})
    deck = load_deck(
        saved(tmp_path, {form.format(c): X[n : 2 * n + 2] for n, c in enumerate(names)})
    )
    assert deck.labels.tolist() == np.repeat(names, range(2, 7)).tolist()
    assert np.array_equal(deck.pictures[-6:], IMAGES[4:10])


@pytest.mark.parametrize("side", [8, 16])
@pytest.mark.parametrize("mark", "/_")
def test_an_array_for_each_card(mark, side, tmp_path):
    pictures = IMAGES[:4].repeat(side // 8, 1).repeat(side // 8, 2)
    deck = load_deck(saved(tmp_path, {f"{'AABB'[n]}{mark}{n}.npy": pictures[n] for n in range(4)}))
    assert np.array_equal(deck.pictures, pictures)
    assert deck.labels.tolist() == list("AABB")


@pytest.mark.parametrize("form", ["X_{}", "images{}", "x_train_{}", "mnist-part-{}", "batch_{}"])
def test_the_numbers_of_pieces_are_not_taken_for_classes(form, tmp_path):
    files = {f"{form.format(n)}.npy": X[15 * n : 15 * n + 15] for n in range(2)}
    with pytest.raises(Mark1Error, match=r"has no labels.*class_0\.npy"):
        load_deck(saved(tmp_path, files))
    files = {f"{form.format(n)}_labels.npy": Y[15 * n : 15 * n + 15] for n in range(2)}
    assert_is_the_sample(load_deck(saved(tmp_path, files)))


@pytest.mark.parametrize("form", ["{}", "class_{}", "digit_{}_images", "data/{}", "{}/images_28"])
def test_an_array_for_each_digit(form, tmp_path):
    deck = load_deck(saved(tmp_path, {f"{form.format(n)}.npy": X[n == Y] for n in range(10)}))
    assert deck.labels.tolist() == [str(n) for n in sorted(Y)]


def test_a_name_without_a_number_is_no_piece(tmp_path):
    assert load_deck(saved(tmp_path, {"full_numpy_bitmap_x.npy": X})).labels.tolist() == ["x"] * 30


def test_arrays_among_many_pictures_are_pointed_out(tmp_path, caplog):
    saved(tmp_path, {f"images/{n}.png": png() for n in range(30)})
    with pytest.raises(Mark1Error, match="has no labels"):
        load_deck(saved(tmp_path, {"a.npz": {"x": X, "y": Y}}))
    assert "a.npz" in caplog.text


def test_labels_beside_ids_in_another_order_are_not_taken_as_they_come(tmp_path):
    folder = saved(tmp_path, {"x.npy": X, "y.csv": text(np.arange(30)[::-1], Y[::-1])})
    with pytest.raises(Mark1Error, match="give one for each card"):
        load_deck(folder)


@pytest.mark.parametrize("rows", [np.column_stack([Y, X]), X.T], ids=["labelled", "by columns"])
def test_an_array_of_another_shape_is_refused(rows, tmp_path):
    with pytest.raises(Mark1Error, match=r"a\.npz.*have shape .*, not \(cards, height"):
        load_deck(saved(tmp_path, {"a.npz": {"data": rows, "label": Y}}))


def test_labels_are_asked_for_by_name_in_every_part(tmp_path):
    arrays = {"x_train": X, "x_test": TEST_X}
    for part, labels in ("train", Y), ("test", TEST_Y):
        arrays |= {f"{part}_fine_labels": labels, f"{part}_coarse_labels": labels % 2}
    path = saved(tmp_path, {"a.npz": arrays}) / "a.npz"
    with pytest.raises(Mark1Error, match=r"fine_labels.* or .*coarse_labels.*--labels"):
        load_deck(path)
    assert_is_the_sample(load_deck(path, labels="fine"))
    assert load_deck(path, labels="coarse", part="test").labels.tolist() == list("1010101010")


def test_several_data_sets_are_not_mixed(tmp_path):
    folder = saved(tmp_path, {"digits.csv": text(Y, X), "letters.csv": text(Y, X)})
    with pytest.raises(Mark1Error, match=r"several data sets.*digits\.csv.*letters\.csv"):
        load_deck(folder)


def test_the_same_cards_in_two_formats_are_not_pooled(tmp_path):
    with pytest.raises(Mark1Error, match="several data sets"):
        load_deck(saved(tmp_path, {"digits.csv": text(Y, X), "digits.txt": text(Y, X)}))


def test_the_option_settles_a_table_and_pairs_any_two_files(tmp_path):
    folder = saved(tmp_path, {"a.csv": text(Y * 0, X * 0), "b.npy": X, "c.csv": text(Y)})
    with pytest.raises(Mark1Error, match="--labels first"):
        load_deck(folder / "a.csv")
    assert load_deck(folder / "a.csv", labels="last").pictures.shape == IMAGES.shape
    assert_is_the_sample(load_deck(folder / "b.npy", labels=folder / "c.csv"))


def as_on_the_hub(pictures, labels):
    features = {
        "image": {"_type": "Image"},
        "label": {"names": list("abcdefghij"), "_type": "ClassLabel"},
    }
    cells = {"image": [{"bytes": png(one), "path": None} for one in pictures], "label": labels}
    return cells | {"hub": {"huggingface": json.dumps({"info": {"features": features}})}}


def test_parquet_as_the_hub_serves_it(tmp_path):
    files = {
        "data/train-00000-of-00002-6cff4c59f9.parquet": as_on_the_hub(IMAGES[:20], Y[:20]),
        "data/train-00001-of-00002-bb459e5a01.parquet": as_on_the_hub(IMAGES[20:], Y[20:]),
        "data/test-00000-of-00001.parquet": as_on_the_hub(TEST_X, [-1] * 10),
    }
    data = open_data(saved(tmp_path, files))
    assert data.deck().labels.tolist() == ["abcdefghij"[label] for label in Y]
    assert (
        see(data.deck().pictures, "centre") == see([png(one) for one in IMAGES], "centre")
    ).all()
    assert (data.parts, data.test_deck()) == (["train", "test"], None)


@pytest.mark.parametrize("row", [0, 1])
@pytest.mark.parametrize("form", [lambda one: {"bytes": png(one)}, png, np.ndarray.tolist])
def test_a_null_picture_in_parquet_is_named(form, row, tmp_path):
    pictures = [None if n == row else form(IMAGES[n]) for n in range(3)]
    folder = saved(tmp_path, {"a.parquet": {"image": pictures, "label": Y[:3]}})
    with pytest.raises(Mark1Error, match=rf"a\.parquet, row {row + 1}: the picture is missing"):
        load_deck(folder / "a.parquet")


def test_arrays_and_data_frames_in_python():
    frame = pd.DataFrame(X, columns=PIXELS)
    assert_is_the_sample(load_deck(IMAGES, labels=Y))
    assert_is_the_sample(load_deck(X.tolist(), labels=HOT))
    assert_is_the_sample(load_deck(frame, labels=pd.Series(Y).astype("category")))
    assert_is_the_sample(load_deck(frame.assign(writer="pupil", target=Y)))
    assert_is_the_sample(load_deck(frame.assign(label=0, truth=Y), labels="truth"))
    assert_is_the_sample(load_deck(pd.DataFrame(np.column_stack([X, Y]))))
    with pytest.raises(Mark1Error, match="labels="):
        load_deck(X, Y)
    with pytest.raises(Mark1Error, match="label is missing"):
        load_deck(frame.assign(label=[None, *map(str, Y[1:])]))


@pytest.mark.parametrize(
    "form", [png, lambda one: {"bytes": png(one)}, lambda one: Image.fromarray(one * 15)]
)
def test_pictures_as_bytes_or_images_in_python(form):
    pictures = [form(one) for one in IMAGES[:4]]
    for deck in (
        load_deck(pictures, labels="0123"),
        load_deck(pd.DataFrame({"a": pictures, "b": Y[:4]})),
    ):
        assert deck.labels.tolist() == list("0123")
        assert (see(deck.pictures, "centre", "light") == see(IMAGES[:4] * 15, "centre")).all()


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.mat", lambda path: scipy.io.savemat(path, {"X": X, "y": Y})),
        ("a.json", pd.DataFrame(np.column_stack([Y, X])).to_json),
    ],
)
def test_the_lines_that_convert_another_format_work(name, save, tmp_path):
    save(tmp_path / name)
    with pytest.raises(Mark1Error) as refusal:
        load_deck(tmp_path / name)
    advice, code = str(refusal.value).split(". In Python: ")
    exec(code, {})
    assert_is_the_sample(load_deck(advice.partition("converted to ")[2]))


@pytest.mark.parametrize("between", ", ")
@pytest.mark.parametrize("classes", [10, 16, 26, 36])
@pytest.mark.parametrize("headed", [False, True])
def test_one_hot_labels_as_text_of_any_width(classes, between, headed, tmp_path):
    head = between.join(map(str, range(classes))) if headed else ""
    rows = text(np.eye(classes)[Y], between=between, head=head, form="%.18e")
    folder = saved(tmp_path, {"X.npy": X, "y.csv": rows})
    assert_is_the_sample(load_deck(folder))
    answers = (folder / "y.csv").rename(folder / "answers.csv")
    assert_is_the_sample(load_deck(folder / "X.npy", labels=answers))


@pytest.mark.parametrize("between", ", ")
def test_labels_on_one_line(between, tmp_path):
    files = {"X.npy": X, "y.csv": text(Y[None], between=between)}
    assert_is_the_sample(load_deck(saved(tmp_path, files)))


def test_labels_with_spaces_stay_whole_beside_numbers(tmp_path):
    deck = load_deck(saved(tmp_path, {"X.npy": X, "y.txt": b"hot dog\n7\n" * 15}))
    assert deck.labels.tolist() == ["hot dog", "7"] * 15


def test_a_piece_without_labels_does_not_borrow_anothers(tmp_path):
    files = {"images_0.npy": X[:15], "images_1.npy": X[15:], "labels_0.npy": Y[:15]}
    with pytest.raises(Mark1Error, match="has no labels"):
        load_deck(saved(tmp_path, files))
    assert_is_the_sample(load_deck(saved(tmp_path, {"labels_1.npy": Y[15:]})))


@pytest.mark.parametrize("parts", [(Y, X), (X, Y)], ids=["labels first", "labels last"])
def test_frames_that_pandas_has_joined_side_by_side(parts, tmp_path):
    frame = pd.concat(map(pd.DataFrame, parts), axis=1)
    assert_is_the_sample(load_deck(frame))
    for _ in range(2):  # on reading it again, pandas calls the second column 0 "0.1"
        frame.to_csv(path := tmp_path / "a.csv", index=False)
        assert_is_the_sample(load_deck(path))
        frame = pd.read_csv(path)


@pytest.mark.parametrize("shape", [(5, 3), (6, 4), (7, 4)])
def test_narrow_glyphs_are_not_taken_for_one_picture_in_colour(shape):
    glyphs = np.random.default_rng(0).integers(2, size=(10, *shape))
    deck = load_deck(glyphs, labels=range(10))
    assert np.array_equal(see(deck.pictures, "fixed"), see(list(glyphs), "fixed", "light"))


@pytest.mark.parametrize("ink", ["dark", "light"])
def test_an_opaque_fourth_channel_changes_nothing_whatever_the_ink(ink):
    for grey in 15 * IMAGES, 255 - 15 * IMAGES:
        colours = np.stack([grey, grey, grey, np.full_like(grey, 255)], axis=3)
        with_alpha, without = (load_deck(colours[..., :n], labels=Y, ink=ink) for n in (4, 3))
        assert np.array_equal(see(with_alpha.pictures, "centre"), see(without.pictures, "centre"))


def test_a_few_cards_of_the_other_tone_keep_it_in_a_sum_of_decks():
    cards = load_deck("letters:AEOX", cards=50)
    dark, light = (load_deck(p, labels=cards.labels) for p in (cards.pictures, ~cards.pictures))
    retinas = see((dark + light[:8]).pictures, "centre")
    assert np.array_equal(retinas[200:], retinas[:8])
