"""List and open the files of a folder or a zip, without the clutter that computers add."""

import gzip
import logging
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from os.path import isfile, splitext
from pathlib import Path
from typing import Any, NamedTuple

from mark1 import limits
from mark1.camera import is_picture_file
from mark1.errors import Mark1Error, some

CLUTTER = re.compile(
    r"(?is)\..*|__macosx|__pycache__|@eadir|\$recycle\.bin|thumbs\.db|desktop\.ini"
)
# These formats are zips inside, but are not to be read as folders.
NOT_FOLDERS = re.compile(r"(?i)\.(npz|mark1(work)?|xlsx|docx|od.|numbers|pth?|kra|ora|procreate)")
DAMAGE = EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile
DEEPEST = 100  # folders within folders


class OpenZip:
    """A zip that stays open for its members. A pickled or copied one opens the file anew."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        try:  # a Mac writes names in UTF-8, and does not say so
            self.file = zipfile.ZipFile(path, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            raise Mark1Error(f"the names in {path} are not UTF-8; unpack it first") from None

    def __reduce__(self) -> Any:
        return OpenZip, (self.path,)


class ZipMember(zipfile.Path):
    """A file in a zip. Unlike a plain `zipfile.Path`, it can be pickled."""

    def __init__(self, archive: OpenZip, at: str) -> None:
        super().__init__(archive.file, at)
        self.archive = archive

    def __reduce__(self) -> Any:
        return ZipMember, (self.archive, self.at)


class File(NamedTuple):
    """A file on disk or in a zip. One with an empty name stands for its folder."""

    folders: tuple[str, ...]  # those that it lies in, within the data set
    name: str
    source: str | zipfile.Path

    def __str__(self) -> str:
        return str(self.source)

    @property
    def path(self) -> str:
        """Its path within the data set."""
        return "/".join((*self.folders, self.name))

    @property
    def stem(self) -> str:
        """Its name without its suffix, or `.gz`."""
        return splitext(re.sub(r"(?i)\.gz$", "", self.name))[0]  # noqa: PTH122 (Path is slow)

    @property
    def suffix(self) -> str:
        """Its suffix in lower case, without `.gz`."""
        return self.name[len(self.stem) :].lower().removesuffix(".gz")

    @contextmanager
    def open(self) -> Iterator[Any]:
        """Open the file as bytes, and unpack it if it is gzipped, whatever its name says."""
        source = Path(self.source) if isinstance(self.source, str) else self.source
        with reading(self), source.open("rb") as file:
            zipped = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield gzip.open(file) if zipped else file  # noqa: SIM115


@contextmanager
def reading(name: object, *damage: type[Exception]) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a message that names it."""
    try:
        yield
    except Mark1Error:
        raise
    except MemoryError as error:
        raise Mark1Error(f"cannot read {name}: there is not enough memory for it") from error
    except DAMAGE + damage as error:
        raise Mark1Error(f"cannot read {name}: it is cut off or damaged ({error})") from error
    except OSError as error:
        cause = error.strerror or error
        raise Mark1Error(f"cannot read {error.filename or name}: {cause}") from error


def check_limits(name: object, cards: int, size: int = 0) -> None:
    """Refuse data with too many cards, or too many bytes."""
    if cards > limits.CARDS:
        raise Mark1Error(f"{name} has more than {limits.CARDS:,} cards, which is the limit")
    if size > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES / 2**30
        raise Mark1Error(f"{name} unpacks to more than {limit:g} GiB, which is the limit")


def note_left_out(cause: str, things: Collection[object]) -> None:
    """Tell the user what is left out of a data set, if anything is, and why."""
    if things:
        names = some(sorted(repr(str(one)) for one in things), 3)
        logging.getLogger(__name__).warning("Note: these %s, and are left out: %s", cause, names)


