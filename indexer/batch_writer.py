"""Judges and writes batch after batch of pages, so that Python and Solr work at the same time.

The background thread does little but wait for Solr. Beside a busy thread, each row that it wrote to
the database would have to wait for Python's lock.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

from pagesieve.indexer.writer import PageWrite, WriteResult, judge_pages
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.terms import NO_TERMS, PageTerms, page_terms
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class _Sending:
    """A batch that is on its way to Solr."""

    urls: set[str]
    result: Future[WriteResult]
    on_written: Callable[[WriteResult], None]


class BatchWriter:
    """Writes batches in order. Leaving its `with` block waits for the last one."""

    def __init__(self, workspace: Workspace, index: Index, model: Model) -> None:
        self._workspace = workspace
        self._index = index
        self._model = model
        self._background = ThreadPoolExecutor(1)
        self._sending: _Sending | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._background:
            self.wait()

    def write(
        self,
        pages: Sequence[Page],
        on_written: Callable[[WriteResult], None],
        known_terms: Mapping[str, PageTerms] = NO_TERMS,
    ) -> None:
        """Judge prepared pages and start to write them. `known_terms` need not be made again.

        Once Solr holds them, a later call on this writer passes the result to `on_written`.
        """
        if not pages:
            return
        judged = judge_pages(self._model, pages)

        urls = {page.url for page in pages}
        if self._sending and not urls.isdisjoint(self._sending.urls):
            self.wait()  # What these pages need depends on what that batch leaves in Solr.
        write = PageWrite(self._workspace, self._index, self._model.id, judged)

        terms = {}
        if self._index.has_search_fields:
            for page in write.changed_pages():
                terms[page.url] = known_terms.get(page.url) or page_terms(page)

        self.wait()
        self._sending = _Sending(urls, self._background.submit(write.send, terms), on_written)

    def wait(self) -> None:
        """Wait until Solr holds all batches so far. Raise if the last one has failed."""
        sending = self._sending
        self._sending = None
        if sending:
            sending.on_written(sending.result.result())
