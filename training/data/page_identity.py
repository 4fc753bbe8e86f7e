"""Recognises a page again: by its URL, by a URL that it had before, or by its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from pagesieve.plugin.text.counts import Counts, Flags, Rows
from pagesieve.plugin.text.features import Keys, are_among, text_keys

FormerAddresses = Mapping[str, Sequence[str]]
"""The earlier URLs of each page that has moved, by its present URL."""

NO_TEXT = 0
# A body of fewer different words may be a stock phrase, which only the title tells apart.
_WORDS_OF_ITS_OWN = 20


def fingerprints(counts: Counts) -> Keys:
    """Give each page a key that is equal for pages with the same words, each as often.

    Model files hold these keys, so another rule needs another model format.
    """
    keys = text_keys(counts.words)
    # A key is a sum over letters. Unmixed, two words could swap letters and leave the page's sum
    # as it was. This is a step of the SplitMix64 finaliser.
    keys = (keys ^ (keys >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    keys ^= keys >> np.uint64(29)

    title = counts.zones[0].astype(np.uint64) @ keys
    body = counts.zones[-1].astype(np.uint64) @ keys
    with_title = title * np.uint64(0x9E3779B97F4A7C15) + body
    body_suffices = np.diff(counts.zones[-1].indptr) >= _WORDS_OF_ITS_OWN
    return np.asarray(np.where(body_suffices, body, with_title), np.uint64)


def first_twins(counts: Counts) -> Rows:
    """Find, for each page, the first page with the same text, which may be itself."""
    _, first, text = np.unique(fingerprints(counts), return_index=True, return_inverse=True)
    return first[text]


@dataclass(frozen=True, slots=True)
class Identities:
    """What some pages are recognised by. Models and dictionaries record both kinds of key."""

    urls: Sequence[str]
    texts: Keys
    former: FormerAddresses = field(default_factory=dict)

    @classmethod
    def of(cls, urls: Sequence[str], counts: Counts, former: FormerAddresses | None = None) -> Self:
        """Identify pages by their URLs and their word counts."""
        return cls(urls, fingerprints(counts), former or {})

    def take(self, rows: Rows) -> "Identities":
        """Keep these pages."""
        return Identities([self.urls[row] for row in rows], self.texts[rows], self.former)

    def keys(self) -> Keys:
        """List the keys of the pages' URLs and texts."""
        return np.union1d(text_keys(self.urls), self.texts)

    def with_address_in(self, known: Keys) -> Flags:
        """Flag the pages whose URL, or one that they had before, is known."""
        rows = list(range(len(self.urls)))
        addresses = list(self.urls)
        for row, url in enumerate(self.urls):
            for address in self.former.get(url, ()):
                rows.append(row)
                addresses.append(address)

        is_known = are_among(text_keys(addresses), known)
        known_rows = np.array(rows, np.intp)[is_known]
        found = np.zeros(len(self.urls), bool)
        found[known_rows] = True
        return found

    def among(self, known: Keys) -> Flags:
        """Flag the pages that are known by address or by text, and their twins."""
        by_address = self.with_address_in(known)
        known_texts = np.concatenate([known, self.texts[by_address]])
        by_text = are_among(self.texts, known_texts) & (self.texts != NO_TEXT)
        found: Flags = by_address | by_text
        return found
