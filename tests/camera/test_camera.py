import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from PIL import Image
from sklearn.datasets import load_digits

from mark1 import Mark1Error
from mark1.camera import see, with_polarity
from mark1.camera.framing import frame
from tests.camera.photos import drawing, on_white, photo

CARDS = np.array([on_white(drawing(glyph, (48, 48))) for glyph in "FEAOH"])


def test_a_clean_stack_reaches_the_framing_with_its_ink():
    cards = np.where(CARDS > 127, 255, 0).astype(np.uint8)
    for framing in ("fixed", "centre", "upright"):
        assert (see(cards, framing) == frame(~cards, framing)).all()


@pytest.mark.parametrize(
    "form",
    [
        lambda a: a / 255,
        lambda a: a.astype(np.float32),
        lambda a: a / 127.5 - 1,
        lambda a: a.astype(np.int64),
        lambda a: (a.astype(np.uint16) * 257).astype(">u2"),
        lambda a: a * 16.0 / 255,
        lambda a: ~a,
        np.asfortranarray,
        lambda a: a[..., None],
        lambda a: a[..., None].repeat(3, axis=3),
        lambda a: a[:, None].repeat(3, axis=1) / 255,
        lambda a: a.tolist(),
        lambda a: (Image.fromarray(card) for card in a),
        lambda a: np.array([a[0], ~a[1], a[2], ~a[3], a[4]]),
    ],
)
def test_type_scale_and_layout_do_not_matter(form):
    assert (see(form(CARDS), "centre") == see(CARDS, "centre")).all()


def test_a_file_an_image_and_an_array_give_one_retina_in_any_company(tmp_path):
    image = photo(drawing(canvas=(1300, 900)), light="slope", rules="lined")
    (tmp_path / "f.jpg").write_bytes(image.fp.getvalue())
    pixels = np.asarray(image)
    alone = see(pixels, "centre")
    company = see([CARDS[2], tmp_path / "f.jpg", image, pixels / 255], "centre")
    assert alone.shape == (1, 20, 20)
    assert alone.any()
    assert (company[1:] == alone).all()


def test_a_retina_does_not_depend_on_its_batch():
    rng = np.random.default_rng(0)
    cards = (CARDS[rng.integers(5, size=700)] * rng.uniform(0.2, 1, (700, 1, 1))).astype(np.uint8)
    assert (see(cards, "upright")[::37] == see(list(cards[::37]), "upright")).all()


def test_digits_that_touch_the_border_are_decided_as_a_set():
    digits = load_digits().images
    told = see(digits, "centre", "light")
    assert told.any(axis=(1, 2)).all()
    assert (see(digits, "centre") == told).all()
    assert (see(16 - digits, "centre") != told).mean() < 0.002


def test_a_given_tone_outlasts_slices_pickles_scaling_and_joining():
    paper_as_ink, _ = with_polarity(CARDS, "light")
    whole = see(paper_as_ink, "fixed")
    assert whole.mean() > 0.6
    assert (see(paper_as_ink[[3, 1]], "fixed") == whole[[3, 1]]).all()
    assert (see(list(paper_as_ink), "fixed") == whole).all()
    assert (see(pickle.loads(pickle.dumps(paper_as_ink))[2], "fixed") == whole[2]).all()
    assert (see(paper_as_ink.astype(float) / 255, "fixed") == whole).all()
    assert (see(np.concatenate([paper_as_ink[:2], paper_as_ink[2:]]), "fixed") == whole).all()
    assert (see(CARDS, "fixed", "light") == whole).all()
    assert paper_as_ink.shape == CARDS.shape
    assert type(paper_as_ink) is np.ndarray


@pytest.mark.parametrize("ink", [None, "dark"])
def test_pictures_that_show_their_tone_stay_a_plain_array(ink):
    pictures, found = with_polarity(CARDS, ink)
    assert pictures is CARDS
    assert found == "dark"


def test_finished_retinas_pass_through():
    retinas = np.random.default_rng(0).random((4, 20, 20)) < 0.8
    assert (see(retinas, "upright") == retinas).all()
    assert (see([CARDS[0], retinas[1]], "upright")[1] == retinas[1]).all()
    assert (see(retinas[2], "upright") == retinas[2:3]).all()


