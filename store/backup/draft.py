"""Makes a folder that is private, and either whole or absent."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from pagesieve.plugin.errors import PagesieveError

_PREFIX = ".pagesieve-backup-"
_SUFFIX = ".part"
_LOCK = "in-use.lock"


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, which gets its name only once everything is on disk."""
    _require_free(folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _remove_dead_drafts(folder.parent)
        with (
            TemporaryDirectory(_SUFFIX, _PREFIX, folder.parent) as private,
            FileLock(Path(private, _LOCK)),
        ):
            draft = Path(private, "backup")
            draft.mkdir()
            yield draft

            _seal(draft)
            draft.rename(folder)  # It fails if something has been put there meanwhile.
        flush(folder.parent)
    except (OSError, sqlite3.OperationalError) as error:
        raise PagesieveError(
            "The backup {folder} was not made ({cause}). Check the permissions and the free space.",
            folder=folder,
            cause=error,
        ) from None


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _require_free(folder: Path) -> None:
    """Refuse all but a new name, or an empty folder that a draft can replace."""
    if not folder.exists():
        return
    if not folder.is_dir() or any(folder.iterdir()) or os.path.ismount(folder):
        raise PagesieveError(
            "{folder} exists, and a backup overwrites nothing. Name a new folder.", folder=folder
        )


def _remove_dead_drafts(parent: Path) -> None:
    """Delete what killed backups have left. One that still runs holds its lock."""
    for lock in parent.glob(f"{_PREFIX}*{_SUFFIX}/{_LOCK}"):
        with suppress(OSError), FileLock(lock, timeout=0):  # A timeout is an OSError too.
            shutil.rmtree(lock.parent)


def _seal(draft: Path) -> None:
    """Close all that is in a folder to other users, and write it to disk."""
    for path in (*draft.rglob("*"), draft):
        path.chmod(0o700 if path.is_dir() else 0o600)
        flush(path)
