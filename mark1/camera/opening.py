"""Opening picture files and Pillow images as arrays, or saying why they cannot be opened."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageSequence, UnidentifiedImageError

from mark1 import limits
from mark1.camera.pictures import Source, as_file
from mark1.errors import Mark1Error

LIMIT = f"the limit is {limits.PICTURE_PIXELS // 10**6} megapixels"
# For each EXIF orientation: mirror or not, and then so many quarter turns to the left.
TURNS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}
OTHER_FILES = {
    "a table, not a picture": ".csv .tsv .xlsx .xls .ods .parquet",
    "a file of arrays, not a picture": ".npz .npy .mat .h5",
    "an archive, not a picture": ".zip .tar .tgz .7z",
    "a saved machine, not a picture": ".mark1",
    "work saved by the panel, not a picture": ".mark1work",
    "in a format that cannot be opened; export it as JPEG or PNG": ".jxl .dng .cr2 .cr3 .nef .arw",
}
# Pillow has plugins for some of these, but such a file is never meant as a picture.
NOT_PICTURES = re.compile(r"\.(txt|md|[ct]sv|jsonl?|xml|np[yz]|h5|hdf|mpe?g|gz)")
# These are pictures even if Pillow cannot open them, so that they are named in an error.
PICTURES = re.compile(
    r"\.(png|jpe?g|hei[cf]|hif|avif|jx[lr]|svgz?|pdf|e?ps|ai|xcf|kra|ora|pdn|procreate|odg|djvu"
    r"|exr|emf|dng|cr[23w]|nef|arw|orf|raf|rw2|raw)"
)


def is_picture_file(name: str | os.PathLike[str], source: Source | None = None) -> bool:
    """Say whether a file is meant as a picture, by its suffix or else by its contents.

    The contents are read from `source` (a path, a member of a zip, or bytes) if that is given.
    With `source=b""`, only the name counts.
    """
    suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122 (a Path takes ten times as long)
    if NOT_PICTURES.fullmatch(suffix):
        return False
    if PICTURES.fullmatch(suffix) or suffix in Image.registered_extensions():
        return True
    source = os.fspath(name) if source is None else source
    with suppress(Exception), _file(source) as file, _opened(file, os.fspath(name)):
        return True
    return False


def file_pixels(source: Source, name: str) -> NDArray[Any]:
    """Return the pixels of a file that holds one picture."""
    with _image(source, name) as image:
        if len(pages := _page_numbers(image)) > 1:
            raise Mark1Error(f"{name} has {len(pages):,} pages, which only `mark1 read` can take")
        return image_pixels(image, name)


def pages_of(picture: Any) -> Iterator[Any]:
    """Yield each page of a TIFF file that has several. Any other picture is its own only page."""
    if file := as_file(picture):
        name = file.name or "the picture"
        with _image(file.source, name) as image:
            if len(pages := _page_numbers(image)) > 1:
                for page in pages:
                    image.seek(page)
                    yield image_pixels(image, name)
                return
    yield picture


def _page_numbers(image: Image.Image) -> list[int]:
    """Return the frames of a TIFF that are pages, and not small previews of one."""
    if image.format != "TIFF":
        return [0]
    frames = enumerate(ImageSequence.Iterator(image))
    pages = [
        n for n, frame in frames if not frame.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
    ]
    image.seek(min(pages, default=0))
    return pages


@contextmanager
def _image(source: Source, name: str) -> Iterator[Image.Image]:
    """Open a file with Pillow, and turn whatever goes wrong into a message that names it."""
    try:
        # Pillow warns of pictures that are within the limit; check_size is the judge here.
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        # Given a name and not a file, Pillow scrambles a TIFF that is stored on its side.
        with quiet, _file(source) as file, _opened(file, name) as image:
            yield image
    except (Mark1Error, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise Mark1Error(f"{name} is too large; {LIMIT}") from error
    except Exception as error:  # each of Pillow's decoders has its own kinds
        cause = getattr(error, "strerror", None) or error
        raise Mark1Error(f"cannot read {name}: {cause}") from error


def image_pixels(image: Image.Image, name: str) -> NDArray[Any]:
    """Return an image's pixels, upright: grey or RGB, with any opacity, at its own depth."""
    check_size(image.height, image.width, name)
    try:
        image.load()
    except MemoryError:
        raise
    except Exception as error:
        raise Mark1Error(f"cannot read {name}: it is cut off or damaged ({error})") from error
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    is_deep = image.mode[0] in "IF"  # more than 8 bits, which Pillow's own conversions would clip
    pixels = np.asarray(image if is_deep or image.mode == mode else image.convert(mode))
    with suppress(Exception):  # damaged metadata, on which Pillow's own turning fails
        mirror, turns = TURNS[image.getexif()[ExifTags.Base.Orientation]]
        pixels = np.rot90(pixels[:, ::-1] if mirror else pixels, turns)
    return pixels


def check_size(height: int, width: int, name: str) -> None:
    """Refuse a picture that is empty or past the limit."""
    if height * width == 0:
        raise Mark1Error(f"{name} has no pixels")
    if height * width > limits.PICTURE_PIXELS:
        raise Mark1Error(f"{name} is {width:,} x {height:,} pixels; {LIMIT}")


def _file(source: Source) -> IO[bytes]:
    if not isinstance(source, str):
        return io.BytesIO(source if isinstance(source, bytes) else source.read_bytes())
    if not (path := Path(source)).is_file():
        what = "it is a folder, not a picture" if path.is_dir() else "it is not a file"
        raise OSError(what if path.exists() else "there is no such file")
    return path.open("rb")


def _opened(file: IO[bytes], name: str) -> Image.Image:
    """Open a picture with Pillow, trying HEIC last."""
    with suppress(UnidentifiedImageError):
        return Image.open(file)
    import pillow_heif  # an iPhone's photos; few need it, so the rest do not wait for it

    pillow_heif.register_heif_opener()
    with suppress(UnidentifiedImageError):
        return Image.open(file)
    file.seek(0)
    raise OSError(_what_else(Path(name), file.read(512)))


def _what_else(path: Path, start: bytes) -> str:
    """Say why Pillow cannot open a file. Only one that is named as a picture can be damaged."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if not start:
        return "it is empty"
    if start.startswith(b"%PDF") or b"<svg" in start:
        return "it is a PDF or SVG drawing; export it as PNG"
    for what, suffixes in OTHER_FILES.items():
        if suffix in suffixes.split():
            return f"it is {what}"
    if Image.registered_extensions().get(path.suffix.lower()) in Image.OPEN:
        return "it is damaged, or not a picture in spite of its name"
    return "it is not a picture in a known format, such as PNG, JPEG or HEIC"
