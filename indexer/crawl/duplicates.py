"""Chooses which of several pages with the same text is indexed."""

import re
import zlib
from collections.abc import Collection, Iterable

from pagesieve.indexer.bytes_digest import bytes_digest
from pagesieve.indexer.crawl.counters import without_counters
from pagesieve.indexer.extract.sheets import SPREADSHEET_TYPES
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.row import CrawlRow

# Scans have no text, or only a scanner's stamp, which is far shorter than this.
_TELLING_CHARACTERS = 200
_END_OF_TITLE = re.compile(rb"</title>", re.IGNORECASE)
_HEAD_BYTES = 16 << 10


def file_digest(page: Page, body: bytes) -> str:
    """Return a digest of a file whose text does not tell it from others, else ""."""
    is_telling = page.type == "html" or len(page.text_without_breaks) >= _TELLING_CHARACTERS
    if is_telling and page.type not in SPREADSHEET_TYPES:
        return ""
    return bytes_digest(body)


def text_digest(page: Page, file_digest: str) -> str:
    """Return a digest of what a page says, whatever its title and its visitor counter."""
    content = f"{page.type} {file_digest} {without_counters(page.text_without_breaks)}"
    return bytes_digest(content.encode())


def markup_digest(body: bytes) -> str:
    """Return a checksum of all that follows a page's <title>, or "" if it has none."""
    end_of_title = _END_OF_TITLE.search(body, 0, _HEAD_BYTES)
    if not end_of_title:
        return ""
    return f"{zlib.crc32(body[end_of_title.end() :]):x}"


def content_key(row: CrawlRow) -> tuple[str, str, str]:
    """Return what is equal for duplicates."""
    return row.site, row.own_digest, row.file_digest


def rank(row: CrawlRow) -> tuple[bool, bool, int, str]:
    """Order duplicates: the canonical URL first, then the shortest and smallest."""
    names_another = row.canonical not in ("", row.url)
    names_itself = row.canonical == row.url
    return names_another, not names_itself, len(row.url), row.url


def find_duplicates(
    rows: Iterable[CrawlRow], leaving: Collection[str]
) -> list[tuple[CrawlRow, CrawlRow]]:
    """Pair each duplicate with the original: the first by `rank` that still answers."""
    originals: dict[tuple[str, str, str], CrawlRow] = {}
    pairs = []
    for row in sorted(rows, key=lambda row: (row.url in leaving, rank(row))):
        original = originals.setdefault(content_key(row), row)
        if original is not row:
            pairs.append((row, original))
    return pairs
