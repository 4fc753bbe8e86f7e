"""Tells where an answer sends a browser next."""

import re
from collections.abc import Sequence
from html import escape
from string import punctuation
from urllib.parse import quote

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html.reader import STUB_CHARACTERS, read_html
from pagesieve.store.urls import web_address

REDIRECTS = (301, 302, 303, 307, 308)

# A page that only sends its visitors on is small. Nothing larger is parsed for that.
_STUB_BYTES = 64 << 10
# Every page is searched for a meta refresh, so only its beginning is.
_SEARCHED_BYTES = 8 << 10
_META_REFRESH = re.compile(rb"""http-equiv\s*+=\s*+["']?refresh""", re.IGNORECASE)
# The words in the address of a page that tests for cookies, or hands them out.
_CHECK_WORDS = re.compile(
    r"cookie|session|consent|challenge|(?:check|verify|init)(?![a-z])", re.IGNORECASE
)


def redirect_target(url: str, status: int, locations: Sequence[bytes]) -> str:
    """Return the address that a redirect leads to, or "" if the answer is none or names none.

    As in a browser, the bytes of the Location header are requested as they are, be they UTF-8 or
    Latin-1. The address keeps its session id, so it is not yet a page's id.
    """
    if status not in REDIRECTS or not locations or not locations[0]:
        return ""
    location = quote(locations[0], safe=punctuation + " ")
    return web_address(location, url)


def refresh_target(url: str, status: int, refreshes: Sequence[bytes], body: bytes) -> str:
    """Return where a page with next to no text leads by a meta refresh or Refresh header, or ""."""
    if status != 200 or len(body) > _STUB_BYTES:
        return ""

    if refreshes:
        content = escape(refreshes[0].decode("latin-1"))
        body = f'<meta http-equiv="refresh" content="{content}">'.encode("latin-1") + body
    elif not _has_meta_refresh(body[:_SEARCHED_BYTES]):
        return ""

    try:
        document = read_html(body, url)
    except Skipped:
        return ""
    if len(document.page.text) >= STUB_CHARACTERS:
        return ""
    # A refresh without an address loads the same page again.
    return web_address(document.redirect, web_address(document.base, url) or url)


def _has_meta_refresh(body: bytes) -> bool:
    # Looking for plain bytes is much quicker than the pattern.
    has_word = b"efresh" in body or b"EFRESH" in body
    return has_word and bool(_META_REFRESH.search(body))


def is_named_like_check(path: str) -> bool:
    """Tell whether a path sounds like that of a page that checks for cookies."""
    return bool(_CHECK_WORDS.search(path))
