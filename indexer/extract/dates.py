"""Reads a date that a document states plainly. Nothing is guessed."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_GERMAN = re.compile(r"(\d\d?)\.\s?(\d\d?)\.\s?(\d{4})\b")
_ISO_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")
# Outside these years a date is a system's way of saying "not set", such as 0001, 1970 or 9999.
_YEARS = range(1971, 2100)


def parse_date(text: str) -> datetime | None:
    """An ISO 8601, German (31.12.2024) or HTTP date, in UTC. One without a zone is taken to be UTC."""
    text = text.strip()[:64]
    for parse in (datetime.fromisoformat, _parse_day, parsedate_to_datetime):
        try:
            date = parse(text)
        except (ValueError, OverflowError):
            continue
        if date.year not in _YEARS:
            return None
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _parse_day(text: str) -> datetime:
    if found := _GERMAN.match(text):
        return datetime(int(found[3]), int(found[2]), int(found[1]))
    if found := _ISO_DAY.match(text):
        return datetime(int(found[1]), int(found[2]), int(found[3]))
    raise ValueError(text)
