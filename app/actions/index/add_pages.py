"""What every action that adds pages to an index does before and after."""

from collections.abc import Iterator
from contextlib import contextmanager

from pagesieve.app.actions.index.rescore import last_rescore, rescore
from pagesieve.indexer.removals import enforce_removals
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


@contextmanager
def adding_pages(workspace: Workspace, model: str | None) -> Iterator[tuple[Index, str]]:
    """Yield the index, and the name of the model to judge with: the given one, or that in use."""
    rescore_before = last_rescore(workspace)
    model_name = model or workspace.models.in_use()
    workspace.models.require_encoder(model_name)  # It fails before an index is created.
    index = workspace.index(create=True)
    enforce_removals(workspace, index)

    yield index, model_name

    apply_pending(workspace, index)

    # A re-score that put another model in use meanwhile has missed the pages written after it.
    if not model and last_rescore(workspace) != rescore_before:
        now_in_use = workspace.models.in_use()
        if now_in_use != model_name:
            rescore(workspace, model=now_in_use)
