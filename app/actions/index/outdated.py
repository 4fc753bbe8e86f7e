"""Tells the caller of an action that the index has an earlier schema."""

from pagesieve.store.progress import Notice
from pagesieve.store.solr.check import upgrade_advice
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


def tell_if_outdated(workspace: Workspace, index: Index) -> None:
    """Say what an outdated index is missing, and how it gets that."""
    if index.is_outdated:
        workspace.progress(Notice(upgrade_advice(index)))
