"""Reads an HTML page."""

from codecs import BOM_UTF8
from dataclasses import replace
from datetime import datetime

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from pagesieve.indexer.extract.dates import parse_date
from pagesieve.indexer.extract.document import Document
from pagesieve.indexer.extract.html.addresses import with_encoded_query
from pagesieve.indexer.extract.html.dateline import date_in_words
from pagesieve.indexer.extract.html.file_links import link_texts
from pagesieve.indexer.extract.html.headline import headline_text
from pagesieve.indexer.extract.html.main_text import has_links_only, main_lines
from pagesieve.indexer.extract.html.not_found import is_not_found
from pagesieve.indexer.extract.html.outline import Line
from pagesieve.indexer.extract.html.parser import ParsedHtml, parse
from pagesieve.indexer.extract.html.shell import is_shell, without_placeholders
from pagesieve.plugin.page import LINKS_ONLY, Page

# With so many characters, a page is worth having although it has a meta refresh. Many refresh only
# for visitors without JavaScript.
STUB_CHARACTERS = 500


def read_html(body: bytes | str, url: str, content_type: str = "") -> Document:
    """Read the main text, links and robots rules of a page.

    `content_type` is the HTTP header. Raises only Skipped.
    """
    markup, encoding = _as_utf8(body, url, content_type)
    parsed = parse(markup)
    metadata = parsed.metadata
    lines = main_lines(parsed.boxes, parsed.lines, parsed.excluded)
    lines = without_placeholders(lines)
    page = _page(url, parsed, lines)

    redirect = metadata.refresh if len(page.text) < STUB_CHARACTERS else ""
    # A page that keeps its text from search engines is not waiting for a script.
    shell = not redirect and not parsed.excluded and is_shell(markup, lines)
    if shell:
        page = replace(page, unreadable="no text")

    document = Document(
        page,
        links=metadata.all_links(),
        base=metadata.base or "",
        canonical=metadata.canonical,
        noindex="noindex" in metadata.robots,
        nofollow="nofollow" in metadata.robots,
        redirect=redirect,
        feeds=tuple(metadata.feeds),
        link_texts=link_texts(metadata.file_links),
        is_shell=shell,
        is_not_found=is_not_found(page.title, lines),
    )
    if encoding.startswith("utf"):  # A page in UTF-16 sends its queries in UTF-8 too.
        return document
    return _with_encoded_queries(document, encoding)


def _as_utf8(body: bytes | str, url: str, content_type: str) -> tuple[bytes, str]:
    """Decode a page as a browser would. Return it as valid UTF-8, and the encoding that it had."""
    if isinstance(body, str):
        return body.encode(errors="replace"), "utf-8"

    encoding, markup = html_to_unicode(content_type, body, url=url)
    if encoding == "utf-8" and body.isascii() and not _declares_encoding(body, content_type):
        return body, "cp1252"  # A browser's default, in which it sends a query's "&auml;".
    if encoding == "utf-8" and "\ufffd" not in markup:
        # It is valid already, which spares encoding it.
        return body.removeprefix(BOM_UTF8), encoding
    return markup.encode(), encoding


def _declares_encoding(body: bytes, content_type: str) -> bool:
    return bool(http_content_type_encoding(content_type) or html_body_declared_encoding(body))


def _page(url: str, parsed: ParsedHtml, lines: list[Line]) -> Page:
    """Make a page of the main text's lines."""
    headings: list[str] = []
    emphasis: list[str] = []
    for line in lines:
        if line.is_heading:
            headings.append(line.text)
        emphasis += line.emphasis

    metadata = parsed.metadata
    return Page(
        url=url,
        title=metadata.title() or headline_text(parsed.boxes, lines),
        text="\n".join([line.text for line in lines]),
        headings="\n".join(headings),
        emphasis="\n".join(emphasis),
        date=metadata.date() or _shown_date(parsed, lines),
        unreadable=LINKS_ONLY if metadata.links and has_links_only(lines) else "",
        description=metadata.description(),
    )


def _shown_date(parsed: ParsedHtml, lines: list[Line]) -> datetime | None:
    """Find the date that a page states in words, or else in its main text's only time element."""
    # Several times are the dates of events or of other pages.
    times = {time for line in lines for time in line.times}
    only_time = parse_date(times.pop()) if len(times) == 1 else None

    in_words = date_in_words(parsed.boxes, parsed.lines, lines)
    if only_time and in_words and only_time.date() == in_words.date():
        return only_time  # It may have the time of day too.
    return in_words or only_time


def _with_encoded_queries(document: Document, encoding: str) -> Document:
    """Spell all of a document's addresses as a browser requests them from such a page."""

    def encoded(address: str) -> str:
        return with_encoded_query(address, encoding)

    return replace(
        document,
        links=tuple(dict.fromkeys(map(encoded, document.links))),
        base=encoded(document.base),
        canonical=encoded(document.canonical),
        redirect=encoded(document.redirect),
        feeds=tuple(map(encoded, document.feeds)),
        link_texts={encoded(address): text for address, text in document.link_texts.items()},
    )
