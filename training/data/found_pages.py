"""Finds the pages of some sets with their labels, before any word count is read."""

import heapq
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pagesieve.store.labels.labels import NO_LABEL, Label
from pagesieve.store.labels.set_pages import pages_in
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.workspace import Workspace


class FoundPage(NamedTuple):
    """A page without its text, and its label with all that follows from the topic tree."""

    url: str
    label: Label
    index_name: str
    indexed: IndexedPage


@dataclass(frozen=True, slots=True)
class FoundPages:
    """All labelled pages, and a sample of the others."""

    labelled: list[FoundPage]
    unlabelled: list[FoundPage]

    def sample(self, wants: Callable[[Label], bool], size: int) -> list[FoundPage]:
        """Choose among the pages whose label, or lack of one, is wanted."""
        is_wanted = cache(wants)
        pages = [page for page in self.labelled + self.unlabelled if is_wanted(page.label)]
        return sample_of(pages, size)


def find_pages(workspace: Workspace, set_names: Sequence[str], most_unlabelled: int) -> FoundPages:
    """Walk these sets, in any index, else the workspace's index. A page's first label counts."""
    sets: list[PageSet | None] = [
        workspace.sets.find(workspace.index_name, name, anywhere=True) for name in set_names
    ]
    topics = workspace.topics()

    @cache
    def with_implied(label: Label) -> tuple[Label, bool]:
        return label.with_implied(topics), bool(label)

    labelled: dict[str, FoundPage] = {}
    unlabelled: dict[str, FoundPage] = {}
    for page_set in sets or [None]:
        index = workspace.index(page_set.index if page_set else None)
        labels = workspace.labels(index.name)

        for batch in pages_in(workspace, index, page_set, "Finding pages", text=False):
            given = labels.of_pages([indexed.key for indexed in batch])
            for indexed in batch:
                url = indexed.page.url
                label, is_labelled = with_implied(given.get(url, NO_LABEL))
                found = labelled if is_labelled else unlabelled
                found.setdefault(url, FoundPage(url, label, index.name, indexed))
            if len(unlabelled) > most_unlabelled:
                kept = sample_of(unlabelled.values(), most_unlabelled)
                unlabelled = {page.url: page for page in kept}

    others = [page for page in unlabelled.values() if page.url not in labelled]
    return FoundPages(list(labelled.values()), others)


def sampling_key(url: str) -> int:
    """Give a page its place in an order that looks random, but is the same on every run."""
    return zlib.crc32(url.encode())


def sample_of(pages: Iterable[FoundPage], size: int) -> list[FoundPage]:
    """Keep a fixed random choice of the pages, whatever order they come in."""
    return heapq.nsmallest(size, pages, key=lambda page: sampling_key(page.url))
