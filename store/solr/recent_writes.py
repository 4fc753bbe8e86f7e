"""Has Solr find the pages that were written lately, or lack a verdict.

Every write gives a page a version, which is the time of that write. A search sees only what has
been committed.
"""

from dataclasses import dataclass

from pagesieve.store.solr.index import KEYS_A_REQUEST, Index
from pagesieve.store.solr.query import escaped


@dataclass(frozen=True, slots=True)
class RecentWrites:
    """Sums up the pages with a version above `after`, or with no verdict."""

    after: int
    pages: int
    newest: int
    """The highest version among them, and at least `after`."""


def sum_up_writes(index: Index, after: int) -> RecentWrites:
    """Count the recent writes, in one request that reads one page at most."""
    params = {"fl": "_version_", "sort": "_version_ desc", "rows": 1}
    response = index.search(_recent_or_unjudged(index, after), params)["response"]
    versions = [document["_version_"] for document in response["docs"]]
    return RecentWrites(after=after, pages=response["numFound"], newest=max([after, *versions]))


def list_writes(index: Index, after: int) -> dict[str, int]:
    """Return the version of each page that `sum_up_writes` counts, by Solr's key."""
    key = index.names["id"]
    query = _recent_or_unjudged(index, after)

    versions = {}
    for batch in index.scan(query, [key, "_version_"], rows=KEYS_A_REQUEST):
        for document in batch:
            versions[str(document[key])] = document["_version_"]
    return versions


def count_written_after(index: Index, version: int) -> int:
    """Count the pages with a higher version."""
    return index.count_matches(_recent(version))


def _recent(after: int) -> str:
    return f"_version_:[{after + 1} TO *]"


def _recent_or_unjudged(index: Index, after: int) -> str:
    model = escaped(index.names["model"])
    return f"{_recent(after)} OR (*:* -{model}:[* TO *])"