@pytest.mark.parametrize("nothing", [[], np.zeros(0), np.zeros((0, 28, 28))])
def test_no_pictures_give_no_retinas(nothing):
    assert see(nothing, "centre").shape == (0, 20, 20)


@pytest.mark.parametrize(
    ("pictures", "cause"),
    [
        (None, "takes arrays"),
        ([None], "picture 1 is of type NoneType"),
        ([CARDS[0], [[1, 2], [3]]], "picture 2 has rows of different lengths"),
        (np.zeros((10, 784)), r"reshape\(-1, 28, 28\)"),
        (np.zeros(784), "shape"),
        (np.zeros((2, 9, 9, 7)), "shape"),
        (np.zeros((2, 0, 9)), "no pixels"),
        (np.full((2, 9, 9), np.nan), "not finite"),
        (np.zeros((2, 9, 9), complex), "complex"),
        (np.broadcast_to(np.uint8(0), (1, 20_001, 20_001)), "120 megapixels"),
    ],
)
def test_what_is_no_picture_is_refused(pictures, cause):
    with pytest.raises(Mark1Error, match=cause):
        see(pictures, "centre")


def table(rows, side=28):
    rng = np.random.default_rng(0)
    cards = np.array([on_white(drawing(glyph, (side, side))) for glyph in "FEAOH"])
    return cards[rng.integers(5, size=rows)].reshape(rows, -1)


@pytest.mark.parametrize(
    "rows",
    [
        *(table(count) for count in (1, 196, 500, 784, 3135)),
        table(300, 20) < 128,
        table(100, 8) / 255,
        table(500)[:, None],
        table(500)[..., None],
        table(500) // 8 + 200,
        table(1).repeat(500, axis=0),
        table(1000, 32).repeat(3, axis=1),
        np.hstack([np.ones((500, 1)), table(500)]),
        np.random.default_rng(0).random((500, 784)),
    ],
    ids=lambda rows: str(rows.shape),
)
def test_a_table_of_flat_pictures_is_not_read_as_one_picture(rows):
    with pytest.raises(Mark1Error, match=r"a picture in each row.*reshape\(-1, \d"):
        see(rows, "centre")
    if rows.ndim == 2:
        with pytest.raises(Mark1Error, match="a picture in each row"):
            see(rows.tolist(), "centre")


@pytest.mark.parametrize("canvas", [(784, 500), (400, 400), (1024, 768), (64, 48), (300, 200)])
@pytest.mark.parametrize("glyph", ["F", "=", ""])
def test_a_picture_as_wide_as_a_table_is_still_a_picture(canvas, glyph):
    ink = drawing(glyph, canvas)
    for picture in (on_white(ink), np.asarray(photo(ink, rules="squared").convert("L"))):
        assert np.array_equal(see(picture, "centre"), see([picture], "centre"))


@settings(max_examples=150)
@given(
    arrays.arrays(
        st.sampled_from([bool, np.uint8, np.int8, np.int64, np.float16, np.float64]),
        st.tuples(st.integers(1, 70), st.integers(1, 70), st.integers(1, 4)),
    )
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_array_gives_a_retina_or_a_message(picture):
    if (np.abs(picture.astype(float)) < 1e38).all():
        assert see([picture], "upright").shape == (1, 20, 20)
    else:
        with pytest.raises(Mark1Error, match="not finite"):
            see([picture], "upright")


def test_a_mixed_list_is_seen_as_each_picture_is_alone(monkeypatch):
    monkeypatch.setattr("mark1.camera.batches.BATCH", 2**11)  # so that it takes several rounds
    kinds = [
        CARDS,
        ~CARDS,
        CARDS // 2,
        CARDS[:, ::2, ::2],
        with_polarity(CARDS, "light")[0],
        see(CARDS, "fixed"),
    ]
    pictures = [kind[n] for n in range(len(CARDS)) for kind in kinds]
    alone = [see([picture], "upright")[0] for picture in pictures]
    assert np.array_equal(see(pictures, "upright"), alone)
