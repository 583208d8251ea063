"""The layouts in which people publish their pictures, each as a folder and as a zip."""

import copy
import json
import pickle
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from mark1 import Mark1Error, limits, load_deck
from mark1.camera import see
from mark1.stimuli import open_data
from tests.stimuli.readers.samples import IMAGES, png


@pytest.fixture(params=["folder", "zip"])
def lay_out(request, tmp_path):
    """Takes the paths of pictures, and the paths and texts of other files."""

    def make(pictures, texts=None):
        files = dict.fromkeys(pictures, png()) | {n: t.encode() for n, t in (texts or {}).items()}
        if request.param == "zip":
            with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
                for name, content in (files | {"__MACOSX/._a.png": b"x"}).items():
                    archive.writestr(name, content)
            return tmp_path / "set.zip"
        for name, content in files.items():
            (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "set" / name).write_bytes(content)
        return tmp_path / "set"

    return make


def cards(form, labels="AB", numbers=(1, 2, 3)):
    """Paths with their labels. In `form`, c is the class, and n and id count in it and in all."""
    pairs = [(label, n) for label in labels for n in numbers]
    return {form.format(c=c, n=n, id=id): c for id, (c, n) in enumerate(pairs, 101)}


def assert_holds(deck, expected):
    assert len(deck) == len(expected)
    for picture, label in zip(deck.pictures, deck.labels, strict=True):
        (name,) = (name for name in expected if Path(str(picture)).as_posix().endswith(f"/{name}"))
        assert label == expected[name]


@pytest.mark.parametrize(
    "expected",
    [
        cards("{c}/{n}.png"),
        cards("project-main/data/{c}/{n}.png"),
        cards("{c}/{c}/{n}.png"),
        cards("{c}/{id}.png", ["car", "train"]),
        cards("{c}/{id}.png", ["beaker", "test tube"]),
        cards("{c}/{n}.png", "ÉЖ"),
        cards("A/{n}.png", "A"),
        cards("{c}_00{n}.png"),
        cards("images/{c}_{n}.jpg", "017"),
        cards("{c}_{n}.png", "37", [1]),
        cards("{c}-!-{n}.jpg", ["Class 1", "Class 2"], range(4)),
        cards("{c}_{n}.png", ["t-shirt", "coat"], range(10)),
        cards("{c}_pupil{n}.png"),
        cards("{c}_{n}.png", ["9", "10"], range(12)),
        cards("{c}_{n}.png", "17") | {"1_1 (1).png": "1", "7_2 - Copy.png": "7"},
        cards("{c}.{id}.png", ["cat", "dog"]),
        cards("{c}_{n}.png", ["cat", "hot_dog"]),
        cards("{c} ({n}).png", "ab"),
        cards("{c}_{n}.png", "+-"),
        cards("{c}{n}.png"),
        cards("{c}.png", "ABC", [1]),
        cards("id_{n}_label_{c}.png", "17"),
        cards("{c}/{n}.png", ["ring", "star"], range(12)),
        cards("{c}/{n}.png", "AB", range(10)),
        cards("{c}/{n}_1.png", ["ring", "star"], ["ann", "bob"]),
        cards("{c}/{n}.png") | {"A/more/4.png": "A", "A/more/still/5.png": "A"},
        cards("{c}/{id}.png", ["train", "test tube", "cat", "dog"]),
    ],
    ids=lambda expected: next(reversed(expected)),
)
def test_labels_come_from_folders_or_names(expected, lay_out):
    data = open_data(lay_out(expected, {"README.md": "![a card](A/1.png)", "LICENSE": "MIT"}))
    assert data.parts == []
    assert_holds(data.deck(), expected)


@pytest.mark.parametrize(
    ("train", "other", "part"),
    [
        ("train/{c}/{n}.png", "test/{c}/{n}.png", "test"),
        ("mnist_png/Training/{c}/{n}.png", "mnist_png/Testing/{c}/{n}.png", "test"),
        ("TRAIN/{c}/{n}.png", "valid/{c}/{n}.png", "validation"),
        ("trainingSet/trainingSet/{c}/{n}.png", "valset/{c}/{n}.png", "validation"),
        ("seg_train/seg_train/{c}/{n}.png", "seg_test/seg_test/{c}_test{n}.png", "test"),
        ("digits/{c}/training/{n}.png", "digits/{c}/test/{n}.png", "test"),
        ("{c}/{n}.png", "{c}/test/{n}.png", "test"),
        ("train/{c}_{n}.png", "test/{c}_{n}.png", "test"),
        ("Train Images 6x8x8/id_{id}_label_{c}.png", "Test Images/id_{id}_label_{c}.png", "test"),
        ("train_{c}_{n}.png", "test_{c}_{n}.png", "test"),
    ],
)
def test_split_data_gives_each_part(train, other, part, lay_out):
    train, other = cards(train), cards(other, numbers=[9])
    path = lay_out(train | other)
    assert open_data(path).parts == ["train", part]
    assert_holds(load_deck(path), train)
    assert_holds(load_deck(path, part="test"), other)


