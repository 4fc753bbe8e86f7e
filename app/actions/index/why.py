"""Says why a page has its verdict, or why it is not in the index."""

from dataclasses import dataclass, replace

from pagesieve.app.actions.index.decided_by import DecidedByPeople, decided_by_people
from pagesieve.app.actions.index.nearest_pages import NearPage, nearest_pages
from pagesieve.app.actions.index.public_addresses import page_at
from pagesieve.indexer.crawl.duplicates import content_key
from pagesieve.plugin.text.counts import count_pages
from pagesieve.plugin.text.passages import PassageName
from pagesieve.plugin.verdict import Evidence
from pagesieve.store.cache.model_summaries import model_with_id
from pagesieve.store.crawl.removals import REMOVED, Removals, Removed
from pagesieve.store.crawl.row import DUPLICATE, INDEXED, NEW, NOT_FOLLOWED, REDIRECT, CrawlRow
from pagesieve.store.crawl.sites import Scope, Sites
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.labels import NO_LABEL, Label
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.page_queries import look_up_page
from pagesieve.store.urls import host_of, origin_of
from pagesieve.store.workspace import Workspace

NEAREST_PAGES = 3
"""How many labelled pages an explanation names, unless it is told otherwise."""
_WORDS_IN_PUBLIC = 12  # How many words of evidence a visitor sees.

_WAITING = "found, and waiting for the next crawl"
_OUT_OF_SCOPE = "out of scope: no site or crawl covers it"


@dataclass(frozen=True, slots=True)
class Explanation:
    """What the index holds about a page, and the `words` and `meaning` that `model` judged it by.

    `reason` says why the page is missing or stale.
    """

    url: str
    indexed: bool
    reason: str | None = None
    relevance: float | None = None
    relevant: bool | None = None
    topics: tuple[str, ...] = ()
    words: tuple[Evidence, ...] = ()
    unclassified: str | None = None
    model: str | None = None
    label: Label = NO_LABEL
    meaning: float | None = None
    """What meaning added to the log-odds of the words. None if they settled it alone."""
    other_language: bool = False
    """The model does not know the words of the page's language, and judged by meaning alone."""
    passage: PassageName | None = None
    """The passage that makes a long document relevant, where most of it is not."""
    nearest: tuple[NearPage, ...] = ()
    """The labelled pages that are nearest in meaning. A model of words alone has none."""


@dataclass(frozen=True, slots=True)
class PublicExplanation:
    """What anybody may know about an indexed page. It tells of no other page, and no user."""

    url: str
    title: str
    relevant: bool | None
    topics: tuple[str, ...]
    words: tuple[Evidence, ...]
    by_people: DecidedByPeople
    unclassified: str | None
    is_judged: bool
    """Whether a model has seen the page. Another tool's pages wait for re-scoring."""
    meaning: float | None
    other_language: bool
    passage: PassageName | None


def why(
    workspace: Workspace, url: str, *, words: int = 10, nearest: int = NEAREST_PAGES
) -> Explanation:
    """Say why a page has its verdict, or why it is not in the index. The page is not fetched.

    It names up to `words` words, and up to `nearest` labelled pages that mean much the same.
    """
    url = page_at(workspace, url)
    index = workspace.index()

    indexed = index.get([url], text=True).get(url)
    if indexed:
        return _explain(workspace, indexed, words, nearest)
    if isinstance(index, ForeignIndex):
        return Explanation(url, indexed=False, reason="another tool fills it")
    return Explanation(url, indexed=False, reason=_why_missing(workspace, url))


def why_in_public(workspace: Workspace, url: str, *, id: str = "") -> PublicExplanation | None:
    """Explain a page's verdict to a visitor, or return None if the page is not indexed.

    `id` is that of its search hit, which another tool's index may need.
    """
    indexed = look_up_page(workspace.index(), typed_page(url), id)
    if not indexed:
        return None

    explanation = _explain(workspace, indexed, _WORDS_IN_PUBLIC, nearest=0)
    return PublicExplanation(
        url=explanation.url,
        title=indexed.page.title,
        relevant=explanation.relevant,
        topics=explanation.topics,
        words=explanation.words,
        by_people=decided_by_people(workspace, indexed),
        unclassified=explanation.unclassified,
        is_judged=indexed.decision.model is not None,
        meaning=explanation.meaning,
        other_language=explanation.other_language,
        passage=explanation.passage,
    )


