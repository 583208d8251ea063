"""Say what to do with a file that cannot be read as it is."""

from mark1.stimuli.readers.files import File

# What to do, by suffix. `path` is the file, and `csv` or `npz` the file to make of it.
ADVICE = {
    ".mat": "must first be converted to {npz}. In Python: import numpy, scipy.io; "
    "data = scipy.io.loadmat({path!r}); "
    "numpy.savez({npz!r}, **{{k: v for k, v in data.items() if k[0] != '_'}})",
    ".h5 .hdf5": "must first be converted to {npz}. In Python: import h5py, numpy; "
    "data = h5py.File({path!r}); keys = []; data.visit(keys.append); "
    "numpy.savez({npz!r}, **{{k: data[k] for k in keys if hasattr(data[k], 'shape')}})",
    ".xlsx .xls .ods": "must first be converted to {csv}. In Python: import pandas; "
    "pandas.read_excel({path!r}, header=None).to_csv({csv!r}, index=False, header=False)",
    ".json": "must first be converted to {csv}. In Python: import pandas; "
    "pandas.read_json({path!r}).to_csv({csv!r}, index=False)",
    ".jsonl": "must first be converted to {csv}. In Python: import pandas; "
    "pandas.read_json({path!r}, lines=True).to_csv({csv!r}, index=False)",
    ".tar .tgz .7z .rar .bz2 .xz .z": "is an archive, but not a zip; unpack it first",
    ".zip": "is a zip among other files; name the zip itself, or unpack it",
    ".numbers": "is a workbook; export its sheet as CSV",
    ".pkl .pickle .pt .pth": "is a pickle, which is unsafe to load. If you trust it, load it in "
    "Python and save its arrays with numpy.savez(path, images=..., labels=...)",
    ".ndjson": "holds pen strokes, not pictures; for Quick, Draw!, download its .npy files instead",
    ".mark1": "is a saved machine, not a data set",
}


def advice(file: File) -> str:
    """Say what to do with a file if its suffix is that of a format which is not read."""
    stem = str(file).rpartition(".")[0]
    for suffixes, words in ADVICE.items():
        if file.suffix in suffixes.split():
            return f"{file} " + words.format(path=str(file), csv=f"{stem}.csv", npz=f"{stem}.npz")
    return ""
