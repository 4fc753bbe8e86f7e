"""Restores a backup into an empty folder.

All is checked before anything is written. The database comes last, and until then a note keeps
other commands out. So the folder is never taken for a whole workspace while pages are lacking.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.backup.files import model_files
from pagesieve.store.backup.manifest import MANIFEST, WORKSPACE, Manifest, checksum, pages_path
from pagesieve.store.backup.new_index_name import new_index_name
from pagesieve.store.backup.restore_note import RestoreNote, delete_note, read_note, write_note
from pagesieve.store.backup.restored_files import RestoredFiles
from pagesieve.store.backup.restored_index import RestoredIndex
from pagesieve.store.backup.restored_settings import names_an_index, restored_settings
from pagesieve.store.folders import make_folder
from pagesieve.store.progress import Progress
from pagesieve.store.solr.credentials import split_credentials
from pagesieve.store.solr.owner_record import Owner
from pagesieve.store.solr.ownership import location_of
from pagesieve.store.solr.server import SolrServer
from pagesieve.store.workspace import Workspace


class Restore:
    """One run of a restore, from a backup that has been checked."""

    def __init__(
        self,
        workspace: Workspace,
        backup: Path,
        manifest: Manifest,
        *,
        local: bool,
        workspace_only: bool,
    ) -> None:
        self._workspace = workspace
        self._backup = backup
        self._manifest = manifest

        is_named = workspace.given_index or names_an_index(workspace.folder)
        self._name = new_index_name(backup, manifest, workspace.index_name if is_named else None)
        self._saved_indexes = {} if workspace_only else manifest.indexes
        self.indexes = {self._name.of(name): saved for name, saved in self._saved_indexes.items()}
        """Those that it restores, by the names that they get."""
        self.foreign_indexes = [self._name.of(name) for name in manifest.foreign_indexes]

        # The backup's own files say how to reach Solr, before any of them is in the workspace.
        self._saved = Workspace(backup / WORKSPACE, solr=workspace.named_solr)
        self._solr = "" if local else self._saved.named_solr
        settings = restored_settings(backup, self._solr, self._name.new)
        self._files = RestoredFiles(backup, manifest, workspace.folder, settings)

        address, _ = split_credentials(self._solr)
        note = RestoreNote(checksum(backup / MANIFEST), address, self._name.new, workspace_only)
        earlier_note = read_note(workspace.home)
        self._is_resumed = note == earlier_note
        self._note = earlier_note if earlier_note and self._is_resumed else note

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Put everything in its place. The restore counts as done once the block has ended."""
        has_database = self._workspace.database.path.exists()
        if has_database and not self._is_resumed:
            raise PagesieveError(
                "{folder} is a workspace already, and a restore overwrites nothing."
                " Restore into an empty folder.",
                folder=self._workspace.folder,
            )
        if not has_database:
            self._files.require_free()
            self._require_free_indexes()

        with self._alone():
            write_note(self._workspace.home, self._note)
            if not has_database:
                self._put_all()
            for path in model_files(self._workspace):
                self._name.write_to_model(path)
            yield
            delete_note(self._workspace.home)

    def _require_free_indexes(self) -> None:
        """Raise if an index has pages, unless an interrupted run of this restore wrote them."""
        if not (self._solr or self._workspace.local_solr.home.is_dir()):
            return  # The local Solr has yet to be made.

        for name, saved in self.indexes.items():
            index = RestoredIndex(self._server(), name, saved)
            is_ours = self._is_resumed and (
                self._saved.settings.sole_writer or index.has_owner(self._note.new_id)
            )
            if not is_ours:
                index.require_free()

    def _put_all(self) -> None:
        workspace = self._workspace
        self._files.put_files()
        workspace.load_settings()
        theme = workspace.settings.web.theme
        if theme not in self._manifest.outside_files:  # A backup holds no empty folder.
            make_folder(workspace.folder / theme)

        successor = Owner(self._note.new_id, location_of(workspace), since=time.time())
        for saved_name, saved in self._saved_indexes.items():
            name = self._name.of(saved_name)
            workspace.progress(Progress("Restoring pages", 0, saved.pages, name))
            index = RestoredIndex(workspace.server(), name, saved)
            index.server.create_index(name)
            if not workspace.settings.sole_writer:
                index.put_owners(self._manifest.workspace_id, successor)
            index.put_pages(self._backup / pages_path(saved_name), workspace.progress)

        # With an id of its own, it is a stranger to every index that the original still owns.
        if self._note.workspace_only:
            self._files.put_database(self._manifest.workspace_id, self._name)
        else:
            self._files.put_database(successor.id, self._name)

    def _server(self) -> SolrServer:
        return self._saved.server() if self._solr else self._workspace.server()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keep a second restore out of the folder."""
        make_folder(self._workspace.home)
        try:
            lock = FileLock(self._workspace.home / "restore.lock").acquire(timeout=0)
        except Timeout:
            raise PagesieveError(
                "Another restore into {folder} is running. Wait for it to end.",
                folder=self._workspace.folder,
            ) from None
        with lock:
            yield
