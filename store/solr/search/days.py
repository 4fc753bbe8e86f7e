"""Which day a page's date falls on in the portal's time zone.

Solr holds a date as a moment. Midnight in UTC stands for a day that was stated without a time, and
is that day in every zone.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.solr.query import solr_time

_OPEN = "*"


class ReversedPeriod(PagesieveError):
    """A period's last day is before its first."""


def local_date(moment: datetime, zone: tzinfo) -> datetime:
    """Write a page's date so that its day is the one to show. The moment stays the same."""
    if moment.astimezone(UTC).time() == time.min:
        return moment
    try:
        return moment.astimezone(zone)
    except OverflowError:  # In the year 1 or 9999.
        return moment


def in_period(first_day: date | None, last_day: date | None, zone: tzinfo) -> str:
    """Match the pages whose `local_date` falls on these days or between them."""
    if first_day and last_day and first_day.toordinal() > last_day.toordinal():
        raise ReversedPeriod(
            "The period ends before it starts: {first} is after {last}. Swap the two days.",
            first=first_day,
            last=last_day,
        )

    start = _midnight(first_day, zone)
    end = _midnight(last_day, zone, days_later=1)
    clauses = [f"date:[{start} TO {end}}}"]

    # West of UTC, a day without a time is stored before that day begins.
    first_without_time = _midnight(first_day, UTC)
    if first_without_time != _OPEN:
        clauses.append(f'date:"{first_without_time}"')
    next_without_time = _midnight(last_day, UTC, days_later=1)
    if next_without_time != _OPEN:
        clauses.append(f'-date:"{next_without_time}"')
    return " ".join(clauses)


def _midnight(day: date | None, zone: tzinfo, days_later: int = 0) -> str:
    """Write when a day begins, as the end of a range. It is open without a day, or past any."""
    if not day:
        return _OPEN
    try:
        return solr_time(datetime.combine(day + timedelta(days_later), time.min, zone))
    except OverflowError:
        return _OPEN
