"""Saved machines: a zip of one JSON header and some numpy arrays, described in docs/format.md."""

import math
import zipfile
from contextlib import nullcontext
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from mark1 import limits, outputs
from mark1.errors import Mark1Error, validating, within
from mark1.files import StrPath
from mark1.hardware import presets
from mark1.hardware.plugboard import Plugboard, whole_numbers
from mark1.hardware.potentiometers import to_ticks
from mark1.hardware.settings import BOLDER, CELLS, Settings
from mark1.machine.classes import as_classes
from mark1.machine.report import Bookmark
from mark1.machine.seen import SeenCards
from mark1.machine.state import State

FORMAT = 3
HEADER = "machine.json"
HEADER_BYTES = 2**24
IN_WORK = "machine.mark1"  # the member that holds the machine in a file of the panel's work
MOST_SEEN = 2**28  # cards
DAMAGED = "it is cut off or damaged"


class Versioned(BaseModel):
    format: Annotated[int, Field(ge=1)]


Header = TypeVar("Header", bound=Versioned)


class _Header(Versioned):
    classes: list[str | int | float | bool]
    settings: dict[str, Any]
    presentations: Annotated[int, Field(ge=0, lt=2**62)]
    bookmark: Bookmark | None
    random_wiring: bool = True
    own_feeds: bool = False
    seen: Annotated[int, Field(ge=0, le=MOST_SEEN)] = 0


def write(state: State, path: StrPath | IO[bytes]) -> None:
    board = state.units.plugboard
    header = _Header(
        format=FORMAT,
        classes=state.classes,
        settings=state.settings.model_dump(),
        presentations=state.presentations,
        bookmark=state.bookmark,
        random_wiring=board.random,
        own_feeds=board.feeds is not None,
        seen=len(state.seen.in_order),
    )
    arrays = {
        name: getattr(board, name) for name in ("starts", "cells", "signs", "thresholds", "feeds")
    }
    arrays["positions"] = np.ascontiguousarray(state.pots.positions.T)
    arrays["slack"] = np.ascontiguousarray(state.pots.slack.T) if len(state.pots.slack) else None
    arrays |= {"knocked_out": state.knocked_out, "seen": state.seen.in_order}
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Members opened this way carry no date, so equal machines give equal files. The header
        # comes first, which is how outputs.py knows a saved machine.
        with archive.open(HEADER, "w") as member:
            member.write(header.model_dump_json(indent=2).encode())
        for name, array in arrays.items():
            if array is not None:
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
    if isinstance(path, str | PathLike):
        outputs.write(path, outputs.MACHINE, file.getvalue())
    else:
        path.write(file.getvalue())


def read(path: StrPath | IO[bytes]) -> State:
    """Read a saved machine. Every size and index is checked, since compiled code trusts them."""
    try:
        with (
            Path(path).open("rb") if isinstance(path, str | PathLike) else nullcontext(path) as file
        ):
            return _unpack(_archive(file))
    except Mark1Error as error:
        cause = str(error)
    except OSError as error:
        cause = str(error.strerror) if error.filename else DAMAGED
    except MemoryError:
        raise
    except Exception:  # zipfile and numpy raise errors of many kinds at a flipped bit
        cause = DAMAGED
    name = f" {path}" if isinstance(path, str | PathLike) else ""
    raise Mark1Error(f"cannot open the machine{name}: {cause}")


def check_format(header: bytes, newest: int) -> None:
    if (version := read_header(Versioned, header).format) > newest:
        raise Mark1Error(f"it has format {version}, and this mark1 reads up to {newest}: upgrade")


def read_header(model: type[Header], text: bytes) -> Header:
    with within("its header is damaged"), validating("key"):
        return model.model_validate_json(text)


