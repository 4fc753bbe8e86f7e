"""Reads an XFA form: the texts of its template, and the data that has been filled in.

Adobe's readers build such a form from XML. Its PDF page often only says "Please wait...".
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.office.archive import Element, name_of
from pagesieve.indexer.extract.pdf.content import PdfLine

_DEFAULT_SIZE = 10.0
_POINTS = re.compile(r"(\d{1,3}(?:\.\d+)?)(?:pt)?")
_STYLED_SIZE = re.compile(r"font-size:\s*([\d.]+)pt")
# The state of a check box, or a picture or an attachment in Base64.
_NO_TEXT = re.compile(r".?|on|off|true|false|[\w+/=]{64,}(?:\s+[\w+/=]+)*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class XfaForm:
    """What an XFA form says. It has no fixed pages, so all lines count as on the first."""

    title: str
    lines: list[PdfLine]
    values: list[str]


def read_xfa(packets: Iterable[bytes]) -> XfaForm:
    """Read a form from its pieces of XML. What is damaged is passed over."""
    title = ""
    lines: list[PdfLine] = []
    secret_names: set[str] = set()
    roots = list(_parse(packets))
    for root in roots:
        for form in root.xpath("//*[local-name()='template']/*[local-name()='subform']"):
            title = title or form.findtext("{*}desc/{*}text[@name='title']", "")
            lines += _template_lines(form)
            secret_names.update(_secret_names(form))

    values: list[str] = []
    for root in roots:
        for data in root.xpath("//*[local-name()='datasets']/*[local-name()='data']"):
            values += _values(data, secret_names)
    return XfaForm(title, lines, list(dict.fromkeys(values)))


def _parse(packets: Iterable[bytes]) -> Iterator[Element]:
    # A packet is cut out of a larger document, and may use prefixes that it does not declare.
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    for packet in packets:
        if b"<!ENTITY" in packet:
            raise Skipped("declares XML entities")
        try:
            root = etree.fromstring(packet.lstrip(), parser)
        except etree.XMLSyntaxError:
            continue
        if root is not None:
            yield root


def _template_lines(form: Element) -> Iterator[PdfLine]:
    """Yield the fixed texts, and the captions and presets of the fields. Scripts are not read."""
    for item in form.iter("{*}draw", "{*}field", "{*}exclGroup"):
        if item.find("{*}ui/{*}button") is not None or _is_secret(item):
            continue

        for caption in item.iterfind("{*}caption"):
            yield from _shown_lines(caption, item)
        if item.find("{*}ui/{*}checkButton") is None:
            yield from _shown_lines(item, item)


def _is_secret(item: Element) -> bool:
    """Tell whether an item is a field for a password, or a field that the form does not show."""
    if name_of(item) != "field":
        return False
    is_hidden = item.get("presence", "visible") != "visible"
    return is_hidden or item.find("{*}ui/{*}passwordEdit") is not None


def _secret_names(form: Element) -> Iterator[str]:
    """Yield the names under which the data holds the values of secret fields."""
    for field in filter(_is_secret, form.iter("{*}field")):
        yield field.get("name", "")
        for binding in field.iterfind("{*}bind"):  # Such as "$.person.pin[*]".
            yield binding.get("ref", "").rpartition(".")[2].partition("[")[0]


def _shown_lines(holder: Element, item: Element) -> Iterator[PdfLine]:
    """Yield the lines of a caption's or an item's value, in its own font or else the item's."""
    fonts = [*holder.iterfind("{*}font"), *item.iterfind("{*}font")]
    font = dict(fonts[0].attrib) if fonts else {}
    size = _points(font.get("size", "")) or _DEFAULT_SIZE
    is_bold = font.get("weight") == "bold"

    for text in holder.iterfind("{*}value/{*}text"):
        if text.text and text.text.strip():
            yield PdfLine(text.text, 0, size, is_bold)

    for rich_text in holder.iterfind("{*}value/{*}exData"):
        for line_break in rich_text.iter("{*}br"):
            line_break.text = "\n"
        for paragraph in list(rich_text.iter("{*}p")) or [rich_text]:
            styled = _STYLED_SIZE.search(paragraph.get("style", ""))
            own_size = _points(styled[1]) if styled else 0
            if words := "".join(paragraph.itertext()).strip():
                yield PdfLine(words, 0, own_size or size, is_bold)


def _points(size: str) -> float:
    match = _POINTS.fullmatch(size)
    return float(match[1]) if match else 0


def _values(element: Element, secret_names: set[str]) -> Iterator[str]:
    """Yield the texts at the leaves of the data. A paragraph of rich text is one leaf."""
    if name_of(element) in secret_names:
        return
    if len(element) and name_of(element) != "p":
        for child in element:
            yield from _values(child, secret_names)
        return

    value = "".join(element.itertext()).strip()
    if not _NO_TEXT.fullmatch(value):
        yield value
