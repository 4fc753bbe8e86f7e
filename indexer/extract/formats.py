"""Picks the reader for a document: by its leading bytes, then its content type, then its ending."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from pagesieve.indexer.extract.csv_file import looks_like_csv, read_csv
from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.html.reader import read_html
from pagesieve.indexer.extract.office.reader import read_office
from pagesieve.indexer.extract.office.rtf import read_rtf
from pagesieve.indexer.extract.office.signatures import (
    COMPOUND_START,
    ENCRYPTED_STREAM,
    EXCEL_5_STREAM,
    SLIDES_STREAM,
    WORD_STREAM,
    WORKBOOK_STREAM,
    ZIP_START,
)
from pagesieve.indexer.extract.pdf.reader import read_pdf
from pagesieve.indexer.extract.text import read_text


@dataclass(frozen=True, slots=True)
class _Format:
    """A reader, and the three signs by which its documents are known."""

    read: Callable[[bytes, str, str], Document]
    signature: re.Pattern[bytes] | None
    """A pattern for the leading bytes."""
    content_types: tuple[str, ...]
    endings: tuple[str, ...]
    may_abort: bool = False
    """Whether its library ends the process when it runs out of memory."""


# A well-known tag, perhaps after a byte order mark, an XML declaration and comments.
_HTML_SIGNATURE = (
    rb"(?i)(?:\xef\xbb\xbf)?(?>(?>\s++|<\?xml[^>]*+>|<!--.*?-->)*)"
    rb"<(?:!doctype\s++html|html|head|body|title|meta|script|style"
    rb"|main|article|section|nav|div|table|h[1-6]|p|a)[\s>]"
)
# PDF readers allow some junk before the header, such as a warning from the script that served it.
_PDF_SIGNATURE = rb"%PDF-|(?!PK).{1,1024}?%PDF-\d\.\d\s++(?:%[\x80-\xff]|\d++ \d++ obj)"
# One of the two containers, with the name of a part that an office file has. A file that is cut
# short has no table of contents, so the names are looked for in its bytes.
_PART_NAMES = (
    rb"word/document|xl/workbook|ppt/presentation|META-INF/manifest\.xml"
    rb"|application/vnd\.oasis\.opendocument"
)
_STREAM_NAMES = b"|".join(
    [WORD_STREAM, WORKBOOK_STREAM, EXCEL_5_STREAM, SLIDES_STREAM, ENCRYPTED_STREAM]
)
_OFFICE_SIGNATURE = b"%b.*?(?:%b)|%b.*?(?:%b)" % (
    ZIP_START,
    _PART_NAMES,
    COMPOUND_START,
    _STREAM_NAMES,
)
_RTF_SIGNATURE = rb"(?:\xef\xbb\xbf)?\s*+\{\\rtf"

_PDF = _Format(
    read=read_pdf,
    signature=re.compile(_PDF_SIGNATURE, re.DOTALL),
    content_types=("application/pdf", "application/x-pdf"),
    endings=(".pdf",),
)
_OFFICE = _Format(
    read=read_office,
    signature=re.compile(_OFFICE_SIGNATURE, re.DOTALL),
    content_types=(
        "application/msword",
        "application/vnd.ms-excel",
        "application/vnd.ms-powerpoint",
        "application/vnd.oasis.opendocument.presentation",
        "application/vnd.oasis.opendocument.spreadsheet",
        "application/vnd.oasis.opendocument.text",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ),
    endings=(".doc", ".docx", ".odp", ".ods", ".odt", ".ppt", ".pptx", ".xls", ".xlsx"),
    may_abort=True,
)
_RTF = _Format(
    read=read_rtf,
    signature=re.compile(_RTF_SIGNATURE),
    content_types=("application/rtf", "text/rtf"),
    endings=(".rtf",),
    may_abort=True,
)
_CSV = _Format(
    read=read_csv,
    signature=None,
    content_types=(
        "application/csv",
        "application/x-csv",
        "text/comma-separated-values",
        "text/csv",
        "text/tab-separated-values",
        "text/x-comma-separated-values",
        "text/x-csv",
    ),
    endings=(".csv", ".tsv"),
)
_HTML = _Format(
    read=read_html,
    signature=re.compile(_HTML_SIGNATURE, re.DOTALL),
    content_types=("text/html", "application/xhtml+xml"),
    endings=(".html", ".htm", ".xhtml", ".shtml", ".php"),
)
_TEXT = _Format(
    read=read_text,
    signature=None,
    content_types=("text/plain", "text/markdown"),
    endings=(".txt", ".text", ".md", ".rst", ""),
)
# The first that fits is taken.
_FORMATS = (_PDF, _OFFICE, _RTF, _HTML, _CSV, _TEXT)

# Behind these endings, a table may come with any content type.
_MAY_HIDE_CSV = re.compile(r"|\.(?:php|aspx?|ashx|jsp|do|action|cgi|pl|cfm|xlsx?)")
_MARKUP_START = re.compile(rb"\s*+<[a-zA-Z]")
# Web archives (MHTML) and the XML of Office 2003 are often named like Word's and Excel's files.
_OTHER_OFFICE_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml|MIME-Version:|Message-ID:|Date:)"
)

# The same three signs, for what no reader takes. Images and archives are often served as text/html.
_OTHER_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x1f\x8b|%!PS")
_OTHER_TYPE = re.compile(
    r"(?:image|video|audio|font|model)/|text/(?:css|calendar|(?:x-)?vcard|event-stream)"
    r"|.*(?:script|json|font|wasm|google-earth|gpx)"
    r"|application/(?:x-)?(?:gzip|bzip|tar|rar|7z|xz|ogg|shockwave|java-archive|msi|iso9660)"
)
_OTHER_ENDING = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|tiff?|bmp|eps|mp[34g]|m4[av]|wav|ogg|webm|avi|mov|wmv"
    r"|css|js|woff2?|ttf|zip|gz|7z|rar|tar|exe|msi|dmg|iso|ics|vcf)$",
    re.IGNORECASE,
)


def read_document(body: bytes, url: str, content_type: str = "", file_name: str = "") -> Document:
    """Read any supported format. Raises only Skipped.

    `content_type` is the HTTP header, and `file_name` the name in Content-Disposition.
    """
    format = _format_of(body, url, content_type, file_name)
    if format is None:
        raise Skipped("unsupported type")
    return format.read(body, url, content_type)


def has_reader(body: bytes, url: str, content_type: str = "", file_name: str = "") -> bool:
    """Tell whether a document is in a supported format, without reading it."""
    return _format_of(body, url, content_type, file_name) is not None


def needs_own_process(body: bytes) -> bool:
    """Tell whether reading a document could end the process that does it."""
    format = _format_by_signature(body)
    return format is not None and format.may_abort


def may_be_document(content_type: str) -> bool:
    """Return False only where the header alone rules a document out.

    Servers send documents under many made-up types.
    """
    return not _OTHER_TYPE.match(_media_type(content_type))


def may_lead_to_document(url: str) -> bool:
    """Return False only where the ending alone rules a document out."""
    without_query = url.partition("?")[0]
    return not _OTHER_ENDING.search(without_query)


def _format_of(body: bytes, url: str, content_type: str, file_name: str) -> _Format | None:
    """Find a document's format. Its own bytes count for more than what is claimed about it."""
    if format := _format_by_signature(body):
        return format
    if _OTHER_START.match(body) or not may_be_document(content_type):
        return None

    media_type = _media_type(content_type)
    ending = PurePosixPath(file_name).suffix.lower() or _ending(url)
    claimed = _claimed_formats(media_type, ending)
    if body.startswith((ZIP_START, COMPOUND_START)):
        return _OFFICE if _OFFICE in claimed else None
    if _OFFICE in claimed and _OTHER_OFFICE_START.match(body):
        return None

    if _HTML in claimed and _MARKUP_START.match(body):
        return claimed[0]

    # CSV has no signature, and is sent as anything from text/html to Excel's type.
    if _CSV in claimed or (_MAY_HIDE_CSV.fullmatch(ending) and looks_like_csv(body)):
        return _CSV
    return claimed[0] if claimed else None


def _format_by_signature(body: bytes) -> _Format | None:
    for format in _FORMATS:
        if format.signature and format.signature.match(body):
            return format
    return None


def _claimed_formats(media_type: str, ending: str) -> list[_Format]:
    """List the formats that the content type names, and then those that the ending names."""
    claimed = [format for format in _FORMATS if media_type in format.content_types]
    if not media_type.endswith("xml"):
        claimed += [format for format in _FORMATS if ending in format.endings]
    return claimed


def _media_type(content_type: str) -> str:
    """Reduce the likes of "Text/HTML; charset=utf-8" to "text/html"."""
    first_part = re.split("[;,]", content_type)[0]
    return first_part.strip().lower()


def _ending(url: str) -> str:
    """Find the ending of a URL's path. A file's path has no query, so it is taken whole."""
    path = re.sub(r"^\w+://[^/]*([^?#]*).*", r"\1", url)
    return PurePosixPath(path).suffix.lower()
