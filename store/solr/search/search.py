"""Ranked search with filters, facets and snippets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.passages import PassageName
from pagesieve.store.found_passages import FoundPassages
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import EVERYTHING, HIGHLIGHTING, NOTHING, Query, any_of, solr_time
from pagesieve.store.solr.search.snippets import SNIPPET_LENGTH, Spans, shortened, unmarked
from pagesieve.store.solr.search.spelling import FEW_PAGES, better_spelling

MAX_DEPTH = 10_000
"""Bounds paging. To find a page of hits, Solr has to rank all those before it."""
SORTS = {
    "best": ("score", "relevance"),
    "newest": ("date", "score", "first_seen"),
    # Without the score, which moves with every commit, so that paging skips nothing.
    "added": ("first_seen", "date"),
}
"""For each order, the fields to sort by, highest first. "score" is how well the words match."""

_HIT_FIELDS = (*fields.KEY, *fields.DECISION, "url", "title", "date", "type", "first_seen")
_FACET_FIELDS = ("topics", "site", "type")
# The filter for relevant pages has a tag, so that one count can leave it out.
_RELEVANT_TAG = "{!lucene tag=relevant}"
_COUNT_RELEVANT_OR_NOT = "{!ex=relevant key=all}*:*"


@dataclass(frozen=True, slots=True)
class Search:
    """What to search for. A hit has all the `topics`, and one of the `sites` and the `types`."""

    words: str
    relevant: bool
    topics: Sequence[str]
    sites: Sequence[str]
    types: Sequence[str]
    first_day: date | None
    """With `last_day`, it bounds a page's own date."""
    last_day: date | None
    since: datetime | None
    """With `until`, it bounds when a page was first seen. The time `since` itself is left out."""
    until: datetime | None
    sort: str
    offset: int
    limit: int


@dataclass(frozen=True, slots=True)
class Hit:
    """A page that a search has found.

    `snippet` is plain text, and `highlights` are the start and end of each match in it. `id` is
    Solr's key. `passage` names the part that makes a long document relevant.
    """

    url: str
    site: str
    title: str
    snippet: str
    highlights: Spans
    relevance: float | None
    relevant: bool | None
    topics: tuple[str, ...]
    date: datetime | None
    title_highlights: Spans = ()
    type: str = ""
    first_seen: datetime | None = None
    id: str = ""
    passage: PassageName | None = None

    @property
    def passage_url(self) -> str:
        """The address that opens a PDF at the page of its passage, or "" if there is no page."""
        if self.passage and self.passage.pdf_page:
            return f"{self.url}#page={self.passage.pdf_page}"
        return ""


@dataclass(frozen=True, slots=True)
class SearchResult:
    """One page of hits. `topics`, `sites` and `types` count all `total` hits, most frequent first.

    `more` is how many further hits there are without `relevant`. `suggestion` is a spelling that
    finds more.
    """

    total: int
    hits: tuple[Hit, ...]
    topics: dict[str, int]
    sites: dict[str, int]
    types: dict[str, int] = field(default_factory=dict)
    more: int = 0
    suggestion: str | None = None


def search_index(index: Index, search: Search, found_passages: FoundPassages) -> SearchResult:
    """Search an index.

    It takes one request to Solr, unless there are so few hits that a word may be misspelt.
    """
    _check(search)
    query = index.parse(search.words)
    filters = _filters(index, search)

    params = {
        "fq": filters,
        "fl": ",".join(_solr_names(index, _HIT_FIELDS)),
        "sort": _sort_order(index, search.sort),
        "start": search.offset,
        "rows": search.limit,
        "json.nl": "map",
        **_facet_params(index, search),
        **_highlight_params(index, query),
    }
    answer = index.search(f"{query.match} {query.ranking}".strip(), params)

    total = answer["response"]["numFound"]
    relevant_or_not = answer["facet_counts"]["facet_queries"].get("all", total)
    suggestion = None
    if relevant_or_not < FEW_PAGES and _wants_suggestion(search):
        suggestion = better_spelling(index, search.words, filters, total)

    facets = answer["facet_counts"]["facet_fields"]
    return SearchResult(
        total=total,
        hits=_hits(index, answer, found_passages),
        topics=facets.get(index.names.get("topics"), {}),
        sites=facets.get(index.names.get("site"), {}),
        types=facets.get(index.names.get("type"), {}),
        more=relevant_or_not - total,
        suggestion=suggestion,
    )


def _check(search: Search) -> None:
    """Raise if the paging or the order is not possible."""
    if search.offset < 0 or search.limit < 0:
        raise PagesieveError("The offset and the limit of a search cannot be negative.")
    if search.offset + search.limit > MAX_DEPTH:
        raise PagesieveError(
            "A search shows only its first {limit:,} hits. Narrow it, or use `export`.",
            limit=MAX_DEPTH,
        )
    if search.sort not in SORTS:
        raise PagesieveError(
            "Hits cannot be sorted by {sort!r}. Choose from: {choices}.",
            sort=search.sort[:40],
            choices=", ".join(SORTS),
        )


def _wants_suggestion(search: Search) -> bool:
    """Tell a search from a mere count, and from a look for new pages, where few hits are usual."""
    return search.limit > 0 and search.sort != "added" and not search.since


