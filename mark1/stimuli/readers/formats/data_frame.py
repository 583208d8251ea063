"""Read tables whose columns already have types: a DataFrame, or a parquet file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mark1.camera import PictureFile
from mark1.errors import Mark1Error, within
from mark1.stimuli.readers.cards import RawCards, shaped
from mark1.stimuli.readers.files import File, check_limits, reading
from mark1.stimuli.readers.labels import from_columns


def read_columns(heads: Sequence[str], data: Sequence[Any], column: str, name: str) -> RawCards:
    """Read a table in which one column holds whole pictures, or else many hold a pixel each."""
    if not data or not len(data[0]):
        raise Mark1Error(f"{name} has no rows")
    firsts = [next((cell for cell in cells if cell is not None), None) for cells in data]
    whole = [n for n, cell in enumerate(firsts) if _is_picture(cell)]
    names = [
        n for n, c in enumerate(firsts) if isinstance(c, str) and from_columns.names_picture(c)
    ]
    # File names may also lie beside the pictures themselves, or beside their pixels.
    if not whole and (not names or len(data) >= from_columns.WIDEST):
        return from_columns.cards(heads, data, column, name)
    others = {n: cells for n, cells in enumerate(data) if n not in whole + names}
    with within(name):
        labels, where = from_columns.choose_labels(heads, others, column)
    return shaped(RawCards(as_pictures(data[(whole + names)[0]], name), labels, where), name)


def read_parquet(file: File, column: str) -> RawCards:
    """Read a parquet file. If it is from the Hugging Face hub, use the hub's class names."""
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise Mark1Error(f'{file} needs the parquet extra: pip install "pyarrow>=15"') from None
    with file.open() as stream, reading(file, pyarrow.ArrowException, json.JSONDecodeError):
        source = parquet.ParquetFile(stream)
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        check_limits(file, source.metadata.num_rows, sum(g.total_byte_size for g in groups))
        table = source.read()
        hub = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    data = {
        head: np.fromiter(cells.to_pylist(), object)
        if pyarrow.types.is_nested(cells.type)
        else cells.to_numpy()
        for head, cells in zip(table.column_names, table.columns, strict=True)
    }
    for head, feature in hub.get("info", {}).get("features", {}).items():
        if head in data and isinstance(feature, dict) and (names := feature.get("names")):
            numbers = data.pop(head)
            if (numbers != -1).any():  # -1 marks a test part whose labels are withheld
                data[head] = np.array([*map(dict(enumerate(names)).get, numbers)], object)
    return read_columns(list(data), list(data.values()), column, str(file))


def as_pictures(cells: Any, name: str) -> Any:
    """Return one array if the cells are arrays of one shape, and else a list for the camera."""
    if getattr(cells, "ndim", 0) > 1:
        return np.asarray(cells)
    if all(isinstance(cell, list | np.ndarray) for cell in cells):
        try:
            return np.array(list(cells))
        except ValueError:
            return list(cells)
    return [_picture(cell, f"{name}, row {row:,}") for row, cell in enumerate(cells, 1)]


def _is_picture(cell: object) -> bool:
    if isinstance(cell, bytes | list | np.ndarray):
        return len(cell) > 32 or np.ndim(cell) > 1  # and not a label
    return isinstance(cell, Image.Image | Path) or (isinstance(cell, dict) and "bytes" in cell)


def _picture(cell: Any, name: str) -> Any:
    """Turn one cell into something that the camera takes."""
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if cell is None:
        raise Mark1Error(f"{name}: the picture is missing")
    if isinstance(cell, str | Path):
        return PictureFile(str(cell))
    return PictureFile(cell, name) if isinstance(cell, bytes) else cell
