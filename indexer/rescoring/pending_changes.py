"""Brings Solr in line with changed pins, sets and topics, each page by the model that judged it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pagesieve.indexer.rescoring.page_models import find_model, group_by_model
from pagesieve.indexer.rescoring.rescorer import Rescorer
from pagesieve.indexer.rescoring.slices import workers
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.indexer.writer import judge_pages, write_pages
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.first_seen import FirstSeen
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.labels.pending_changes import PendingChange, PendingChanges
from pagesieve.store.labels.set_pages import keys_among, pages_among, pages_in
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.page_queries import pinned_pages, with_topics
from pagesieve.store.workspace import Workspace


def apply_pending(workspace: Workspace, index: Index, page: str | None = None) -> int:
    """Apply the index's pending changes, or only those to one page, which is always quick.

    Returns how many pages were written.
    """
    if not index.holds_decisions:  # The first re-score after `solr setup` applies them.
        return 0

    pending = PendingChanges(workspace.database, index.name)
    if page is None:
        _pass_labels_to_moved_pages(workspace, index, _targets(pending.all(), "page"))
        changes = list(pending.all())
    else:
        changes = [change for change in pending.all() if change.target == page]
    if not changes:
        return 0

    if any(change.kind != "page" for change in changes):
        index.commit()  # A search misses what a crawl or import has only just written.
    written = _rescore_affected(workspace, index, changes)

    index.commit()  # Even with nothing written: a command that was killed may have left it undone.
    pending.finish(changes)
    return written


def _rescore_affected(workspace: Workspace, index: Index, changes: Sequence[PendingChange]) -> int:
    """Judge the pages that the changes may bear on again. Returns how many were written."""
    releases = [change for change in changes if change.released]
    other_changes = [change for change in changes if not change.released]
    released_pages = _affected_pages(workspace, index, releases)
    other_pages = _affected_pages(workspace, index, other_changes)
    pages = list((other_pages | released_pages).values())
    if not pages:
        return 0

    index.require_safe_updates()
    workspace.progress(Progress(f"Updating {index.name}", 0, len(pages)))
    summary = RescoreSummary()
    _judge_orphans(workspace, index, released_pages.values(), summary)
    with workers(cluster=None) as local_workers:
        rescorer = Rescorer(workspace, index, model=None, summary=summary)
        rescorer.run([pages], local_workers)

    _backdate(workspace, index, _targets(changes, "page"))
    return summary.written


def _targets(changes: Iterable[PendingChange], kind: str) -> list[str]:
    """List the pages, sets or topics that have changed."""
    return sorted({change.target for change in changes if change.kind == kind})


def _pass_labels_to_moved_pages(workspace: Workspace, index: Index, urls: Sequence[str]) -> None:
    """Pass a label that was given on an old address to the page."""
    moves = PageMoves(workspace.database, index.name)
    moved = moves.find(urls)
    still_indexed = {url for url, _ in keys_among(index, moved.keys())}
    for move in moved.values():
        if move.url not in still_indexed:
            moves.move_labels(move.url, move.page)


def _affected_pages(
    workspace: Workspace, index: Index, changes: Sequence[PendingChange]
) -> dict[str, IndexedPage]:
    """Find the indexed pages that the changes may bear on, by Solr's key."""
    pages = {}
    for batch in _affected_batches(workspace, index, changes):
        for indexed in batch:
            pages[indexed.id] = indexed
    return pages


def _affected_batches(
    workspace: Workspace, index: Index, changes: Sequence[PendingChange]
) -> Iterator[Sequence[IndexedPage]]:
    """Give the changed pages, and those of changed topics and sets. A page may come twice."""
    yield pages_among(index, _targets(changes, "page"))

    topics = _targets(changes, "topic")
    if topics:
        yield from with_topics(index, topics)

    sets_by_id = {str(page_set.id): page_set for page_set in workspace.sets.all()}
    for set_id in _targets(changes, "set"):
        page_set = sets_by_id.get(set_id)
        if page_set:
            yield from pages_in(workspace, index, page_set, "Re-scoring", text=False)
        else:  # The set is gone, and with it the knowledge of its pages.
            yield from pinned_pages(index)


def _judge_orphans(
    workspace: Workspace, index: Index, released: Collection[IndexedPage], summary: RescoreSummary
) -> None:
    """Have the model in use judge the pages that lost a pin and whose own model is gone."""
    pinned = (indexed for indexed in released if indexed.decision.pinned)
    for model_id, pages in group_by_model(pinned).items():
        if find_model(workspace, index, model_id) is None:
            model_in_use = workspace.models.of_index(index.name).load()
            rescorer = Rescorer(workspace, index, model_in_use, summary)
            rescorer.redo([indexed.id for indexed in pages])


def _backdate(workspace: Workspace, index: Index, urls: Sequence[str]) -> None:
    """Give pages that have moved the time at which they were first seen at their old address."""
    remembered = FirstSeen(workspace.database, index.name).of_pages(urls)
    for batch in in_batches(sorted(remembered)):
        dated_too_late = []
        for url, indexed in index.get(batch, text=True).items():
            if indexed.first_seen and indexed.first_seen > remembered[url]:
                dated_too_late.append(indexed)

        # Writing a page whole gives it the remembered time.
        for model_id, group in group_by_model(dated_too_late).items():
            model = find_model(workspace, index, model_id)
            if model is None:
                model = workspace.models.of_index(index.name).load()
            judged = judge_pages(model, [indexed.page for indexed in group])
            write_pages(workspace, index, model.id, judged)
