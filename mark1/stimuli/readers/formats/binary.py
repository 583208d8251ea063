"""Read arrays from IDX files, as MNIST is published, and from NumPy's .npy and .npz files.

Each has a header with a type and a shape, and then the numbers. Pickles are never loaded.
"""

import math
import re
import struct
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File, check_limits, reading

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def shapes(file: File) -> dict[str, tuple[int, ...]]:
    """Return the shape of each array in a file, by its name. Only those in an .npz have names."""
    with file.open() as stream, reading(file, Exception):  # zipfile and numpy have a dozen kinds
        streams = _members(stream, file)
        found = {key: shape for key in streams if (shape := _header(streams[key])[0])}
    if not found and re.search(r"ubyte|\.np[yz]$", file.name):
        raise Mark1Error(f"{file} is not an IDX file or a NumPy array, in spite of its name")
    return found


def read(file: File, key: str) -> Any:
    """Read the array that is called `key`."""
    with file.open() as whole, reading(file, Exception):
        stream = _members(whole, file)[key]
        shape, by_columns, dtype = _header(stream)
        if dtype.hasobject:
            raise Mark1Error(
                f"{file} holds Python objects, which are unsafe to load; "
                "save pictures as one array of numbers, and labels as labels.astype(str)"
            )
        size = math.prod(shape) * dtype.itemsize
        check_limits(file, shape[0], size)
        data = bytearray()
        while len(data) < size:  # block by block, so that a false header claims no memory
            if not (block := stream.read(min(2**22, size - len(data)))):
                raise EOFError(f"{size - len(data):,} bytes are missing")
            data += block
        if stream.read(1):  # reaching the end also makes gzip and zipfile test their checksums
            raise Mark1Error(f"{file} is longer than its header says")
        numbers = np.frombuffer(data, dtype).astype(dtype.newbyteorder("="), copy=False)
        return numbers.reshape(shape, order="F" if by_columns else "C")


def _members(stream: IO[bytes], file: File) -> dict[str, IO[bytes]]:
    """Return a stream for each array in a file, by its name."""
    if file.suffix != ".npz":
        return {"": stream}
    archive = ZipFile(stream)
    return {name.removesuffix(".npy"): archive.open(name) for name in archive.namelist()}


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, Any]:
    """Read an array's shape, order and type. The shape is empty if the stream holds no array."""
    start = stream.read(4)
    if start == b"\x93NUM":
        is_first_version = stream.read(4)[2] == 1
        return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(
            stream
        )
    zero, kind, axes = struct.unpack(">HBB", start.ljust(4))
    if zero or kind not in IDX_TYPES:
        return (), False, None
    return struct.unpack(f">{axes}I", stream.read(4 * axes)), False, np.dtype(IDX_TYPES[kind])
