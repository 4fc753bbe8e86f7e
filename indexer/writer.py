"""Adds pages to an index and deletes them. Every command that does either comes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pagesieve.indexer.extract.dates import in_zone
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.counts import count_pages
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.first_seen import FirstSeen
from pagesieve.store.crawl.removals import REMOVED, Removals
from pagesieve.store.found_passages import FoundPassages
from pagesieve.store.labels.decision import Decision, decide
from pagesieve.store.labels.labels import NO_LABEL
from pagesieve.store.labels.sets import PageKey
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index, WholePage
from pagesieve.store.solr.ownership import NOT_OURS, Ownership
from pagesieve.store.solr.search.terms import PageTerms
from pagesieve.store.vectors.for_search import choose_vectors
from pagesieve.store.workspace import Workspace

_DELETES_A_REQUEST = 1000

Judged = Sequence[tuple[Page, Verdict]]
"""Pages, each with a model's verdict."""


@dataclass(frozen=True, slots=True)
class WriteResult:
    """What became of the pages that were to be written."""

    decisions: dict[str, Decision]
    """By URL, the decision on every page that Solr now holds."""
    refused: dict[str, str]
    """By URL, why it holds no others."""
    changed: int
    """How many pages it had to be sent."""


def judge_pages(model: Model, pages: Sequence[Page]) -> list[tuple[Page, Verdict]]:
    """Pair each page with the model's verdict, as `write_pages` takes them."""
    urls = [page.url for page in pages]
    verdicts = model.verdicts(urls, count_pages(pages))
    return list(zip(pages, verdicts, strict=True))


def decide_all(
    workspace: Workspace,
    index_name: str,
    model: int,
    keys: Sequence[PageKey],
    verdicts: Sequence[Verdict],
) -> list[Decision]:
    """Apply pins and the topic tree to the verdicts of the model with this id.

    Both are read each time, so a pin that is given during a long run holds.
    """
    pins = workspace.labels(index_name).of_pages(keys, pinned_only=True)
    topics = workspace.topics()

    decisions = []
    for verdict in verdicts:
        pin = pins.get(verdict.url, NO_LABEL)
        decisions.append(decide(verdict, model, pin, topics))
    return decisions


def write_pages(workspace: Workspace, index: Index, model: int, judged: Judged) -> WriteResult:
    """Write pages with their decisions, unless Solr already holds them just so.

    `model` is the id of the model that gave the verdicts. Of two pages with one URL, the last wins.
    """
    if not judged:
        return WriteResult(decisions={}, refused={}, changed=0)
    return PageWrite(workspace, index, model, judged).send(terms={})


class PageWrite:
    """The two steps of `write_pages`. Making one finds out what Solr needs, and `send` sends it."""

    def __init__(self, workspace: Workspace, index: Index, model: int, judged: Judged) -> None:
        self._workspace = workspace
        self._index = index
        self._model = model
        self._judged = judged

        page_by_url = {page.url: _with_zone(workspace, page) for page, _ in judged}
        verdict_by_url = {page.url: verdict for page, verdict in judged}
        before = index.get(list(page_by_url))
        self._refused = _refusals(workspace, index, list(page_by_url.values()), before)

        pages = [page for url, page in page_by_url.items() if url not in self._refused]
        self._verdicts = [verdict_by_url[page.url] for page in pages]
        self._keys = [(page.url, page.site) for page in pages]

        self._labels_stamp = workspace.labels().stamp()
        self._decisions = self._decide()
        self._was_outdated = index.is_outdated
        self._changed, self._vectors = _to_send(workspace, index, pages, self._decisions, before)

    def changed_pages(self) -> list[Page]:
        """List the pages that will be sent."""
        return [page for page, _, _ in self._changed]

    def send(self, terms: Mapping[str, PageTerms]) -> WriteResult:
        """Write the pages. `terms` are those that have been made already, by URL."""
        refused_by_solr = self._index.add(self._changed, self._vectors, terms)
        refused = self._refused | dict.fromkeys(refused_by_solr, "refused by Solr")

        # A removal that came meanwhile has missed these pages.
        just_removed = _delete_if_removed(self._workspace, self._index, self._keys)
        refused |= dict.fromkeys(just_removed, REMOVED)
        sent = sum(page.url not in refused for page in self.changed_pages())

        if self._is_overtaken():
            again = write_pages(self._workspace, self._index, self._model, self._judged)
            return replace(again, changed=max(again.changed, sent))

        accepted = {}
        passages = {}
        written = zip(self._keys, self._verdicts, self._decisions, strict=True)
        for (url, _), verdict, decision in written:
            if url not in refused:
                accepted[url] = decision
                passages[url] = verdict.passage
        FoundPassages(self._workspace.database, self._index.name).record(self._model, passages)
        return WriteResult(decisions=accepted, refused=refused, changed=sent)

    def _decide(self) -> list[Decision]:
        return decide_all(
            self._workspace, self._index.name, self._model, self._keys, self._verdicts
        )

    def _is_overtaken(self) -> bool:
        """Tell whether a pin, a merge or an upgrade has come meanwhile, and missed these pages."""
        if self._was_outdated != self._index.is_outdated:  # Then they lack their vectors.
            return True
        labels_changed = self._labels_stamp != self._workspace.labels().stamp()
        return labels_changed and self._decide() != self._decisions