def _archive(file: IO[bytes]) -> zipfile.ZipFile:
    """Open the machine's zip. In a file of the panel's work, it lies inside another."""
    start = file.read(2)
    if start == b"PK" or zipfile.is_zipfile(file):
        archive = zipfile.ZipFile(file)
        if IN_WORK in archive.namelist():
            return zipfile.ZipFile(archive.open(IN_WORK))
        if {HEADER, "positions.npy"} & {*archive.namelist()}:
            return archive
    what = "some other kind of file" if start else "empty"
    raise Mark1Error(f"it is {what}; `mark1 train DATA --out FILE` saves a machine")


def _unpack(archive: zipfile.ZipFile) -> State:
    with archive.open(HEADER) as member:
        text = member.read(HEADER_BYTES)
    check_format(text, FORMAT)
    header = read_header(_Header, text)
    classes = as_classes(header.classes)
    if header.format == 1 and (bolder := BOLDER.get(str(header.settings.get("framing")))):
        header.settings["framing"] = bolder
    s = presets.checked(len(classes), header.settings, header.random_wiring)
    r_units = presets.r_unit_count(s, len(classes))

    board = _regular_board(archive, s) if header.format == 1 else _board(archive, s.a_units, header)
    ticks = _array(archive, "positions", np.int64, (r_units, s.a_units))
    slack = (
        _array(archive, "slack", np.int64, ticks.shape) if to_ticks(s.backlash) else ticks[:, :0]
    )
    knocked_out = _array(archive, "knocked_out", np.bool_, (s.a_units,))
    if board.cells.max(initial=0) >= CELLS:
        raise Mark1Error("a wire starts outside the retina")
    if max(-int(ticks.min()), int(ticks.max())) > to_ticks(s.travel):
        raise Mark1Error("a potentiometer is past its end stop")
    if header.bookmark and min(header.bookmark.began, *header.bookmark.so_far) < 0:
        raise Mark1Error("its bookmark holds a negative count")
    seen = (_array(archive, "seen", np.uint64, (header.seen,)),) if header.seen else ()
    return State.assemble(
        classes,
        s,
        board,
        ticks.T,
        slack.T,
        knocked_out,
        presentations=header.presentations,
        bookmark=header.bookmark,
        seen=SeenCards(seen),
    )


def _regular_board(archive: zipfile.ZipFile, s: Settings) -> Plugboard:
    """Read the plugboard of format 1, whose A-units all have the same wires and threshold."""
    excitatory = _array(archive, "excitatory", np.uint16, (s.a_units, s.excitatory))
    inhibitory = _array(archive, "inhibitory", np.uint16, (s.a_units, s.inhibitory))
    return Plugboard.regular(np.hstack([excitatory, inhibitory]), s)


def _board(archive: zipfile.ZipFile, units: int, header: _Header) -> Plugboard:
    starts = _array(archive, "starts", np.int64, (units + 1,))
    if starts[0] or (starts[1:] < starts[:-1]).any() or starts[-1] > limits.WIRES:
        raise Mark1Error("its starts table does not count up from 0")
    cells = _array(archive, "cells", np.uint16, (int(starts[-1]),))
    signs = _array(archive, "signs", np.int8, cells.shape)
    if (abs(signs) != 1).any():
        raise Mark1Error("a wire is neither excitatory nor inhibitory")
    thresholds = _array(archive, "thresholds", np.int32, (units,))
    thresholds = whole_numbers(thresholds, "a threshold", limits.THRESHOLD)
    feeds = _array(archive, "feeds", np.int32, (units,)) if header.own_feeds else None
    return Plugboard(starts, cells, signs, thresholds, feeds, header.random_wiring)


def _array(archive: zipfile.ZipFile, name: str, kind: type, shape: tuple[int, ...]) -> NDArray[Any]:
    dtype = np.dtype(kind)
    with archive.open(f"{name}.npy") as member:  # to its end, where the checksum is tested
        data = BytesIO(member.read(math.prod(shape) * dtype.itemsize + 2**16))
    npy.read_magic(data)
    if npy.read_array_header_1_0(data) != (shape, False, dtype):
        raise Mark1Error(f"its {name} table is not the {shape} of {dtype} that it should be")
    return np.frombuffer(data.getbuffer(), dtype, offset=data.tell()).reshape(shape)
