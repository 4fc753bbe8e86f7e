"""How each site has fared in its latest crawls."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from typing import Literal

from pagesieve.store.database import Database

CrawlState = Literal["ok", "failing", "held"]

KEPT = 14
"""So many of a site's crawls are kept, and its last good one however old it is."""

_FORGET_OLD = f"""
    DELETE FROM site_crawls WHERE index_name = ?1 AND site = ?2
    AND began NOT IN (
        SELECT began FROM site_crawls WHERE index_name = ?1 AND site = ?2
        ORDER BY began DESC LIMIT {KEPT}
    )
    AND began IS NOT (
        SELECT max(began) FROM site_crawls WHERE index_name = ?1 AND site = ?2 AND state = 'ok'
    )
"""


@dataclass(frozen=True, slots=True)
class SiteCrawl:
    """What one crawl has found of one site."""

    site: str
    began: float
    state: CrawlState
    cause: str
    """Why the state is not ok, as a stored reason."""
    pages: int
    """Those that the index had afterwards."""
    relevant: int
    waiting: int
    """URLs that a limit has left for the next crawl."""
    answer_seconds: float
    """The median time that an answer took, or 0 if none came."""
    rules: str
    """A key that changes with the site's start URLs and rules."""
    is_named: bool
    """Whether it was on the list of sites, and not crawled from a bare URL."""


_COLUMNS = ", ".join(field.name for field in fields(SiteCrawl))


class SiteHistory:
    """The crawls of one index's sites."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def by_site(self) -> dict[str, list[SiteCrawl]]:
        """Return each site's crawls, oldest first. Asking does not make a workspace."""
        if not self._database.path.exists():
            return {}

        sql = f"SELECT {_COLUMNS} FROM site_crawls WHERE index_name = ? ORDER BY site, began"
        crawls = defaultdict(list)
        for row in self._database.query(sql, self._index):
            crawl = SiteCrawl(*row)
            crawls[crawl.site].append(crawl)
        return dict(crawls)

    def add(self, crawls: Iterable[SiteCrawl]) -> None:
        """Store crawls, and forget the oldest of their sites."""
        marks = ", ".join("?" for _ in fields(SiteCrawl))
        sql = f"INSERT OR REPLACE INTO site_crawls (index_name, {_COLUMNS}) VALUES (?, {marks})"
        with self._database.transaction():
            for crawl in crawls:
                self._database.execute(sql, self._index, *astuple(crawl))
                self._database.execute(_FORGET_OLD, self._index, crawl.site)
