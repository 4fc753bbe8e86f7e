"""What every action that adds pages to an index does before and after."""

from collections.abc import Iterator
from contextlib import contextmanager

from pagesieve.app.actions.index.rescore import last_rescore, rescore
from pagesieve.indexer.ocr.unused_scans import erase_unused_scans
from pagesieve.indexer.removals import enforce_removals
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.plugin.text.encoder_files import is_installed
from pagesieve.store.progress import Notice
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.page_queries import count_relevant_without_vector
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
    erase_unused_scans(workspace, index)

    # A re-score that put another model in use meanwhile has missed the pages written after it.
    if not model and last_rescore(workspace) != rescore_before:
        now_in_use = workspace.models.in_use()
        if now_in_use != model_name:
            rescore(workspace, model=now_in_use)

    _tell_of_lacking_vectors(workspace, index)


def _tell_of_lacking_vectors(workspace: Workspace, index: Index) -> None:
    """Say how to get the vectors that a model of words alone has gone without."""
    if is_installed() or not index.has_search_fields:
        return
    if count_relevant_without_vector(index):
        sentence = (
            "Without the encoder, pages get no vectors, and search goes by their words alone."
            " `pagesieve encode` fetches it and adds them."
        )
        workspace.progress(Notice(sentence))