def delete_pages(workspace: Workspace, index: Index, urls: Sequence[str]) -> int:
    """Delete those of the pages that are this workspace's, and return how many Solr had."""
    if not urls:
        return 0
    ownership = Ownership(workspace, index)
    ownership.register()
    own_urls = [url for url in urls if ownership.owns(url)]

    deleted = 0
    for batch in in_batches(own_urls, _DELETES_A_REQUEST):
        indexed = index.get(batch)
        remember_first_seen(workspace, index, list(indexed.values()))
        index.delete(list(indexed))
        FoundPassages(workspace.database, index.name).forget(batch)
        deleted += len(indexed)
    return deleted


def remember_first_seen(workspace: Workspace, index: Index, pages: Sequence[IndexedPage]) -> None:
    """Note when pages were first seen, so that they are not new when they come back or move."""
    times = {indexed.page.url: indexed.first_seen for indexed in pages if indexed.first_seen}
    FirstSeen(workspace.database, index.name).remember(times)


def _with_zone(workspace: Workspace, page: Page) -> Page:
    """Give the portal's time zone to a page's date that has none, so that it keeps its day."""
    if not page.date or page.date.tzinfo:
        return page
    return replace(page, date=in_zone(page.date, workspace.settings.web.zone))


def _refusals(
    workspace: Workspace, index: Index, pages: Sequence[Page], before: dict[str, IndexedPage]
) -> dict[str, str]:
    """Give the reason for each page that must not be written."""
    ownership = Ownership(workspace, index)
    ownership.claim_hosts_of(page.url for page in pages)
    removed = Removals(workspace.database, index.name).now()

    refused = {}
    for page in pages:
        indexed = before.get(page.url)
        indexed_digest = indexed.digest if indexed else None
        if not ownership.owns(page.url):
            refused[page.url] = NOT_OURS
        elif removed.keeps_out(page, indexed_digest):
            refused[page.url] = REMOVED
    return refused


def _to_send(
    workspace: Workspace,
    index: Index,
    pages: Sequence[Page],
    decisions: Sequence[Decision],
    before: dict[str, IndexedPage],
) -> tuple[list[WholePage], dict[str, bytes]]:
    """List the pages that Solr does not hold just so, and their vectors by URL."""
    times = _first_seen(workspace, index, pages, before)
    whole_pages = list(zip(pages, decisions, times, strict=True))
    same = _up_to_date(index, whole_pages, before)

    vectors = {}
    if index.has_search_fields:
        encoded = {page.url for page in pages if page.url in before and before[page.url].encoded}
        complete = same & encoded
        decided = [
            (page, decision) for page, decision, _ in whole_pages if page.url not in complete
        ]
        held = index.vectors(sorted(encoded - same))
        vectors = choose_vectors(workspace.models.vectors(), decided, held)

    same -= vectors.keys()
    changed = [
        (page, decision, time) for page, decision, time in whole_pages if page.url not in same
    ]
    return changed, vectors


def _first_seen(
    workspace: Workspace, index: Index, pages: Sequence[Page], before: dict[str, IndexedPage]
) -> list[datetime]:
    """Give the earliest time at which each page is known to have been seen."""
    now = datetime.now(UTC)
    remembered = FirstSeen(workspace.database, index.name).of_pages([page.url for page in pages])

    times = []
    for page in pages:
        indexed = before.get(page.url)
        first_seen = remembered.get(page.url, now)
        if indexed and indexed.first_seen:
            first_seen = min(first_seen, indexed.first_seen)
        times.append(first_seen)
    return times


def _up_to_date(
    index: Index, whole_pages: Sequence[WholePage], before: dict[str, IndexedPage]
) -> set[str]:
    """Return the URLs of the pages that Solr holds just so, whether with a vector or not."""
    alike = {}
    for page, decision, first_seen in whole_pages:
        indexed = before.get(page.url)
        has_same_state = (
            indexed is not None
            and indexed.first_seen == first_seen
            and indexed.decision == decision
            and indexed.digest == page.digest()
            and indexed.page == page.without_text()
        )
        if has_same_state:
            alike[page.url] = page

    # The digest leaves out descriptions, and the page breaks of PDFs.
    same = set(alike)
    for url, description in index.descriptions(list(alike)).items():
        if description != alike[url].description:
            same.discard(url)

    pdfs = [url for url, page in alike.items() if page.type == "pdf"]
    for url, indexed in index.get(pdfs, text=True).items():
        if indexed.page.text != alike[url].text:
            same.discard(url)
    return same


def _delete_if_removed(workspace: Workspace, index: Index, keys: Sequence[PageKey]) -> list[str]:
    """Delete those of the pages that an operator has removed, and return their URLs."""
    removed = Removals(workspace.database, index.name).now()
    urls = [url for url, site in keys if removed.has_address(url, site)]
    index.delete(urls)
    FoundPassages(workspace.database, index.name).forget(urls)
    return urls
