"""Gives indexed pages their verdicts, from cached counts where those are current."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from pagesieve.indexer.rescoring.slices import SLICE, CountedSlice, Workers, result_of
from pagesieve.plugin.judgements import Judgements
from pagesieve.plugin.model import Model
from pagesieve.plugin.text.counts import Counts
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.cache.counts import CountCache, Places
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index

# The file number that the cache gives for a page that it lacks.
_NO_FILE = 0


@dataclass(frozen=True, slots=True)
class JudgedPages:
    """Pages with their verdicts, and the places of their counts in the cache."""

    pages: list[IndexedPage]
    verdicts: list[Verdict]
    places: Places
    outdated: list[str]
    """The ids of pages that were written since they were read, and so have no verdict here."""


@dataclass(frozen=True, slots=True)
class _RunningSlice:
    """Pages whose words a worker is counting."""

    pages: list[IndexedPage]
    future: Future[CountedSlice]


class Verdicts:
    """Judges pages with one model. Workers count the words of those that the cache lacks."""

    def __init__(self, index: Index, model: Model, cache: CountCache, workers: Workers) -> None:
        self._index = index
        self._model = model
        self._cache = cache
        self._workers = workers
        self._judgements_by_file: dict[int, Judgements | None] = {_NO_FILE: None}

    def of(self, batches: Iterable[Sequence[IndexedPage]]) -> Iterator[JudgedPages]:
        """Judge all pages. Those that must be counted come out later than they went in."""
        uncached: list[IndexedPage] = []
        running: deque[_RunningSlice] = deque()
        max_running = 2 * self._workers.count  # Each worker has its next slice waiting.

        for batch in batches:
            yield self._from_cache(batch, uncached)
            while len(uncached) >= SLICE:
                running.append(self._submit_slice(uncached))
            while len(running) > max_running:
                yield self._from_workers(running.popleft())

        if uncached:
            running.append(self._submit_slice(uncached))
        while running:
            yield self._from_workers(running.popleft())

    def _from_cache(self, batch: Sequence[IndexedPage], uncached: list[IndexedPage]) -> JudgedPages:
        """Judge the pages whose counts the cache has, and add the others to `uncached`."""
        pages: list[IndexedPage] = []
        verdicts: list[Verdict] = []
        found_places = [self._cache.find([], [])]  # np.concatenate needs one array at least.
        for group in self._cache.group_by_file(batch):
            judgements = self._judge_file(group.file)
            if not judgements:
                uncached += group.pages
                continue

            urls = [indexed.page.url for indexed in group.pages]
            pages += group.pages
            verdicts += self._model.worded(urls, judgements.take(group.rows))
            found_places.append(group.places)
        return JudgedPages(pages, verdicts, np.concatenate(found_places), outdated=[])

    def _judge_file(self, file: int) -> Judgements | None:
        """Judge a file of the cache. Returns None if it cannot be read.

        It is judged whole, once: that is quicker than row by row, and its pages come in any order.
        """
        if file not in self._judgements_by_file:
            counts = self._cache.read(file)
            self._judgements_by_file[file] = self._judge(counts) if counts else None
        return self._judgements_by_file[file]

    def _submit_slice(self, uncached: list[IndexedPage]) -> _RunningSlice:
        """Take a slice off the front of the list, and hand it to the workers."""
        pages = uncached[:SLICE]
        del uncached[:SLICE]
        future = self._workers.submit(self._index, [indexed.id for indexed in pages])
        return _RunningSlice(pages, future)

    def _from_workers(self, running: _RunningSlice) -> JudgedPages:
        """Wait for a slice's counts, put them into the cache, and judge its pages."""
        counted = result_of(running.future)
        places = self._cache.store(counted.ids, counted.versions, counted.counts)

        by_id = {indexed.id: indexed for indexed in running.pages}
        versions_read = np.array([by_id[page_id].version for page_id in counted.ids], np.int64)
        is_current = versions_read == places["version"]
        current_rows = np.flatnonzero(is_current)
        outdated_rows = np.flatnonzero(~is_current)

        pages = [by_id[counted.ids[row]] for row in current_rows.tolist()]
        urls = [indexed.page.url for indexed in pages]
        judgements = self._judge(counted.counts).take(current_rows)
        return JudgedPages(
            pages=pages,
            verdicts=self._model.worded(urls, judgements),
            places=places[current_rows],
            outdated=[counted.ids[row] for row in outdated_rows.tolist()],
        )

    def _judge(self, counts: Counts) -> Judgements:
        """Judge counts. To save memory, keep only the first probability, which is relevance."""
        judgements = self._model.judge(counts)
        relevance = judgements.probabilities[:, :1].copy()
        return replace(judgements, probabilities=relevance)
