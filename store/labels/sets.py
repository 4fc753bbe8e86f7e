"""Sets: named groups of an index's pages."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.database import Database
from pagesieve.store.labels.url_matching import matching
from pagesieve.store.names import checked_name, unknown
from pagesieve.store.urls import url_pattern

PageKey = tuple[str, str]
"""A page's id and its site: all that a set's rule looks at."""


@dataclass(frozen=True, slots=True)
class SetRule:
    """Which pages are in a set.

    A page must meet one entry of each list that is given, and none of the `not_` lists.
    """

    urls: tuple[str, ...] = ()
    not_urls: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    not_sites: tuple[str, ...] = ()
    query: str = ""
    """Search words. The set keeps the pages that they found when it was made."""
    listed: bool = False
    """The set keeps the pages of a list."""

    def __post_init__(self) -> None:
        for pattern in self.urls + self.not_urls:
            url_pattern(pattern)  # Refuses a faulty pattern before it can be stored.

    @property
    def keeps_pages(self) -> bool:
        """Whether the members are stored, so that no page joins later by its URL or site alone."""
        return bool(self.query or self.listed)

    def admitted(self, pages: Iterable[PageKey]) -> set[str]:
        """Return the ids of those of the pages that meet the rule's sites and URL patterns."""
        sites = set(self.sites)
        not_sites = set(self.not_sites)
        if sites:
            pages = [(page, site) for page, site in pages if site in sites]
        ids = {page for page, site in pages if site not in not_sites}

        if self.urls:
            ids = matching(self.urls, ids)
        return ids - matching(self.not_urls, ids)


@dataclass(frozen=True, slots=True)
class PageSet:
    """A stored set."""

    id: int
    index: str
    name: str
    rule: SetRule

    @property
    def full_name(self) -> str:
        """The name that tells it from the sets of other indexes: `INDEX:NAME`."""
        return f"{self.index}:{self.name}"


