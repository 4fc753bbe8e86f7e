"""Sites: where a crawl starts, and which URLs it may fetch."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.imported_rules import ingrid_reason, nutch_reason
from pagesieve.store.crawl.nutch_filters import NutchFilters
from pagesieve.store.database import Database
from pagesieve.store.names import unknown
from pagesieve.store.urls import BadUrl, SlowPattern, host_of, page_id, url_pattern

_LOCAL_HOST = re.compile(r"(localhost|[\d.]+|\[[\d:a-f]+\])(:\d+)?(/|$)")


def start_url(text: str) -> str:
    """Return the id of a start URL as people type it, with or without its scheme."""
    text = text.strip()
    is_bare_name = False
    if "://" in text:
        url = text
    elif _LOCAL_HOST.match(text):  # Such a host hardly ever has a certificate.
        url = f"http://{text}"
    else:
        url = f"https://{text}"
        is_bare_name = True

    with suppress(BadUrl):
        page = page_id(url)
        is_only_a_word = is_bare_name and "." not in host_of(page)
        is_list_of_hosts = re.search("[,;]", host_of(page))
        if page.startswith("http") and not is_only_a_word and not is_list_of_hosts:
            return page
    raise BadUrl(
        "{text!r} is not a web address. Write it like https://www.example.org/path.",
        text=text[:200],
    )


@dataclass(frozen=True, slots=True)
class _Area:
    """All that a start URL covers: its host with subdomains and www twin, and its folder."""

    authority: str
    path: str
    next_characters: tuple[str, ...]
    """What may follow the path, so that /umwelt covers /umwelt/luft but not /umweltamt."""

    @classmethod
    def of(cls, start: str) -> "_Area":
        authority, path_and_query = _split(start)
        path = path_and_query.partition("?")[0]
        folder, _, last_part = path.rpartition("/")
        if last_part and "." not in last_part:  # It names a folder, or a page without an ending.
            return cls(authority, path, next_characters=("", "/", "?", "."))
        return cls(authority, folder, next_characters=("", "/", "?"))

    @property
    def domain(self) -> str:
        return self.authority.removeprefix("www.")

    @property
    def place(self) -> tuple[str, str]:
        """What is equal for start URLs that cover the same, www or not."""
        return self.domain, self.path

    def holds(self, authority: str, path: str) -> bool:
        if not path.startswith(self.path):
            return False
        end = len(self.path)
        if path[end : end + 1] not in self.next_characters:
            return False
        if authority in (self.authority, self.domain):
            return True
        return authority.endswith(f".{self.authority}")


def _split(page: str) -> tuple[str, str]:
    """Split an id into its host with port, and all that follows."""
    scheme, _, rest = page.partition("://")
    authority = rest.partition("/")[0]
    path = rest[len(authority) :]
    if scheme not in ("http", "https"):  # Only the web has hosts that a site can cover.
        return "", path
    return authority, path


@dataclass(frozen=True)
class Site:
    """A name, its start URLs, and the rules that narrow what those cover."""

    name: str
    starts: tuple[str, ...]
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    nutch_rules: tuple[str, ...] = ()
    ingrid_limits: tuple[str, ...] = ()
    ingrid_exclusions: tuple[str, ...] = ()
    from_web: bool = False
    """Whether it was submitted on the web, and so reaches no private address that is not listed."""
    render: bool = False
    """Whether a browser runs the scripts of its pages before they are read."""
    display_name: str = ""
    """What visitors see in place of the name."""
    provider: str = ""
    """Who publishes it, as visitors see it. Several sites may have the same."""
    delay: float | None = None
    """Seconds between two requests to one of its hosts, in place of the setting."""
    every_days: float = 0
    """How long a bare crawl passes it over after a good crawl. With 0, it is always due."""
    ingrid_provider: str = ""
    """The provider that InGrid's lists gave last. If `provider` differs, a person has set that."""

    def __post_init__(self) -> None:
        for pattern in self.include + self.exclude:
            url_pattern(pattern)  # It raises for a faulty one.

    def covers(self, page: str) -> bool:
        """Tell whether a page lies under a start URL, whatever the rules say."""
        authority, path = _split(page)
        return any(area.holds(authority, path) for area in self._areas)

    def starts_at(self, start: str) -> bool:
        """Tell whether one of its start URLs covers just what this one does, www or not."""
        wanted = _Area.of(start)
        return any(area.place == wanted.place for area in self._areas)

    def excluding_rule(self, page: str) -> str:
        """Say which rule keeps out a page that the site covers, or return ""."""
        return (
            self._excluding_pattern(page)
            or ingrid_reason(self.ingrid_limits, self.ingrid_exclusions, page)
            or nutch_reason(self.nutch_rules, page)
        )

    def _excluding_pattern(self, page: str) -> str:
        try:
            included = (url_pattern(pattern).search(page) for pattern in self.include)
            if self.include and not any(included):
                return "matches no include pattern"
            for pattern in self.exclude:
                if url_pattern(pattern).search(page):
                    return f"excluded by {pattern}"
        except SlowPattern:
            return "a pattern took too long"
        return ""

    @cached_property
    def _areas(self) -> tuple[_Area, ...]:
        return tuple(dict.fromkeys(_Area.of(start) for start in self.starts))


