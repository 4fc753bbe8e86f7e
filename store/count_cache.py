"""Word counts on disk, by content digest. Only a cache: stale, damaged or deleted, it changes no result."""

import secrets
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.counts import Counts, Rows
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import ZONES

FORMAT = 1
_UNREADABLE = (OSError, EOFError, ValueError, KeyError, RuntimeError, zipfile.BadZipFile)


class CountCache:
    """A folder of files that never change, each with the counts of some thousand pages. Zip's checksums guard them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"counts-{FORMAT}"

    def store(self, digests: Sequence[str], counts: Counts) -> None:
        arrays = {
            "digests": _digest_array(digests),
            "words": np.frombuffer(" ".join(counts.words).encode(), np.uint8),
            "languages": np.array(counts.languages, np.str_),
            "unreadable": np.array(counts.unreadable, np.str_),
        }
        for name, zone in zip(ZONES, counts.zones, strict=True):
            for part, values in {"counts": zone.data, "words": zone.indices, "ends": zone.indptr}.items():
                arrays[f"{name}-{part}"] = values.astype(np.min_scalar_type(values.max(initial=0)))
        # A full or read-only disk costs speed, no more.
        with suppress(OSError, PagesieveError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_file(self._folder / f"{secrets.token_hex(8)}.npz") as file:
                np.savez(file, allow_pickle=False, **arrays)

    def find(self, digests: Sequence[str]) -> Iterator[tuple[Rows, Counts]]:
        """Positions in `digests` with their counts, file by file. No position comes twice."""
        wanted = _digest_array(digests)
        missing = np.flatnonzero(wanted != b"")
        for path in sorted(self._folder.glob("*.npz")):
            with suppress(*_UNREADABLE), np.load(path) as file:
                held = file["digests"]
                order = np.argsort(held)
                rows = order.take(np.searchsorted(held, wanted[missing], sorter=order), mode="clip")
                if (hit := held[rows] == wanted[missing]).any():
                    found = missing[hit], _read(file).take(rows[hit])
                    missing = missing[~hit]
                    yield found


def _digest_array(digests: Sequence[str]) -> NDArray[np.bytes_]:
    return np.array([digest.encode() for digest in digests], "S24")


def _read(file: np.lib.npyio.NpzFile) -> Counts:
    words, languages = file["words"].tobytes().decode().split(), file["languages"].tolist()
    zones = tuple(
        csr_array(
            tuple(file[f"{zone}-{part}"].astype(np.int32) for part in ("counts", "words", "ends")),
            shape=(len(languages), len(words)),
        )
        for zone in ZONES
    )
    return Counts(words, zones, languages, file["unreadable"].tolist())
