"""One run of a crawl: beginning or resuming it, the changes that wait for its end, its totals."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.state import CrawlTable

# URLs that are not indexed, and that no run has met for this long, are forgotten.
_KEPT_SECONDS = 90 * 24 * 3600
# A resumed run fetches again what it fetched longer ago, so that a nightly crawl skips no night.
_FRESH_SECONDS = 12 * 3600
# It also fetches again so many of its latest additions: at a page a second, a few minutes' work.
_ADDITIONS_CHECKED = 300

# It skips from site to site in the index, where DISTINCT would read the whole queue.
_WAITING_SITES = """
    WITH RECURSIVE found (name) AS (
        SELECT min(site) FROM crawl_urls WHERE run = ?1 AND origin = ?2 AND waiting = 1
        UNION ALL
        SELECT (
            SELECT min(site) FROM crawl_urls
            WHERE run = ?1 AND origin = ?2 AND waiting = 1 AND site > name
        ) FROM found WHERE name IS NOT NULL
    )
    SELECT name FROM found WHERE name IS NOT NULL
"""


@dataclass(frozen=True, slots=True)
class WaitingChange:
    url: str
    site: str
    is_indexed: bool
    leaves: bool
    points_to: str
    """The URL that it redirects to or names as canonical, if any."""


class RowGroup(NamedTuple):
    example: CrawlRow
    is_waiting: bool
    pages: int


class CrawlRun:
    def __init__(self, table: CrawlTable, scope: str) -> None:
        """Begin a run, or resume the unfinished one of this scope."""
        self._database = table.database
        self._index = table.index
        self.began = time.time()
        """When this process took the run up."""

        with self._database.transaction():
            unfinished = self._database.query(
                "SELECT id FROM crawl_runs WHERE index_name = ? AND scope = ? AND ended IS NULL",
                self._index,
                scope,
            )
            self.resumed = bool(unfinished)
            self.id: int = unfinished[0][0] if unfinished else self._insert(scope)
            self._drop_unapplied_changes()
            self._requeue_unsettled()

    def waiting(self) -> dict[str, int]:
        """Count the URLs that each origin has in the queue."""
        sql = (
            "SELECT origin, count(*) FROM crawl_urls WHERE run = ? AND waiting = 1 GROUP BY origin"
        )
        return dict(self._database.query(sql, self.id))

    def waiting_sites(self, origin: str) -> list[str]:
        """List the sites that have URLs of an origin in the queue."""
        return [site for (site,) in self._database.query(_WAITING_SITES, self.id, origin)]

    def requeue(self, urls: Iterable[str]) -> None:
        self._database.execute_many(
            "UPDATE crawl_urls SET waiting = 1"
            " WHERE index_name = ? AND url = ? AND run = ? AND state != 'not followed'",
            ((self._index, url, self.id) for url in urls),
        )

    def drop_sitemaps(self, origin: str) -> None:
        """Take an origin's sitemaps out of the queue, until they are found again."""
        self._database.execute(
            "UPDATE crawl_urls SET waiting = 0, state = 'not followed'"
            " WHERE run = ? AND origin = ? AND waiting = 1 AND is_sitemap",
            self.id,
            origin,
        )

    def has_visited(self, url: str) -> bool:
        sql = "SELECT 1 FROM crawl_urls WHERE index_name = ? AND url = ? AND run = ?"
        sql += " AND NOT waiting AND state != 'not followed'"
        return bool(self._database.query(sql, self._index, url, self.id))

    def defer(self, changes: Iterable[tuple[WaitingChange, bytes]]) -> None:
        """Keep changes, each with all that it takes to apply it, until the end of the run."""
        self._database.execute_many(
            "INSERT OR REPLACE INTO crawl_changes VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (self.id, x.url, x.site, x.is_indexed, x.leaves, x.points_to, content)
                for x, content in changes
            ),
        )

    def changes(self) -> list[WaitingChange]:
        rows = self._database.query(
            "SELECT url, site, is_indexed, leaves, points_to FROM crawl_changes"
            " WHERE run = ? ORDER BY url",
            self.id,
        )
        return [
            WaitingChange(url, site, bool(is_indexed), bool(leaves), points_to)
            for url, site, is_indexed, leaves, points_to in rows
        ]

    def contents(self, urls: Sequence[str]) -> list[bytes]:
        """Return what was kept with the changes to these URLs."""
        sql = "SELECT content FROM crawl_changes"
        sql += " WHERE run = ? AND url IN (SELECT value FROM json_each(?)) ORDER BY url"
        return [content for (content,) in self._database.query(sql, self.id, json.dumps(urls))]

    def finish_changes(self, urls: Sequence[str]) -> None:
        sql = "DELETE FROM crawl_changes WHERE run = ? AND url IN (SELECT value FROM json_each(?))"
        self._database.execute(sql, self.id, json.dumps(urls))

    def leaving(self, urls: Sequence[str]) -> set[str]:
        sql = "SELECT url FROM crawl_changes"
        sql += " WHERE run = ? AND leaves AND url IN (SELECT value FROM json_each(?))"
        return {url for (url,) in self._database.query(sql, self.id, json.dumps(urls))}

    def added(self, site: str) -> list[str]:
        """List the pages of a site that this process has added to the index."""
        sql = "SELECT url FROM crawl_urls WHERE run = ? AND site = ? AND state = 'indexed'"
        sql += " AND NOT was_indexed AND fetched >= ?"
        return [url for (url,) in self._database.query(sql, self.id, site, self.began)]

    def requeue_orphans(self) -> int:
        """Queue the duplicates whose original has changed or gone, to be fetched whole."""
        return self._database.execute(
            "UPDATE crawl_urls AS d"
            " SET waiting = 1, run = ?2, state = 'new', etag = '', modified = ''"
            ", answer_digest = '', is_retitled = 0"
            " WHERE index_name = ?1 AND run = ?2 AND state = 'left out' AND reason = 'duplicate'"
            " AND NOT EXISTS (SELECT 1 FROM crawl_urls WHERE index_name = ?1 AND state = 'indexed'"
            " AND digest = d.digest AND file_digest = d.file_digest AND site = d.site)"
            " AND NOT EXISTS (SELECT 1 FROM crawl_urls WHERE index_name = ?1 AND state = 'indexed'"
            " AND untitled_digest != '' AND untitled_digest = d.untitled_digest"
            " AND file_digest = d.file_digest AND site = d.site)"
            " AND NOT EXISTS (SELECT 1 FROM crawl_urls WHERE index_name = ?1 AND state = 'indexed'"
            " AND url = d.detail"
            " AND (url = d.canonical OR d.is_retitled AND text_digest = d.text_digest))",
            self._index,
            self.id,
        )

    def totals(self) -> list[RowGroup]:
        """Count the run's pages that have fared alike, at each origin of each site."""
        rows = self._database.query(
            "SELECT min(url), site, state, reason, verdict, was_indexed, waiting > 0, count(*)"
            " FROM crawl_urls WHERE run = ? AND NOT is_sitemap"
            # Links that are not followed lead to countless origins.
            " GROUP BY iif(state = 'not followed', '', origin), 2, 3, 4, 5, 6, 7",
            self.id,
        )
        groups = []
        for url, site, state, reason, verdict, was_indexed, is_waiting, pages in rows:
            example = CrawlRow(url, site, state, reason, verdict=verdict, was_indexed=was_indexed)
            groups.append(RowGroup(example, is_waiting, pages))
        return groups

    def end(self) -> None:
        now = time.time()
        with self._database.transaction():
            self._database.execute("UPDATE crawl_runs SET ended = ? WHERE id = ?", now, self.id)
            self._database.execute(
                "UPDATE crawl_urls SET confirmed = ?"
                " WHERE run = ? AND NOT waiting AND state = 'indexed' AND reason = ''",
                now,
                self.id,
            )
            self._database.execute(
                "DELETE FROM crawl_urls WHERE index_name = ?"
                " AND state IN ('left out', 'not followed')"
                " AND run IN (SELECT id FROM crawl_runs WHERE ended < ?)",
                self._index,
                now - _KEPT_SECONDS,
            )
            self._database.execute(
                "DELETE FROM page_moves WHERE index_name = ?1"
                " AND NOT was_indexed AND aspects = '[]'"
                " AND NOT EXISTS (SELECT 1 FROM crawl_urls AS crawled"
                " WHERE crawled.index_name = ?1 AND crawled.url = page_moves.url)",
                self._index,
            )

    def _insert(self, scope: str) -> int:
        sql = "INSERT INTO crawl_runs (index_name, scope, started) VALUES (?, ?, ?) RETURNING id"
        return int(self._database.query(sql, self._index, scope, self.began)[0][0])

    def _drop_unapplied_changes(self) -> None:
        """Queue the pages whose change was never applied, as only the newest visit counts."""
        of_index = "run IN (SELECT id FROM crawl_runs WHERE index_name = ?1)"
        self._database.execute(
            "UPDATE crawl_urls SET waiting = 1 WHERE index_name = ?1"
            f" AND (url, run) IN (SELECT url, run FROM crawl_changes WHERE {of_index})",
            self._index,
        )
        self._database.execute(f"DELETE FROM crawl_changes WHERE {of_index}", self._index)

    def _requeue_unsettled(self) -> None:
        """Queue all that the run had taken, but for the pages that it has lately found in order."""
        if not self.resumed:
            return
        self._database.execute(
            "UPDATE crawl_urls SET waiting = 1 WHERE run = ? AND state != 'not followed'"
            " AND NOT (waiting = 0 AND fetched > ?"
            " AND (state = 'indexed' AND reason = '' OR reason = 'duplicate'))",
            self.id,
            self.began - _FRESH_SECONDS,
        )
        # No guard has seen what the run added to known sites, and it may be a bad night's notice.
        self._database.execute(
            "UPDATE crawl_urls SET waiting = 1 WHERE rowid IN (SELECT rowid FROM crawl_urls"
            " WHERE run = ?1 AND state IN ('indexed', 'left out') AND NOT was_indexed"
            " AND site IN (SELECT site FROM crawl_urls WHERE run = ?1 AND confirmed)"
            " ORDER BY fetched DESC LIMIT ?2)",
            self.id,
            _ADDITIONS_CHECKED,
        )
