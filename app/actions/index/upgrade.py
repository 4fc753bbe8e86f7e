"""The action that brings an index to the newest schema."""

from filelock import FileLock, Timeout

from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.upgrade import Upgrade, UpgradeSummary
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.folders import make_folder
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.workspace import Workspace


@recorded
def upgrade_index(workspace: Workspace) -> UpgradeSummary:
    """Rebuild the index with the newest schema, from what it stores, while it stays in use.

    A run that was interrupted has lost nothing, and the next one goes on from there.
    """
    index = workspace.index()
    if isinstance(index, ForeignIndex):
        raise PagesieveError(
            "Another tool built the index {name!r}, so it cannot be upgraded."
            " Copy it with `solr copy {name} --index NEW`.",
            name=index.name,
        )

    make_folder(workspace.home)
    try:
        with FileLock(workspace.home / f"upgrade-{index.name}.lock", timeout=0):
            return Upgrade(workspace, index).run()
    except Timeout:
        raise PagesieveError(
            "Another upgrade of the index {index!r} is running. Wait for it to end.",
            index=index.name,
        ) from None
