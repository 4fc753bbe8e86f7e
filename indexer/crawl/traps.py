"""Tells when links lead on for ever: growing paths, endless calendars, session ids."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

from pagesieve.indexer.crawl.counters import without_counters
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.words import split_words
from pagesieve.store.crawl.row import CrawlRow

CUT_OFF = "cut off"
"""Starts every reason that this module gives."""
MORE_VIEWS = f"{CUT_OFF}: more views of what was already seen"
_GROWING_PATH = f"{CUT_OFF}: a path that keeps growing"
_GROWING_QUERY = f"{CUT_OFF}: a query that keeps growing"
_ENDLESS_CHAIN = f"{CUT_OFF}: an endless chain of links, such as a calendar"

# Each link costs a little, and a chain of links may cost this much in all.
_BUDGET = 2000
_LINK_COST = 0.1  # 20,000 steps.
_REPEATING_LINK_COST = 1  # 2,000 steps that say nothing new.
_ARCHIVE_COST = 2  # 1,000 steps through an archive.
_CALENDAR_COST = 8  # 250 steps through a calendar.
_EMPTY_CALENDAR_COST = 80  # 25 steps through a calendar that says nothing new.
REDIRECT_COST = 20  # About 100 redirects in a row.
SITEMAP_COST = 200  # 10 sitemaps, each listed by the one before.

_FILE_ENDING = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[pst]|rtf|csv)(?:$|\?)", re.IGNORECASE)

# So many views of one calendar or list may say nothing new, before their links to more are dropped.
BARREN_VIEWS = 40
# Bounds the hashes that `Repeats` keeps in memory.
_REMEMBERED = 500_000
# A URL with more folders, parameters, or repeats of one folder's name, is taken to keep growing.
_MAX_FOLDERS = 25
_MAX_PARAMETERS = 12
_MAX_REPEATS = 3
# So much of a page's text goes into its wording.
_WORDING_CHARACTERS = 600

_CALENDAR = re.compile(
    r"[kc]alend|termin|veranstaltung|event|agenda|mon(at|th)|jahr|year|woche|week|dat(e|um)="
    r"|\b\d{4}[-/_.][01]?\d\b",  # A year and a month.
    re.IGNORECASE,
)
_ENDS_IN_ID = re.compile(r"[?&]\w*id=\d+$", re.IGNORECASE)
# Twelve or more letters and digits, with at least one digit: a session id or the like.
_TOKEN = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{12,}")
# Months and weekdays, in German and English.
_DATE_WORD = re.compile(
    "(jan|feb|mär|mar|apr|ma[iy]|ju[nl]|aug|sep|o[kc]t|nov|de[zc])"
    "(uar|ruar|z|ch|il|e|i|ust|tember|ober|ember)?y?"
    "|(mon|diens|donners|frei|sams|sonn)tag|mittwoch"
    "|(mon|tues|wednes|thurs|fri|satur|sun)day"
)
_CODE = re.compile(r"[\d/]")
# Numbers and the values of parameters. Without them, all views of one calendar have one URL.
_VALUES = re.compile(r"=[^&]*|\d+")
_AFTER_SCHEME = len("https://")


def wording(page: Page) -> str:
    """Return a hash that ignores a page's numbers, codes, paths, months and weekdays."""
    tokens = f"{page.title} {page.text_without_breaks[:_WORDING_CHARACTERS]}".split()
    without_codes = " ".join(token for token in tokens if not _CODE.search(token))
    words = {word for word in split_words(without_codes) if not _DATE_WORD.fullmatch(word)}
    checksum = zlib.crc32(" ".join(sorted(words)).encode())
    return f"{checksum:x}"


def link_cost(parent: CrawlRow, url: str, is_archive: bool = False) -> float:
    """Return the cost of the chain of links that reaches a URL by way of this parent."""
    says_nothing_new = parent.wording == parent.parent_wording
    is_step_in_time = _is_dated(url) and _VALUES.sub("", url) == _VALUES.sub("", parent.url)

    if not is_step_in_time:
        step = _REPEATING_LINK_COST if says_nothing_new else _LINK_COST
    elif is_archive:
        step = _ARCHIVE_COST
    else:
        step = _EMPTY_CALENDAR_COST if says_nothing_new else _CALENDAR_COST
    return parent.cost + step


