"""IDX files, as MNIST is published."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def read_idx(path: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    labels = path.with_name(path.name.replace("images", "labels").replace("idx3", "idx1"))
    return _array(path), _array(labels)


def _array(path: Path) -> NDArray[Any]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    shape = np.frombuffer(data, ">u4", data[3], 4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape)
