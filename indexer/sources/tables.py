"""Reads CSV and TSV, as people and spreadsheets save them: one page a row."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from pagesieve.indexer.extract.text import decode_text
from pagesieve.indexer.sources.entries import TOO_LARGE, BadEntry, Entry, Unfit
from pagesieve.indexer.sources.keys import CONTENT_KEYS, KEYS, to_entry

MAX_TABLE = 512 << 20
"""A table is decoded whole, since only all of its bytes tell its encoding."""
NO_HEADER = "no header row"

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LINES_TO_HEADER = 50
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
# How R, pandas, databases and spreadsheets write a missing value.
_MISSING = frozenset({"", "-", "na", "n/a", "nan", "null", "\\n", "#n/a", "#nv"})


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    separator: str
    names: list[str]

    @property
    def keys(self) -> list[str]:
        return [name for name in self.names if name in KEYS]


def starts_like_table(start: bytes) -> bool:
    header = _find_header(decode_text(start))
    return header is not None and "url" in header.keys


def read_table(file: io.BufferedIOBase, name: str, need_url: bool) -> Iterator[Entry | BadEntry]:
    text = _text(file)
    if not text or text.isspace():
        return
    header = _checked(_find_header(text), need_url)
    csv.field_size_limit(MAX_TABLE)
    lines = islice(_lines(text), header.line, None)
    # Without `strict`, one stray quote would silently swallow the rows after it.
    rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        place = f"{name} line {header.line + rows.line_num + 1}"
        try:
            if (row := next(rows, None)) is None:
                return
            if any(map(str.strip, row)) and _names(row) != header.names:
                yield to_entry(_fields(header, row), need_url)
        except csv.Error:
            yield BadEntry(place, "a stray quote", 'put the cell in quotes, and write a quote inside it as ""')
        except Unfit as unfit:
            yield BadEntry(place, *unfit.args)


def _text(file: io.BufferedIOBase) -> str:
    body = file.read(MAX_TABLE + 1)
    if len(body) > MAX_TABLE:
        raise Unfit(TOO_LARGE, f"the limit for CSV is {MAX_TABLE >> 20} MiB; split it, or use JSON Lines")
    return decode_text(body)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _names(row: list[str]) -> list[str]:
    return [cell[:100].strip().lstrip("#\ufeff ").lower() for cell in row]


def _find_header(text: str) -> _Header | None:
    """The line and separator that give the most known columns. That passes over titles, and Excel's `sep=` line."""
    named = re.match(r'"?sep=([^\w"\r\n])', text, re.IGNORECASE)
    separators = named[1] if named else _NO_SEPARATOR + _SEPARATORS
    headers = []
    for number, line in enumerate(islice(_lines(text), _LINES_TO_HEADER), 1):
        for separator in separators:
            with suppress(csv.Error, ValueError):
                row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
                headers.append(_Header(number, separator, _names(row)))
    with_content = (header for header in headers if CONTENT_KEYS.intersection(header.keys))
    return max(with_content, key=lambda header: len(set(header.keys)), default=None)


def _checked(header: _Header | None, need_url: bool) -> _Header:
    if header is None or (need_url and "url" not in header.keys):
        raise Unfit(NO_HEADER, "name the columns url, and html or title and text, with , ; | or a tab between them")
    if twice := next((key for key in header.keys if header.keys.count(key) > 1), None):
        raise Unfit("an unclear header row", f"line {header.line} has two columns named {twice}; rename one")
    return header


def _fields(header: _Header, row: list[str]) -> dict[str, str]:
    if any(map(str.strip, row[len(header.names) :])):
        raise Unfit("more cells than columns", f"put a cell that holds {header.separator!r} in quotes")
    cells = ((name, cell.strip()) for name, cell in zip(header.names, row, strict=False))
    return {name: cell for name, cell in cells if name in CONTENT_KEYS or cell.lower() not in _MISSING}
