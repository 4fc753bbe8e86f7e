"""Finds which parts of a page's verdict come from people, and not from the model."""

from dataclasses import dataclass

from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class DecidedByPeople:
    """What pinned labels, on a page or on its sets, and editors have decided."""

    relevance: bool
    topics: tuple[str, ...]
    """The topics that the page has by a pin, with their parents."""
    not_topics: tuple[str, ...]
    """The topics that a pin rules out one by one."""
    all_topics: bool
    """Whether a pin rules out every topic that the page does not have."""
    elsewhere: bool
    """Whether the index tells of a pin that this workspace lacks. What it decides is unknown."""
    promoted_for: tuple[str, ...]
    """The search words for which an editor has promoted the page."""


def decided_by_people(workspace: Workspace, indexed: IndexedPage) -> DecidedByPeople:
    """Compare a page's pins with what the index holds. One that has yet to reach it is left out."""
    decision = indexed.decision
    known = workspace.topics()
    pins = workspace.labels().of_page(indexed.key, pinned_only=True)

    given = known.with_parents(topic for topic in pins.given_topics() if pins.pins(topic))
    denied = [topic for topic in pins.not_topics if pins.pins(topic)]
    return DecidedByPeople(
        relevance=pins.pins(None) and pins.relevant == decision.relevant,
        topics=tuple(topic for topic in given if topic in decision.topics),
        not_topics=tuple(topic for topic in denied if topic not in decision.topics),
        all_topics="topics" in pins.pinned and given == decision.topics,
        elsewhere=decision.pinned and not pins.pinned,
        promoted_for=_promoted_for(workspace, indexed.page.url),
    )


def _promoted_for(workspace: Workspace, url: str) -> tuple[str, ...]:
    """List the search words for which a page is promoted, also under a former address."""
    moves = PageMoves(workspace.database, workspace.index_name)
    addresses = {url, *moves.former_addresses([url]).get(url, [])}

    found = []
    for promotion in workspace.promotions.all():
        pages = [page for page in promotion.pages if page.url in addresses]
        if not pages:
            continue
        present = workspace.promotions.follow_moves(workspace.index(), pages)
        if any(page.url == url for page in present):
            found.append(promotion.words)
    return tuple(sorted(found))
