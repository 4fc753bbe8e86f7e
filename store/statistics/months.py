"""Months, which are written like 2027-01 so that they sort as texts."""

import re
from datetime import datetime, timedelta

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.settings import WebSettings


def current_month(settings: WebSettings) -> str:
    """Name the month that it is in the portal's time zone."""
    return _month_of(datetime.now(settings.zone))


def first_month_with_rare_queries(settings: WebSettings) -> str:
    """Name the earliest month whose rare queries are still kept."""
    return _month_of(datetime.now(settings.zone) - timedelta(days=settings.rare_query_days))


def checked_month(month: str) -> str:
    """Return a month that somebody has typed, or refuse it."""
    if not re.fullmatch("[12][0-9]{3}-(0[1-9]|1[0-2])", month):
        raise PagesieveError("{month!r} is no month. Write it like 2027-01.", month=month[:40])
    return month


def _month_of(moment: datetime) -> str:
    return f"{moment.year}-{moment.month:02}"
