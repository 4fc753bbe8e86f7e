"""Tells when links lead on for ever: growing paths, endless calendars, session ids."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

from pagesieve.plugin.page import Page
from pagesieve.plugin.words import split_words
from pagesieve.store.crawl_table import Row

# Each link costs a little, and a chain of links may cost this much in all.
_BUDGET = 2000
_MAX_FOLDERS, _MAX_PARAMETERS, _MAX_REPEATS = 25, 12, 3
_CALENDAR = re.compile(
    r"[kc]alend|termin|veranstaltung|event|agenda|mon(at|th)|jahr|year|woche|week|dat(e|um)=|\b\d{4}[-/_.][01]?\d\b",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{12,}")
_DATE_WORD = re.compile(
    "(jan|feb|mär|mar|apr|ma[iy]|ju[nl]|aug|sep|o[kc]t|nov|de[zc])(uar|ruar|z|ch|il|e|i|ust|tember|ober|ember)?y?"
    "|(mon|diens|donners|frei|sams|sonn)tag|mittwoch|(mon|tues|wednes|thurs|fri|satur|sun)day"
)
_SHAPE = re.compile(r"=[^&]*|\d+")


def wording(page: Page) -> str:
    """Equal for pages that differ only in numbers, months and weekdays."""
    words = split_words(f"{page.title} {page.text[:600]}")
    return f"{zlib.crc32(' '.join(sorted({word for word in words if not _DATE_WORD.fullmatch(word)})).encode()):x}"


def link_cost(parent: Row, url: str) -> float:
    """A calendar ends after 25 steps with nothing new or 250 with, other chains after 2,000 or 20,000."""
    says_the_same = parent.wording == parent.parent_wording
    if (
        _CALENDAR.search(url, url.index("/", 8))
        and _SHAPE.sub("", url) == _SHAPE.sub("", parent.url)
        and _is_dated(url)
    ):
        return parent.cost + (80 if says_the_same else 8)
    return parent.cost + (1 if says_the_same else 0.1)


def _is_dated(url: str) -> bool:
    """An event's own page, like /events?id=7, is no step through time."""
    return not re.search(r"[?&]\w*id=\d+$", url, re.IGNORECASE)


def trap(url: str, cost: float) -> str:
    """Why a URL is cut off, or ""."""
    path, _, query = url.partition("?")
    folders = path.split("/")[3:]
    if len(folders) > _MAX_REPEATS:
        repeats = max(Counter(name for name in folders if not name.isdigit()).values(), default=0)
        if len(folders) > _MAX_FOLDERS or repeats > _MAX_REPEATS:
            return "cut off: a path that keeps growing"
    if query.count("&") >= _MAX_PARAMETERS:
        return "cut off: a query that keeps growing"
    return "cut off: an endless chain of links, such as a calendar" if cost > _BUDGET else ""


class Sessions:
    """Recognises a page that comes again with nothing changed but the tokens in its address and links."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def repeats(self, row: Row, links: Sequence[str]) -> bool:
        if not _TOKEN.search(row.url):
            return False
        look = hash((row.digest, _TOKEN.sub("", " ".join([row.url, *links]))))
        known = look in self._seen
        self._seen.add(look)
        return known
