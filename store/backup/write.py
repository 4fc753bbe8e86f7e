"""Writes a backup of a workspace that is in use. It takes no lock that others would wait for."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.backup.draft import draft_of
from pagesieve.store.backup.files import copy_files, model_files, settings_files
from pagesieve.store.backup.index_copy import IndexCopy
from pagesieve.store.backup.manifest import (
    DATABASE,
    FORMAT,
    SETTINGS,
    WORKSPACE,
    Manifest,
    SavedIndex,
    describe_files,
    pages_path,
    write_manifest,
)
from pagesieve.store.backup.page_file import PageFile
from pagesieve.store.backup.snapshot import end_running_work
from pagesieve.store.database import DATABASE_FORMAT, Database
from pagesieve.store.progress import Progress
from pagesieve.store.settings import FILE_NAME
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.open_index import open_to_count
from pagesieve.store.solr.own_indexes import own_indexes
from pagesieve.store.solr.owner_record import Owner, OwnerRecord
from pagesieve.store.workspace import Workspace


def write_backup(workspace: Workspace, folder: Path, own_job: int) -> Manifest:
    """Write the workspace and its indexes into a new folder. `own_job` is the id of this work."""
    if not (workspace.home.is_dir() or (workspace.folder / FILE_NAME).exists()):
        raise PagesieveError(
            "{folder} is no workspace. Go to the folder that has pagesieve.toml or .pagesieve.",
            folder=workspace.folder,
        )

    files, outside_files = settings_files(workspace)
    with draft_of(folder) as draft:
        indexes, foreign_indexes = _open_indexes(workspace)
        copy_files(workspace, files, draft / WORKSPACE)
        (draft / SETTINGS).open("a").close()  # An empty file stands for the defaults.
        saved_indexes = _save_indexes_and_database(workspace, indexes, draft, own_job)

        workspace.progress(Progress("Computing checksums"))
        manifest = Manifest(
            format=FORMAT,
            database_format=DATABASE_FORMAT,
            created=datetime.now(UTC).replace(microsecond=0),
            workspace_id=workspace.id,
            indexes=saved_indexes,
            foreign_indexes=foreign_indexes,
            outside_files=outside_files,
            files=describe_files(draft),
        )
        write_manifest(draft, manifest)
    return manifest


def _open_indexes(workspace: Workspace) -> tuple[list[Index], list[str]]:
    """Open the workspace's indexes of our schemas, and name those that another tool built."""
    names = own_indexes(workspace)
    had_its_index = workspace.database.recall(f"index:{workspace.index_name}")
    if had_its_index and workspace.index_name not in names:
        raise PagesieveError(
            "This Solr lacks the index {name!r}, so the backup would lack its pages."
            " Name the Solr that has it with --solr or, if it is lost, run `solr start` first.",
            name=workspace.index_name,
        )

    foreign = [name for name in names if not open_to_count(workspace.server(), name).schema_version]
    indexes = [workspace.index(name) for name in names if name not in foreign]
    return indexes, foreign


def _save_indexes_and_database(
    workspace: Workspace, indexes: Sequence[Index], draft: Path, own_job: int
) -> dict[str, SavedIndex]:
    """Copy the pages, then the database, and then fit the pages to it."""
    with ExitStack() as stack:
        files = [
            stack.enter_context(closing(PageFile.create(draft / pages_path(index.name))))
            for index in indexes
        ]
        copies = [
            IndexCopy(index, file, workspace.progress)
            for index, file in zip(indexes, files, strict=True)
        ]

        # The second round is quick, and leaves little to be fitted.
        for step in ("Copying pages", "Catching up with changes"):
            for copy in copies:
                copy.catch_up(step)

        snapshot = stack.enter_context(closing(_save_database_and_models(workspace, draft)))
        for copy in copies:
            copy.fit_to(snapshot, "Verifying the copy")
        end_running_work(snapshot, own_job)

        return {
            index.name: SavedIndex(index.schema_version, file.count(), _owners(workspace, index))
            for index, file in zip(indexes, files, strict=True)
        }


def _save_database_and_models(workspace: Workspace, draft: Path) -> Database:
    """Copy the database as of one moment, with every model that it may name."""
    workspace.progress(Progress("Copying the database"))
    (draft / DATABASE).parent.mkdir(exist_ok=True)

    # Before and after, as a model may be removed or added in between.
    copy_files(workspace, model_files(workspace), draft / WORKSPACE)
    workspace.database.copy_to(draft / DATABASE)
    copy_files(workspace, model_files(workspace), draft / WORKSPACE)
    return Database(draft / DATABASE)


def _owners(workspace: Workspace, index: Index) -> list[Owner]:
    if workspace.settings.sole_writer:
        return []
    return OwnerRecord(index.server, index.name).read()
