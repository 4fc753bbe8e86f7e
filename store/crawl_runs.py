"""One run of a crawl in the crawl table: beginning or resuming it, the changes that wait for its end, its totals."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pagesieve.store.crawl_table import CrawlTable

# URLs that are not indexed, and that no run has met for this long, are forgotten.
_KEPT_SECONDS = 90 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Change:
    """`leaves` is why an indexed page would leave. `wording` is set where its text would be replaced."""

    url: str
    site: str
    leaves: str
    wording: str
    digest: str
    content: bytes


class CrawlRun:
    def __init__(self, table: CrawlTable, scope: str) -> None:
        """Resumes the unfinished run of this scope, if there is one."""
        self._database, self._index = table.database, table.index
        sql = "SELECT id FROM crawl_runs WHERE index_name = ? AND scope = ? AND ended IS NULL"
        unfinished = self._database.query(sql, self._index, scope)
        self.resumed = bool(unfinished)
        begin = "INSERT INTO crawl_runs (index_name, scope, started) VALUES (?, ?, ?) RETURNING id"
        self.id: int = (unfinished or self._database.query(begin, self._index, scope, time.time()))[0][0]
        self._database.execute("UPDATE crawl_urls SET waiting = 1 WHERE run = ? AND waiting = 2", self.id)

    def waiting(self) -> dict[str, int]:
        """How many URLs each origin has in the queue."""
        sql = "SELECT origin, count(*) FROM crawl_urls WHERE run = ? AND waiting = 1 GROUP BY origin"
        return dict(self._database.query(sql, self.id))

    def defer(self, changes: Iterable[Change]) -> None:
        rows = ((self.id, x.url, x.site, x.leaves, x.wording, x.digest, x.content) for x in changes)
        self._database.execute_many("INSERT OR REPLACE INTO crawl_changes VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def leaving(self, urls: Sequence[str]) -> set[str]:
        sql = "SELECT url FROM crawl_changes WHERE run = ? AND leaves != '' AND url IN (SELECT value FROM json_each(?))"
        return {url for (url,) in self._database.query(sql, self.id, json.dumps(urls))}

    def change_counts(self) -> list[tuple[str, str, str, int, bool]]:
        """Site, leaves and wording of the waiting changes, their number, and whether pages that differed now agree."""
        return self._database.query(
            "SELECT c.site, leaves, c.wording, count(*),"
            " count(DISTINCT u.wording) > 1 OR count(DISTINCT u.digest) > count(DISTINCT c.digest) FROM crawl_changes c"
            " JOIN crawl_urls u ON index_name = ? AND u.url = c.url WHERE c.run = ? GROUP BY 1, 2, 3",
            self._index,
            self.id,
        )

    def changes(self) -> Iterator[list[Change]]:
        """In batches. Each is dropped once the caller asks for the next."""
        sql = (
            "SELECT url, site, leaves, wording, digest, content FROM crawl_changes WHERE run = ? ORDER BY url LIMIT 200"
        )
        while rows := self._database.query(sql, self.id):
            yield [Change(*row) for row in rows]
            self._database.execute("DELETE FROM crawl_changes WHERE run = ? AND url <= ?", self.id, rows[-1][0])

    def checked(self) -> dict[str, int]:
        """For each site, how many pages this run has visited that were indexed before it."""
        return dict(
            self._database.query(
                "SELECT site, count(*) FROM crawl_urls WHERE run = ? AND was_indexed AND NOT waiting GROUP BY 1",
                self.id,
            )
        )

    def newly_saying(self, site: str, wording: str) -> list[str]:
        """The pages with this wording that this run has added."""
        sql = "SELECT url FROM crawl_urls WHERE run = ? AND site = ? AND wording = ?"
        sql += " AND state = 'indexed' AND NOT was_indexed"
        return [url for (url,) in self._database.query(sql, self.id, site, wording)]

    def requeue_orphans(self) -> int:
        """Queue the duplicates whose original has changed or gone, to be fetched whole."""
        return self._database.execute(
            "UPDATE crawl_urls AS d SET waiting = 1, run = ?2, state = 'new', etag = '', modified = ''"
            " WHERE index_name = ?1 AND run = ?2 AND state = 'left out' AND reason = 'duplicate'"
            " AND NOT EXISTS (SELECT 1 FROM crawl_urls WHERE index_name = ?1 AND state = 'indexed'"
            " AND digest = d.digest AND site = d.site)"
            " AND NOT EXISTS (SELECT 1 FROM crawl_urls WHERE index_name = ?1 AND state = 'indexed'"
            " AND url = d.canonical AND url = d.detail)",
            self._index,
            self.id,
        )

    def totals(self) -> list[tuple[bool, str, str, str, int]]:
        """How many pages have each combination of waiting, state, reason and verdict."""
        return self._database.query(
            "SELECT waiting > 0, state, reason, verdict, count(*) FROM crawl_urls"
            " WHERE run = ? AND NOT is_sitemap GROUP BY 1, 2, 3, 4",
            self.id,
        )

    def end(self) -> None:
        now = time.time()
        with self._database.transaction():
            self._database.execute("UPDATE crawl_runs SET ended = ? WHERE id = ?", now, self.id)
            self._database.execute(
                "DELETE FROM crawl_urls WHERE index_name = ? AND state IN ('left out', 'not followed')"
                " AND run IN (SELECT id FROM crawl_runs WHERE ended < ?)",
                self._index,
                now - _KEPT_SECONDS,
            )
