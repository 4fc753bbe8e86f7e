"""The process for OCR: takes one pickled job from standard input, and writes pickled answers."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

import numpy as np
import pypdfium2 as pdfium

from pagesieve.indexer.extract.pdf.pdfium import read_content
from pagesieve.indexer.extract.pdf.reader import content_to_document
from pagesieve.indexer.extract.process_limits import limit_memory
from pagesieve.indexer.ocr.garbage import is_clear, is_mostly_garbage, real_text, sure_words
from pagesieve.indexer.ocr.merge import merge
from pagesieve.indexer.ocr.render import Picture, render
from pagesieve.indexer.ocr.skew import straightened
from pagesieve.indexer.ocr.specks import without_specks
from pagesieve.indexer.ocr.tesseract import MAX_SECONDS, Line, recognise
from pagesieve.indexer.ocr.worker import FAULTS_OF_A_PAGE, Answer, Install, Read, Ready
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.parent_process import end_with_parent
from pagesieve.store.programs.install import install_program
from pagesieve.store.programs.tesseract import Tesseract
from pagesieve.store.scans import ScannedLine, ScanText

MAX_MEMORY = 2 << 30
"""The bytes of data that this process may have, and so may Tesseract."""

# The crawl and its readers get the cores first.
_NICENESS = 10
_BLANK = Picture(np.full((100, 100), 255, dtype=np.uint8), pixels_a_point=1)


def main() -> None:
    # Whatever a library prints must not get among the answers.
    to_parent = sys.stdout.buffer
    sys.stdout = sys.stderr

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        job = pickle.load(sys.stdin.buffer)
        end_with_parent(_end_with_tesseract)

        answers = [_install(job.tesseract)] if isinstance(job, Install) else _read(job)
        for answer in answers:
            to_parent.write(pickle.dumps(answer))
            to_parent.flush()


def _end_with_tesseract() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)


def _install(tesseract: Tesseract) -> Answer:
    """Install Tesseract, and try it, so that a broken one does not pass for pages without text."""
    try:
        install_program(tesseract, quietly=True)
        recognise(tesseract, _BLANK)
    except PagesieveError as error:
        return error.message
    except (OSError, subprocess.CalledProcessError):
        return Message(
            "Tesseract does not run, so scans are not read."
            " Delete {folder} to have it installed again.",
            folder=tesseract.prefix,
        )
    return Ready()


def _read(job: Read) -> Iterator[Answer]:
    """Yield the lines of each page, and then the text of the whole document."""
    limit_memory(MAX_MEMORY)
    os.nice(_NICENESS)

    pages = dict(job.known_pages)
    with closing(pdfium.PdfDocument(job.body)) as pdf:
        for number in job.pages:
            _limit_time()
            pages[number] = _read_page(job.tesseract, pdf, number)
            yield pages[number]

    _limit_time()
    content = merge(read_content(job.body), pages)
    page = content_to_document(content, url="").page.prepared()
    yield ScanText(
        title=page.title,
        text=page.text,
        headings=page.headings,
        emphasis=page.emphasis,
        language=page.language,
        unreadable=page.unreadable,
    )


def _limit_time() -> None:
    """Have a signal end this process after so much more CPU time, even inside PDFium.

    By the clock, a busy machine would cost pages their text.
    """
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)


def _read_page(tesseract: Tesseract, pdf: pdfium.PdfDocument, number: int) -> list[ScannedLine]:
    """Read the text of a page. One that cannot be drawn or read has none."""
    try:
        lines = _best_reading(tesseract, render(pdf, number))
    except (pdfium.PdfiumError, MemoryError):
        return []
    except subprocess.CalledProcessError as error:
        if error.returncode < 0 and -error.returncode not in FAULTS_OF_A_PAGE:
            sys.exit(1)  # It was ended from outside, and the next run tries again.
        return []

    return [
        ScannedLine(" ".join(word.text for word in line.words), line.size)
        for line in real_text(lines)
    ]


def _best_reading(tesseract: Tesseract, picture: Picture) -> list[Line]:
    """Read a picture. If that goes badly, also try it without its specks, and turned."""
    picture = straightened(picture) or picture
    lines = recognise(tesseract, picture)

    cleaned = None if is_clear(lines) else without_specks(picture)
    if cleaned:
        lines = max(lines, recognise(tesseract, cleaned), key=_merit)

    # Tesseract also reads lines that run downwards, so one turn covers all four directions.
    if is_mostly_garbage(lines):
        turned = (cleaned or picture).upside_down()
        lines = max(lines, recognise(tesseract, turned), key=_merit)
    return lines


def _merit(lines: list[Line]) -> tuple[int, bool]:
    return sure_words(lines), bool(lines)


if __name__ == "__main__":
    main()
