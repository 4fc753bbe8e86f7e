"""The JSON Lines format that `import` and `classify` read and `export` writes."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast

import msgspec

from pagesieve.indexer.dates import read_date
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html import read_html
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.words import normalise
from pagesieve.store.labels import ASPECTS, Label
from pagesieve.store.solr.fields import Held
from pagesieve.store.topics import topic_id
from pagesieve.store.urls import BadUrl, host_of, page_id

MAX_LINE = 64 << 20
_ANSWERS = {
    **dict.fromkeys(("true", "yes", "ja", "wahr", "1"), True),
    **dict.fromkeys(("false", "no", "nein", "falsch", "0"), False),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A prepared page, and its label with topics as they were written."""

    page: Page
    label: Label


@dataclass(frozen=True, slots=True)
class BadEntry:
    place: str
    reason: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}{f' ({self.detail})' if self.detail else ''}"


class _Line(msgspec.Struct):
    url: str = ""
    html: str | None = None
    title: str | int | float | None = None
    text: str | None = None
    headings: str = ""
    emphasis: str = ""
    site: str = ""
    language: str | None = None
    type: str = "html"
    date: str = ""
    unreadable: str = ""
    relevant: bool | int | str | None = None
    topics: list[str] | str | None = None
    pinned: bool | int | str | list[str] = False


class _Unfit(Exception):
    """Its arguments are a reason, and perhaps a detail."""


def open_file(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise PagesieveError(f"{path}: {error.strerror}.") from None


@contextmanager
def open_input(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """A file or, for "-", standard input, unpacked if it is gzip."""
    with ExitStack() as stack:
        try:
            file = cast(
                io.BufferedReader, sys.stdin.buffer if str(path) == "-" else stack.enter_context(open_file(path))
            )
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise PagesieveError(f"{path} is cut short or damaged, and cannot be unpacked to its end.") from None


def read_entries(file: io.BufferedIOBase, name: str, need_url: bool = True) -> Iterator[Entry | BadEntry]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), b""), 1):
        if len(line) > MAX_LINE:
            raise PagesieveError(f"{name} line {number} is longer than {MAX_LINE >> 20} MiB, the limit for one page.")
        if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise PagesieveError(f"{name} is UTF-16 text, and JSON Lines must be UTF-8. Save it as UTF-8.")
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        if number == 1 and line.startswith(b"["):
            raise PagesieveError(f"{name} is a JSON array. Write one object a line, as `jq -c '.[]'` does.")
        if line:
            try:
                yield to_entry(_decode(line), need_url)
            except (_Unfit, Skipped) as unfit:
                yield BadEntry(f"{name} line {number}", *unfit.args)


def _decode(line: bytes) -> dict[str, Any]:
    try:
        # Unlike the quicker parsers, this one takes half a surrogate pair, and pandas' NaN for null.
        fields = json.loads(line.decode(), parse_constant=lambda _: None)
    except UnicodeDecodeError:
        raise _Unfit("not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise _Unfit("not valid JSON", "each line must be one whole object") from None
    if not isinstance(fields, dict):
        raise _Unfit("not a JSON object", "each line must be one page")
    return fields


def to_entry(fields: dict[str, Any], need_url: bool = True) -> Entry:
    try:
        line = msgspec.convert({k.strip().lower(): v for k, v in fields.items() if v is not None}, _Line)
        url = page_id(line.url) if line.url or need_url else ""
    except msgspec.ValidationError as error:
        raise _Unfit("a value of the wrong type", str(error).replace("`$.", "`")) from None
    except BadUrl:
        raise _Unfit("no usable url", repr(line.url[:100]) if line.url else "") from None
    if line.html is None and line.title is None and line.text is None:
        raise _Unfit("no html, title or text")
    title = "" if line.title is None else str(line.title)
    if line.html:
        page = read_html(line.html, url).page
    else:
        page = Page(url, title, line.text or "", line.headings, line.emphasis, unreadable=_short(line.unreadable))
    page = replace(
        page,
        title=title or page.title,
        site=_short(line.site) or (url and host_of(url)),
        language=None if line.language is None else _language(line.language),
        type=_short(line.type).lower() or "html",
        date=_date(line.date) or page.date,
    )
    return Entry(page.prepared(), _label(line))


def _short(text: str) -> str:
    return " ".join(normalise(text[:255]).split())


def _language(text: str) -> str | None:
    """ "de-DE" is "de". A language that is spelt out is left to detection."""
    code = re.split("[-_]", text.strip().lower())[0]
    return code if re.fullmatch("([a-z]{2})?", code) else None


def _date(text: str) -> datetime | None:
    if not (text := text.strip()):
        return None
    try:
        return read_date(text)
    except (ValueError, OverflowError):
        raise _Unfit("an unclear date", f"write {text[:40]!r} like 2024-12-31") from None


def _answer(key: str, value: object) -> bool | None:
    if value is None or not (text := str(value).strip().lower()):
        return None
    if text not in _ANSWERS:
        raise _Unfit("a value of the wrong type", f"`{key}` must be true, false or null")
    return _ANSWERS[text]


def _label(line: _Line) -> Label:
    written = (re.split("[,;|]", line.topics) if line.topics else None) if isinstance(line.topics, str) else line.topics
    topics = None if written is None else tuple(_short(topic) for topic in written if topic.strip())
    try:
        list(map(topic_id, topics or ()))
    except PagesieveError as error:
        raise _Unfit("an unusable topic", str(error)) from None
    pinned = line.pinned if isinstance(line.pinned, list) else ASPECTS if _answer("pinned", line.pinned) else ()
    return Label(_answer("relevant", line.relevant), topics, tuple(pinned))


def to_line(held: Held, label: Label) -> dict[str, Any]:
    """The verdict is nested, where import ignores it, so that it never turns into a label."""
    page, decision = held.page, held.decision
    judged = sum(value is not None for value in (label.relevant, label.topics))
    return {
        "url": page.url,
        "site": page.site,
        "title": page.title,
        "text": page.text,
        "headings": page.headings,
        "emphasis": page.emphasis,
        "language": page.language,
        "type": page.type,
        "date": page.date and page.date.isoformat(),
        "unreadable": page.unreadable or None,
        "relevant": label.relevant,
        "topics": None if label.topics is None else list(label.topics),
        "pinned": list(label.pinned) if 0 < len(label.pinned) < judged else bool(label.pinned),
        "verdict": {
            "relevance": decision.relevance,
            "relevant": decision.relevant,
            "topics": list(decision.topics),
            "unclassified": decision.unclassified,
        },
    }
