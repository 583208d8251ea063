"""NumPy archives that hold `images` and `labels`."""

import math
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from numpy.lib import format as npy
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.stimuli.readers.checks import check_limits


def read_npz(path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                return _array(archive, "images", path), _array(archive, "labels", path)
        except (Mark1Error, MemoryError):
            raise
        except Exception as error:  # zipfile and numpy have a dozen kinds between them
            cause = f"it is cut off, damaged or not an .npz ({error})"
            raise Mark1Error(f"cannot read {path}: {cause}") from error


def _array(archive: ZipFile, name: str, path: Path) -> NDArray[Any]:
    if f"{name}.npy" not in archive.namelist():
        held = ", ".join(entry.removesuffix(".npy") for entry in archive.namelist()[:8])
        raise Mark1Error(
            f"{path} has no array named {name!r} (it holds {held or 'nothing'}); "
            "save it with numpy.savez(path, images=..., labels=...)"
        )
    with archive.open(f"{name}.npy") as file:
        first = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
        if dtype.hasobject:
            fix = "labels.astype(str)" if name == "labels" else "one array of numbers"
            raise Mark1Error(
                f"{path}: {name!r} holds Python objects, which are unsafe to load; save {fix}"
            )
        size = math.prod(shape) * dtype.itemsize
        check_limits(path, shape[0] if shape else 0, size)
        if size > archive.getinfo(file.name).file_size:
            raise EOFError(f"{name!r} is shorter than its header says")
        file.seek(0)
        return npy.read_array(file)