def _explain(workspace: Workspace, indexed: IndexedPage, words: int, nearest: int) -> Explanation:
    """Explain an indexed page's verdict. It has evidence only if the workspace has its model."""
    url = indexed.page.url
    decision = indexed.decision
    row = CrawlTable(workspace.database, workspace.index_name).find(url)

    explanation = Explanation(
        url=url,
        indexed=True,
        reason=row.reason if row and row.reason else None,
        relevance=decision.relevance,
        relevant=decision.relevant,
        topics=decision.topics,
        unclassified=decision.unclassified,
        model=model_with_id(workspace, decision.model),
        label=workspace.labels().of_page(indexed.key),
    )
    if not explanation.model:
        return explanation

    model = workspace.models.load(explanation.model, keep_vectors=False)
    counts = count_pages([indexed.page])
    # Only a verdict with words says what meaning added.
    (verdict,) = model.verdicts([url], counts, words or 1)
    if verdict.unclassified:
        return explanation

    near_pages: tuple[NearPage, ...] = ()
    if nearest > 0 and model.uses_meaning:
        near_pages = nearest_pages(workspace, model, url, counts, nearest)

    return replace(
        explanation,
        words=verdict.words[:words],
        meaning=verdict.meaning,
        other_language=indexed.page.language in model.languages_by_meaning,
        passage=verdict.passage,
        nearest=near_pages,
    )


def _why_missing(workspace: Workspace, url: str) -> str:
    """Say why a page is not in the index, from what the crawls have recorded about it."""
    removed = Removals(workspace.database, workspace.index_name).now()
    if removed.has_address(url):
        return REMOVED

    table = CrawlTable(workspace.database, workspace.index_name)
    row = table.find(url)
    if row is None:
        return _why_never_found(workspace, table, url)

    if row.reason == REMOVED:
        return _why_still_out(workspace, removed, row)
    if row.reason == DUPLICATE:
        for other in table.indexed_with([row.own_digest]):
            if content_key(other) == content_key(row):
                return f"a duplicate of {other.url}"
        return f"a duplicate of {row.detail or 'a page that has since left the index'}"
    if row.reason == REDIRECT:
        return f"a redirect to {row.detail or 'no web address'}"

    if row.state == INDEXED:
        return "deleted from Solr since it was crawled; the next crawl brings it back"
    if row.state == NEW:
        return _WAITING
    if row.state == NOT_FOLLOWED and row.detail:
        return f"{row.reason} (linked from {row.detail})"
    return row.reason


def _why_still_out(workspace: Workspace, removed: Removed, row: CrawlRow) -> str:
    """Say why a page is missing that a removal once kept out, though none covers its address."""
    for digest in (row.own_digest, row.digest, row.file_digest):
        if removed.with_digest(digest):  # It has the text of a page that is still removed.
            return REMOVED

    sites = Sites(workspace.database, workspace.index_name).all()
    had_named_site = row.site != host_of(row.url)
    if had_named_site and not Scope(sites).site_of(row.url):
        return _OUT_OF_SCOPE
    return _WAITING


def _why_never_found(workspace: Workspace, table: CrawlTable, url: str) -> str:
    """Say why no crawl has come across a page."""
    sites = Sites(workspace.database, workspace.index_name).all()
    site = Scope(sites).site_of(url)

    if site:
        if rule := site.excluding_rule(url):
            return f"{rule}, a rule of the site {site.name}"
    elif not table.has_origin(origin_of(url)):
        return _OUT_OF_SCOPE
    return "never linked from a crawled page or a sitemap"
