"""The links that may lead to a file, and what they call it. A scan may have no other title."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pagesieve.indexer.extract.html.addresses import viewed_file
from pagesieve.plugin.text.stop_words import STOP_WORDS
from pagesieve.plugin.text.words import normalise, split_words

NO_PAGE_STARTS = ("#", "javascript:", "mailto:", "tel:")
"""An address that starts so leads to no other page or file."""

_ENDINGS = "pdf|docx?|od[pst]|xlsx?|pptx?|rtf|csv|txt"
# What the address of a file has, or that of a script which serves files.
_FILE_SIGN = re.compile(
    rf"[./](?:(?:{_ENDINGS})\b|(?:php|aspx?|ashx|jsp|do|cfm)\?(?!.{{0,99}}=http)"
    r"|@*download|file|get|datei|do[ck]ument|attachment|anlage|blob|media/|dl/|g?view)"
)
_PAGE_ENDINGS = (".html", ".htm", "/")

# A longer text is a whole teaser, and is cut.
_LONGEST_TEXT = 200
_SIZE = r"\d[\d.,]*+ ?(?:[kmg]i?b(?:ytes?)?|bytes?)\b"
_NOTE = (
    rf"(?:(?:{_ENDINGS})(?:[ -]?(?:datei|dokument|file|download))?\b|(?:datei)?größe:?|{_SIZE}"
    r"|\d+ seiten|(?:datei ist )?(?:nicht )?barriere(?:frei|arm)|herunterladen|download"
    r"|(?:link )?(?:öffnet|opens) [\w ]{0,30}(?:fenster|window|tab)\b)"
)
_SEPARATORS = " ,;:|/⁄·•–—-"
_NOTES = rf"{_NOTE}(?>(?:[{_SEPARATORS}]++{_NOTE})*)"
_NOTES_IN_BRACKETS = re.compile(rf"[(\[] ?(?i:{_NOTES}) ?[)\]]")
_CLOSING_NOTES = re.compile(rf"[{_SEPARATORS}](?:als |as |zum )?(?i:{_NOTES})$")
_OPENING_NOTES = re.compile(rf"(?i:{_NOTES}) ?[:|–-] ")
# Besides the words of grammar, these say nothing about a file.
_EMPTY_WORDS = """
    download downloaden downloads herunterladen laden öffnen öffnet ansehen anzeigen lesen drucken
    klicken klick bitte link datei dokument version format icon symbol vorschau erfahren details
    weiterlesen info infos informationen finden neues neuem fenster kb mb byte bytes
    click please open view read file document preview doc docx ods odt odp xls xlsx ppt pptx
    pdf rtf csv txt"""
_SAYS_NOTHING = STOP_WORDS["de"].union(STOP_WORDS["en"], _EMPTY_WORDS.split())


@dataclass(slots=True)
class FileLink:
    """A link or an embedding that may lead to a file. The parser adds what it holds."""

    address: str
    attributes: Mapping[str, str]
    pieces: list[str] = field(default_factory=list)
    """Its text."""
    alt: str = ""
    """The text that stands for its picture."""

    def note_picture(self, attributes: Mapping[str, str]) -> None:
        """Take note of a picture in the link."""
        self.alt = self.alt or attributes.get("alt", "")


def may_lead_to_file(address: str, attributes: Mapping[str, str]) -> bool:
    """Tell whether a link's address or attributes hint at a file."""
    if "download" in attributes or "type" in attributes:
        return True
    if address.endswith(_PAGE_ENDINGS):  # Most links end here, which spares them the search.
        return address.endswith("/") and ("/download" in address or ".pdf/" in address)
    if address.startswith(NO_PAGE_STARTS):
        return False

    # On the page's own site, any query or number will do. Those of other sites are mostly pages.
    if not address.startswith("http") and ("?" in address or address[-1:].isdigit()):
        return True
    return _FILE_SIGN.search(address.lower()) is not None


def link_texts(links: Iterable[FileLink]) -> dict[str, str]:
    """Find, for each address, the first text that says something."""
    texts: dict[str, str] = {}
    for link in links:
        address = viewed_file(link.address) or link.address
        if address not in texts and (text := _text_of(link)):
            texts[address] = text
    return texts


def _text_of(link: FileLink) -> str:
    """Return the best of a link's texts, without notes such as "(PDF, 2 MB)"."""
    candidates = (
        _joined(link.pieces),
        link.attributes.get("aria-label"),
        link.attributes.get("title"),
        link.alt,
    )
    for candidate in filter(None, candidates):
        text = _without_notes(candidate)
        is_address = text.startswith(("http://", "https://", "www."))
        if not is_address and not _SAYS_NOTHING.issuperset(split_words(text)):
            return text
    return ""


def _joined(pieces: list[str]) -> str:
    """Join the texts of neighbouring elements, with a space unless a word goes on."""
    text = ""
    for piece in pieces:
        if len(text) > _LONGEST_TEXT:
            break
        if not piece[:1].islower():
            text += " "
        text = f"{text}{piece}".lstrip()
    return text


def _without_notes(text: str) -> str:
    """Tidy a link's text, and take off the notes on the file's format and size."""
    text = " ".join(normalise(text).split())[:_LONGEST_TEXT]
    text = _NOTES_IN_BRACKETS.sub("", text).strip()
    text = _CLOSING_NOTES.sub("", text)
    if opening := _OPENING_NOTES.match(text):
        text = text[opening.end() :]
    return " ".join(text.split()).strip(_SEPARATORS)
