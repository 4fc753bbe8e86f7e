"""Takes visitor counters out of a text, as they make every copy of a page differ."""

import re

# Counters stand at the top or the foot of a page. Only so many characters are searched there.
_EDGE = 300
# Every counter has one of these, which are far quicker to find than the pattern.
_SIGNS = ("besuch", "ufruf", "gerufen", "zugriff", "gelesen", "zähler", "visit", "views", "hits")
_COUNTED = (
    r"(?:besuche(?:r(?:in|zahl|zähler)?)?|(?:seiten)?aufrufe|zugriffe|zähler(?:stand)?|gelesen"
    r"|visitors?|visits|views|hits)\b"
)
_QUALIFIER = r"(?:nr|nummer|no|number|heute|gestern|gesamt|insgesamt|online|bisher|today|total)"
_NUMBER = r"\d[\d.,]*+"
_COUNTER = re.compile(
    rf"\b{_COUNTED}(?>(?:(?>(?:\W{{0,3}}{_QUALIFIER})*)\W{{0,3}}{_NUMBER})+)"
    rf"|\b{_NUMBER}\W?(?:{_COUNTED}|(?:mal|x) (?:aufgerufen|abgerufen|gelesen|besucht))",
    re.IGNORECASE,
)


def without_counters(text: str) -> str:
    """Return a text without the likes of "Besucher Nr. 4711" and "312 Aufrufe"."""
    if len(text) <= 2 * _EDGE:
        return _cleaned(text)
    return _cleaned(text[:_EDGE]) + text[_EDGE:-_EDGE] + _cleaned(text[-_EDGE:])


def _cleaned(text: str) -> str:
    lower_case = text.lower()
    for sign in _SIGNS:
        if sign in lower_case:
            return _COUNTER.sub("", text)
    return text
