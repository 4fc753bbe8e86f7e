"""Actions that back up a workspace with its indexes, and restore both."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from pagesieve.app.actions.job_run import current_job_id
from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.backup.manifest import Manifest, SavedIndex, read_checked
from pagesieve.store.backup.restore import Restore
from pagesieve.store.backup.write import write_backup
from pagesieve.store.progress import Progress
from pagesieve.store.solr.credentials import split_credentials
from pagesieve.store.solr.upgrade.page_copy import add_missing_terms
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class BackupSummary:
    """What has been backed up, or restored."""

    folder: str
    """That of the backup."""
    created: datetime
    solr: str
    """The Solr that the pages were read from or written to. Empty for the local one."""
    indexes: dict[str, int]
    """The number of pages in each."""
    foreign_indexes: list[str]
    """The indexes that another tool built. The backup lacks their pages."""
    outside_files: list[str]
    """What the backup lacks: files outside the workspace, and some links in the theme."""


@recorded
def backup(workspace: Workspace, folder: str | os.PathLike[str]) -> BackupSummary:
    """Write the workspace and all its indexes into a new folder, while they stay in use."""
    path = Path(folder).resolve()
    manifest = write_backup(workspace, path, own_job=current_job_id())
    return _summary(workspace, path, manifest, manifest.indexes, manifest.foreign_indexes)


def restore_backup(
    workspace: Workspace,
    folder: str | os.PathLike[str],
    *,
    local: bool = False,
    workspace_only: bool = False,
) -> BackupSummary:
    """Check a backup, and restore it into a workspace that is still empty. Run again, it resumes.

    The pages go to the Solr that `workspace` names, else to that of the backup's settings, or with
    `local` to the local one. If `workspace` names an index, the backup's default index gets that
    name. With `workspace_only`, it works on the indexes that Solr has.
    """
    path = Path(folder).resolve()
    _check_choice(workspace, path, local)
    workspace.progress(Progress("Checking the backup"))
    manifest = read_checked(path)

    restore = Restore(workspace, path, manifest, local=local, workspace_only=workspace_only)
    with restore.in_place():
        for name, saved in restore.indexes.items():
            _settle(workspace, name, saved)
    return _summary(workspace, path, manifest, restore.indexes, restore.foreign_indexes)


def _check_choice(workspace: Workspace, backup: Path, local: bool) -> None:
    """Refuse a restore to two Solrs at once, or into the backup itself."""
    if local and workspace.named_solr:
        raise PagesieveError(
            "--local and the Solr at {url} exclude each other."
            " Take that out of --solr, PAGESIEVE_SOLR and pagesieve.toml, or leave out --local.",
            url=split_credentials(workspace.named_solr)[0],
        )
    if workspace.folder.resolve().is_relative_to(backup):
        raise PagesieveError(
            "A backup cannot be restored into itself. Go to an empty folder outside {folder}.",
            folder=backup,
        )


def _settle(workspace: Workspace, name: str, saved: SavedIndex) -> None:
    """Bring a restored index in line with the database's removals and pins, and with its schema."""
    # Scoring is slow to import, and a backup has no need of it.
    from pagesieve.indexer.removals import enforce_removals
    from pagesieve.indexer.rescoring.pending_changes import apply_pending
    from pagesieve.store.vectors.for_search import choose_vectors

    index = workspace.index(name)
    if saved.schema < index.schema_version:
        workspace.progress(Progress("Upgrading pages", subject=name))
        add_missing_terms(index, partial(choose_vectors, workspace.models.vectors()))

    enforce_removals(workspace, index)
    apply_pending(workspace, index)


def _summary(
    workspace: Workspace,
    folder: Path,
    manifest: Manifest,
    indexes: Mapping[str, SavedIndex],
    foreign_indexes: list[str],
) -> BackupSummary:
    return BackupSummary(
        folder=str(folder),
        created=manifest.created,
        solr=split_credentials(workspace.named_solr)[0],
        indexes={name: saved.pages for name, saved in indexes.items()},
        foreign_indexes=foreign_indexes,
        outside_files=manifest.outside_files,
    )
