"""The action that applies a model to pages that are already indexed."""

from pagesieve.app.models import use_model
from pagesieve.indexer.rescore import RescoreSummary, rescore_pages
from pagesieve.store.selection import pages_in
from pagesieve.store.workspace import Workspace


def rescore(
    workspace: Workspace, *, model: str | None = None, set: str | None = None, dry_run: bool = False
) -> RescoreSummary:
    """Give every page the verdict of a model, which is then the one in use. Only what differs is written."""
    name = model or workspace.models.in_use()
    loaded = workspace.models.load(name)
    page_set = workspace.sets.find(workspace.index_name, set) if set else None
    index = workspace.index()
    if not dry_run:
        use_model(workspace, name)
        index.commit()
    pages = pages_in(workspace, index, page_set, "Re-scoring")
    return rescore_pages(workspace, index, loaded, pages, RescoreSummary(name, dry_run))
