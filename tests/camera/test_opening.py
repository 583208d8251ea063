import io
import struct
import zipfile
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from mark1 import Mark1Error
from mark1.camera import UnreadablePictures, is_picture_file, see
from tests.camera.photos import drawing, on_white

INK = (drawing(canvas=(128, 96)) > 0.5).astype(np.float32)
CLEAN = Image.fromarray(on_white(INK))


def cells_off(picture):
    return (see(picture, "centre") != see(CLEAN, "centre")).sum()


def coloured(pen, paper):
    return Image.fromarray(np.where(INK[..., None], pen, paper).astype(np.uint8))


@pytest.mark.parametrize("mode", sorted(set(Image.MODES) - {"La", "RGBa", "LAB"}))
def test_every_mode(mode):
    assert cells_off(CLEAN.convert(mode)) == 0


def test_the_modes_that_grey_does_not_convert_to():
    grey = Image.new("L", CLEAN.size, 128)
    assert cells_off(Image.merge("LAB", [CLEAN, grey, grey])) == 0
    assert cells_off(CLEAN.convert("LA").convert("La")) == 0
    assert cells_off(CLEAN.convert("RGBA").convert("RGBa")) == 0


@pytest.mark.parametrize("kind", ["png", "jpg", "gif", "bmp", "tif", "webp", "ppm", "tga", "jp2"])
def test_every_common_format(kind, tmp_path):
    CLEAN.convert("RGB").save(tmp_path / f"f.{kind}")
    assert cells_off(tmp_path / f"f.{kind}") <= 2


@pytest.mark.parametrize("kind", ["png", "tif", "pgm"])
def test_sixteen_bits_are_not_clipped(kind, tmp_path):
    Image.fromarray((60_000 - 55_000 * INK).astype(np.uint16)).save(tmp_path / f"f.{kind}")
    assert cells_off(tmp_path / f"f.{kind}") == 0


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation(orientation, kind, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    turned = CLEAN
    for _ in range(3):  # Pillow's own correction, three times over, is its inverse
        turned = turned.copy()
        turned.info["exif"] = exif.tobytes()
        turned = ImageOps.exif_transpose(turned)
    turned.save(tmp_path / f"f.{kind}", exif=exif)
    assert cells_off(tmp_path / f"f.{kind}") <= 2
    with Image.open(io.BytesIO((tmp_path / f"f.{kind}").read_bytes())) as image:
        assert cells_off(image) <= 2


@pytest.mark.parametrize(
    ("pen", "paper"),
    [
        ((0, 0, 0, 255), (0, 0, 0, 0)),
        ((255, 255, 255, 255), (0, 0, 0, 0)),
        ((255, 255, 255, 255), (255, 255, 255, 0)),
        ((200, 0, 0, 90), (9, 200, 77, 0)),
        ((0, 0, 0, 0), (0, 0, 0, 255)),
        ((0, 0, 0, 255), (255, 255, 255, 255)),
        ((255, 255, 0), (255, 255, 255)),
        ((220, 40, 40), (0, 160, 0)),  # equally bright
        ((20, 40, 160), (250, 240, 120)),
        ((0, 0, 255), (0, 0, 0)),
    ],
)
def test_colours_and_transparency(pen, paper):
    assert cells_off(coloured(pen, paper)) == 0


@pytest.mark.parametrize("paper", [(255, 255, 255, 255), (0, 0, 0, 0)])
def test_strokes_of_different_colours_all_count(paper):
    pixels = np.array(coloured((0, 0, 0, 255), paper))
    pixels[:, 56:][INK[:, 56:] > 0] = (255, 220, 0, 255)
    assert cells_off(pixels) == 0


def test_a_palette_with_a_transparent_colour(tmp_path):
    image = Image.fromarray(INK.astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 0, 0])
    image.save(tmp_path / "f.png", transparency=0)
    assert cells_off(tmp_path / "f.png") == 0