def test_a_test_part_without_labels_gives_way_to_validation(lay_out):
    validation = cards("val/{c}/{n}.png")
    unlabelled = cards("test/unknown/img_{n}.png", "A")
    data = open_data(lay_out(cards("train/{c}/{n}.png", "123") | validation | unlabelled))
    assert data.parts == ["train", "test", "validation"]
    assert_holds(data.test_deck(), validation)


def table(head, row, expected):
    rows = (
        row.format(
            path=path,
            name=Path(path).name,
            stem=Path(path).stem,
            c=c,
            n=n,
            m=106 - n,
            b=int(c == "B"),
            a=int(c == "A"),
        )
        for n, (path, c) in enumerate(expected.items())
    )
    return "\n".join([head, *rows])


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("image,label", "{path},{c}"),
        ("\ufeffBild;Zeichen", "{name};{c}\r"),
        ("", "{name} {c}"),
        ("label\tfile", "{c}\tC:\\Users\\pupil\\{name}"),
        ("id,class", "{stem},{c}"),
        ("class,id", "{c},{stem}"),
        (",id,class", "{m},{stem},{c}"),
        (",filename,original filename,scanid,digit", "{n},/content/{path},scan.jpg,7{n},{c}"),
        ("filename, A, B", "{name}, {a}, {b}"),
        ("Our cards\n\nfile,letter,note", "{name},{c}"),
    ],
)
def test_labels_come_from_a_table(head, row, lay_out):
    expected = cards("Img/00{id}.png")
    texts = {
        "english.csv": table(head, row, expected),
        "sample_submission.csv": table("image,label", "{path},A", expected),
        "answers.csv": table("file,label,confidence", "{path},A,0.5", expected),
    }
    path = lay_out(expected, texts)
    assert_holds(load_deck(path), expected)
    if path.is_dir():
        assert_holds(load_deck(path / "english.csv"), expected)


@pytest.mark.parametrize("folders", [("train", "test"), ("images", "images")])
def test_a_table_for_each_part(folders, lay_out):
    train = cards(folders[0] + "/{id}.png")
    test = cards(folders[1] + ("/{id}.png" if folders[1] == "test" else "/9{id}.png"), "BA")
    texts = {
        "train.csv": table("id,label", "{stem},{c}", train),
        "test.csv": table("id,label", "{stem},{c}", test),
    }
    data = open_data(lay_out(train | test, texts))
    assert_holds(data.deck(), train)
    assert_holds(data.test_deck(), test)


def test_a_competition_withholds_its_test_labels(lay_out):
    train, test = cards("train/{id}.png"), cards("test/9{id}.png")
    texts = {
        "train.csv": table("filename,label", "{name},{c}", train),
        "test.csv": table("filename", "{name}", test),
    }
    data = open_data(lay_out(train | test, texts))
    assert_holds(data.deck(), train)
    assert data.test_deck() is None


def test_a_column_may_give_the_parts(lay_out):
    rows = "file,split,label\n1.png,train,A\n2.png,train,B\n3.png,val,B"
    data = open_data(lay_out(["1.png", "2.png", "3.png"], {"cards.csv": rows}))
    assert_holds(data.test_deck(), {"3.png": "B"})


WRITERS = cards("first/{c}/{n}.png") | cards("second/{c}/{n}.png")
SHARDS = {"0/1.png": "A", "0/2.png": "B", "1/3.png": "A"}
FLAT = cards("{id}.png")


