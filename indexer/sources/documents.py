"""Turns the documents among a source's items into pages, in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import chain

from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.file_names import with_served_title
from pagesieve.indexer.extract.formats import needs_own_process, read_document
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.indexer.sources.entries import BadEntry, Entry, Item, Unread
from pagesieve.store.crawl.row import NOT_FOUND
from pagesieve.store.labels.labels import NO_LABEL

# How far the workers may get ahead of the caller, which bounds the memory that is in use.
_MAX_ITEMS_AHEAD = 256
_MAX_BYTES_AHEAD = 64 << 20


@dataclass(frozen=True, slots=True)
class _Submitted:
    """A document that a worker has been given."""

    unread: Unread
    future: Future[Document]


class _Queue:
    """The items that wait for their turn, oldest first."""

    def __init__(self) -> None:
        self._items: deque[Entry | BadEntry | _Submitted] = deque()
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._items)

    def is_full(self) -> bool:
        """Tell whether the oldest item must go. A single one may be of any size."""
        if len(self) > _MAX_ITEMS_AHEAD:
            return True
        return self._bytes > _MAX_BYTES_AHEAD and len(self) > 1

    def add(self, item: Entry | BadEntry | _Submitted) -> None:
        self._items.append(item)
        self._bytes += _size(item)

    def pop_oldest(self, scans: ScanReader | None) -> Entry | BadEntry:
        """Take the oldest item. If it is a document, wait until it has been read."""
        item = self._items.popleft()
        self._bytes -= _size(item)
        if isinstance(item, _Submitted):
            return _to_entry(item.unread, item.future.result, scans)
        return item


def read_all(
    items: Iterable[Item], scans: ScanReader | None = None
) -> Generator[Entry | BadEntry, None, None]:
    """Have workers read the documents, within their limits on time and memory.

    The workers start with the first document, so a source that has none needs none. With `scans`,
    scanned pages are read too.
    """
    items = iter(items)
    for item in items:
        if isinstance(item, Unread):
            remaining = chain([item], items)
            yield from _read_in_workers(remaining, scans)
        else:
            yield item


def read_here(unread: Unread, scans: ScanReader | None = None) -> Entry | BadEntry:
    """Read a single document, and save the start of a worker where that is safe."""
    if needs_own_process(unread.body):
        (entry,) = _read_in_workers(iter([unread]), scans)
        return entry

    def read() -> Document:
        document = read_document(unread.body, unread.url, unread.content_type, unread.file_name)
        return replace(document, page=document.page.prepared())

    return _to_entry(unread, read, scans)


def _read_in_workers(items: Iterator[Item], scans: ScanReader | None) -> Iterator[Entry | BadEntry]:
    from pagesieve.indexer.extract.reader_pool import Readers

    queue = _Queue()
    with Readers() as readers:
        for item in items:
            if isinstance(item, Unread):
                future = readers.submit(item.body, item.url, item.content_type, item.file_name)
                queue.add(_Submitted(item, future))
            else:
                queue.add(item)

            while queue.is_full():
                yield queue.pop_oldest(scans)

        while queue:
            yield queue.pop_oldest(scans)


def _size(item: Entry | BadEntry | _Submitted) -> int:
    if isinstance(item, _Submitted):
        return len(item.unread.body)
    if isinstance(item, Entry):
        return len(item.page.text)
    return 0


def _to_entry(
    unread: Unread, read: Callable[[], Document], scans: ScanReader | None
) -> Entry | BadEntry:
    """Call `read`, and make an entry of the document or of the reason for skipping it."""
    try:
        document = read()
    except Skipped as skipped:
        return unread.refused(str(skipped))

    if unread.archived and document.redirect:
        return BadEntry(unread.place, "redirect", expected=True)
    if unread.archived and document.noindex:
        return BadEntry(unread.place, "noindex", expected=True)
    if unread.archived and document.is_not_found:
        return BadEntry(unread.place, NOT_FOUND, expected=True)

    if scans and document.scanned_pages:
        document = scans.read(unread.body, document)
    document = with_served_title(document, unread.disposition)

    page = replace(document.page, site=unread.site)
    return Entry(page, NO_LABEL)
