"""Reads a sitemap: an XML URL set or index, an RSS, RDF or Atom feed, or plain text."""

import html
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import read_bom

from pagesieve.indexer.extract.document import Skipped

MAX_BYTES = 50 << 20
"""The limit of sitemaps.org, unpacked."""
MAX_URLS = 500_000
"""Ten times the limit of sitemaps.org, which real sites overstep."""

_TOO_LARGE = "sitemap too large"
_CHUNK_BYTES = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_FORMAT = 16 + zlib.MAX_WBITS

# Every ampersand that starts none of XML's own references is taken as text. That mends the
# unescaped queries of real sitemaps, and leaves no entity to expand.
_CDATA_OR_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_URL_ON_A_LINE = re.compile(rb"(?:^|(?<=[\r\n]))[ \t]*(https?://[^\r\n]+)", re.IGNORECASE)
_END_OF_NAMESPACE = re.compile("[}:]")

# The root element of a feed or a sitemap, after whatever XML allows before it.
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>(?>\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE rss[^>]*+>)*)"
    rb"<(?:\w+:)?(?:(?:rss|feed|urlset|sitemapindex)[\s>]|RDF[^>]*?(?:purl\.org/rss|/rdf/simple))",
    re.DOTALL,
)
_ROOT_BYTES = 4096

# The paths of the elements that stand for one page or sitemap.
_ENTRIES = (
    ["urlset", "url"],
    ["urlset", "sitemap"],
    ["sitemapindex", "sitemap"],
    ["sitemapindex", "url"],
    ["rss", "channel", "item"],
    ["rdf", "item"],
    ["feed", "entry"],
)
# The elements with the date of a feed's entry, best first. "date" is that of Dublin Core.
_FEED_DATES = ("pubdate", "published", "issued", "date", "updated")
_FIELDS = frozenset({"loc", "lastmod", "link", "guid", "title", *_FEED_DATES})
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
# A title is cut off here, and a longer xml:base is ignored, as every address would get a copy.
_LONGEST_TEXT = 500


@dataclass(frozen=True, slots=True)
class Sitemap:
    """The addresses in a sitemap, and what it says about them: as written, and stripped."""

    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    modified: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By address, a sitemap's lastmod."""
    published: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By address, the date of a feed's entry."""
    titles: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By address, the title of a feed's entry."""


def is_feed_or_sitemap(body: bytes) -> bool:
    """Tell a feed or an XML sitemap by its first bytes, as servers give them any type."""
    return _ROOT.match(body, 0, _ROOT_BYTES) is not None


def read_sitemap(body: bytes) -> Sitemap:
    """Read a sitemap of any kind, gzipped or not, or raise Skipped if it passes a limit.

    What is no sitemap is an empty one, and a damaged one gives the addresses before the damage.
    """
    # Servers pack a .gz file once more, and then do not always say so.
    body = _gunzip(_gunzip(body))
    if len(body) > MAX_BYTES:
        raise Skipped(_TOO_LARGE)

    encoding, bom = read_bom(body)
    if encoding and bom:
        text = body[len(bom) :].decode(encoding, "replace")
        body = text.encode()

    body = body.lstrip()
    if body.startswith(b"<"):
        return _read_xml(body, encoding="utf-8" if encoding else None)
    return _read_text(body)


def _gunzip(body: bytes) -> bytes:
    """Unpack all members of a gzip file, as far as they are whole. Other bytes stay as they are."""
    if not body.startswith(_GZIP_MAGIC):
        return body

    unpacked = bytearray()
    member = zlib.decompressobj(_GZIP_FORMAT)
    for offset in range(0, len(body), _CHUNK_BYTES):
        chunk = body[offset : offset + _CHUNK_BYTES]
        while chunk:
            if member.eof:
                member = zlib.decompressobj(_GZIP_FORMAT)

            room = MAX_BYTES + 1 - len(unpacked)
            try:
                unpacked += member.decompress(chunk, room)
            except zlib.error:
                return bytes(unpacked)
            if len(unpacked) > MAX_BYTES:
                raise Skipped(_TOO_LARGE)
            chunk = member.unused_data
    return bytes(unpacked)


def _read_text(body: bytes) -> Sitemap:
    urls: list[str] = []
    for match in _URL_ON_A_LINE.finditer(body):
        _add_url(urls, match[1].decode(errors="replace"))
    return Sitemap(pages=tuple(urls))