class Sets:
    """The sets of all of a workspace's indexes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, index: str, name: str, rule: SetRule, pages: Iterable[str] = ()) -> PageSet:
        """Store a new set. `pages` are the members of a set with a query or a list."""
        encoded_rule = msgspec.json.encode(rule).decode()
        with self._database.transaction():
            inserted = self._database.execute(
                "INSERT OR IGNORE INTO sets (index_name, name, rule) VALUES (?, ?, ?)",
                index,
                checked_name("set", name),
                encoded_rule,
            )
            if not inserted:
                raise _name_is_taken(name)

            [(set_id,)] = self._database.query("SELECT last_insert_rowid()")
            page_set = PageSet(set_id, index, name, rule)
            rows = ((page_set.id, page) for page in pages)
            self._database.execute_many("INSERT OR IGNORE INTO set_pages VALUES (?, ?)", rows)
        return page_set

    def rename(self, page_set: PageSet, name: str) -> PageSet:
        """Give a set another name. The old one is free again, and kept for `present_names`."""
        with self._database.transaction():
            sql = "UPDATE OR IGNORE sets SET name = ? WHERE id = ?"
            if not self._database.execute(sql, checked_name("set", name), page_set.id):
                raise _name_is_taken(name)

            sql = "INSERT OR REPLACE INTO former_set_names VALUES (?, ?, ?)"
            self._database.execute(sql, page_set.index, page_set.name, page_set.id)
        return replace(page_set, name=name)

    def present_names(self, index: str, names: Iterable[str]) -> list[str]:
        """Follow renames, for the names of sets that a model, a job or an open form has kept."""
        rows = self._database.query(
            "SELECT former.index_name, former.name, sets.name"
            " FROM former_set_names AS former JOIN sets ON id = set_id"
            " WHERE (former.index_name, former.name) NOT IN (SELECT index_name, name FROM sets)"
        )
        renamed = {}
        for its_index, former, present in rows:
            renamed[f"{its_index}:{former}"] = f"{its_index}:{present}"
            if its_index == index:
                renamed[former] = present
        return [renamed.get(name, name) for name in names]

    def remove(self, page_set: PageSet) -> None:
        """Delete a set, with its label."""
        self._database.execute("DELETE FROM sets WHERE id = ?", page_set.id)

    def all(self) -> list[PageSet]:
        """List the sets, by index and name."""
        sql = "SELECT id, index_name, name, rule FROM sets ORDER BY index_name, name"
        sets = []
        for set_id, index, name, encoded_rule in self._database.query(sql):
            rule = msgspec.json.decode(encoded_rule, type=SetRule)
            sets.append(PageSet(set_id, index, name, rule))
        return sets

    def of_index(self, index: str) -> list[PageSet]:
        """List the sets of one index, by name."""
        return [page_set for page_set in self.all() if page_set.index == index]

    def find(self, index: str, name: str, anywhere: bool = False) -> PageSet:
        """Return the set of this name in this index.

        With `anywhere`, a set of another index will do, if it is the only one of that name or is
        named as `INDEX:NAME`.
        """
        sets = self.all()
        by_index = {}
        for page_set in sets:
            if name in (page_set.name, page_set.full_name):
                by_index[page_set.index] = page_set

        if index in by_index:
            return by_index[index]

        if not by_index:
            if ":" in name:
                known = {page_set.full_name for page_set in sets}
            else:
                known = {page_set.name for page_set in sets}
            raise unknown("set", name, known, Message("`sets add` makes one."))

        if not anywhere:
            raise PagesieveError(
                "The set {name!r} is not in the index {index!r}. Add --index {choices}.",
                name=name,
                index=index,
                choices=_alternatives(list(by_index)),
            )
        if len(by_index) > 1:
            raise PagesieveError(
                "Several indexes have a set {name!r}. Write {choices}.",
                name=name,
                choices=_alternatives([f"{other}:{name}" for other in by_index]),
            )
        (only_set,) = by_index.values()
        return only_set

    def kept(self, page_set: PageSet) -> frozenset[str] | None:
        """Return the stored pages of a set with a query or a list, indexed or not."""
        if not page_set.rule.keeps_pages:
            return None

        sql = "SELECT page FROM set_pages WHERE set_id = ?"
        rows = self._database.query(sql, page_set.id)
        return frozenset(page for (page,) in rows)

    def members(self, page_set: PageSet, pages: Sequence[PageKey]) -> set[str]:
        """Return the ids of those of the pages that are in the set."""
        rule = page_set.rule
        members = rule.admitted(pages)
        if rule.keeps_pages:
            members = self._stored_among("set_pages", page_set, members)

        if self._has_moved_pages(page_set):
            ids = [page for page, _site in pages]
            members |= self._stored_among("moved_set_pages", page_set, ids)
        return members

    def moved_in(self, page_set: PageSet) -> list[str]:
        """List the pages that are in the set only because a former address of theirs was."""
        sql = "SELECT page FROM moved_set_pages WHERE set_id = ?"
        rows = self._database.query(sql, page_set.id)
        return [page for (page,) in rows]

    def follow_move(self, index: str, old: PageKey, new: PageKey) -> None:
        """Keep a page in the sets that it was in at its old address."""
        old_url, _ = old
        new_url, _ = new
        for page_set in self.of_index(index):
            would_drop_out = self.members(page_set, [old, new]) == {old_url}
            if would_drop_out:
                sql = "INSERT INTO moved_set_pages VALUES (?, ?, ?)"
                self._database.execute(sql, page_set.id, new_url, old_url)

    def undo_move(self, index: str, old: str, new: str) -> None:
        """Take a page out of the sets that `follow_move` kept it in."""
        self._database.execute(
            "DELETE FROM moved_set_pages WHERE page = ? AND former = ?"
            " AND set_id IN (SELECT id FROM sets WHERE index_name = ?)",
            new,
            old,
            index,
        )

    def _has_moved_pages(self, page_set: PageSet) -> bool:
        sql = "SELECT 1 FROM moved_set_pages WHERE set_id = ? LIMIT 1"
        return bool(self._database.query(sql, page_set.id))

    def _stored_among(self, table: str, page_set: PageSet, pages: Iterable[str]) -> set[str]:
        """Return those of the pages that this table lists for the set."""
        rows = self._database.query(
            f"SELECT page FROM {table}"
            " WHERE set_id = ? AND page IN (SELECT value FROM json_each(?))",
            page_set.id,
            json.dumps(list(pages)),
        )
        return {page for (page,) in rows}


def _name_is_taken(name: str) -> PagesieveError:
    return PagesieveError(
        "The set {name!r} exists. Choose another name, or remove it with `sets remove`.",
        name=name,
    )


def _alternatives(choices: Sequence[str]) -> str | Message:
    """Join choices with an "or" that can be translated."""
    joined: str | Message = choices[0]
    for choice in choices[1:]:
        joined = Message("{one} or {other}", one=joined, other=choice)
    return joined
