"""The model file: a zip archive of one JSON header and NumPy arrays, and never a pickle."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.errors import PagesieveError

FORMAT = 4
"""Format 2 adds the papers' scorers, single labels and blocked words. Format 3 adds the keys of
learned texts and of the base's pages, and lets a part know outputs that the model has dropped.
Format 4 adds meaning, corrections and passages."""
MAX_UNPACKED = 2 << 30
"""The most bytes that a file may unpack to, so that a small one cannot fill the memory."""
Arrays = Mapping[str, NDArray[Any]]

MALFORMED = (LookupError, TypeError, ValueError, msgspec.MsgspecError)
"""What a header or an array raises when it is missing, or of the wrong type or shape."""
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, MemoryError)


def write_model_file(path: Path, header: object, arrays: Arrays) -> None:
    """Write a header and named arrays. The same model always gives the same bytes."""
    content = msgspec.json.encode({"format": FORMAT, "model": header})
    with atomic_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry("model.json"), content)
        for name, array in arrays.items():
            with archive.open(_entry(f"{name}.npy"), "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_model_file(path: Path) -> tuple[Any, Arrays]:
    """Read the header, as unchecked JSON values, and the named arrays."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path)
            header = _read_header(archive, path)
            return header, _read_arrays(archive)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise PagesieveError(
            "The model {path} cannot be opened: {cause}.", path=path, cause=error.strerror
        ) from None
    except (*_BROKEN_ARCHIVE, *MALFORMED):
        raise damaged(path) from None


def damaged(path: Path) -> PagesieveError:
    """Build the error for a file that holds no usable model."""
    return PagesieveError(
        "{path} is cut short, damaged or not a pagesieve model. Copy or export it again.", path=path
    )


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > MAX_UNPACKED:
        raise PagesieveError(
            "The model {path} unpacks to more than {limit} GiB, the limit.",
            path=path,
            limit=MAX_UNPACKED >> 30,
        )


def _read_header(archive: zipfile.ZipFile, path: Path) -> Any:
    content = msgspec.json.decode(archive.read("model.json"))
    if content["format"] not in range(1, FORMAT + 1):
        raise PagesieveError(
            "The model {path} has format {format}, and this pagesieve reads up to {newest}."
            " Upgrade pagesieve.",
            path=path,
            format=repr(content["format"]),
            newest=FORMAT,
        )
    return content["model"]


def _read_arrays(archive: zipfile.ZipFile) -> Arrays:
    arrays = {}
    for name in archive.namelist():
        if name.endswith(".npy"):
            arrays[name.removesuffix(".npy")] = np.load(archive.open(name), allow_pickle=False)
    return arrays


def _entry(name: str) -> zipfile.ZipInfo:
    """Describe a compressed entry. Its date is fixed, and not the time of writing."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry
