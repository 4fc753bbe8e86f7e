"""Gives indexed pages their verdicts, from cached counts where those are current."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pagesieve.indexer.rescoring.slices import SLICE, CountedSlice, Workers, result_of
from pagesieve.plugin.judgements import Judgements
from pagesieve.plugin.model import Model
from pagesieve.plugin.text.counts import Counts, Rows
from pagesieve.plugin.text.encoder import Vectors
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.cache.counts import CountCache, FileGroup, Places
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.vectors.forecast import Forecast
from pagesieve.store.vectors.kept import KeptVectors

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


@dataclass(frozen=True, slots=True)
class _Draft:
    """Judgements from the kept vectors alone. They hold for the pages that lack none."""

    judgements: Judgements
    lacking: NDArray[np.uint8]
    """For each page, how many of the vectors that the model has asked for are not kept."""


class Verdicts:
    """Judges pages with one model. Workers count what the cache lacks."""

    def __init__(
        self,
        index: Index,
        model: Model,
        cache: CountCache,
        vectors: KeptVectors,
        workers: Workers,
        forecast: Forecast,
    ) -> None:
        self._index = index
        self._vectors = vectors
        self._model = model.with_vectors(vectors)
        self._cache = cache
        self._workers = workers
        self._forecast = forecast
        self._drafts_by_file: dict[int, _Draft | None] = {_NO_FILE: None}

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
            group_verdicts = self._judge_group(group)
            if group_verdicts is None:
                uncached += group.pages
                continue

            pages += group.pages
            verdicts += group_verdicts
            found_places.append(group.places)
        return JudgedPages(pages, verdicts, np.concatenate(found_places), outdated=[])

    def _judge_group(self, group: FileGroup) -> list[Verdict] | None:
        """Judge pages from their file of the cache. Returns None if it cannot be read.

        It is drafted whole, once: that is quicker than row by row, and its pages come in any order.
        It may also hold pages that are gone or outside the set, and nothing is encoded for those.
        """
        counts = None
        if group.file not in self._drafts_by_file:
            counts = self._cache.read(group.file)
            self._drafts_by_file[group.file] = self._draft(counts) if counts else None
        draft = self._drafts_by_file[group.file]
        if draft is None:
            return None

        if draft.lacking[group.rows].any():
            counts = counts or self._cache.read(group.file)
            if counts is None:
                return None
        return self._finish(group.pages, group.rows, draft, counts)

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
        draft = self._draft(counted.counts)
        return JudgedPages(
            pages=pages,
            verdicts=self._finish(pages, current_rows, draft, counted.counts),
            places=places[current_rows],
            outdated=[counted.ids[row] for row in outdated_rows.tolist()],
        )

    def _draft(self, counts: Counts) -> _Draft:
        """Judge counts without encoding. To save memory, keep only the probability of relevance."""
        lacking: set[str] = set()

        def kept_vectors(texts: Sequence[str]) -> Vectors:
            vectors, texts_without = self._vectors.peek(texts)
            lacking.update(texts_without)
            return vectors

        judgements = self._model.with_vectors(kept_vectors).judge(counts)
        relevance = judgements.probabilities[:, :1].copy()  # It is always the first output.
        if lacking:  # The model has asked for the texts as it sees them.
            counts = self._model.without_blocked_words(counts)
        return _Draft(replace(judgements, probabilities=relevance), _count_among(counts, lacking))

    def _finish(
        self, pages: Sequence[IndexedPage], rows: Rows, draft: _Draft, counts: Counts | None
    ) -> list[Verdict]:
        """Give the verdicts for some rows of a draft. Those that lack a vector need `counts`."""
        urls = [indexed.page.url for indexed in pages]
        verdicts = self._model.worded(urls, draft.judgements.take(rows))
        lacking = draft.lacking[rows]
        self._forecast.add(int(lacking.sum()), pages=len(pages))

        positions = np.flatnonzero(lacking).tolist()
        if positions:
            assert counts
            open_urls = [urls[position] for position in positions]
            final = self._model.verdicts(open_urls, counts.take(rows[positions]))
            for position, verdict in zip(positions, final, strict=True):
                verdicts[position] = verdict
        return verdicts


def _count_among(counts: Counts, texts: set[str]) -> NDArray[np.uint8]:
    """Count, for each page, how many of its own and its passages' openings are among the texts."""
    found = np.zeros(len(counts), np.intp)
    if texts:
        found += [opening in texts for opening in counts.openings]
    if texts and counts.passages:
        is_among = [opening in texts for opening in counts.passages.counts.openings]
        np.add.at(found, counts.passages.pages()[is_among], 1)
    return found.clip(max=np.iinfo(np.uint8).max).astype(np.uint8)
