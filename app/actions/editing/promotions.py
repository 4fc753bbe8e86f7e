"""Actions on promotions: the pages that come first for certain search words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.public_addresses import present_page
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.text.words import normalise
from pagesieve.store.alphabet import alphabetical
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.editing.promotions import PageAddress, StoredPromotion
from pagesieve.store.labels.decision import Decision
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.query_key import query_key
from pagesieve.store.workspace import Workspace

MAX_PROMOTIONS = 2_000
MAX_PAGES = 20
"""The most pages for one search: twice what the portal shows at a time."""
MAX_WORDS_LENGTH = 200

PageState = Literal["shown", "not relevant", "removed", "gone"]


@dataclass(frozen=True, slots=True)
class PromotedPage:
    """A promoted page at its present address.

    One that is "not relevant" shows only in a search of all pages. One that was "removed" or is
    "gone" from the index shows again if it returns.
    """

    url: str
    state: PageState


@dataclass(frozen=True, slots=True)
class Promotion:
    """The pages that come first in a search for the words, in this order."""

    words: str
    pages: tuple[PromotedPage, ...]


def promote(
    workspace: Workspace, words: str, urls: Iterable[str], *, position: int | None = None
) -> Promotion:
    """Put indexed pages first in a search for these words, in any form and order.

    They follow the pages that are promoted already, unless `position` gives their place, from 1.
    """
    words = _checked_words(words)
    urls = listed(urls)
    if not urls:
        raise PagesieveError("Name the pages to promote, by their URLs.")
    if position is not None and position < 1:
        raise PagesieveError("The first position is 1, so there is none at {at}.", at=position)
    _require_few_pages(len(urls))

    index = workspace.index()
    given = [_indexed_page(workspace, index, url) for url in urls]

    promotions = workspace.promotions
    with workspace.database.transaction():
        before = promotions.find(words) or _new_promotion(workspace, words)
        pages = _inserted(given, promotions.follow_moves(index, before.pages), position)
        _require_few_pages(len(pages))
        promotions.save(before.words, pages)

    [promotion] = _with_states(workspace, index, [StoredPromotion(before.words, pages)])
    return promotion


def list_promotions(workspace: Workspace, words: str = "") -> list[Promotion]:
    """List the promotions alphabetically, or only the one that applies to these search words."""
    if words:
        promotion = workspace.promotions.find(words)
        stored = [promotion] if promotion else []
    else:
        stored = _in_alphabetical_order(workspace)

    if not stored:
        return []
    return _with_states(workspace, workspace.index(), stored)


def find_promotions(workspace: Workspace, text: str, limit: int) -> list[Promotion]:
    """List the first promotions whose words or URLs contain a text. Only they are looked up."""
    stored = _in_alphabetical_order(workspace)
    if not stored:
        return []

    index = workspace.index()
    wanted = text.strip().casefold()
    matching = []
    for promotion in stored:
        pages = workspace.promotions.follow_moves(index, promotion.pages)
        texts = [promotion.words, *(page.url for page in pages)]
        if any(wanted in each.casefold() for each in texts):
            matching.append(promotion)
        if len(matching) == limit:
            break
    return _with_states(workspace, index, matching)


def remove_promotion(workspace: Workspace, words: str, urls: Iterable[str] = ()) -> list[str]:
    """Stop promoting these pages for the words, or all pages if none is named. Return the URLs."""
    _promotion_for(workspace, words)  # An error here spares starting Solr.
    index = workspace.index()
    named = [present_page(workspace, url) for url in listed(urls)]

    with workspace.database.transaction():
        promotion = _promotion_for(workspace, words)
        pages = workspace.promotions.follow_moves(index, promotion.pages)
        promoted_urls = [page.url for page in pages]
        for url in named:
            if url not in promoted_urls:
                raise NotFound(
                    "{url} is not promoted for {words!r}. Look at the list again.",
                    url=url,
                    words=promotion.words,
                )

        removed = list(dict.fromkeys(named or promoted_urls))
        remaining = [page for page in pages if page.url not in removed]
        workspace.promotions.save(promotion.words, remaining)
    return removed


def _in_alphabetical_order(workspace: Workspace) -> list[StoredPromotion]:
    return sorted(workspace.promotions.all(), key=lambda promotion: alphabetical(promotion.words))


def _checked_words(typed: str) -> str:
    """Tidy the search words, and raise unless a search can have them."""
    if len(typed) > MAX_WORDS_LENGTH:
        raise PagesieveError(
            "The search words may have up to {limit} characters. Shorten them.",
            limit=MAX_WORDS_LENGTH,
        )

    words = " ".join(normalise(typed).split())
    if "://" in words:
        raise PagesieveError("{text!r} is a URL. Give the search words first.", text=words)
    if not query_key(words):
        raise PagesieveError(
            "{text!r} has no word to search for. Give the words as visitors type them.", text=words
        )
    return words


def _require_few_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise PagesieveError(
            "Up to {limit} pages can be promoted for one search. Remove some first.",
            limit=MAX_PAGES,
        )


def _new_promotion(workspace: Workspace, words: str) -> StoredPromotion:
    if len(workspace.promotions.all()) >= MAX_PROMOTIONS:
        raise PagesieveError(
            "Pages can be promoted for up to {limit:,} searches. Remove some first.",
            limit=MAX_PROMOTIONS,
        )
    return StoredPromotion(words, pages=())


def _promotion_for(workspace: Workspace, words: str) -> StoredPromotion:
    promotion = workspace.promotions.find(words)
    if not promotion:
        raise NotFound(
            "No page is promoted for {words!r}. Look at the list again.",
            words=words[:MAX_WORDS_LENGTH],
        )
    return promotion


def _indexed_page(workspace: Workspace, index: Index, address: str) -> PageAddress:
    url = present_page(workspace, address)
    indexed = index.get([url]).get(url)
    if not indexed:
        raise NotFound(
            "{url} is not in the index, so it cannot be promoted."
            " Check the address, or have the page crawled first.",
            url=url,
        )
    return PageAddress(url, indexed.id)


def _inserted(
    given: Sequence[PageAddress], promoted: Sequence[PageAddress], position: int | None
) -> tuple[PageAddress, ...]:
    """Put pages among the promoted ones. Without a position, one that is there keeps its place."""
    if position is None:
        pages = [*promoted, *given]
    else:
        given_urls = {page.url for page in given}
        others = [page for page in promoted if page.url not in given_urls]
        pages = [*others[: position - 1], *given, *others[position - 1 :]]

    # A page that is listed twice gets the first place and the newer key.
    by_url = {page.url: page for page in pages}
    return tuple(by_url.values())


def _with_states(
    workspace: Workspace, index: Index, stored: Sequence[StoredPromotion]
) -> list[Promotion]:
    """Look up where each page is now, and whether visitors get to see it."""
    present = {
        promotion.words: workspace.promotions.follow_moves(index, promotion.pages)
        for promotion in stored
    }
    all_pages = {page for pages in present.values() for page in pages}
    states = _states(workspace, index, list(all_pages))

    return [
        Promotion(words, tuple(PromotedPage(page.url, states[page]) for page in pages))
        for words, pages in present.items()
    ]


def _states(
    workspace: Workspace, index: Index, pages: Sequence[PageAddress]
) -> dict[PageAddress, PageState]:
    decisions: dict[str, Decision] = {}
    for ids in in_batches([page.id for page in pages]):
        decisions |= {indexed.id: indexed.decision for indexed in index.fetch(ids)}
    removed = Removals(workspace.database, index.name).now()

    states: dict[PageAddress, PageState] = {}
    for page in pages:
        if page.id not in decisions:
            states[page] = "removed" if removed.has_address(page.url) else "gone"
        elif decisions[page.id].relevant:
            states[page] = "shown"
        else:
            states[page] = "not relevant"
    return states