def _read_xml(body: bytes, encoding: str | None) -> Sitemap:
    collector = _UrlCollector()
    parser = etree.XMLParser(
        # lxml asks a target only for the methods that it has, but its type stubs want all.
        target=cast("etree.ParserTarget[None]", collector),
        encoding=encoding,
        recover=True,
        resolve_entities=False,
        no_network=True,
    )
    escaped = _CDATA_OR_BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", body)
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(escaped, parser)
    return Sitemap(
        pages=tuple(collector.pages),
        sitemaps=tuple(collector.sitemaps),
        modified=collector.modified,
        published=collector.published,
        titles=collector.titles,
    )


def _add_url(urls: list[str], url: str) -> None:
    url = url.strip()
    if url:
        urls.append(url)
    if len(urls) > MAX_URLS:
        raise Skipped("sitemap lists too many URLs")


@dataclass(slots=True)
class _Entry:
    """What has been read of one <url>, <sitemap>, <item> or <entry>."""

    depth: int
    own_text: list[str] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)
    """By name, the text of its children."""
    links: list[str] = field(default_factory=list)
    """The addresses in their attributes."""

    def text_of(self, name: str) -> str:
        return "".join(self.fields.get(name, ())).strip()


class _UrlCollector:
    """A target for lxml's parser that keeps each entry's address, and builds no tree."""

    def __init__(self) -> None:
        self.pages: list[str] = []
        self.sitemaps: list[str] = []
        self.modified: dict[str, str] = {}
        self.published: dict[str, str] = {}
        self.titles: dict[str, str] = {}

        self._path: list[str] = []
        """The names of the open elements."""
        self._bases = [""]
        """The xml:base of the document, and of each of them."""
        self._entry: _Entry | None = None
        self._field: list[str] | None = None
        """The text of the entry's child that is open, if it is wanted."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = _END_OF_NAMESPACE.split(tag)[-1].lower()
        self._path.append(name)
        base = self._resolved(attributes.get(_XML_BASE, ""))
        self._bases.append(base if 0 < len(base) <= _LONGEST_TEXT else self._bases[-1])

        entry = self._entry
        if entry is None:
            if self._path in _ENTRIES:
                self._entry = _Entry(len(self._path))
        elif len(self._path) == entry.depth + 1:
            self._start_field(entry, name, attributes)

    def data(self, text: str) -> None:
        if self._field is not None:
            self._field.append(text)
        elif self._entry and len(self._path) == self._entry.depth:
            self._entry.own_text.append(text)

    def end(self, tag: str) -> None:
        entry = self._entry
        if entry and len(self._path) == entry.depth + 1:
            self._field = None
        elif entry and len(self._path) == entry.depth:
            self._entry = None
            if self._path[-1] in ("url", "sitemap"):
                self._add_sitemap_entry(entry)
            else:
                self._add_feed_entry(entry)

        if self._path:
            self._path.pop()
            self._bases.pop()

    def close(self) -> None:
        pass

    def _start_field(self, entry: _Entry, name: str, attributes: Mapping[str, str]) -> None:
        if name == "link" and "href" in attributes:
            if attributes.get("rel", "alternate") in ("alternate", "enclosure"):
                _add_url(entry.links, self._resolved(attributes["href"]))
        elif name in ("enclosure", "content"):
            address = attributes.get("url") or attributes.get("src", "")
            _add_url(entry.links, self._resolved(address))
        elif name == "guid" and attributes.get("isPermaLink") == "false":
            return
        # Only the first counts: a later <loc> is a misplaced <image:loc>.
        elif name in _FIELDS and not entry.fields.get(name):
            self._field = entry.fields[name] = []

    def _add_sitemap_entry(self, entry: _Entry) -> None:
        # Some sites leave out <loc> and put the address straight into the entry.
        address = entry.text_of("loc") or "".join(entry.own_text).strip()
        _add_url(self.pages if self._path[-1] == "url" else self.sitemaps, address)
        if self._path[-1] == "url" and (date := entry.text_of("lastmod")):
            self.modified[address] = date

    def _add_feed_entry(self, entry: _Entry) -> None:
        link = entry.text_of("link")
        if not link and entry.text_of("guid").startswith(("http", "/")):
            link = entry.text_of("guid")
        date = next(filter(None, map(entry.text_of, _FEED_DATES)), "")
        title = html.unescape(entry.text_of("title")[:_LONGEST_TEXT])

        for address in filter(None, (self._resolved(link), *entry.links)):
            _add_url(self.pages, address)
            self.published.setdefault(address, date)
            self.titles.setdefault(address, title)

    def _resolved(self, address: str) -> str:
        """Apply the xml:base of the open element to an address. A faulty one becomes ""."""
        address = address.strip()
        try:
            return urljoin(self._bases[-1], address) if address else ""
        except ValueError:
            return ""
