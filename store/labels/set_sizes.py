"""Counts the pages of sets and picks some to show, in the quickest way that each rule allows."""

import heapq
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pagesieve.store.batches import in_batches
from pagesieve.store.labels.set_pages import FEW_PAGES, keys_among
from pagesieve.store.labels.sets import PageKey, SetRule
from pagesieve.store.solr import set_queries
from pagesieve.store.solr.index import EVERY_PAGE, Index

_FIRST_PAGES = 3
"""How many of a set's first pages are named."""

_IDS_PER_REQUEST = 20_000
"""The most ids that one query to Solr lists."""


@dataclass(slots=True)
class SetSize:
    """A set to measure and, after `measure_sets`, what was found."""

    rule: SetRule
    kept: frozenset[str] | None = None
    """The stored pages of a set with a list or a query."""
    sample_size: int = 0
    """How many ids to put in `spread`."""

    pages: int = 0
    first: list[str] = field(default_factory=list)
    """The first few ids."""
    spread: list[str] = field(default_factory=list)
    """Ids from all over the set."""
    kept_indexed: int = 0
    """How many of the `kept` pages are indexed."""

    def count_keys(self, keys: Sequence[PageKey]) -> None:
        """Add those of these pages that are in the set."""
        if self.kept is not None:
            keys = [(page, site) for page, site in keys if page in self.kept]
            self.kept_indexed += len(keys)

        members = sorted(self.rule.admitted(keys))
        self._add(len(members), first=members, spread=members)

    def count_in_solr(self, index: Index, words: str) -> None:
        """Have Solr count the set's pages that have these words."""
        if self.kept is None:
            self._ask_solr(index, words, among=None)
            return

        ids = sorted(self.kept)
        for batch in in_batches(ids, _IDS_PER_REQUEST):
            found = self._ask_solr(index, words, among=batch)
            if found != len(batch):
                # The others may be indexed all the same, and only fail the rule or the words.
                found, _ = set_queries.count(index, EVERY_PAGE, "", batch, rows=0)
            self.kept_indexed += found

    def _ask_solr(self, index: Index, words: str, among: Sequence[str] | None) -> int:
        """Add the pages that Solr finds, perhaps `among` some ids, and return their number."""
        pages, first = set_queries.count(index, self.rule, words, among, rows=_FIRST_PAGES)

        spread: list[str] = []
        if self.sample_size:
            _, spread = set_queries.count(
                index,
                self.rule,
                words,
                among,
                rows=self.sample_size,
                spread=True,
            )

        self._add(pages, first, spread)
        return pages

    def _add(self, pages: int, first: list[str], spread: list[str]) -> None:
        self.pages += pages
        room = _FIRST_PAGES - len(self.first)
        self.first += first[:room]
        self.spread = stable_sample(self.spread + spread, self.sample_size)


def stable_sample(urls: Iterable[str], size: int) -> list[str]:
    """Pick URLs as if at random, but the same ones each time: those with the lowest hashes."""
    return heapq.nsmallest(size, urls, key=lambda url: zlib.crc32(url.encode()))


def measure_sets(index: Index, sizes: Sequence[SetSize], words: str = "") -> None:
    """Fill in the sizes, counting only the pages that have the `words`."""
    need_every_key = []
    for size in sizes:
        if set_queries.can_count(index, size.rule):
            size.count_in_solr(index, words)
        elif size.kept is not None and len(size.kept) <= FEW_PAGES and not words:
            size.count_keys(keys_among(index, size.kept))
        else:
            need_every_key.append(size)

    if need_every_key:
        _measure_by_scan(index, need_every_key, words)


def _measure_by_scan(index: Index, sizes: Sequence[SetSize], words: str) -> None:
    """Read the index's keys once, for all of these sets."""
    # A set with stored pages also counts those that fail its rule, so it must see every key.
    if len(sizes) == 1 and sizes[0].kept is None:
        rule = sizes[0].rule
    else:
        rule = EVERY_PAGE

    for keys in index.page_keys(rule, words):
        for size in sizes:
            size.count_keys(keys)
