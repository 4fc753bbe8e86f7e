"""Finds the web addresses in a cell or a line, among the remarks that people write around them."""

import re
import unicodedata
from collections.abc import Sequence

from pagesieve.store.crawl.sites import start_url
from pagesieve.store.urls import BadUrl

# Stricter than start_url, so that a date, a number or a mail address is not taken for a host.
_ADDRESS = re.compile(
    r"""
    (?:
        https?://(?:[^\s/@]+@)?[\w.-]+                          # any host, after a scheme
      | (?:https?://)?
        (?:
            (?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?         # a name with a top-level domain
          | localhost
          | \d{1,3}(?:\.\d{1,3}){3}                             # IPv4
          | \[[\da-f:]+\]                                       # IPv6
        )
    )
    (?::\d+)?                                                   # a port
    (?:[/?\#].*)?                                               # the rest
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SEPARATOR = re.compile("[,;|]")
# Space, or a separator before the next address, unless that is the value of a parameter.
_BETWEEN_WORDS = re.compile(r"[,;|]?\s+|[,;|](?=https?://)(?<!=.)")
_AROUND_WORDS = "\"'„“”‚‘’<>,;|"


def addresses_in(cell: str) -> list[str]:
    """List the addresses that a cell starts with, as start ids. What follows them is a remark."""
    addresses = []
    for word in _words(cell):
        candidate = _without_further_cells(word)
        if not _ADDRESS.fullmatch(candidate):
            break
        try:
            addresses.append(start_url(candidate))
        except BadUrl:
            break
    return addresses


def is_one_address(text: str) -> bool:
    """Tell whether the separators in a text look like part of a URL.

    They do in /artikel,12.html, /,Lde/Start and ?ids=1,2.
    """
    before = _SEPARATOR.split(text)[0]
    after = text[len(before) + 1 :]
    if not _has_path(before) or "://" in after or re.search(r'[\s"]', text):
        return False

    if before.endswith("/"):
        is_folder = re.match(r"[^\W\d][\w=-]*/", after)
        return is_folder is not None
    if "?" in before:
        return True
    path_goes_on = re.search(r"[=/]|\.[a-z]{3,5}$", after)
    return path_goes_on is not None


def _words(cell: str) -> list[str]:
    """Split a cell into what may be addresses, without quotes and without a # comment."""
    text = re.split(r"\s#", cell)[0].strip()
    text = unicodedata.normalize("NFC", text)
    words = [word.strip(_AROUND_WORDS) for word in _BETWEEN_WORDS.split(text)]
    is_list = re.search(r"[,;|]\s", text)
    if len(words) > 1 and not is_list and _has_spaces_in_path(words):
        return [" ".join(words)]
    return words


def _without_further_cells(word: str) -> str:
    """Cut a word at a separator that follows a host or a folder, as in example.org;Berlin."""
    before = _SEPARATOR.split(word)[0]
    ends_at_host_or_folder = before.endswith("/") or not _has_path(before)
    if ends_at_host_or_folder and not is_one_address(word):
        return before
    return word


def _has_path(text: str) -> bool:
    return "/" in text.replace("://", "")


def _has_spaces_in_path(words: Sequence[str]) -> bool:
    """Tell whether the words are one address, like https://example.org/Amt für Umwelt/a.html."""
    starts_path = re.search(r"[^/]/[^/]+$", words[0])
    ends_path = re.search(r"/|\.[a-z]{3,5}$", words[-1])
    if not starts_path or not ends_path:
        return False
    has_remark = words[1].startswith("(") and words[-1].endswith(")")
    return not has_remark and not any(map(_is_no_part_of_a_path, words[1:]))


def _is_no_part_of_a_path(word: str) -> bool:
    """Recognise another address, and a setting such as Nutch's "nutch.score=10"."""
    has_host_and_path = _has_path(word) and _ADDRESS.fullmatch(word) is not None
    return has_host_and_path or "://" in word or word.startswith("www.") or "=" in word
