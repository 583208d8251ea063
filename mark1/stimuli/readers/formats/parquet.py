"""Read a table from a parquet file."""

import json

import numpy as np

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File, check_limits, reading
from mark1.stimuli.readers.table import Column, Table


def read(file: File) -> Table:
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
    features = hub.get("info", {}).get("features", {})
    columns = []
    for head, stored in zip(table.column_names, table.columns, strict=True):
        is_nested = pyarrow.types.is_nested(stored.type)
        cells = np.fromiter(stored.to_pylist(), object) if is_nested else stored.to_numpy()
        if "names" in features.get(head, ()):
            if all(cells == -1):  # a test part whose labels are withheld
                continue
            names = dict(enumerate(features[head]["names"]))
            cells = np.array([names.get(number) for number in cells])
        columns.append(Column(head, cells))
    return Table(file, columns)
