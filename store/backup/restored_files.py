"""Puts a backup's files into a workspace, and overwrites none."""

import hashlib
import os
import shutil
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.backup.manifest import DATABASE, SETTINGS, WORKSPACE, Manifest, checksum
from pagesieve.store.backup.new_index_name import NewIndexName
from pagesieve.store.backup.restored_settings import names_only_the_target
from pagesieve.store.database import Database


class RestoredFiles:
    """The files that a backup brings to a workspace, with `settings` in place of its own."""

    def __init__(self, backup: Path, manifest: Manifest, folder: Path, settings: bytes) -> None:
        self._backup = backup
        self._folder = folder
        self._saved = manifest.files
        self._settings = settings
        self._copied = [
            name
            for name in manifest.files
            if name.startswith(f"{WORKSPACE}/") and name not in (SETTINGS, DATABASE)
        ]

    def require_free(self) -> None:
        """Raise if a file is in the way. One that is just as it should be is not."""
        wanted = {name: self._saved[name].sha256 for name in self._copied}
        if not names_only_the_target(self._folder):
            wanted[SETTINGS] = hashlib.sha256(self._settings).hexdigest()

        for name, sha256 in wanted.items():
            target = self._target(name)
            if os.path.lexists(target) and not (target.is_file() and checksum(target) == sha256):
                raise PagesieveError(
                    "{path} exists, and a restore overwrites nothing."
                    " Move it away, or restore into an empty folder.",
                    path=target,
                )

    def put_files(self) -> None:
        """Write the settings, and the files that are lacking but for the database."""
        for name in self._copied:
            target = self._target(name)
            if not target.exists():
                _copy_privately(self._backup / name, target)
                modified = self._saved[name].modified
                os.utime(target, (modified, modified))

        with atomic_file(self._target(SETTINGS)) as file:
            _close_to_others(file)
            file.write(self._settings)

    def put_database(self, workspace_id: str, index_name: NewIndexName) -> None:
        """Write the database, which has its id and the index's new name before anybody sees it."""
        target = self._target(DATABASE)
        draft = target.with_name("restored.db")
        for left_over in target.parent.glob(f"{draft.name}*"):  # With SQLite's log.
            left_over.unlink()

        _copy_privately(self._backup / DATABASE, draft)
        with closing(Database(draft)) as database:
            database.remember("workspace id", workspace_id)
            index_name.write_to_database(database)
        draft.rename(target)

    def _target(self, name: str) -> Path:
        return self._folder / name.removeprefix(f"{WORKSPACE}/")


def _copy_privately(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as original, atomic_file(target) as file:
        _close_to_others(file)
        shutil.copyfileobj(original, file)


def _close_to_others(file: BinaryIO) -> None:
    Path(file.name).chmod(0o600)
