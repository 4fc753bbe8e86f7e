"""The pages and sites that an operator has taken out of an index, and that stay out."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from pagesieve.plugin.page import Page
from pagesieve.store.crawl.sites import Scope, Site, Sites
from pagesieve.store.database import Database
from pagesieve.store.urls import host_of

REMOVED = "taken out with `remove`"


@dataclass(frozen=True, slots=True)
class RemovedPage:
    url: str
    named_as: str
    """The address that the operator gave. The page may have moved since."""
    digest: str
    """That of its text when it was removed or, for a scan, of its bytes."""
    latest_digest: str
    """That of its text at the last crawl."""
    checked: float
    """When a crawl last found out what its address shows, or else when it was removed."""


class Removed:
    """All that is kept out of one index at one moment."""

    def __init__(
        self,
        pages: Sequence[RemovedPage],
        names: frozenset[str],
        sites: Sequence[Site],
        other_sites: Sequence[Site],
    ) -> None:
        self.pages = {page.url: page for page in pages}
        self.names = names
        """The removed sites and hosts."""
        self.sites = sites
        """The definitions of the removed sites."""
        self._scope = Scope([*sites, *other_sites])
        self._by_digest = {
            digest: page for page in pages for digest in (page.digest, page.latest_digest) if digest
        }

    def definitions(self) -> tuple[Site, ...]:
        """List the removed sites. One that had no definition, such as a host, has no start URL."""
        defined = {site.name: site for site in self.sites}
        return tuple(defined.get(name, Site(name, ())) for name in sorted(self.names))

    def has_site(self, url: str, site: str = "") -> bool:
        """Tell whether a URL is on a removed site or host. `site` is what Solr says of it."""
        if not self.names:
            return False
        return site in self.names or host_of(url) in self.names or bool(self.site_of(url))

    def site_of(self, url: str) -> str:
        """Name the removed site whose definition covers a URL, or return ""."""
        covering = self._scope.site_of(url)
        return covering.name if covering and covering.name in self.names else ""

    def keeping_out(self, site: Site) -> list[str]:
        """Name the removed sites and hosts that keep a site out, or one of its start URLs."""
        names = {site.name}
        for start in site.starts:
            names.add(host_of(start))
            names.add(self.site_of(start))
        return sorted(names & self.names)

    def has_address(self, url: str, site: str = "") -> bool:
        return url in self.pages or self.has_site(url, site)

    def original_of(self, page: Page) -> RemovedPage | None:
        """Find the removed page that has the same text, which must not return under another URL."""
        if not (self._by_digest and page.text):
            return None
        return self.with_digest(page.digest())

    def with_digest(self, digest: str) -> RemovedPage | None:
        return self._by_digest.get(digest)

    def keeps_out(self, page: Page, indexed_digest: str | None = None) -> bool:
        """Tell whether a page must not be written. `indexed_digest` is what Solr has for it."""
        if self.has_address(page.url, page.site):
            return True
        original = self.original_of(page)
        if original is None:
            return False
        if indexed_digest is None:
            return True
        # An indexed page goes only if it turns into the very text that was removed. It may have
        # stood beside the removed one all along, or the removed address may now mirror it.
        return page.digest() == original.digest and page.digest() != indexed_digest


class Removals:
    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def add_page(self, url: str, digest: str, named_as: str) -> None:
        self._add(url, digest, named_as, "")

    def add_site(self, name: str, definition: Site | None) -> None:
        """Keep a site or host out. The definition is kept too, as the site may be forgotten."""
        encoded = msgspec.json.encode(definition).decode() if definition else ""
        self._add(name, "", name, encoded)

    def note_text(self, url: str, digest: str) -> None:
        sql = "UPDATE removed SET latest_digest = ? WHERE index_name = ? AND target = ?"
        self._database.execute(sql, digest, self._index, url)

    def note_checked(self, urls: Iterable[str]) -> None:
        sql = "UPDATE removed SET checked = ? WHERE index_name = ? AND target = ?"
        self._database.execute_many(sql, ((time.time(), self._index, url) for url in urls))

    def undo(self, target: str) -> list[str]:
        """Let a site back, or a page under all its addresses. Returns what was let back."""
        with self._database.transaction():
            rows = self._database.query(
                "DELETE FROM removed WHERE index_name = ?1 AND named_as ="
                " (SELECT named_as FROM removed WHERE index_name = ?1 AND target = ?2)"
                " RETURNING target",
                self._index,
                target,
            )
            undone = [target for (target,) in rows]
            sql = "INSERT OR IGNORE INTO undone_removals VALUES (?, ?)"
            self._database.execute_many(sql, ((self._index, target) for target in undone))
        return undone

    def undone(self) -> set[str]:
        """Return what was let back since Solr's record of removals was last brought up to date."""
        sql = "SELECT target FROM undone_removals WHERE index_name = ?"
        return {target for (target,) in self._database.query(sql, self._index)}

    def forget_undone(self, targets: Collection[str]) -> None:
        if targets:
            sql = "DELETE FROM undone_removals WHERE index_name = ? AND target = ?"
            self._database.execute_many(sql, ((self._index, target) for target in targets))

    def adopt(self, pages: Iterable[str], sites: Iterable[Site], but: Collection[str] = ()) -> None:
        """Add removals that Solr has on record."""
        removed = self.now()
        for url in pages:
            if url not in removed.pages and url not in but:
                self.add_page(url, "", named_as=url)
        for site in sites:
            if site.name not in removed.names and site.name not in but:
                self.add_site(site.name, site if site.starts else None)

    def now(self) -> Removed:
        rows = self._database.query(
            "SELECT target, named_as, digest, latest_digest, checked, site FROM removed"
            " WHERE index_name = ?",
            self._index,
        )
        pages = []
        names = set()
        sites = []
        for target, named_as, digest, latest_digest, checked, site in rows:
            if "/" in target:
                pages.append(RemovedPage(target, named_as, digest, latest_digest, checked))
            else:
                names.add(target)
            if site:
                sites.append(msgspec.json.decode(site, type=Site))
        other_sites = Sites(self._database, self._index).all() if names else []
        return Removed(pages, frozenset(names), sites, other_sites)

    def _add(self, target: str, digest: str, named_as: str, site: str) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO removed (index_name, target, digest, named_as, site, checked)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            self._index,
            target,
            digest,
            named_as,
            site,
            time.time(),
        )