class Scope:
    """Finds a URL's site among many."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._by_domain: dict[str, list[tuple[_Area, Site]]] = defaultdict(list)
        for site in sites:
            for area in site._areas:
                self._by_domain[area.domain].append((area, site))

    def site_of(self, page: str) -> Site | None:
        """Find the nearest site that covers a page, preferring those that do not exclude it."""
        covering = self._covering(page)
        if len(covering) > 1:
            for site in covering:
                if not site.excluding_rule(page):
                    return site
        return covering[0] if covering else None

    def has_server(self, page: str) -> bool:
        """Tell whether a site covers anything at the page's host and port."""
        authority, _ = _split(page)
        domain = authority
        while domain:
            for area, _site in self._by_domain.get(domain, ()):
                if area.holds(authority, area.path):
                    return True
            domain = domain.partition(".")[2]
        return False

    def _covering(self, page: str) -> list[Site]:
        """List the sites that cover a page: by the nearest host, and then by the longest path."""
        authority, path = _split(page)
        covering: list[Site] = []
        domain = authority
        while domain:
            on_domain = self._by_domain.get(domain, ())
            found = [(area, site) for area, site in on_domain if area.holds(authority, path)]
            if len(found) > 1:
                # Of equally long paths, that on the very host comes before its www twin.
                found.sort(key=lambda entry: (-len(entry[0].path), entry[0].authority != authority))
            covering += [site for _, site in found]
            domain = domain.partition(".")[2]
        return covering


class StartUrls:
    """Finds the site that starts at a URL among many."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for site in sites:
            for area in site._areas:
                self._names[area.place].append(site.name)

    def site_at(self, start: str, but: str = "") -> str:
        """Name a site with a start URL that covers just what this one does, or return ""."""
        names = self._names.get(_Area.of(start).place, ())
        return next((name for name in names if name != but), "")


class Sites:
    """The named sites of one index."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index
        self._filters = NutchFilters(database)

    def all(self) -> list[Site]:
        """List the sites by name. Asking does not turn a folder into a workspace."""
        if not self._database.path.exists():
            return []
        sql = "SELECT content, nutch_filter FROM sites WHERE index_name = ? ORDER BY name"
        rows = self._database.query(sql, self._index)
        return [self._decoded(*row) for row in rows]

    def get(self, name: str) -> Site | None:
        if not self._database.path.exists():
            return None
        sql = "SELECT content, nutch_filter FROM sites WHERE index_name = ? AND name = ?"
        rows = self._database.query(sql, self._index, name)
        return self._decoded(*rows[0]) if rows else None

    def find(self, name: str) -> Site:
        site = self.get(name)
        if site is None:
            names = [site.name for site in self.all()]
            raise unknown("site", name, names, Message("`sites add` makes one."))
        return site

    def add(self, site: Site) -> None:
        """Store a site, in place of any of the same name."""
        content = msgspec.json.encode(replace(site, nutch_rules=())).decode()
        nutch_filter = self._filters.add(site.nutch_rules) if site.nutch_rules else ""
        sql = "INSERT OR REPLACE INTO sites VALUES (?, ?, ?, ?)"
        self._database.execute(sql, self._index, site.name, content, nutch_filter)

    def remove(self, name: str) -> None:
        site = self.find(name)
        sql = "DELETE FROM sites WHERE index_name = ? AND name = ?"
        self._database.execute(sql, self._index, site.name)

    def _decoded(self, content: str, nutch_filter: str) -> Site:
        site = msgspec.json.decode(content, type=Site)
        if not nutch_filter:
            return site
        return replace(site, nutch_rules=self._filters.rules(nutch_filter))
