"""Reads a site's delay and period as people type them, in a command, a form or a spreadsheet."""

import re

from pagesieve.plugin.errors import PagesieveError

_HOURS_A_DAY = 24
_NUMBER = r"-?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
_NUMBER_AND_UNIT = re.compile(rf"({_NUMBER})\s*([a-z]*)\.?")
_SECONDS = frozenset({"", "s", "sec", "second", "seconds", "sek", "sekunde", "sekunden"})
# There is no "m", which is a minute to some and a month to others.
_HOURS_IN = {
    **dict.fromkeys(["h", "hour", "hours", "std", "stunde", "stunden"], 1),
    **dict.fromkeys(["", "d", "day", "days", "t", "tag", "tage"], _HOURS_A_DAY),
    **dict.fromkeys(["w", "week", "weeks", "woche", "wochen"], 7 * _HOURS_A_DAY),
}


def read_delay(text: str) -> float | None:
    """Read seconds, such as 2, 1.5 or "1,5 s". An empty text gives None, which is the setting."""
    text = text.strip()
    if not text:
        return None

    match = _NUMBER_AND_UNIT.fullmatch(text.lower())
    if not match or match[2] not in _SECONDS:
        raise PagesieveError(
            "{text!r} is no delay. Give a number of seconds, like 2 or 0.5.", text=text[:40]
        )
    return _number(match[1])


def read_period(text: str) -> float:
    """Convert a period such as 7d or 12h to days. A bare number is days, and an empty text 0."""
    text = text.strip()
    if not text:
        return 0

    match = _NUMBER_AND_UNIT.fullmatch(text.lower())
    if not match or match[2] not in _HOURS_IN:
        raise PagesieveError(
            "{text!r} is no time between crawls. Write it like 7d for days, or 12h for hours.",
            text=text[:40],
        )
    hours = _number(match[1]) * _HOURS_IN[match[2]]
    return hours / _HOURS_A_DAY


def written_period(days: float) -> str:
    """Write a period as `read_period` reads it."""
    if not days:
        return ""
    if days == int(days):
        return f"{days:.0f}d"
    hours = f"{days * _HOURS_A_DAY:f}".rstrip("0").removesuffix(".")
    return f"{hours}h"


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))
