"""The stored counts of one index's searches."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pagesieve.store.database import Database

MAX_ROWS = 20_000
"""The most queries of a month, and the most combinations of topics. The rarest make room."""

Outcome = Literal["hits", "no_hits", "only_similar", "filtered_out"]

_ADD_OUTCOMES = """
    searches = searches + excluded.searches,
    no_hits = no_hits + excluded.no_hits,
    only_similar = only_similar + excluded.only_similar,
    filtered_out = filtered_out + excluded.filtered_out
"""


@dataclass(frozen=True, slots=True)
class CountedSearch:
    """All that is noted of a search."""

    month: str
    outcome: Outcome | None
    """None where a topic was chosen without any new words."""
    query: str = ""
    """Empty if the text is not kept."""
    topics: tuple[str, ...] = ()
    topics_were_chosen: bool = False
    """Otherwise they are those of the best hits."""


@dataclass(frozen=True, slots=True)
class MonthCount:
    """How many searches a month had, and how many of them failed in each way."""

    month: str
    searches: int = 0
    no_hits: int = 0
    """There was no hit, and no filter."""
    only_similar: int = 0
    """None of the first hits had the words or was promoted, and there was no filter."""
    filtered_out: int = 0
    """There was no hit within the visitor's filters."""


@dataclass(frozen=True, slots=True)
class QueryCount:
    """The same as `MonthCount`, for one query."""

    query: str
    searches: int
    no_hits: int
    only_similar: int
    filtered_out: int


@dataclass(frozen=True, slots=True)
class TopicsCount:
    """How many searches were about all of these topics, and in how many they were chosen."""

    topics: list[str]
    searches: int
    chosen: int


class SearchCounts:
    """Adds to the counts, and reads them."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def add(self, searches: Mapping[CountedSearch, int]) -> None:
        """Count each search so many times more: all of them or, on an error, none."""
        with self._database.transaction():
            for search, times in searches.items():
                self._add_outcome(search, times)
                if search.topics:
                    self._add_topics(search, times)

            for month in {search.month for search in searches}:
                self._trim("search_queries", "query", month)
                self._trim("search_topics", "topics", month)

    def months(self) -> list[MonthCount]:
        """List the months in which anything was counted, the latest first."""
        sql = """
            SELECT month, searches, no_hits, only_similar, filtered_out FROM search_months
            WHERE index_name = ? ORDER BY month DESC
        """
        return [MonthCount(*row) for row in self._database.query(sql, self._index)]

    def queries(self, month: str, at_least: int = 1) -> list[QueryCount]:
        """List a month's queries that were searched for so often, the commonest first."""
        sql = """
            SELECT query, searches, no_hits, only_similar, filtered_out FROM search_queries
            WHERE index_name = ? AND month = ? AND searches >= ? ORDER BY searches DESC, query
        """
        rows = self._database.query(sql, self._index, month, at_least)
        return [QueryCount(*row) for row in rows]

    def topics(self, month: str) -> list[TopicsCount]:
        """List a month's combinations of topics, by the ids that they had then."""
        sql = """
            SELECT topics, searches, chosen FROM search_topics WHERE index_name = ? AND month = ?
        """
        rows = self._database.query(sql, self._index, month)
        return [TopicsCount(json.loads(ids), searches, chosen) for ids, searches, chosen in rows]

    def _add_outcome(self, search: CountedSearch, times: int) -> None:
        counts = (
            times if search.outcome else 0,
            times if search.outcome == "no_hits" else 0,
            times if search.outcome == "only_similar" else 0,
            times if search.outcome == "filtered_out" else 0,
        )
        sql = f"""
            INSERT INTO search_months VALUES (?, ?, ?, ?, ?, ?, 1)
            ON CONFLICT (index_name, month) DO UPDATE SET {_ADD_OUTCOMES}, has_rare_queries = 1
        """
        self._database.execute(sql, self._index, search.month, *counts)

        if search.query:
            sql = f"""
                INSERT INTO search_queries VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (index_name, month, query) DO UPDATE SET {_ADD_OUTCOMES}
            """
            self._database.execute(sql, self._index, search.month, search.query, *counts)

    def _add_topics(self, search: CountedSearch, times: int) -> None:
        sql = """
            INSERT INTO search_topics VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (index_name, month, topics) DO UPDATE
            SET searches = searches + excluded.searches, chosen = chosen + excluded.chosen
        """
        topics = json.dumps(sorted(search.topics))
        chosen = times if search.topics_were_chosen else 0
        self._database.execute(sql, self._index, search.month, topics, times, chosen)

    def _trim(self, table: str, key: str, month: str) -> None:
        """Delete the rarest rows of a month that has too many."""
        of_month = f"FROM {table} WHERE index_name = ?1 AND month = ?2"
        [(rows,)] = self._database.query(f"SELECT count(*) {of_month}", self._index, month)
        if rows <= MAX_ROWS:
            return

        rarest = f"SELECT {key} {of_month} ORDER BY searches, random() LIMIT ?3"
        sql = f"DELETE {of_month} AND {key} IN ({rarest})"
        self._database.execute(sql, self._index, month, rows - MAX_ROWS)