@pytest.mark.parametrize("orientation", [1, 6])
def test_an_iphones_photo_opens_upright(orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = CLEAN.convert("RGB").rotate(90 * (orientation == 6), expand=True)
    pillow_heif.from_pillow(stored).save(tmp_path / "IMG_1.HEIC", exif=exif.tobytes())
    assert cells_off(tmp_path / "IMG_1.HEIC") <= 2


@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("cards.csv", "a table"),
        ("cards.TSV.gz", "a table"),
        ("cards.npz", "a file of arrays"),
        ("cards.zip", "an archive"),
        ("reader.mark1", "a saved machine"),
        ("first.mark1work", "work saved by the panel"),
        ("IMG_1.CR2", "export it as JPEG"),
        ("train-images-idx3-ubyte", "not a picture"),
    ],
)
def test_a_sound_file_of_another_kind_is_not_called_damaged(name, what, tmp_path):
    (tmp_path / name).write_bytes(b"7,0,0,255\n")
    with pytest.raises(Mark1Error, match=what) as refusal:
        see(tmp_path / name, "centre")
    assert "damaged" not in str(refusal.value)


def saved(kind):
    file = io.BytesIO()
    CLEAN.save(file, kind)
    return file.getvalue()


def png_claiming(side):
    header = b"IHDR" + struct.pack(">II", side, side) + saved("png")[24:29]
    return saved("png")[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved("png")[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"some notes", "not a picture"),
        (saved("png")[:100], "cut off"),
        (saved("jpeg")[:-200], "cut off"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "damaged"),
        (b"%PDF-1.7", "export it as PNG"),
        (png_claiming(12_000), "120 megapixels"),
        (png_claiming(900_000), "120 megapixels"),
        (None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(Mark1Error, match=rf"bad\.png.*{cause}"):
        see([CLEAN, tmp_path / "bad.png"], "centre")


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "bmp"])
def test_damage_anywhere_gives_a_retina_or_a_message(kind, tmp_path):
    rng, messages = np.random.default_rng(0), []
    for _ in range(40):
        data = np.frombuffer(saved(kind), np.uint8).copy()
        data[rng.integers(min(len(data), 400), size=2)] ^= np.uint8(1 << rng.integers(8))
        (tmp_path / "hurt").write_bytes(data.tobytes())
        try:
            assert see(tmp_path / "hurt", "centre").shape == (1, 20, 20)
        except Mark1Error as error:
            messages.append(str(error))
    assert messages
    assert all("hurt" in message for message in messages)


def test_a_file_may_be_bytes_or_lie_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "cards.zip", "w") as archive:
        archive.writestr("F/one.png", saved("png"))
    with zipfile.ZipFile(tmp_path / "cards.zip") as archive:
        assert cells_off(zipfile.Path(archive, "F/one.png")) == cells_off(saved("png")) == 0


def test_all_unreadable_pictures_are_named_at_once():
    with pytest.raises(UnreadablePictures, match=r"picture 2.*picture 3.*and 5 more") as refusal:
        see([CLEAN] + [b"notes"] * 25, "centre")
    assert list(refusal.value.causes) == list(range(1, 26))


def test_a_picture_file_is_known_by_its_suffix_or_its_contents(tmp_path):
    pillow_heif.from_pillow(CLEAN.convert("RGB")).save(tmp_path / "from-a-phone")
    (tmp_path / "scan.001").write_bytes(saved("png"))
    (tmp_path / "notes").write_text("P1 is the first page")
    pictures = ["IMG_1.HEIC", "lost.png", "a.webp", "scan.pdf", "from-a-phone", "scan.001"]
    others = ["notes", "cards.csv", "cards.h5", "m.mark1", "lost", ""]
    assert [name for name in pictures + others if is_picture_file(tmp_path / name)] == pictures
    assert is_picture_file("member", saved("png"))
    assert not is_picture_file(tmp_path / "scan.001", b"")