@pytest.mark.parametrize(
    ("expected", "texts", "cause", "option"),
    [
        (WRITERS, {}, "for first, or .* for A", "{label}/*"),
        (cards("{n}_{c}.png", "17", range(30)), {}, "for 0, or .* for 1", "*_{label}"),
        (cards("{c}/{n}.png", ["cat", "dog"]), {}, "for cat, or .* for 1", "{label}/*"),
        (cards("{c}/{n}.png", ["ring", "star"], "abc"), {}, "for ring, or .* for a", "{label}/*"),
        (SHARDS, {"t.csv": table("file,writer", "{path},{c}", SHARDS)}, "t.csv. for A", "t.csv"),
        (SHARDS, {"gt.txt": table("", "{path} {c}", SHARDS)}, "for 0, or .gt.txt. for A", "gt.txt"),
        (
            FLAT,
            {"t.csv": table("path,latex,user", "{path},{c},7", FLAT)},
            "any of .latex., .user.",
            "latex",
        ),
    ],
)
def test_two_meanings_are_refused_with_the_option(expected, texts, cause, option, lay_out):
    path = lay_out(expected, texts)
    with pytest.raises(Mark1Error, match=cause) as refusal:
        load_deck(path)
    assert "--labels" in str(refusal.value)
    assert_holds(load_deck(path, labels=option), expected)


DIGITS = "0123456789"


@pytest.mark.parametrize(
    ("expected", "strays"),
    [
        (cards("set/w{n}/{c}/{id}.png", DIGITS), [f"set/w{n}/page.jpg" for n in (1, 2, 3)]),
        (cards("user{n}/images/{c}/{id}.png", ["ring", "star"]), []),
        (cards("{c}/batch{n}/{id}.png"), []),
        (cards("first/{c}_{n}.png", "ABC") | cards("second/{c}_{n}.png", "ABC"), []),
        (cards("first/{c}_{n}.png", DIGITS) | cards("second/{c}_{n}.png", DIGITS), []),
        (cards("writer{n}/{c}.png", "ABCDEFGHIJ"), []),
        (cards("writer-{n}/{c}.png", DIGITS, range(1, 6)), []),
        (cards("writer-{n}/{c}.png", "123"), []),
        (cards("{n}/{c}.png", "ABC"), []),
        (cards("{n}/{c}.png", "012", ["ann", "bob"]), []),
        (cards("{n}/{c}.png", "OX", ["ann", "bob"]), []),
        (cards("{n}/{c}.png", DIGITS, ["ann"]) | cards("{n}/{c}.png", "01234567", ["bob"]), []),
        (cards("{n}/{c}.png", "123", ["ann", "bob"]), []),
        (cards("{n}/{c}_1.png", "ABC"), []),
        (cards("Part{n}/w{n}_digit{c}.bmp", "17"), []),
    ],
    ids=lambda paths: next(iter(paths), ""),
)
def test_writers_are_not_classes_and_one_offered_pattern_is_right(expected, strays, lay_out):
    path = lay_out([*expected, *strays])
    with pytest.raises(Mark1Error, match="unclear") as refusal:
        load_deck(path)
    decks = [load_deck(path, labels=p) for p in re.findall(r'"(.+?)" for', str(refusal.value))]
    (right,) = (deck for deck in decks if set(deck.classes) == set(expected.values()))
    assert_holds(right, expected)


def test_a_scan_of_the_page_does_not_hide_that_folders_are_writers(lay_out):
    path = lay_out([*cards("{n}/{c}.png", DIGITS, ["ann", "bob"]), "ann/page.jpg", "bob/page.jpg"])
    with pytest.raises(Mark1Error, match="unclear"):
        load_deck(path)