def trap(url: str, cost: float) -> str:
    """Say why a URL is cut off, or ""."""
    path, _, query = url.partition("?")
    folders = path.split("/")[3:]  # What follows the scheme and the host.
    if len(folders) > _MAX_REPEATS:
        names = Counter(name for name in folders if not name.isdigit())
        repeats = max(names.values(), default=0)
        if len(folders) > _MAX_FOLDERS or repeats > _MAX_REPEATS:
            return _GROWING_PATH

    if query.count("&") >= _MAX_PARAMETERS:
        return _GROWING_QUERY
    if cost > _BUDGET:
        return _ENDLESS_CHAIN
    return ""


def _is_dated(url: str) -> bool:
    """Tell whether a URL looks like a calendar's. An event's own, like /events?id=7, does not."""
    path_start = url.index("/", _AFTER_SCHEME)
    if not _CALENDAR.search(url, path_start):
        return False
    return not _ENDS_IN_ID.search(url)


class Repeats:
    """Recognises pages that a run has in effect seen, and whose links lead to more of the same.

    A listing is a calendar or a filtered list. Each date, filter or order gives another view of it.
    """

    def __init__(self) -> None:
        self._first_folder: dict[int, str] = {}
        """By a page's fingerprint, the folder in which it was first met."""
        self._said: set[int] = set()
        """The hashes of all that each listing has shown."""
        self._barren_views = Counter[str]()
        """By listing, the views that showed nothing new."""

    def is_archive(self, row: CrawlRow, links: tuple[str, ...]) -> bool:
        """Tell whether a dated page lists articles that its other views did not."""
        if not _is_dated(row.url):
            return False

        articles = []
        for link in links:
            if _is_dated(link):  # Other dates are no articles.
                link = _VALUES.sub("", link)
            articles.append(_TOKEN.sub("", link))

        listing = _VALUES.sub("", row.url)
        return self._is_news(listing, articles)

    def worth_following(
        self, row: CrawlRow, page: Page, links: tuple[str, ...], is_archive: bool
    ) -> tuple[str, ...]:
        """Return those of a page's links that may lead to something new."""
        if len(self._first_folder) + len(self._said) > _REMEMBERED:
            self._first_folder.clear()
            self._said.clear()
        if self._is_echo(row, links):
            if not _TOKEN.search(row.url):
                return ()
            # Pages that look alike may each offer a file of their own, and a file leads no further.
            return tuple(link for link in links if _FILE_ENDING.search(link))

        path, _, query = row.url.partition("?")
        if _is_dated(row.url):
            listing = _VALUES.sub("", row.url)
            said = [row.wording]
        elif "&" in query or "," in query:
            listing = path
            said = f"{page.title} {without_counters(page.text)}".split()
        else:
            return links

        if self._is_news(listing, said) or is_archive:
            return links
        self._barren_views[listing] += 1
        if self._barren_views[listing] <= BARREN_VIEWS:
            return links
        return tuple(link for link in links if not _is_view_of(listing, link))

    def _is_news(self, listing: str, said: Iterable[str]) -> bool:
        """Remember what a view says, and tell whether any of it is new for its listing."""
        known = len(self._said)
        self._said.update(hash((listing, word)) for word in said)
        return len(self._said) > known

    def _is_echo(self, row: CrawlRow, links: tuple[str, ...]) -> bool:
        """Tell whether this is a page again, with other tokens in its URLs or below itself."""
        path = row.url.partition("?")[0]
        folder = path.rpartition("/")[0]
        has_token = _TOKEN.search(row.url)
        content = row.title, row.text_digest  # Unlike the digest, it ignores a visitor counter.
        if has_token:
            without_tokens = _TOKEN.sub("", " ".join([row.url, *links]))
            fingerprint = hash((content, without_tokens))
        else:
            fingerprint = hash((content, len(links)))

        first_folder = self._first_folder.get(fingerprint)
        if first_folder is None:
            self._first_folder[fingerprint] = folder
            return False
        if has_token:
            return True

        levels_below = folder.count("/") - first_folder.count("/")
        return levels_below > 1 and folder.startswith(f"{first_folder}/")


def _is_view_of(listing: str, url: str) -> bool:
    path = url.partition("?")[0]
    return listing in (path, _VALUES.sub("", url))
