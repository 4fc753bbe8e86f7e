"""py3langid's tables, unpacked once into the user's cache.

Unpacking them takes longer than all the rest of `classify`. Mapped from there, they also are in
memory only once, however many processes read pages.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import py3langid
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.user_cache import user_cache

# The attributes of a LanguageIdentifier that hold its tables.
_TABLES = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")


def load_identifier() -> Any:
    """Load py3langid's identifier from the cache, or else unpack it and fill the cache."""
    folder = _cache_folder()
    with suppress(OSError, ValueError, EOFError):  # The cache is missing or damaged.
        return _map_tables(folder)

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    with suppress(OSError, PagesieveError):  # Without a cache it is only slower.
        _save_tables(identifier, folder)
    return identifier


def _cache_folder() -> Path:
    """Name the folder after py3langid's version and model, so that an upgrade gets a new one."""
    model_size = (MODEL_DIR / MODEL_FILE).stat().st_size
    return user_cache() / f"languages-{py3langid.__version__}-{model_size}"


def _map_tables(folder: Path) -> Any:
    """Build an identifier on tables that are mapped into memory."""
    tables = {}
    for name in _TABLES:
        mapped = np.load(folder / f"{name}.npy", mmap_mode="r")
        tables[name] = np.asarray(mapped)

    return LanguageIdentifier(
        tables["nb_ptc"],
        tables["nb_pc"],
        tables["nb_classes"].tolist(),
        # The last three are read a number at a time, which NumPy is slow at.
        tables["tk_nextmove"].data,
        tables["tk_output"].tolist(),
        tk_row=tables["tk_row"].data,
        norm_probs=True,
    )


def _save_tables(identifier: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in _TABLES:
        with atomic_file(folder / f"{name}.npy") as file:
            np.save(file, getattr(identifier, name))
