"""Counts an index's pages by site, topic, model and reason, in one request."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pagesieve.store.solr.index import Index

_GROUPED_BY = ("site", "topics", "model", "unclassified")


@dataclass(frozen=True, slots=True)
class Total:
    """A number of pages, and how many of them are relevant."""

    pages: int
    relevant: int


NO_PAGES = Total(0, 0)


@dataclass(frozen=True, slots=True)
class IndexTotals:
    """The totals of a whole index, and of its groups of pages, the largest first."""

    whole: Total
    by_site: dict[str, Total]
    by_topic: dict[str, Total]
    by_model: dict[int, Total]
    """By the id of the model that judged the pages."""
    unclassified: dict[str, Total]
    """By the reason why the pages have no verdict."""


def index_totals(index: Index, grouped_by: Sequence[str] = _GROUPED_BY) -> IndexTotals:
    """Count the pages of an index. One that holds no decisions has no groups."""
    params = {"json.facet": json.dumps(_facet_request(index, grouped_by))}
    answer = index.select(rows=0, **params)
    facets = answer.get("facets", {})

    return IndexTotals(
        whole=Total(pages=answer["response"]["numFound"], relevant=_count_relevant(facets)),
        by_site=_groups(facets, "site"),
        by_topic=_groups(facets, "topics"),
        by_model=_groups(facets, "model"),
        unclassified=_groups(facets, "unclassified"),
    )


def site_totals(index: Index) -> dict[str, Total]:
    """Count the pages of each site, the largest first."""
    return index_totals(index, grouped_by=["site"]).by_site


def _facet_request(index: Index, grouped_by: Sequence[str]) -> dict[str, Any]:
    """Ask, in Solr's JSON Facet API, for the relevant pages in all and in each group."""
    if not index.holds_decisions:
        return {}

    relevant = {"type": "query", "q": f"{index.names['relevant']}:true"}
    facets: dict[str, Any] = {"relevant": relevant}
    for name in grouped_by:
        facets[name] = {
            "type": "terms",
            "field": index.names[name],
            "limit": -1,
            "facet": {"relevant": relevant},
        }
    return facets


def _groups(facets: Any, name: str) -> dict[Any, Total]:
    """Read the total for each value of one field."""
    groups = {}
    for bucket in facets.get(name, {}).get("buckets", ()):
        groups[bucket["val"]] = Total(pages=bucket["count"], relevant=_count_relevant(bucket))
    return groups


def _count_relevant(bucket: Any) -> int:
    return int(bucket.get("relevant", {}).get("count", 0))
