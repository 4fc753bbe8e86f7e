"""The crawl's state: one row for each index and URL."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pagesieve.store.database import Database
from pagesieve.store.urls import origin_of


@dataclass(frozen=True, slots=True)
class Row:
    """`state` is "indexed", or "left out" for `reason`."""

    url: str
    site: str
    state: str
    reason: str = ""
    digest: str = ""
    canonical: str = ""


class CrawlTable:
    def __init__(self, database: Database, index: str) -> None:
        self._database, self._index = database, index
        database.execute("UPDATE crawl_urls SET waiting = 0 WHERE index_name = ? AND waiting", index)
        self._run = database.query("SELECT 1 + ifnull(max(run), 0) FROM crawl_urls WHERE index_name = ?", index)[0][0]

    def discover(self, links: Iterable[tuple[str, str, str]]) -> None:
        """Each link is a URL, its site, and the reason not to fetch it or "". A run meets each URL once."""
        self._database.execute_many(
            "INSERT INTO crawl_urls (index_name, url, origin, site, run, waiting, state, reason)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6 = '', iif(?6 = '', 'new', 'left out'), ?6)"
            " ON CONFLICT (index_name, url) DO UPDATE SET run = ?5, site = ?4, waiting = excluded.waiting,"
            " state = iif(state = 'indexed', state, excluded.state), reason = ?6"
            " WHERE run < ?5 AND (?6 = '' OR state != 'indexed')",
            ((self._index, url, origin_of(url), site, self._run, reason) for url, site, reason in links),
        )

    def take(self, origin: str, most: int) -> list[tuple[str, str]]:
        """The next URLs of one origin, with their sites."""
        return self._database.query(
            "UPDATE crawl_urls SET waiting = 2 WHERE rowid IN (SELECT rowid FROM crawl_urls"
            " WHERE index_name = ? AND origin = ? AND run = ? AND waiting = 1 LIMIT ?) RETURNING url, site",
            self._index,
            origin,
            self._run,
            most,
        )

    def original(self, site: str, digest: str, other_than: str) -> Row | None:
        """Another page of the site that this run has indexed with the same text."""
        rows = self._database.query(
            "SELECT url, site, state, reason, digest, canonical FROM crawl_urls WHERE index_name = ? AND site = ?"
            " AND digest = ? AND state = 'indexed' AND url != ? AND run = ? AND waiting = 0",
            self._index,
            site,
            digest,
            other_than,
            self._run,
        )
        return Row(*rows[0]) if rows else None

    def finish(self, rows: Iterable[Row]) -> None:
        self._database.execute_many(
            "UPDATE crawl_urls SET waiting = 0, state = ?, reason = ?, digest = ?, canonical = ?"
            " WHERE index_name = ? AND url = ?",
            ((row.state, row.reason, row.digest, row.canonical, self._index, row.url) for row in rows),
        )

    def left_out(self) -> Counter[str]:
        """How many URLs of this run are not indexed, by reason."""
        sql = (
            "SELECT iif(waiting, 'not fetched: the page limit was reached', reason), count(*) FROM crawl_urls"
            " WHERE index_name = ? AND run = ? AND (state != 'indexed' OR waiting) GROUP BY 1"
        )
        return Counter(dict(self._database.query(sql, self._index, self._run)))
