"""The pages and sites that an operator has taken out of an index, and that stay out."""

from dataclasses import dataclass

from pagesieve.plugin.page import Page
from pagesieve.store.database import Database
from pagesieve.store.urls import host_of

REMOVED = "taken out with `remove`"


@dataclass(frozen=True, slots=True)
class Removed:
    targets: frozenset[str]
    digests: frozenset[str]

    def has_site(self, page: str, site: str) -> bool:
        return bool(self.targets) and (site in self.targets or host_of(page) in self.targets)

    def has(self, page: Page) -> bool:
        """Its duplicates stay out too, or the same text would come back under another URL."""
        named = page.url in self.targets or self.has_site(page.url, page.site)
        return named or (bool(self.digests and page.text) and page.digest() in self.digests)


class Removals:
    def __init__(self, database: Database, index: str) -> None:
        self._database, self._index = database, index

    def add(self, target: str, digest: str = "") -> None:
        self._database.execute("INSERT OR IGNORE INTO removed VALUES (?, ?, ?)", self._index, target, digest)

    def undo(self, target: str) -> bool:
        sql = "DELETE FROM removed WHERE index_name = ? AND target = ?"
        return bool(self._database.execute(sql, self._index, target))

    def now(self) -> Removed:
        rows = self._database.query("SELECT target, digest FROM removed WHERE index_name = ?", self._index)
        return Removed(frozenset(target for target, _ in rows), frozenset(digest for _, digest in rows if digest))
