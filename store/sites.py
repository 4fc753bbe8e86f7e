"""Sites: where a crawl starts, and which URLs it may fetch."""

import re
from dataclasses import dataclass
from functools import cached_property

from pagesieve.store.urls import BadUrl, host_of, origin_of, page_id, url_pattern


def start_url(text: str) -> str:
    """The id of a start URL as people type it, with or without its scheme."""
    text = text.strip()
    local = re.match(r"(localhost|[\d.]+|\[[\d:a-f]+\])(:\d+)?(/|$)", text)
    try:
        found = page_id(text if "://" in text else f"{'http' if local else 'https'}://{text}")
    except BadUrl:
        found = ""
    if not found.startswith("http") or ("://" not in text and not local and "." not in host_of(found)):
        raise BadUrl(f"{text[:200]!r} is not a web address. Write it like https://www.example.org/path.")
    return found


def _area(start: str) -> str:
    """The regex for all that a start URL covers: its host with subdomains and www twin, and its folder."""
    origin = origin_of(start)
    authority, path = origin.partition("//")[2], start[len(origin) :].partition("?")[0]
    hosts = rf"(?:[^/]+\.)?{re.escape(authority)}|{re.escape(authority.removeprefix('www.'))}"
    folder, _, last = path.rpartition("/")
    below = rf"{re.escape(path)}(?:$|[/?.])" if last and "." not in last else rf"{re.escape(folder)}(?:$|[/?])"
    return f"https?://(?:{hosts}){below}"


@dataclass(frozen=True)
class Site:
    name: str
    starts: tuple[str, ...]
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for pattern in self.include + self.exclude:
            url_pattern(pattern)

    def covers(self, page: str) -> bool:
        return bool(self._areas.match(page))

    def excluding_rule(self, page: str) -> str:
        """Which rule keeps out a page that the site covers, or ""."""
        if self.include and not any(url_pattern(pattern).search(page) for pattern in self.include):
            return "matches no include pattern"
        return next((f"excluded by {pattern}" for pattern in self.exclude if url_pattern(pattern).search(page)), "")

    @cached_property
    def _areas(self) -> re.Pattern[str]:
        return re.compile("|".join(dict.fromkeys(map(_area, self.starts))))
