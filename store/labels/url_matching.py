"""Finds the pages that match any of many URL patterns."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from pagesieve.store.urls import url_pattern, wildcard_text

# An expression for all URLs that begin with some text, as an import of InGrid's lists writes it.
_PREFIX_EXPRESSION = re.compile(r"re:\^https\?(?P<text>(?:[\w/%:=-]|\\\W)+)", re.ASCII)


def matching(patterns: Sequence[str], pages: Iterable[str]) -> set[str]:
    """Return those of the ids that match one of the patterns."""
    if not patterns:
        return set()

    left = {page: page.lower() for page in pages}
    found = set()
    for pattern in patterns:
        # Looking for a text is many times as quick as trying the pattern.
        text = _required_text(pattern)
        candidates = [page for page, lowered in left.items() if text in lowered]
        for page in filter(url_pattern(pattern).search, candidates):
            found.add(page)
            del left[page]
    return found


@cache
def _required_text(pattern: str) -> str:
    """Return a text, in small letters, that every match of the pattern has. It may be empty."""
    if not pattern.startswith("re:"):
        return max(wildcard_text(pattern).lower().split("*"), key=len)

    prefix = _PREFIX_EXPRESSION.fullmatch(pattern)
    if not prefix:
        return ""
    return re.sub(r"\\(.)", r"\1", prefix["text"]).lower()
