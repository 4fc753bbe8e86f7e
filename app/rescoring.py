"""The action that applies a model to pages that are already indexed."""

from pagesieve.app.models import use_model
from pagesieve.indexer.rescoring.loop import Rescorer
from pagesieve.indexer.rescoring.slices import workers
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.store.selection import pages_in
from pagesieve.store.workspace import Workspace


def rescore(
    workspace: Workspace,
    *,
    model: str | None = None,
    set: str | None = None,
    dry_run: bool = False,
    cluster: str | None = None,
) -> RescoreSummary:
    """Give every page the verdict of a model, which is then the one in use. Only what differs is written."""
    name = model or workspace.models.in_use()
    loaded = workspace.models.load(name)
    page_set = workspace.sets.find(workspace.index_name, set) if set else None
    index, summary = workspace.index(), RescoreSummary(model=name, dry_run=dry_run)
    with workers(cluster) as counting:
        if not dry_run:
            index.require_safe_updates()
            if model:
                use_model(workspace, name)
            index.commit()
        pages = pages_in(workspace, index, page_set, "Re-scoring", text=False)
        Rescorer(workspace, index, loaded, summary).run(pages, counting)
    if summary.written and not dry_run:
        index.commit()
    summary.by_site, summary.by_topic = (dict(sorted(by.items())) for by in (summary.by_site, summary.by_topic))
    return summary