def _solr_names(index: Index, names: Sequence[str]) -> list[str]:
    """Return Solr's names for those of the fields that the index has. Every index has a score."""
    known = index.names
    return [known.get(name, name) for name in names if name in known or name == "score"]


def _filters(index: Index, search: Search) -> list[str]:
    """Make the search's filters. No page meets one on something that the index does not record."""
    names = index.names if index.holds_decisions else {}
    filters = []

    def require(field: str, query: str) -> None:
        filters.append(query if field in names else NOTHING)

    if search.sites:
        filters.append(index.on_sites(search.sites))
    for topic in search.topics:
        filters.append(any_of(names["topics"], [topic]) if names else NOTHING)
    if search.relevant:
        relevant = f"{names['relevant']}:true" if names else NOTHING
        filters.append(_RELEVANT_TAG + relevant)

    if search.types:
        require("type", any_of("type", search.types))
    if search.first_day or search.last_day:
        start = _range_end(search.first_day, "00:00:00")
        end = _range_end(search.last_day, "23:59:59")
        require("date", f"date:[{start} TO {end}]")
    if search.since:
        require("first_seen", f"first_seen:{{{solr_time(search.since)} TO *]")
    if search.until:
        require("first_seen", f"first_seen:[* TO {solr_time(search.until)}]")
    return filters


def _range_end(day: date | None, time_of_day: str) -> str:
    """Write one end of a range of dates, which is open if there is no day."""
    if not day:
        return "*"
    year_month_day = day.isoformat()[:10]  # A datetime is a date too.
    return f"{year_month_day}T{time_of_day}Z"


def _sort_order(index: Index, sort: str) -> str:
    """Write Solr's `sort`. The key comes last, so that ties always fall the same way."""
    names = _solr_names(index, SORTS[sort])
    if sort == "added" and isinstance(index, ForeignIndex) and index.has_sortable_versions:
        names = ["_version_"]  # When a page was last written is the nearest that it knows.

    clauses = [f"{name} desc" for name in names]
    clauses.append(f"{index.names['id']} asc")
    return ", ".join(clauses)


def _facet_params(index: Index, search: Search) -> dict[str, Any]:
    """Ask for the counts of all hits by topic, site and type."""
    params: dict[str, Any] = {
        "facet": "true",
        "facet.field": _solr_names(index, _FACET_FIELDS),
        "facet.mincount": 1,
        "facet.sort": "count",
    }
    if search.relevant:
        params["facet.query"] = _COUNT_RELEVANT_OR_NOT
    if "topics" in index.names:
        params[f"f.{index.names['topics']}.facet.limit"] = -1
    return params


def _highlight_params(index: Index, query: Query) -> dict[str, Any]:
    """Ask for an excerpt of each hit's text and for its whole title, with the matches marked."""
    marked_fields = ["content", "title"] if query.highlight else ["content"]
    params: dict[str, Any] = {
        **HIGHLIGHTING,
        "hl.q": query.highlight or EVERYTHING,
        "hl.fl": ",".join(_solr_names(index, marked_fields)),
        "hl.fragsize": SNIPPET_LENGTH,
        "hl.defaultSummary": "true",
    }
    if "title" in index.names:
        params[f"f.{index.names['title']}.hl.bs.type"] = "WHOLE"
    return params


def _hits(index: Index, answer: Any, found_passages: FoundPassages) -> tuple[Hit, ...]:
    """Read the hits from Solr's answer. Documents that are no pages are left out."""
    pages = []
    for document in answer["response"]["docs"]:
        if indexed := index.read(document):
            pages.append(indexed)

    highlighting = answer.get("highlighting", {})
    passages = _passages(pages, found_passages)
    hits = []
    for indexed in pages:
        excerpts = highlighting.get(indexed.id, {})
        hits.append(_hit(indexed, excerpts, index.names, passages.get(indexed.id)))
    return tuple(hits)


def _passages(
    pages: Sequence[IndexedPage], found_passages: FoundPassages
) -> dict[str, PassageName]:
    """Look up the passages of the relevant pages. Only that of a page's present model counts."""
    models = {indexed.id: indexed.decision.model for indexed in pages if indexed.decision.relevant}
    found = found_passages.of_pages(list(models))
    return {id: passage.name for id, passage in found.items() if passage.model == models[id]}


def _hit(
    indexed: IndexedPage,
    excerpts: dict[str, list[str]],
    names: dict[str, str],
    passage: PassageName | None,
) -> Hit:
    """Make a hit of a page and its marked excerpts, which go by Solr's field names."""
    page = indexed.page
    decision = indexed.decision

    marked_text = " ".join(excerpts.get(names["content"], ()))
    snippet, highlights = unmarked(shortened(marked_text))

    marked_title = "".join(excerpts.get(names.get("title", ""), ()))
    title, title_highlights = unmarked(marked_title)
    if title != page.title:  # The places would be those in another text.
        title_highlights = ()

    return Hit(
        url=page.url,
        site=page.site,
        title=page.title,
        snippet=snippet,
        highlights=highlights,
        relevance=decision.relevance,
        relevant=decision.relevant,
        topics=decision.topics,
        date=page.date,
        title_highlights=title_highlights,
        type=page.type if "type" in names else "",
        first_seen=indexed.first_seen,
        id=indexed.id,
        passage=passage,
    )
