"""Ranked search with filters, facets and snippets.

The hits are the pages that hold all the words, and some loose ones. Those are chosen without
regard to filters, order or paging, so that all of these agree.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.found_passages import FoundPassages
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import escaped, quoted
from pagesieve.store.solr.search.filters import facet_params, filter_queries, with_counts
from pagesieve.store.solr.search.hits import HOLDS_WORDS, HitReader
from pagesieve.store.solr.search.loose import LoosePages, find_loose_pages
from pagesieve.store.solr.search.request import Search
from pagesieve.store.solr.search.result import SearchResult
from pagesieve.store.solr.search.spelling import better_search
from pagesieve.store.solr.search.understanding import Understanding, understand

MAX_DEPTH = 10_000
"""Bounds paging. To find a page of hits, Solr has to rank all those before it."""
SORTS = {
    "best": ("score", "relevance"),
    "newest": ("date", "score", "first_seen"),
    # Without the score, which moves with every commit, so that paging skips nothing.
    "added": ("first_seen", "date"),
}
"""For each order, the fields to sort by, highest first. "score" is how well the words match."""

_FINELY_RANKED = 100
"""So many of the pages with all the words are scored in full. The rest follow by words alone."""

# Each of these outweighs all that follow, and the rough score, which is below 1.
_PROMOTED = 10_000
_FIRST = 2000
_FINE_WEIGHT = 100


def search_index(index: Index, search: Search, found_passages: FoundPassages) -> SearchResult:
    """Search an index."""
    _check(search)
    understood = understand(index, search)
    filters = filter_queries(index, search)
    reader = HitReader(index, understood.sought, search.promoted, search.limit)

    loose = find_loose_pages(index, understood.loose) if understood.loose else LoosePages()
    answer = _fetch(index, search, understood, filters, loose.scores, reader)

    # The pages of one small site may all be behind those of others.
    if understood.loose and loose.may_be_more and filters and not answer["response"]["numFound"]:
        filtered = find_loose_pages(index, understood.loose, filters)
        if filtered.scores:
            scores = loose.scores | filtered.scores
            answer = _fetch(index, search, understood, filters, scores, reader)

    hits = reader.read(answer["response"]["docs"], found_passages)
    result = SearchResult(answer["response"]["numFound"], hits, topics={}, sites={})
    if understood.corrections and _wants_suggestion(search):
        suggestion = better_search(index, search.words, understood.corrections, filters)
        result = replace(result, suggestion=suggestion)
    return with_counts(result, search, answer)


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


def _fetch(
    index: Index,
    search: Search,
    understood: Understanding,
    filters: Sequence[str],
    loose: dict[str, float],
    reader: HitReader,
) -> Any:
    """Ask Solr for a page of hits, and for the counts of all."""
    params = {
        "fq": filters,
        "fl": ",".join([*reader.wanted_fields(), f"{HOLDS_WORDS}:exists(query($as_typed))"]),
        "as_typed": f"filter({understood.as_typed})^=1",
        "sort": _sort_order(index, search.sort),
        "start": search.offset,
        "rows": search.limit,
        "json.nl": "map",
        **facet_params(index, search),
    }
    ranking = None if understood.has_only_loose_hits else understood.ranking  # They have scores.
    if ranking and search.sort == "best" and search.limit:
        pages = _FINELY_RANKED + len(loose) + len(search.promoted)
        params["fine"] = ranking.fine
        params["rq"] = (
            f"{{!rerank reRankQuery=$fine reRankDocs={pages} reRankWeight={_FINE_WEIGHT}}}"
        )

    query = _query(index, search, understood, loose)
    if ranking:
        query += f" filter({understood.first})^={_FIRST} {ranking.rough}"
    return index.search(query, params)


def _query(index: Index, search: Search, understood: Understanding, loose: dict[str, float]) -> str:
    """Write the query that chooses the hits, and scores the promoted and the loose ones."""
    promoted = _with_scores(index, _falling_scores(search.promoted))
    hits = [f"filter({understood.all_words})^=0", *_with_scores(index, loose)]
    if not search.strict:
        hits += promoted

    clauses = [f"+({' '.join(hits)})"]
    if understood.strict:
        clauses.append(f"+filter(+*:* {understood.strict})^=0")
    if search.strict:
        clauses += promoted
    return " ".join(clauses)


def _falling_scores(keys: Sequence[str]) -> dict[str, float]:
    return {key: (len(keys) - position) * _PROMOTED for position, key in enumerate(keys)}


def _with_scores(index: Index, scores: dict[str, float]) -> list[str]:
    """Match single pages by their keys, each with a score of its own."""
    field = escaped(index.names["id"])
    return [f"{field}:{quoted(key)}^={score:.4f}" for key, score in scores.items()]


def _sort_order(index: Index, sort: str) -> str:
    """Write Solr's `sort`. The key breaks ties, except among the reranked hits."""
    names = index.solr_names(SORTS[sort])
    if sort == "added" and isinstance(index, ForeignIndex) and index.has_sortable_versions:
        names = ["_version_"]  # When a page was last written is the nearest that it knows.

    clauses = [f"{name} desc" for name in names]
    clauses.append(f"{index.names['id']} asc")
    return ", ".join(clauses)
