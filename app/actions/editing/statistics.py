"""Actions on the statistics of what visitors search for."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from pagesieve.indexer.tables.spreadsheet import write_sheet
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.statistics.counter import SearchCounter
from pagesieve.store.statistics.counts import MonthCount, QueryCount, SearchCounts
from pagesieve.store.statistics.months import (
    checked_month,
    current_month,
    first_month_with_rare_queries,
)
from pagesieve.store.statistics.rare_queries import COMMON_FROM
from pagesieve.store.statistics.topic_use import TopicUse, topic_use
from pagesieve.store.workspace import Workspace

_COUNTS = ("searches", "no_hits", "only_similar", "filtered_out")
_counts_of = attrgetter(*_COUNTS)
_HEADERS = {
    "queries": ("month", "query", *_COUNTS),
    "no-hits": ("month", "query", *_COUNTS),
    "topics": ("month", "topic", "searches", "chosen"),
    "months": ("month", *_COUNTS),
}


@dataclass(frozen=True, slots=True)
class Statistics:
    """What visitors searched for in one month."""

    total: MonthCount
    """It includes the searches whose text is not kept."""
    queries: list[QueryCount]
    """The commonest first."""
    without_hits: list[QueryCount]
    """The queries that had no hits, or only similar pages."""
    topics: list[TopicUse]


def list_statistics(workspace: Workspace) -> list[MonthCount]:
    """Count the visitors' searches of each month, the latest first."""
    SearchCounter(workspace).flush()  # No server may be running to erase the rare queries.
    return SearchCounts(workspace.database, workspace.index_name).months()


def get_statistics(
    workspace: Workspace, month: str | None = None, *, limit: int = 20, language: str = ""
) -> Statistics:
    """Tell what visitors searched for in a month such as "2027-01", by default in the latest.

    Each list of queries has up to `limit`. Topics are named in `language`, or in the portal's.
    """
    if limit < 0:
        raise PagesieveError("The limit cannot be negative. Give 0 or more.")
    totals = _totals(workspace, month)
    total = totals[0] if totals else MonthCount(month or current_month(workspace.settings.web))

    queries = _queries(workspace, total.month)
    return Statistics(
        total=total,
        queries=queries[:limit],
        without_hits=_without_hits(queries)[:limit],
        topics=_topics(workspace, total.month, language),
    )


def export_statistics(
    workspace: Workspace,
    file: str | os.PathLike[str] | None = None,
    *,
    table: str = "queries",
    month: str | None = None,
    language: str = "",
    separator: str = "",
) -> int:
    """Write a table of one month or of all as CSV, to a file or to standard output. Count its rows.

    The tables are "queries", "no-hits", "topics" and "months".
    """
    if table not in _HEADERS:
        raise PagesieveError(
            "The statistics have no table {table!r}. Choose from: {choices}.",
            table=table[:40],
            choices=", ".join(_HEADERS),
        )
    rows = _rows(workspace, table, _totals(workspace, month), language)
    return write_sheet(Path(file) if file else None, _HEADERS[table], rows, separator)


def _rows(
    workspace: Workspace, table: str, totals: list[MonthCount], language: str
) -> Iterator[tuple[object, ...]]:
    for total in totals:
        if table == "months":
            yield total.month, *_counts_of(total)
        elif table == "topics":
            for topic in _topics(workspace, total.month, language):
                yield total.month, topic.name, topic.searches, topic.chosen
        else:
            queries = _queries(workspace, total.month)
            if table == "no-hits":
                queries = _without_hits(queries)
            for query in queries:
                yield total.month, query.query, *_counts_of(query)


def _totals(workspace: Workspace, month: str | None) -> list[MonthCount]:
    """List the totals of all months, or of this one if it has any."""
    if not month:
        return list_statistics(workspace)
    checked_month(month)
    return [total for total in list_statistics(workspace) if total.month == month]


def _queries(workspace: Workspace, month: str) -> list[QueryCount]:
    """List a month's queries. Rare ones that are due stay hidden, even if erasing has failed."""
    is_recent = month >= first_month_with_rare_queries(workspace.settings.web)
    counts = SearchCounts(workspace.database, workspace.index_name)
    return counts.queries(month, at_least=1 if is_recent else COMMON_FROM)


def _without_hits(queries: list[QueryCount]) -> list[QueryCount]:
    """Pick the queries for which no page had the words, those that failed most often first."""
    failed = [query for query in queries if query.no_hits or query.only_similar]
    return sorted(failed, key=lambda query: (-query.no_hits - query.only_similar, -query.no_hits))


def _topics(workspace: Workspace, month: str, language: str) -> list[TopicUse]:
    counts = SearchCounts(workspace.database, workspace.index_name).topics(month)
    return topic_use(workspace.topics(), counts, language or workspace.settings.web.language)