@pytest.mark.parametrize(
    ("expected", "option"),
    [
        (cards("{id}_{c}.png", "17"), "*_{label}"),
        (cards("writer{n}_{c}.png"), "*_{label}"),
        (cards("digit_{c}_{n}.png", "17"), "digit_{label}{n}"),
        (cards("writer{n}_digit{c}.bmp", "17"), "*digit{label}"),
        (cards("{c}-{n}.png", ["img001", "img002"], range(20)), "{label}-*"),
        (cards("input_1_{n}_{c}.jpg", "78") | cards("input_2_{n}_{c}.jpg", "78"), "*_{label}"),
        (cards("ann_{c}_{n}.png", "78") | cards("bob_{c}_{n}.png", "78"), "*_{label}_*"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_of_any_other_form_need_a_pattern(expected, option, lay_out):
    path = lay_out(expected)
    with pytest.raises(Mark1Error, match=r"has no labels.*--labels"):
        load_deck(path)
    assert_holds(load_deck(path, labels=option), expected)


@pytest.mark.parametrize(
    "texts",
    [
        {"to do.txt": "A/1.png is smudged\nB/2.png too"},
        {"labels.txt": "0\n1\n2"},
        {"history.csv": "epoch,loss\n" + "".join(f"{n},0.5\n" for n in range(1, 50))},
        {"docs/figure.png": ""},
    ],
    ids=lambda texts: next(iter(texts)),
)
def test_other_files_leave_class_folders_alone(texts, lay_out):
    expected = cards("data/{c}/{n}.png", numbers=range(12))
    assert_holds(load_deck(lay_out(expected, texts)), expected)


def test_a_table_of_sizes_beside_class_folders_can_be_passed_over(lay_out):
    expected = cards("{c}/{id}.png")
    path = lay_out(expected, {"t.csv": table("file,width,height", "{path},8,8", expected)})
    with pytest.raises(Mark1Error, match=r"t\.csv.*give --labels a pattern"):
        load_deck(path)
    assert_holds(load_deck(path, labels="{label}/*"), expected)


def test_a_count_in_the_test_names_is_not_taken_for_a_known_digit(lay_out):
    test = cards("test/{c}{n}.png", ["one", "two"])
    assert_holds(load_deck(lay_out(cards("train/{c}/{n}.png", DIGITS) | test), part="test"), test)


@pytest.mark.parametrize("option", [None, "{label}/*"])
def test_lists_split_class_folders(option, lay_out):
    train, test = (cards(form, ["cat", "hot dog"]) for form in ("{c}/{id}.png", "{c}/9{id}.png"))
    texts = {
        "split/trn.txt": "\n".join(train),
        "split/tst.txt": "\n".join(test),
    }
    data = open_data(lay_out(train | test, texts), labels=option)
    assert_holds(data.deck(), train)
    assert_holds(data.test_deck(), test)


def test_a_card_is_never_in_two_parts(lay_out):
    rows = table("file,label", "{path},{c}", FLAT)
    with pytest.raises(
        Mark1Error, match=r"train\.csv: line 2: .*101\.png is both 'test' and 'train'"
    ):
        load_deck(lay_out(FLAT, {"train.csv": rows, "test.csv": rows}))


RECORDS = [{"file_name": name, "box": [0, 8], "label": c} for name, c in FLAT.items()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("metadata.jsonl", "\n".join(map(json.dumps, RECORDS)) + "\n\n"),
        ("cards.json", json.dumps(RECORDS, indent=2)),
        ("labels.json", json.dumps(FLAT)),
    ],
    ids=["lines", "records", "names"],
)
def test_a_table_of_names_may_be_json(name, text, lay_out):
    path = lay_out(FLAT, {name: text, "classes.json": '{"101": "Z"}', "cut.json": "[{"})
    assert_holds(load_deck(path), FLAT)
    if path.is_dir():
        assert_holds(load_deck(path / name), FLAT)


def test_a_deck_can_be_pickled_and_copied(lay_out):
    deck = load_deck(lay_out(cards("{c}/{n}.png")))
    for twin in pickle.loads(pickle.dumps(deck)), copy.deepcopy(deck):
        assert twin.file_name(5) == deck.file_name(5)
        assert (see(twin.pictures, "centre") == see(deck.pictures, "centre")).all()


@pytest.mark.parametrize(
    "form", ["{id}.png", "img_{id}.png", "IMG_2024010{n}_{id}.jpg", "Scan 2024-01-0{n} {id}.png"]
)
def test_numbers_and_dates_are_no_labels(form, lay_out):
    with pytest.raises(Mark1Error, match="has no labels"):
        load_deck(lay_out(cards(form, "ABCD")))


def test_a_table_in_another_encoding_is_named(tmp_path):
    (tmp_path / "1.png").write_bytes(png())
    (tmp_path / "cards.csv").write_text("1.png,É", encoding="cp1252")
    with pytest.raises(Mark1Error, match=r"cards\.csv.*CSV UTF-8"):
        load_deck(tmp_path)


def test_every_missing_picture_is_named(lay_out):
    path = lay_out(list(FLAT)[:-2], {"labels.csv": table("file,label", "{path},{c}", FLAT)})
    with pytest.raises(Mark1Error, match=r"'105.png' \(line 6\), '106.png' \(line 7\)"):
        load_deck(path)


def test_a_first_id_without_its_picture_is_not_taken_for_a_header(lay_out):
    path = lay_out(list(FLAT)[1:], {"labels.csv": table("id,label", "{stem},{c}", FLAT)})
    with pytest.raises(Mark1Error, match=r"not there: '101' \(line 2\)"):
        load_deck(path)


def test_a_first_record_without_its_label_is_named(lay_out):
    records = [{"file_name": "101.png"}, *RECORDS[1:]]
    with pytest.raises(Mark1Error, match="row 1: the label is empty"):
        load_deck(lay_out(FLAT, {"metadata.jsonl": "\n".join(map(json.dumps, records))}))


def test_no_picture_is_left_out_in_silence(lay_out, caplog):
    expected = cards("{c}/{n}.png")
    assert_holds(load_deck(lay_out([*expected, "stray.png"], {"A/more.7z": ""})), expected)
    assert "stray.png" in caplog.text
    assert "more.7z" in caplog.text


def test_a_figure_among_named_pictures_is_no_class(lay_out, caplog):
    expected = cards("{c}.{n}.png", ["cat", "dog"])
    assert_holds(load_deck(lay_out([*expected, "confusion_matrix.png"])), expected)
    assert "confusion_matrix.png" in caplog.text


def test_every_unreadable_picture_is_named(lay_out):
    deck = load_deck(lay_out(cards("{c}/{n}.png"), {"A/cut.png": "x", "B/scan.pdf": "%PDF"}))
    with pytest.raises(Mark1Error, match=r"cut\.png.*scan\.pdf"):
        see(deck.pictures, "centre")


def zipped(path, names):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for n, name in enumerate(names):
            archive.writestr(name, png(IMAGES[n]))
    return path


@pytest.mark.parametrize("name", ["cards.zip", "project.tm", "download"])
def test_a_zip_under_any_name_gives_the_retinas_of_its_folder(name, tmp_path):
    deck = load_deck(path := zipped(tmp_path / name, cards("{c}/{n}.png")))
    shutil.unpack_archive(path, tmp_path / "unpacked", "zip")
    unpacked = load_deck(tmp_path / "unpacked")
    assert deck.labels.tolist() == list("AAABBB")
    assert (see(deck.pictures, "centre") == see(unpacked.pictures, "centre")).all()


def test_a_folder_of_zips_is_told_to_unpack_them(tmp_path):
    zipped(tmp_path / "train.zip", cards("{c}/{n}.png"))
    with pytest.raises(Mark1Error, match=r"train\.zip .* unpack it"):
        load_deck(tmp_path)


@pytest.mark.parametrize(("label", "encoding"), [("猫", "gbk"), ("да", "cp866"), ("É", "utf-8")])
def test_a_zips_names_are_utf_8_or_it_is_refused(label, encoding, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "set.zip", "w") as archive:
        for name in "QQ/1.png", "B/1.png":
            archive.writestr(name, png())
            archive.getinfo(name).create_system = 3 if encoding == "utf-8" else 0
    path.write_bytes(path.read_bytes().replace(b"QQ/", label.encode(encoding) + b"/"))
    if encoding == "utf-8":  # as a Mac writes them, without the flag that says so
        assert load_deck(path).classes == ["B", label]
    else:
        with pytest.raises(Mark1Error, match=r"set\.zip are not UTF-8; unpack it first"):
            load_deck(path)


def test_deflate64_is_refused_before_any_picture_is_opened(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("A/1.png", png())
        archive.infolist()[0].compress_type = 9
    with pytest.raises(Mark1Error, match=r"Deflate64.*unpack it first"):
        load_deck(tmp_path / "set.zip")


def test_classes_named_like_parts_lie_inside_real_parts(lay_out):
    classes = ["train", "test tube", "cat"]
    train, test = cards("train/{c}/{id}.png", classes), cards("test/{c}/9{n}.png", classes)
    data = open_data(lay_out(train | test))
    assert_holds(data.deck(), train)
    assert_holds(data.test_deck(), test)


def test_a_pattern_makes_classes_of_folders_named_as_parts(lay_out):
    expected = cards("{c}/{n}.png", ["train", "test", "cat"])
    assert_holds(load_deck(lay_out(expected), labels="{label}/*"), expected)


def test_a_class_folder_without_pictures_gets_a_note(lay_out, caplog):
    path = lay_out(cards("set/{c}/{n}.png"), {"set/C/notes.txt": "to do", "docs/about.txt": "us"})
    if path.is_dir():
        (path / "set" / "D").mkdir()
    else:
        with zipfile.ZipFile(path, "a") as archive:
            archive.mkdir("set/D")
    assert load_deck(path).classes == ["A", "B"]
    assert caplog.messages == ["Note: these hold no pictures, and are left out: 'set/C', 'set/D'"]


@pytest.mark.parametrize(
    ("form", "texts", "layout"),
    [
        ("{c}/{c}_{n}.png", {}, "their folders"),
        ("{c}_{n}.png", {}, "their names"),
        ("{id}.png", {"cards.csv": table("file,label", "{path},{c}", FLAT)}, "cards.csv"),
    ],
)
def test_the_deck_says_which_layout_was_used(form, texts, layout, lay_out):
    assert load_deck(lay_out(cards(form), texts)).labelled_by == layout


def test_a_table_that_contradicts_the_names_is_a_question(lay_out):
    corrected = cards("{c}_{n}.png") | {"A_1.png": "B"}
    path = lay_out(corrected, {"t.csv": table("file,label", "{path},{c}", corrected)})
    with pytest.raises(Mark1Error, match=r'"t.csv" for B, or "{label}_\*" for A'):
        load_deck(path)
    assert_holds(load_deck(path, labels="t.csv"), corrected)


def test_a_path_may_lead_into_a_zip(lay_out):
    expected = cards("digits/{c}/{n}.png", "01")
    path = lay_out(expected | cards("letters/{c}/{n}.png"), {"a.csv": "A" + ",1,0" * 8})
    assert_holds(load_deck(path / "digits"), expected)
    assert load_deck(path / "a.csv").classes == ["A"]


def test_a_zip_is_held_to_the_limits_and_its_damage_is_named(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("A/1.png", bytes(10_000))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 9_999)
    with pytest.raises(Mark1Error, match="unpacks to more than"):
        load_deck(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(Mark1Error, match=r"set\.zip: it is cut off or damaged"):
        load_deck(path)


@pytest.mark.parametrize(
    "head",
    [
        "id,image_id,label",
        "id,card_id,label",
        "Unnamed: 0,card_id,label",
        "index,sample,y",
        "row,sample,y",
        "id,file,label",
    ],
)
@pytest.mark.parametrize("ids", [[7 * n % 20 for n in range(20)], range(19, -1, -1)])
def test_a_count_of_the_rows_is_not_taken_for_the_pictures_numbers(lay_out, head, ids):
    expected = {f"{number}.png": "AB"[number < 10] for number in ids}
    rows = [f"{row},{number},{'AB'[number < 10]}" for row, number in enumerate(ids)]
    assert_holds(load_deck(lay_out(expected, {"labels.csv": "\n".join([head, *rows])})), expected)


@pytest.mark.parametrize("head", [",card_id,label", "Unnamed: 0,card,label", "index,id,label"])
def test_an_index_that_pandas_has_shuffled_is_not_taken_for_them_either(lay_out, head):
    expected = {f"{number}.png": "AB"[number < 10] for number in range(20)}
    rows = [f"{7 * number % 20},{number},{'AB'[number < 10]}" for number in range(20)]
    assert_holds(load_deck(lay_out(expected, {"labels.csv": "\n".join([head, *rows])})), expected)


@pytest.mark.parametrize("head", ["image_id,order,label", "file,card_id,label", "id,rank,label"])
def test_another_column_of_shuffled_numbers_does_not_displace_the_names(lay_out, head):
    expected = {f"{number}.png": "AB"[number < 10] for number in range(20)}
    rows = [f"{number},{7 * number % 20},{'AB'[number < 10]}" for number in range(20)]
    assert_holds(load_deck(lay_out(expected, {"labels.csv": "\n".join([head, *rows])})), expected)


def test_pictures_numbered_from_one_beside_rows_counted_from_nought(lay_out):
    expected = {f"{row + 1}.png": "AB"[row % 2] for row in range(20)}
    rows = ["id,file,label", *(f"{row},{row + 1},{'AB'[row % 2]}" for row in range(20))]
    assert_holds(load_deck(lay_out(expected, {"labels.csv": "\n".join(rows)})), expected)


@pytest.mark.parametrize("head", ["id,label,note", "id,answer"])
def test_labels_that_all_differ_are_not_taken_for_the_pictures_numbers(lay_out, head):
    expected = {f"{row}.png": str(3 * row % 10) for row in range(10)}
    rows = [f"{row},{3 * row % 10}" + ",x" * ("note" in head) for row in range(10)]
    assert_holds(load_deck(lay_out(expected, {"labels.csv": "\n".join([head, *rows])})), expected)