def in_order(name: str) -> tuple[str, str]:
    """Return a key that sorts names in counting order, with 2 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name


def composed(name: str) -> str:
    """Join letters and their accents, which macOS keeps apart in file names."""
    return unicodedata.normalize("NFC", name)


def one_file(path: Path) -> File:
    """Return the `File` for a path that is not inside a data set's folder."""
    return File((), path.name, str(path))


def is_folder(path: Path) -> bool:
    """Say whether a path is a folder, a zip, or a folder inside a zip."""
    return path.is_dir() or bool(_zip_of(path))


def is_one_picture(name: str) -> bool:
    """Say whether a name is one picture. A missing file is one, for the camera to complain of."""
    path = Path(name)
    return not is_folder(path) and (not path.is_file() or is_picture_file(name))


def files_beside(path: Path, pattern: str = "[!.]*") -> list[File]:
    """List the other files in a file's folder, or those that a pattern finds from there."""
    found = filter(isfile, sorted(set(path.parent.glob(pattern)) - {path}))
    return [File(f.relative_to(path.parent).parts[:-1], f.name, str(f)) for f in found]


def pictures_and_others(path: Path) -> tuple[list[File], list[File]]:
    """List the pictures in a folder or zip, and the other files and the folders."""
    pictures: list[File] = []
    others: list[File] = []
    with reading(path):
        for file in _on_disk(path) if path.is_dir() else _in_zip(path):
            is_picture = file.name and is_picture_file(file.name, file.source)
            (pictures if is_picture else others).append(file)
            check_limits(path, len(pictures) + len(others))
            if len(file.folders) > DEEPEST:
                raise Mark1Error(f"{path} has folders more than {DEEPEST} deep, which is the limit")
    for files in pictures, others:
        files.sort(key=lambda file: [*map(in_order, file.path.split("/"))])
    return pictures, others


def _zip_of(path: Path) -> Path | None:
    """Return the zip, under any name, that a path names or leads into, as cards.zip/digits does."""
    for file in filter(isfile, (path, *path.parents)):
        suffix = file.suffix.lower()
        if suffix == ".zip" or (not NOT_FOLDERS.fullmatch(suffix) and zipfile.is_zipfile(file)):
            return file
    return None


def _on_disk(root: Path) -> Iterator[File]:
    """Walk a folder level by level. Each folder is entered once, however many links lead to it."""
    entered = set(root.resolve().parents)
    waiting = [root]
    for folder in waiting:
        way = folder.relative_to(root).parts
        yield File(way, "", str(folder))
        if (real := folder.resolve()) in entered:
            continue
        entered.add(real)
        for entry in os.scandir(folder):
            if CLUTTER.fullmatch(entry.name):
                continue
            if entry.is_dir():
                waiting.append(Path(entry))
            elif entry.is_file() or is_picture_file(entry.name, b""):  # a dead link is named later
                yield File(way, entry.name, entry.path)


def _in_zip(wanted: Path) -> Iterator[File]:
    """List the members of a zip, or of one folder inside it."""
    path = _zip_of(wanted) or wanted
    inside = list(wanted.relative_to(path).parts)
    archive = OpenZip(path)
    members = archive.file.infolist()
    check_limits(path, len(members), sum(member.file_size for member in members))
    for member in members:
        if member.flag_bits & 1:
            raise Mark1Error(f"{path} has a password; unpack it first")
        # Windows uses its own code page unless a flag says UTF-8, and some such names pass for it.
        if not (member.filename.isascii() or member.create_system or member.flag_bits & 0x800):
            raise Mark1Error(f"the names in {path} are not UTF-8; unpack it first")
        if member.compress_type not in (0, 8, 12, 14):  # stored, deflate, bzip2 and LZMA
            raise Mark1Error(f"{path} is packed by Deflate64 or the like; unpack it first")
        *way, name = re.split(r"[/\\]+", re.sub(r"^\.?/", "", member.filename))
        if [*way, name][: len(inside)] == inside and not any(map(CLUTTER.fullmatch, (*way, name))):
            yield File(tuple(way[len(inside) :]), name, ZipMember(archive, member.filename))
