"""Reads Rich Text Format (RTF).

That includes its tables, text boxes and notes, but not its page headers and footers, comments,
hidden text or tracked deletions.
"""

import re
from datetime import datetime

from pagesieve.indexer.extract.dates import parse_date
from pagesieve.indexer.extract.description import join_description
from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.office.blocks import read_paragraphs
from pagesieve.indexer.extract.paragraphs import Metadata

_START = b"{\\rtf"
# The control words that matter here. An escaped backslash starts none.
_CONTROL_WORD = re.compile(rb"\\(?:\\|(v|deleted|mvf|striked?|bin)(?![a-zA-Z])(\d{0,10}) ?)")
_ESCAPE = re.compile(rb"\\[\\{}]")
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")
# The metadata is looked for in so many bytes after its start.
_LONGEST_INFO = 16_384
_TIME = rb"\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)(?:\s*\\hr(\d\d?)\s*\\min(\d\d?))?"


def read_rtf(body: bytes, url: str, content_type: str = "") -> Document:
    """Read the text, headings, emphasis, title, description and date of an RTF file."""
    start = body.find(_START)
    if start < 0 or _is_cut_short(body):
        raise Skipped("damaged")

    paragraphs = read_paragraphs(_with_unseen_struck(body[start:]), "rtf", without_struck=True)
    return _metadata(body).to_document(url, "rtf", paragraphs)


def _is_cut_short(body: bytes) -> bool:
    """Tell whether groups are left open at the end. The library would read on without a word."""
    if body.rstrip(b"\0 \t\r\n").endswith(b"}"):
        return False
    unescaped = _ESCAPE.sub(b"", body)
    return unescaped.count(b"{") > unescaped.count(b"}")


def _with_unseen_struck(body: bytes) -> bytes:
    """Strike through the text that is hidden, deleted or moved away, and no other.

    The library knows none of the three, but follows this property through groups and styles.
    """
    pieces = []
    position = 0
    while match := _CONTROL_WORD.search(body, position):
        pieces.append(body[position : match.start()])
        position = match.end()

        word, number = match.groups()
        if word is None:
            pieces.append(match[0])
        elif word in (b"v", b"deleted", b"mvf"):
            pieces.append(rb"\strike%b " % number)
        else:
            pieces.append(b"{}")  # It ends the control word before it, as this one did.
            if word == b"bin":  # So many bytes of a picture follow.
                position += int(number or 0)

    pieces.append(body[position:])
    return b"".join(pieces)


def _metadata(body: bytes) -> Metadata:
    """Read the `info` group, which the library passes over."""
    header, _, rest = body.partition(b"{\\info")
    info = rest[:_LONGEST_INFO]
    declared = _CODE_PAGE.search(header)
    code_page = declared[0] if declared else b""

    subject = _text(info, b"subject", code_page)
    keywords = _text(info, b"keywords", code_page)
    return Metadata(
        title=_text(info, b"title", code_page),
        date=_date(info, b"revtim") or _date(info, b"creatim"),
        description=join_description(subject, keywords),
    )


def _text(info: bytes, name: bytes, code_page: bytes) -> str:
    """Decode a field by reading it as a document of its own. Of two copies, the last is Unicode."""
    copies = re.findall(rb"\{\\%b\b((?>(?:\\.|[^\\{}]++|\{[^{}]*+\})*))\}" % name, info, re.DOTALL)
    if not copies:
        return ""
    paragraphs = read_paragraphs(rb"{\rtf1\ansi%b{%b}}" % (code_page, copies[-1]), "rtf")
    return " ".join(paragraph.text for paragraph in paragraphs)


def _date(info: bytes, name: bytes) -> datetime | None:
    match = re.search(rb"\\" + name + _TIME, info)
    if not match:
        return None
    year, month, day, hour, minute = map(int, match.groups(b"0"))
    return parse_date(f"{year}-{month:02}-{day:02}T{hour:02}:{minute:02}")
