"""Measures OCR on real PDFs that are turned into scans: words found, CPU time and memory.

    python benchmarks/ocr.py DATA [--pages 2]

DATA holds formats/pdf/*.pdf. Each kind of scan is read by a process of its own.
"""

import argparse
import io
import resource
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from pagesieve.indexer.extract.pdf.reader import read_pdf
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.plugin.text.words import count_words
from pagesieve.store.workspace import Workspace

FIRST_PAGE = 4  # The settings were chosen on the pages before, and on the longest PDF.
MAX_SKEW = 2  # Degrees.
NOISE = 8  # Of 255.
BLUR_INCHES = 1 / 500
BLACK_BELOW = 170
SPECKS = 0.001  # Of the pixels of a bilevel scan.
JPEG_QUALITY = 60


@dataclass(frozen=True, slots=True)
class Scanner:
    dpi: int
    is_bilevel: bool

    def __str__(self) -> str:
        return f"{self.dpi} dpi, {'bilevel' if self.is_bilevel else 'JPEG'}"

    def scan(self, body: bytes) -> bytes:
        chance = np.random.default_rng(0)
        first, *others = (self._picture(page, chance) for page in pdfium.PdfDocument(body))
        file = io.BytesIO()
        options = {} if self.is_bilevel else {"quality": JPEG_QUALITY}
        first.save(file, "PDF", resolution=self.dpi, save_all=True, append_images=others, **options)
        return file.getvalue()

    def _picture(self, page: pdfium.PdfPage, chance: np.random.Generator) -> Image.Image:
        picture = page.render(self.dpi / 72, grayscale=True).to_pil().convert("L")
        skew = chance.uniform(-MAX_SKEW, MAX_SKEW)
        picture = picture.rotate(skew, Image.Resampling.BILINEAR, fillcolor=255)
        picture = picture.filter(ImageFilter.GaussianBlur(self.dpi * BLUR_INCHES))

        pixels = np.asarray(picture) + chance.normal(0, NOISE, picture.size[::-1])
        if self.is_bilevel:
            return Image.fromarray((pixels >= BLACK_BELOW) & (chance.random(pixels.shape) > SPECKS))
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def excerpt(path: Path, pages: int) -> bytes:
    original = pdfium.PdfDocument(path)
    copy = pdfium.PdfDocument.new()
    copy.import_pages(original, list(range(FIRST_PAGE, FIRST_PAGE + pages)))
    file = io.BytesIO()
    copy.save(file)
    return file.getvalue()


def read_scans(scans: list[bytes]) -> tuple[list[str], float, float]:
    """Return the texts, the CPU seconds, and the megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder, ScanReader(Workspace(folder)) as reader:
        texts = [reader.read(body, read_pdf(body, "")).page.text for body in scans]
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return texts, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(name: str, originals: list[bytes], scanner: Scanner) -> None:
    """Print a row of the table."""
    scans = [scanner.scan(body) for body in originals]
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        texts, seconds, megabytes = process.submit(read_scans, scans).result()

    known: list[Counter[str]] = [
        count_words(read_pdf(body, "").page.prepared().text) for body in originals
    ]
    read = [count_words(text) for text in texts]
    common = [(ours & theirs).total() for ours, theirs in zip(read, known, strict=True)]
    found = sum(common) / sum(words.total() for words in known)
    worst = min(count / words.total() for count, words in zip(common, known, strict=True))
    right = sum(common) / sum(words.total() for words in read)

    pages = sum(len(pdfium.PdfDocument(body)) for body in originals)
    print(
        f"| {name} | {pages} | {found:.1%} | {worst:.1%} | {right:.1%}"
        f" | {seconds / pages:.1f} | {megabytes:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=2, help="of each PDF")
    arguments = parser.parse_args()
    paths = sorted(arguments.data.glob("formats/pdf/*.pdf"))

    print("| scans | pages | words found | in the worst file | words right | s a page | MB |")
    print("|---|---|---|---|---|---|---|")
    originals = [excerpt(path, arguments.pages) for path in paths]
    for dpi in (300, 200):
        for is_bilevel in (False, True):
            scanner = Scanner(dpi, is_bilevel)
            measure(str(scanner), originals, scanner)

    longest = max(paths, key=lambda path: len(pdfium.PdfDocument(path)))
    usual = Scanner(300, is_bilevel=False)
    measure("one usual scan", [excerpt(longest, arguments.pages)], usual)
    measure("one ten times as long", [excerpt(longest, 10 * arguments.pages)], usual)


if __name__ == "__main__":
    main()
