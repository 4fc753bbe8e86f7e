"""Gives a date to a page that states none: from a feed, a sitemap, or `Last-Modified`.

The crawl table keeps these dates in ISO 8601, since one without a time zone gets the portal's.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from pagesieve.indexer.extract.dates import parse_date
from pagesieve.store.crawl.row import CrawlRow

_HOUR = 3600
_DAY = 24 * _HOUR
# A date within so many seconds of the request is the time of the request.
_SAME_MOMENT = 120
# A German time that lacks its zone, or a day's start, seems so far ahead.
_AHEAD = 2 * _HOUR
# Caches send the time at which they stored a page, and few keep it for longer than this.
_CACHED_SECONDS = _DAY
# So long is a date watched for moving on, which covers a weekly crawl.
_FRESH_SECONDS = 9 * _DAY
# Caches add headers such as Age, X-Cache and X-Drupal-Cache.
_CACHE_HEADER = re.compile(rb"^age$|cache(?!-control)|varnish", re.IGNORECASE)
# Build tools and CMSs send days in 1978, 1980 and 1984 for "none".
_FIRST_YEAR = 1995
# A sitemap is stamped if this share of its dates fall on one day, and that day has only just been,
# or they are more than anybody edits in a day.
_STAMPED_SHARE = 0.9
_STAMPED_SECONDS = 2 * _DAY
_EDITS_A_DAY = 50


def header_date(last_modified: str, server_time: str, now: float) -> str:
    """Return the date in `Last-Modified`, or "" if that is the time of the request."""
    date = _past_date(last_modified, now) if last_modified else ""
    if not date:
        return ""

    server_now = parse_date(server_time)  # Its clock may be wrong.
    if server_now and _seconds(date) > _seconds(server_now.isoformat()) - _SAME_MOMENT:
        return ""
    return date


def feed_dates(written: Mapping[str, str], now: float) -> dict[str, str]:
    """Parse the dates of addresses, and keep those that are neither now nor in the future."""
    parsed = {text: _past_date(text, now) for text in set(written.values())}
    return {address: parsed[text] for address, text in written.items() if parsed[text]}


def sitemap_dates(written: Mapping[str, str], now: float) -> dict[str, str]:
    """Do as `feed_dates`, but drop the day on which a program has stamped every page."""
    dates = feed_dates(written, now)
    if not dates:
        return {}

    days = Counter(_day(date) for date in dates.values())
    ((usual_day, count),) = days.most_common(1)
    is_recent = now - _seconds(usual_day) < _STAMPED_SECONDS
    if count >= _STAMPED_SHARE * len(dates) and (is_recent or count >= _EDITS_A_DAY):
        return {address: date for address, date in dates.items() if _day(date) != usual_day}
    return dates


def date_of_new_text(row: CrawlRow, last_modified: str, header_names: Iterable[bytes]) -> str:
    """Return the date that a text has from its first answer. A cache's is left to `given_date`."""
    if row.given_date:  # For a page that has just changed, even a cache's time is about right.
        return last_modified
    return "" if any(map(_CACHE_HEADER.search, header_names)) else last_modified


def date_of_same_text(row: CrawlRow, last_modified: str) -> str:
    """Return the date that a text was given, unless that turns out to be a cache's or a build's.

    Such a date is recent, and moves on while the text stays.
    """
    if not row.given_date or row.given_date != row.header_date:
        return row.given_date

    is_fresh = row.fetched - _seconds(row.given_date) < _FRESH_SECONDS
    has_moved_on = not last_modified or _seconds(last_modified) > row.text_since
    return "" if is_fresh and has_moved_on else row.given_date


def given_date(row: CrawlRow) -> str:
    """Choose the date of a page, or return "" if there is none to give.

    A text cannot have been written after a crawl first saw it. So a page whose dates move on every
    night keeps the first, until its text changes.
    """
    if row.has_own_date:
        return ""

    latest = row.text_since + _AHEAD
    for date in (row.feed_date, row.sitemap_date):
        if date and _seconds(date) <= latest:
            return date
    if row.given_date or not row.header_date:
        return row.given_date

    latest = min(latest, row.fetched - _CACHED_SECONDS)
    return row.header_date if _seconds(row.header_date) <= latest else ""


def _past_date(text: str, now: float) -> str:
    """Parse a date. Returns "" if it is none, if it is now, or if it is yet to come."""
    parsed = parse_date(text)
    if not parsed or parsed.year < _FIRST_YEAR:
        return ""

    date = parsed.isoformat(timespec="seconds")
    age = now - _seconds(date)
    return date if age > _SAME_MOMENT else ""


def _day(date: str) -> str:
    return date.partition("T")[0]


def _seconds(date: str) -> float:
    """Return a date's Unix time. One without a zone counts as UTC."""
    return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp()
