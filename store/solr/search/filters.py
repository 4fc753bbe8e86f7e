"""A search's filters, and the counts by which visitors choose among them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import NOTHING, any_of, solr_time
from pagesieve.store.solr.search.days import in_period
from pagesieve.store.solr.search.request import Search
from pagesieve.store.solr.search.result import SearchResult

_FACETS = {"topics": "topics", "sites": "site", "types": "type", "languages": "language"}
"""For each facet, the field that it counts. Its name is also the tag of its filter."""
_WITH_FEW_VALUES = ("topics", "types", "languages")
"""For these, Solr intersects the hits with a cached set for each value, and looks at no hit."""
_COUNT_RELEVANT_OR_NOT = "{!ex=relevant key=all}*:*"
_MAX_SITES = 100
"""A result names so many sites, unless all are asked for."""


def filter_queries(index: Index, search: Search) -> list[str]:
    """Make the search's filters. No page meets one on something that the index does not record."""
    names = index.names if index.holds_decisions else {}
    filters = []

    def require(field: str, query: str) -> None:
        filters.append(query if field in names else NOTHING)

    def one_of(field: str, values: Sequence[str]) -> str:
        return any_of(names[field], values) if field in names else NOTHING

    for topic in search.topics:
        filters.append(one_of("topics", [topic]))
    for facet, values in _chosen(search).items():
        query = index.on_sites(values) if facet == "sites" else one_of(_FACETS[facet], values)
        filters.append(_tagged(facet, query))
    if search.providers:
        sites = search.site_directory.sites_of(search.providers)
        filters.append(_tagged("providers", index.on_sites(sites)))
    if search.relevant:
        relevant = f"{names['relevant']}:true" if names else NOTHING
        filters.append(_tagged("relevant", relevant))

    if search.first_day or search.last_day:
        require("date", in_period(search.first_day, search.last_day, search.time_zone))
    if search.since:
        require("first_seen", f"first_seen:{{{solr_time(search.since)} TO *]")
    if search.until:
        require("first_seen", f"first_seen:[* TO {solr_time(search.until)}]")
    return filters


def facet_params(index: Index, search: Search) -> dict[str, Any]:
    """Ask for the counts of all hits by topic, site, type and language.

    A facet whose filter is set is also counted without it. That makes Solr collect another set of
    pages, so it is asked for no other facet. Providers are counted by their sites.
    """
    params: dict[str, Any] = {
        "facet": "true",
        "facet.field": [],
        "facet.mincount": 1,
        "facet.sort": "count",
    }
    chosen = _chosen(search)
    for facet, field in _FACETS.items():
        name = index.names.get(field)
        if not name:
            continue
        params["facet.field"].append(f"{{!key={facet}}}{name}")
        if facet in chosen:
            params["facet.field"].append(f"{{!key=all_{facet} ex={facet}}}{name}")
        if facet in _WITH_FEW_VALUES:
            params[f"f.{name}.facet.limit"] = -1
            params[f"f.{name}.facet.method"] = "enum"

    if site := index.names.get("site"):
        params[f"f.{site}.facet.limit"] = _MAX_SITES
        if search.all_sites or search.site_directory.providers:
            params[f"f.{site}.facet.limit"] = -1
            # Solr reads thousands of names much faster in their own order than by count.
            params[f"f.{site}.facet.sort"] = "index"
        if search.providers:
            params["facet.field"].append(f"{{!key=all_providers ex=providers}}{site}")

    if search.relevant:
        params["facet.query"] = _COUNT_RELEVANT_OR_NOT
    return params


def with_counts(result: SearchResult, search: Search, answer: Any) -> SearchResult:
    """Add the counts that `facet_params` asked for to a result."""
    counts = answer["facet_counts"]
    facets = counts["facet_fields"]
    relevant_or_not = counts["facet_queries"].get("all", result.total)

    directory = search.site_directory
    facets["providers"] = directory.count_by_provider(facets.get("sites", {}))
    if "all_providers" in facets:
        facets["all_providers"] = directory.count_by_provider(facets["all_providers"])

    shown_sites = None if search.all_sites else _MAX_SITES
    for key in facets.keys() & {"sites", "all_sites"}:
        facets[key] = dict(Counter(facets[key]).most_common(shown_sites))

    choices = {}
    for facet in (*_FACETS, "providers"):
        unfiltered = facets.get(f"all_{facet}")
        if unfiltered is None:
            continue
        # A chosen site may be too small to be among the most frequent of all.
        for value, hits in facets[facet].items():
            unfiltered.setdefault(value, hits)
        choices[facet] = unfiltered

    return replace(
        result,
        topics=facets.get("topics", {}),
        providers=facets["providers"],
        sites=facets.get("sites", {}),
        types=facets.get("types", {}),
        languages=facets.get("languages", {}),
        choices=choices,
        more=relevant_or_not - result.total,
    )


def _chosen(search: Search) -> dict[str, Sequence[str]]:
    """Return the values of which a hit has one, for each facet that has any chosen."""
    values = {
        "topics": search.any_topics,
        "sites": search.sites,
        "types": search.types,
        "languages": search.languages,
    }
    return {facet: chosen for facet, chosen in values.items() if chosen}


def _tagged(tag: str, query: str) -> str:
    """Give a filter a tag, by which a count can leave it out."""
    return f"{{!lucene tag={tag}}}{query}"
