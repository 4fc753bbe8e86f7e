"""The action that hands pages over from other workspaces to this one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pagesieve.app.actions.arguments import listed
from pagesieve.indexer.removals import enforce_removals
from pagesieve.indexer.rescoring.encoder_check import require_encoder_for
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.sites import Scope, Site, start_url
from pagesieve.store.labels.pending_changes import PendingChanges
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.solr.page_queries import pinned_pages
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class TakenOver:
    """What a take-over has brought to this workspace."""

    index: str
    pages: int
    """How many indexed pages have changed hands."""
    removed: int
    """How many pages and sites their former owners had taken out. They stay out."""


def take_over(
    workspace: Workspace, urls: Sequence[str] = (), *, drop_pins: bool = False
) -> TakenOver:
    """Make this workspace the owner of all that the start URLs cover, or of the whole index.

    It is refused while a page there has a pin that this workspace lacks, unless `drop_pins`.
    """
    starts = tuple(start_url(url) for url in listed(urls))
    scope = Scope([Site("", starts)])
    index = workspace.index()
    ownership = Ownership(workspace, index)
    index.commit()  # A search misses what has only just been written.

    def changes_hands(url: str) -> bool:
        if ownership.owns(url):
            return False
        return not starts or scope.site_of(url) is not None

    pages = 0
    pinned_here: set[str] = set()
    for batch in index.page_keys():
        keys = [(url, site) for url, site in batch if changes_hands(url)]
        pages += len(keys)
        pinned_here.update(workspace.labels().of_pages(keys, pinned_only=True))

    pinned_there = _pinned_in_index(index, changes_hands)
    lost_pins = [url for url in pinned_there if url not in pinned_here]
    redone = [*pinned_here, *lost_pins]
    require_encoder_for(workspace, index, redone)
    if not drop_pins:
        if lost_pins:
            raise PagesieveError(
                "Pins that this workspace lacks would be lost: {pins:,}, such as that on {url}."
                " Bring them here with `labels export` and `labels import`, or add --drop-pins.",
                pins=len(lost_pins),
                url=lost_pins[0],
            )
        ownership.register()  # It refuses a copy of the owner that lacks pins.

    removed = ownership.take_over(starts)

    # From now on this workspace's pins decide, so the pages with a pin on either side are redone.
    pending = PendingChanges(workspace.database, index.name)
    pending.add("page", redone, released=True)
    enforce_removals(workspace, index)
    apply_pending(workspace, index)
    return TakenOver(index=index.name, pages=pages, removed=removed)


def _pinned_in_index(index: Index, is_wanted: Callable[[str], bool]) -> list[str]:
    """Return the wanted URLs among those that the index marks as pinned."""
    if not index.holds_decisions:
        return []

    urls = []
    for batch in pinned_pages(index):
        urls += [indexed.page.url for indexed in batch if is_wanted(indexed.page.url)]
    return urls
