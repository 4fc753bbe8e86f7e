"""Reads the scans of one run, one at a time and within the run's budget."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Self

import msgspec

from pagesieve.indexer.bytes_digest import bytes_digest
from pagesieve.indexer.extract.dates import date_in_text
from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.skip_reasons import WAITS
from pagesieve.indexer.extract.version import EXTRACTOR_VERSION
from pagesieve.indexer.ocr.spool import Spool, Spooled
from pagesieve.indexer.ocr.worker import Answer, Crashed, Install, Read, Ready, Worker
from pagesieve.plugin.messages import Message
from pagesieve.plugin.user_cache import user_cache
from pagesieve.store.programs.tesseract import Tesseract
from pagesieve.store.progress import Notice, Progress
from pagesieve.store.scans import KeptScans, ScanSources, ScanText
from pagesieve.store.workspace import Workspace

MAX_PAGES = 1000
"""The scanned pages of one document that are read."""


class ScanWaits(Skipped):
    """A scan that this run does not read. A later one may."""


class ScanReader:
    """Gives documents the text of their scanned pages. Any thread may call it.

    A document comes back with its other fields as they were, and with no `scanned_pages`. A title
    that OCR has found may be a letterhead, so `is_untitled` stays, too. Nothing is started or
    installed before a page has to be read. A `digest` is the `bytes_digest` of the file.
    """

    def __init__(
        self, workspace: Workspace, *, keep_new: bool = True, shows_progress: bool = False
    ) -> None:
        """With `keep_new` False, the workspace stays as it is. Notices are shown in any case."""
        self._kept = KeptScans(workspace.database, keep_new)
        self._sources = ScanSources(workspace.database, workspace.index_name)
        self._progress = workspace.progress
        self._shows_progress = shows_progress
        self._pages_read = 0
        self._tesseract = Tesseract(user_cache())
        self._seconds_left = workspace.settings.crawl.ocr_minutes * 60
        self.is_on = self._seconds_left > 0

        self._has_tesseract: bool | None = None
        """None until it has been tried."""
        self._has_told_time_is_up = False
        self._spool = Spool()
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        """Guards the two below."""
        self._worker: Worker | None = None
        self._is_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.shutdown()

    def stop(self) -> None:
        """End all work at once. The scans that are not done raise ScanWaits."""
        with self._lock:
            self._is_stopped = True
            if self._worker:
                self._worker.kill()

    def kept(self, digest: str, document: Document) -> Document | None:
        """Return the document with its text, if the same bytes have been read before."""
        text = self._kept.text(digest, EXTRACTOR_VERSION)
        if text is None:
            return None
        self._note_source(digest, document)
        return _with_text(document, text)

    def submit(self, digest: str, body: bytes, document: Document) -> Future[Document]:
        """Have a document's scanned pages read. The future raises ScanWaits."""
        self._note_source(digest, document)
        spooled = None if self._is_stopped else self._spool.add(body)
        if spooled is None:
            refused = Future[Document]()
            refused.set_exception(ScanWaits(WAITS))
            return refused

        future = self._thread.submit(self._read, digest, spooled, document)
        future.add_done_callback(lambda _: self._spool.release())
        return future

    def read(self, body: bytes, document: Document) -> Document:
        """Wait for a document's text. If this run does not read it, return it as `meanwhile`."""
        try:
            return self.submit(bytes_digest(body), body, document).result()
        except ScanWaits:
            return self.meanwhile(document)

    def meanwhile(self, document: Document) -> Document:
        """Return what to index for a scan that waits. If it has no text, it says why."""
        if document.page.unreadable:
            return replace(document, page=replace(document.page, unreadable=WAITS))
        return document

    def _note_source(self, digest: str, document: Document) -> None:
        if self._kept.keep_new:
            self._sources.note(document.page.url, digest)

    def _read(self, digest: str, spooled: Spooled, document: Document) -> Document:
        text = self._kept.text(digest, EXTRACTOR_VERSION)  # A copy may have been before it in line.
        if text is None:
            text = self._read_text(digest, spooled, document.scanned_pages[:MAX_PAGES])
            if text is None:
                self._tell_if_time_is_up()
                raise ScanWaits(WAITS)
            self._kept.keep_text(digest, EXTRACTOR_VERSION, text)
        return _with_text(document, text)

    def _read_text(self, digest: str, spooled: Spooled, pages: tuple[int, ...]) -> ScanText | None:
        """Read the pages that are not kept, and make the whole text. None if the run may not."""
        known = self._kept.pages(digest)
        while not self._is_stopped:
            missing = [page for page in pages if page not in known]
            if missing and not self._may_read():
                return None

            job = Read(self._tesseract, self._spool.read(spooled), missing, dict(known))
            with self._start(job) as worker:
                for page in missing:
                    answer = self._timed_answer(worker)
                    if not isinstance(answer, list | Crashed):
                        return None

                    known[page] = answer if isinstance(answer, list) else []
                    self._kept.keep_page(digest, page, known[page])
                    if isinstance(answer, Crashed):
                        break  # That page has no text, and a new worker reads the others.
                else:
                    text = worker.answer()
                    return text if isinstance(text, ScanText) else None
        return None

    def _timed_answer(self, worker: Worker) -> Answer:
        """Wait for a page, at the cost of the budget. None if that is used up already."""
        if self._seconds_left <= 0:
            return None
        began = time.monotonic()
        answer = worker.answer()
        self._seconds_left -= time.monotonic() - began

        self._pages_read += 1
        if self._shows_progress:
            self._progress(Progress("Reading scanned pages", self._pages_read))
        return answer

    def _tell_if_time_is_up(self) -> None:
        if self.is_on and self._seconds_left <= 0 and not self._has_told_time_is_up:
            self._has_told_time_is_up = True
            notice = Message(
                "The time for OCR is used up, so some scans are not read in this run."
                " The setting ocr_minutes gives more."
            )
            self._progress(Notice(str(notice)))

    def _may_read(self) -> bool:
        """Tell whether there is time left, and a Tesseract. It is installed or tried once a run."""
        if self._seconds_left <= 0:
            return False
        if self._has_tesseract is None:
            self._has_tesseract = self._install()
        return self._has_tesseract

    def _install(self) -> bool:
        if not self._tesseract.is_complete:
            notice = Message(
                "Installing Tesseract into {cache}, to read scans (once, about 220 MB).",
                cache=self._tesseract.cache,
            )
            self._progress(Notice(str(notice)))

        with self._start(Install(self._tesseract)) as worker:
            answer = worker.answer()
        if isinstance(answer, Message):
            self._progress(Notice(str(answer)))
        return isinstance(answer, Ready)

    @contextmanager
    def _start(self, job: Install | Read) -> Iterator[Worker]:
        """Give a job to a new process, which `stop` can end."""
        with closing(Worker()) as worker:
            with self._lock:
                self._worker = worker
                if self._is_stopped:
                    worker.kill()
            worker.send(job)
            yield worker


def _with_text(document: Document, text: ScanText) -> Document:
    date = document.page.date or date_in_text(text.text)
    page = replace(document.page, date=date, **msgspec.structs.asdict(text))
    return replace(document, page=page, scanned_pages=())
