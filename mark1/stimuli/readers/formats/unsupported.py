"""Refuse a file that cannot be read as it is, and say what to do with it."""

from mark1.errors import Mark1Error
from mark1.stimuli.readers.files import File

# Two lines of Python for each: one that reads the file {0}, and one that writes {1}.
TO_CSV = ".csv", "table.to_csv({1!r}, index=False)"
CONVERSIONS = {
    ".mat": (
        "import numpy, scipy.io; data = scipy.io.loadmat({0!r})",
        ".npz",
        "numpy.savez({1!r}, **{{k: v for k, v in data.items() if k[0] != '_'}})",
    ),
    ".h5 .hdf5": (
        "import h5py, numpy; data = h5py.File({0!r}); keys = []; data.visit(keys.append)",
        ".npz",
        "numpy.savez({1!r}, **{{k: data[k] for k in keys if hasattr(data[k], 'shape')}})",
    ),
    ".xlsx .xls .ods": (
        "import pandas; table = pandas.read_excel({0!r}, header=None)",
        ".csv",
        "table.to_csv({1!r}, index=False, header=False)",
    ),
    ".json": ("import pandas; table = pandas.read_json({0!r})", *TO_CSV),
    ".jsonl": ("import pandas; table = pandas.read_json({0!r}, lines=True)", *TO_CSV),
}
ADVICE = {
    ".tar .tgz .7z .rar .bz2 .xz .z": "is an archive, but not a zip; unpack it first",
    ".zip": "is a zip among other files; name the zip itself, or unpack it",
    ".numbers": "is a workbook; export its sheet as CSV",
    ".pkl .pickle .pt .pth": "is a pickle, which is unsafe to load. If you trust it, load it in "
    "Python and save its arrays with numpy.savez(path, images=..., labels=...)",
    ".ndjson": "holds pen strokes, not pictures; for Quick, Draw!, download its .npy files instead",
    ".mark1": "is a saved machine, not a data set",
}


def check_format(file: File) -> None:
    """Raise an error with advice if the file's suffix is that of a format which is not read."""
    for suffixes, (reading, suffix, writing) in CONVERSIONS.items():
        if file.suffix in suffixes.split():
            made = str(file).rpartition(".")[0] + suffix
            code = f"{reading}; {writing}".format(str(file), made)
            raise Mark1Error(f"{file} must first be converted to {made}. In Python: {code}")
    for suffixes, advice in ADVICE.items():
        if file.suffix in suffixes.split():
            raise Mark1Error(f"{file} {advice}")
