"""Words the statistics of what visitors search for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import table

if TYPE_CHECKING:
    from pagesieve.app.actions.editing.statistics import Statistics
    from pagesieve.store.statistics.counts import MonthCount


def format_month(total: MonthCount) -> str:
    """Write a month's totals on one line."""
    return (
        f"{total.month}: searches {total.searches:,}, no hits {total.no_hits:,},"
        f" only similar pages {total.only_similar:,}, filtered out {total.filtered_out:,}"
    )


def format_statistics(statistics: Statistics) -> str:
    """Write a month's totals, and under them each table that has rows."""
    queries = [(row.query, row.searches) for row in statistics.queries]
    without_hits = [(row.query, row.no_hits, row.only_similar) for row in statistics.without_hits]
    topics = []
    for topic in statistics.topics:
        name = f"{topic.name} (removed)" if topic.removed else topic.name
        topics.append((name, topic.searches, topic.chosen))

    parts = [
        format_month(statistics.total),
        _table(("commonest queries", "searches"), queries),
        _table(("queries with no hits", "no hits", "only similar"), without_hits),
        _table(("topics", "searches", "chosen"), topics),
    ]
    return "\n\n".join(part for part in parts if part)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return table([header, *rows]) if rows else ""
