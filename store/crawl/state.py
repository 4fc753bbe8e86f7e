"""The crawl's state: one row for each index and URL.

The table is the queue, the resume point, and the answer to `why`.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from operator import attrgetter

from pagesieve.store.crawl.removals import REMOVED
from pagesieve.store.crawl.row import GONE, NEW, CrawlRow, Hint
from pagesieve.store.database import Database
from pagesieve.store.urls import origin_of

# A page that has left is looked for so long, or for good if it has a label.
_WATCHED_SECONDS = 30 * 24 * 3600
_ROWS_A_BATCH = 2000
# So many titles are enough to show what a site adds to each.
_SOME_TITLES = 50

_NAMES = [field.name for field in fields(CrawlRow)]
_COLUMNS = ", ".join(_NAMES)
_KNOWN_FROM_A_LINK = _NAMES[: _NAMES.index("fetched")]
_KNOWN_FROM_A_VISIT = _NAMES[1 : _NAMES.index("link_text")]

_DISCOVER = f"""
    INSERT INTO crawl_urls (index_name, origin, run, waiting, {", ".join(_KNOWN_FROM_A_LINK)})
    VALUES (?, ?, ?, ?, {", ".join("?" for _ in _KNOWN_FROM_A_LINK)})
    ON CONFLICT (index_name, url) DO UPDATE SET
        run = excluded.run,
        waiting = excluded.waiting,
        site = excluded.site,
        cost = excluded.cost,
        is_sitemap = excluded.is_sitemap,
        parent_wording = excluded.parent_wording,
        -- A URL that is queued again keeps what its last visit found.
        state = iif(state = 'not followed' OR NOT excluded.waiting, excluded.state, state),
        reason = iif(state = 'not followed' OR NOT excluded.waiting, excluded.reason, reason)
    WHERE iif(
        excluded.waiting,
        -- Queue it once a run, unless this run has so far only refused it.
        run != excluded.run OR state = 'not followed',
        -- A rule never hides that a page is indexed.
        run != excluded.run AND state != 'indexed'
    )
"""

_SAVE = f"""
    UPDATE crawl_urls SET waiting = 0, {", ".join(f"{name} = ?" for name in _KNOWN_FROM_A_VISIT)}
    WHERE index_name = ? AND url = ?
"""

# Whatever the order of visits, the same hints win: the latest date, and the text of the page that
# linked first.
_TAKES_LINK_TEXT = "?4 NOT IN ('', link_text) AND linked_from IN ('', ?2)"
_NOTE_HINT = f"""
    UPDATE crawl_urls SET
        link_text = iif({_TAKES_LINK_TEXT}, ?4, link_text),
        linked_from = iif({_TAKES_LINK_TEXT}, ?2, linked_from),
        feed_date = max(feed_date, ?5),
        sitemap_date = max(sitemap_date, ?6)
    WHERE index_name = ?1 AND url = ?3
    AND ({_TAKES_LINK_TEXT} OR feed_date < ?5 OR sitemap_date < ?6)
"""

_UNUSED_HINTS = """
    run = ?3 AND NOT waiting AND state = 'indexed' AND reason = '' AND (
        untitled_digest != '' AND file_name = '' AND link_text NOT IN ('', title)
        OR NOT has_own_date AND (
            feed_date NOT IN ('', given_date)
            OR sitemap_date NOT IN ('', given_date)
            OR header_date != '' AND given_date = ''
        )
    )
"""

_SHOWS_A_TEXT = f"""
    run = ?2 AND NOT waiting AND text_digest != ''
    AND (state = 'indexed' AND reason = '' OR reason IN ('duplicate', '{REMOVED}'))
"""
_SHARES_ITS_TEXT = f"""
    {_SHOWS_A_TEXT} AND (site, text_digest) IN (
        SELECT site, text_digest FROM crawl_urls WHERE index_name = ?1 AND {_SHOWS_A_TEXT}
        GROUP BY site, text_digest HAVING min(digest) != max(digest) AND max(state = 'indexed')
    )
    ORDER BY site, text_digest
