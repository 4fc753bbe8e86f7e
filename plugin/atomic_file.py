"""Writes a file so that it is either whole or absent."""

import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pagesieve.plugin.errors import PagesieveError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Write under another name, and take `path` only once everything is on disk."""
    draft = path.parent / f".{path.name}.{secrets.token_hex(4)}.part"
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise PagesieveError(
            "{path} cannot be written: {cause}.", path=path, cause=error.strerror
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _remove_old_drafts(path)


def _remove_old_drafts(path: Path) -> None:
    """Delete the drafts of this file that killed processes left behind."""
    pattern = f".{glob.escape(path.name)}.????????.part"
    with suppress(OSError):
        for draft in path.parent.glob(pattern):
            draft.unlink()
