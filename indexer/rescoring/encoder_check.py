"""Makes sure of the encoder before a change is stored that has pages judged again."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pagesieve.indexer.rescoring.page_models import find_model
from pagesieve.plugin.text.encoder_files import is_installed
from pagesieve.store.labels.set_pages import pages_among, pages_in
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


def require_encoder_for(
    workspace: Workspace, index: Index, pages: PageSet | Collection[str]
) -> None:
    """Fetch the encoder, if a model needs it that has judged a set's pages, or those at URLs."""
    if is_installed() or not index.holds_decisions:
        return

    for model_id in _model_ids(_batches_of(workspace, index, pages)):
        # The model in use stands in for one that is gone.
        model = find_model(workspace, index, model_id) or find_model(workspace, index, None)
        if model:
            model.require_encoder()


def _batches_of(
    workspace: Workspace, index: Index, pages: PageSet | Collection[str]
) -> Iterable[Sequence[IndexedPage]]:
    if isinstance(pages, PageSet):
        return pages_in(workspace, index, pages, "Finding pages", text=False)
    return [pages_among(index, pages)]


def _model_ids(batches: Iterable[Sequence[IndexedPage]]) -> Iterator[int | None]:
    """Yield the id of each model that has judged any of the pages, as soon as it is met."""
    met: set[int | None] = set()
    for batch in batches:
        new_ids = {indexed.decision.model for indexed in batch} - met
        met |= new_ids
        yield from new_ids