"""

_TO_VISIT_AGAIN = """(
    state IN ('new', 'indexed', 'unreachable')
    -- A page that has left for no known address may yet turn out to have moved.
    OR state = 'left out' AND confirmed
    AND NOT EXISTS (
        SELECT 1 FROM page_moves AS moves
        WHERE moves.index_name = ?1 AND moves.url = crawl_urls.url
    )
    AND (confirmed > ?3 OR EXISTS (
        SELECT 1 FROM page_labels AS labels
        WHERE labels.index_name = ?1 AND labels.page = crawl_urls.url
    ))
)"""

_REDIRECTS_WITH_A_PAST = """
    run = ?2 AND reason = 'redirect' AND (
        confirmed
        OR url IN (SELECT page FROM page_labels WHERE index_name = ?1)
        -- A label counts only on the one redirect to its target, as dead links often share one.
        AND url IN (
            SELECT url FROM crawl_urls WHERE index_name = ?1 AND run = ?2 AND reason = 'redirect'
            GROUP BY detail HAVING count(*) = 1
        )
    )
"""


class CrawlTable:
    """The rows of one index.

    The column `waiting` is 1 in the queue, 2 once taken, and 0 when done.
    """

    def __init__(self, database: Database, index: str) -> None:
        self.database = database
        self.index = index

    def find(self, url: str) -> CrawlRow | None:
        rows = self._select("url = ?", url)
        return rows[0] if rows else None

    def has(self, url: str) -> bool:
        sql = "SELECT 1 FROM crawl_urls WHERE index_name = ? AND url = ?"
        return bool(self.database.query(sql, self.index, url))

    def has_origin(self, origin: str) -> bool:
        """Tell whether a crawl has visited any page there."""
        # "0" is the character after "/", so the range holds all URLs of the origin.
        where = "url >= ? AND url < ? AND fetched AND NOT is_sitemap LIMIT 1"
        return bool(self._select(where, f"{origin}/", f"{origin}0"))

    def indexed_with(self, digests: Sequence[str]) -> list[CrawlRow]:
        """List the indexed pages with these texts."""
        return self._with_digests("state = 'indexed'", digests)

    def gone_with(self, digests: Sequence[str]) -> list[CrawlRow]:
        """List the pages with these texts that were indexed, and have gone since."""
        return self._with_digests(f"reason IN {GONE} AND confirmed", digests)

    def removed_with(self, digests: Sequence[str]) -> list[CrawlRow]:
        """List the pages with these texts that `remove` has taken out."""
        return self._with_digests(f"reason = '{REMOVED}'", digests)

    def redirects_with_a_past(self, run: int) -> list[CrawlRow]:
        """List the run's redirects that used to be pages, or that have a label."""
        return self._select(_REDIRECTS_WITH_A_PAST, run)

    def groups_with_one_text(self, run: int) -> list[list[CrawlRow]]:
        """Group the run's pages that have one text under several titles, if one is indexed."""
        rows = self._select(_SHARES_ITS_TEXT, run)
        return [list(group) for _, group in groupby(rows, key=attrgetter("site", "text_digest"))]

    def some_titles(self, site: str) -> dict[str, str]:
        """Return the titles of a few indexed pages of a site, by their `text_digest`."""
        rows = self._select(f"site = ? AND state = 'indexed' LIMIT {_SOME_TITLES}", site)
        return {row.text_digest: row.title for row in rows}

    def with_unused_hints(self, run: int) -> Iterator[list[CrawlRow]]:
        """Yield, in batches, the run's indexed pages that lack a title or date given to them."""
        return self._in_batches(_UNUSED_HINTS, run)

    def known(self) -> Iterator[list[CrawlRow]]:
        """Yield, in batches, the rows that a new run visits even if nothing links to them."""
        watched_since = time.time() - _WATCHED_SECONDS
        return self._in_batches(_TO_VISIT_AGAIN, watched_since)

    def discover(self, run: int, rows: Iterable[CrawlRow]) -> int:
        """Queue NEW rows and note NOT_FOLLOWED ones, each once a run. Returns how many changed."""
        values_of = attrgetter(*_KNOWN_FROM_A_LINK)
        values = (
            (self.index, origin_of(row.url), run, row.state == NEW, *values_of(row)) for row in rows
        )
        return self.database.execute_many(_DISCOVER, values)

    def note_hints(self, hints: Iterable[tuple[str, Hint]]) -> None:
        """Store hints, each with the URL that it is from, in the rows that they are about."""
        values = ((self.index, source, *hint) for source, hint in hints)
        self.database.execute_many(_NOTE_HINT, values)

    def take(self, run: int, origin: str, site: str, most: int) -> list[CrawlRow]:
        """Take a site's next rows at an origin: those never fetched, then the stalest."""
        return self._take("", run, origin, site, most)

    def take_stale(
        self, run: int, origin: str, site: str, most: int, fetched_before: float
    ) -> list[CrawlRow]:
        """Take the stalest of a site's rows at an origin, and none that was never fetched."""
        condition = "AND fetched > 0 AND fetched < ?5"
        return self._take(condition, run, origin, site, most, fetched_before)

    def save(self, rows: Iterable[CrawlRow]) -> None:
        """Store what visits have found, and mark the rows as done."""
        values_of = attrgetter(*_KNOWN_FROM_A_VISIT)
        values = ((*values_of(row), self.index, row.url) for row in rows)
        self.database.execute_many(_SAVE, values)

    def enter(self, row: CrawlRow) -> None:
        """Note a page that has come into the index without a crawl."""
        with self.database.transaction():
            if self.find(row.url) is None:
                self.discover(0, [row])  # No run has the id 0.
            self.save([row])

    def displace(self, urls: Iterable[str], reason: str) -> None:
        """Note that pages have left the index. One that waits for its visit still gets it."""
        self.database.execute_many(
            "UPDATE crawl_urls SET state = 'left out', reason = ? WHERE index_name = ? AND url = ?",
            ((reason, self.index, url) for url in urls),
        )

    def revisit(self, urls: Iterable[str]) -> None:
        """Have the next crawl visit URLs that were left out, even if nothing links to them."""
        self.database.execute_many(
            "UPDATE crawl_urls SET state = 'new', reason = ''"
            " WHERE index_name = ? AND url = ? AND state IN ('left out', 'not followed')",
            ((self.index, url) for url in urls),
        )

    def _take(self, condition: str, *values: object) -> list[CrawlRow]:
        taken = self.database.query(
            "UPDATE crawl_urls SET waiting = 2 WHERE rowid IN (SELECT rowid FROM crawl_urls"
            f" WHERE run = ?1 AND origin = ?2 AND site = ?3 AND waiting = 1 {condition}"
            f" ORDER BY fetched LIMIT ?4) RETURNING {_COLUMNS}",
            *values,
        )
        rows = [CrawlRow(*row) for row in taken]
        return sorted(rows, key=attrgetter("fetched"))  # RETURNING keeps no order.

    def _with_digests(self, condition: str, digests: Sequence[str]) -> list[CrawlRow]:
        """Select by `own_digest`. Each condition has a partial index, which must spell it alike."""
        among = "IN (SELECT value FROM json_each(?))"
        listed = json.dumps(digests)
        titled = self._select(f"{condition} AND digest {among} AND untitled_digest = ''", listed)
        untitled = self._select(
            f"{condition} AND untitled_digest != '' AND untitled_digest {among}", listed
        )
        return titled + untitled

    def _in_batches(self, condition: str, value: object) -> Iterator[list[CrawlRow]]:
        """Yield the rows that meet a condition with one parameter, by their URLs."""
        where = f"url > ?2 AND {condition} ORDER BY url LIMIT {_ROWS_A_BATCH}"
        last_url = ""
        while rows := self._select(where, last_url, value):
            yield rows
            last_url = rows[-1].url

    def _select(self, where: str, *values: object) -> list[CrawlRow]:
        sql = f"SELECT {_COLUMNS} FROM crawl_urls WHERE index_name = ?1 AND {where}"
        rows = self.database.query(sql, self.index, *values)
        return [CrawlRow(*row) for row in rows]
