"""Writes values in Solr's query syntax, so that none of them is ever read as syntax."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

EVERYTHING = "*:*"
NOTHING = "-*:*"
LONGEST_PATTERN = 100
"""Past so many characters, Solr refuses a pattern for URLs as too complex."""

# Our text never holds control characters, and that of other tools hardly ever does.
# So these can only be Solr's marks around a match, and our mark between values.
OPEN = "\x02"
CLOSE = "\x03"
_SEPARATOR = "\x1f"


def marking_words(field: str, most: int) -> dict[str, str | int]:
    """Ask Solr for so many matching words of each page, as it spells them, each in its marks."""
    return {
        "hl": "true",
        "hl.method": "unified",
        "hl.weightMatches": "false",
        "hl.tag.pre": OPEN,
        "hl.tag.post": CLOSE,
        "hl.fl": field,
        "hl.bs.type": "WORD",
        "hl.fragsize": 1,
        "hl.snippets": most,
    }


def escaped(text: str) -> str:
    """Put a backslash before all that could be syntax, as in a field's name or a pattern."""
    return re.sub(r"(\W)", r"\\\1", text)


def quoted(text: str) -> str:
    """Make one phrase, or one value, of a text."""
    inner = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{inner}"'


def solr_time(time: datetime) -> str:
    """Write a time as Solr reads it."""
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")


def any_of(field: str, values: Iterable[str]) -> str:
    """Match any of these values of a string field. However many they are, it is one clause."""
    wanted = [value for value in values if _SEPARATOR not in value]
    if len(wanted) == 1:
        return any_phrase(field, wanted)

    parser = f"{{!terms f={quoted(field)} separator={quoted(_SEPARATOR)}}}"
    return "_query_:" + quoted(parser + _SEPARATOR.join(wanted))


def any_phrase(field: str, phrases: Iterable[str]) -> str:
    """Match any of a few phrases. Each is a clause, of which Solr allows a query 1,024."""
    alternatives = " OR ".join(map(quoted, phrases))
    return f"{escaped(field)}:({alternatives})"
