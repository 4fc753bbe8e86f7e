"""Applies the URL rules that sites bring from Nutch and InGrid."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

import regex

from pagesieve.store.crawl.java_regex import java_regex
from pagesieve.store.urls import BadUrl, host_of, page_id

if TYPE_CHECKING:
    from tldextract import TLDExtract

MATCH_SECONDS = 1.0
"""A rule that takes longer for one URL is backtracking, and is given up."""

# To InGrid every entry is a regular expression, and it escapes the plain URLs that it writes.
# People do not. No plain URL has any of these:
_REGEX_SIGN = re.compile(r"^/.+/$|^\^|\$$|\.[*+]|\\[a-zA-Z]|\(\?|\(.*\|.*\)|\[.+\][*+{]|https\?")
# With one of these, an entry may be either, like /20[01][0-9]/ and ?tx_news[action]=detail.
_POSSIBLE_SIGN = re.compile(r"(?<!\\)(?:[\[(|{*+]|\?(?!$))")
# As a regex, ?ids=1|2 would match every URL with a 2.
_BAR_IN_VALUE = re.compile(r"=[^=\[]*\|(?!https?:)")
# In a path, these are far more often a pattern than a name.
_PATTERN_IN_PATH = re.compile(r"[^?]*[^/?]/(?!/)[^?]*(?<!\\)[\[{*|]")
_STARTS_WITH_HOST = re.compile(r"\w+://|[\w-]+(?:\\?\.[\w-]+)+(?:[/:]|$)|localhost\b")
_SCHEME = re.compile(r"^(\^?)https?://", re.IGNORECASE)
_NON_ASCII_ESCAPES = re.compile(r"(?:%[89A-F][0-9A-F])+")


def nutch_reason(rules: Sequence[str], page: str) -> str:
    """Say why these lines of a regex-urlfilter.txt reject the page, or return "".

    The first line that matches decides. Those from `> NAME` to `<` hold only for a page whose host,
    or whose registered domain, is that name.
    """
    if not rules:
        return ""
    spellings = _spellings(page)
    applies = True
    for rule in rules:
        if rule.startswith((">", "<")):
            applies = rule.startswith("<") or rule[1:].strip() in _host_and_domain(host_of(page))
            continue
        if not applies:
            continue

        try:
            matches = _finds(java_regex(rule[1:]), spellings)
        except TimeoutError:
            return f"the Nutch rule {rule} took too long"
        if matches:
            return "" if rule.startswith("+") else f"excluded by the Nutch rule {rule}"
    return "matches no Nutch rule"


def ingrid_reason(limits: Sequence[str], exclusions: Sequence[str], page: str) -> str:
    """Say why InGrid's lists reject the page, or return "".

    It must match a limit, if there are any, and no exclusion.
    """
    if not limits and not exclusions:
        return ""
    spellings = _spellings(page)
    try:
        for entry in exclusions:
            if _finds(ingrid_pattern(entry), spellings):
                return f"excluded by the InGrid exclusion {entry}"
        if limits and not any(_finds(ingrid_pattern(entry), spellings) for entry in limits):
            return "matches no InGrid limit"
    except TimeoutError:
        return "an InGrid rule took too long"
    return ""


def ingrid_prefix(entry: str) -> str:
    """Return the id that an entry of InGrid's lists stands for, or "" if it is a regex.

    Escaped dots alone do not make it one.
    """
    if _PATTERN_IN_PATH.match(entry):
        return ""
    return _as_prefix(entry)


@cache
def ingrid_pattern(entry: str) -> regex.Pattern[str]:
    """Compile an entry of InGrid's lists. Raises ValueError, with the cause, for a faulty one.

    As in InGrid, letter case does not count. An entry that may be a prefix or a regex is both.
    """
    try:
        prefix = _as_prefix(entry)
    except BadUrl:
        raise ValueError("it is no web address") from None

    if not prefix:
        is_between_slashes = entry.startswith("/") and entry.endswith("/")
        return java_regex("(?i)" + _for_both_schemes(entry[1:-1] if is_between_slashes else entry))

    address = prefix.partition("://")[2]
    pattern = rf"(?i)^https?://\Q{address.removesuffix('?')}\E"
    if address.endswith("?"):
        pattern += r"(?:\?|$)"

    if _POSSIBLE_SIGN.search(entry) and not _BAR_IN_VALUE.search(entry):
        with suppress(ValueError):
            return java_regex(f"{pattern}|{_for_both_schemes(entry)}")
    return java_regex(pattern)


def _as_prefix(entry: str) -> str:
    """Read an entry as a plain URL, and return its id, or "" if it can only be a regex."""
    if _REGEX_SIGN.search(entry) or not _STARTS_WITH_HOST.match(entry):
        return ""
    url = re.sub(r"\\(.)", r"\1", entry)
    if "://" not in url:
        url = f"https://{url}"

    prefix = page_id(url)
    if url.count("?") == 1 and url.endswith("?"):
        # An id has no empty query, but as a prefix "search?" does not cover "search-help".
        prefix += "?"
    return prefix


def _for_both_schemes(pattern: str) -> str:
    """Let a pattern match http and https. Lists are often older than their sites' move to https."""
    return _SCHEME.sub(r"\1https?://", pattern)


@lru_cache(4096)
def _host_and_domain(host: str) -> tuple[str, str]:
    """Return a host, and the domain that is registered for it: example.co.uk, and not co.uk."""
    parts = _public_suffixes().extract_str(host)
    if parts.suffix:
        return host, f"{parts.domain}.{parts.suffix}"
    if not parts.subdomain:  # An IP address, or a single name.
        return host, host
    return host, ".".join(host.split(".")[-2:])


@cache
def _public_suffixes() -> "TLDExtract":
    """Load the list that comes with the library, which would otherwise download a newer one."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


def _spellings(page: str) -> tuple[str, ...]:
    """Return an id as it is and with its letters decoded, as a rule may spell them either way."""
    if "%" not in page:
        return (page,)
    readable = _NON_ASCII_ESCAPES.sub(lambda escapes: unquote(escapes[0]), page)
    return (page,) if readable == page else (page, readable)


def _finds(pattern: regex.Pattern[str], spellings: Sequence[str]) -> bool:
    return any(pattern.search(spelling, timeout=MATCH_SECONDS) for spelling in spellings)
