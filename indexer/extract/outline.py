"""Parses HTML, once, into lines of text and the boxes around them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

from pagesieve.indexer.extract.declared import DECLARING_TAGS, Declared
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.roles import TAG_ROLES, Role, role_of

MAX_DEPTH = 1000
"""The parser searches the open elements at every end tag, so time is linear only while their number is bounded."""

_BLOCK, _HEADING, _EMPHASIS, _LINK, _UNSEEN, _BOX, _DECLARING, _SEAM, _BREAK = (1 << bit for bit in range(9))
_TRAITS: dict[str, int] = {}
for _trait, _tags in (
    (_BLOCK, "address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset"),
    (_BLOCK, "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav noframes"),
    (_BLOCK, "noscript ol p pre search section summary table td th tr ul"),
    (_BREAK, "br hr"),
    (_HEADING, "h1 h2 h3 h4 h5 h6 summary"),
    (_EMPHASIS, "b em i mark strong u"),
    (_UNSEEN, "audio canvas datalist iframe noembed rp rt script select style svg template textarea title video"),
    (_SEAM, "a img input label small span time"),
    (_DECLARING, " ".join(DECLARING_TAGS)),
):
    for _tag in _tags.split():
        _TRAITS[_tag] = _TRAITS.get(_tag, 0) | _trait

# Style sheets often set inline elements apart, so "Wasser" and "Boden" in two spans are two words.
# The parser lets no NUL through, which leaves it free to mark such a seam.
_WORDS_AT_SEAM = re.compile(r"\0(?<=[a-zß-ÿ\d.:!?]\0)\0*+(?=[A-ZÀ-Þ])")


@dataclass(slots=True, eq=False)
class Box:
    """A block element, or an inline one that has a role. Its descendants are `boxes[index + 1 : end]`."""

    tag: str
    role: Role
    index: int
    parent: int
    end: int = 0


@dataclass(slots=True, eq=False)
class Line:
    """The text between two block boundaries or line breaks, in the innermost box that holds all of it."""

    text: str
    box: int
    linked: int
    """How many of its characters are link text."""
    heading: bool
    emphasis: list[str]
    times: list[str]


@dataclass(frozen=True, slots=True)
class Outline:
    """Boxes and lines are in document order. The first box is the whole page."""

    boxes: list[Box]
    lines: list[Line]
    declared: Declared


def read_outline(markup: str) -> Outline:
    # Events and not a tree: libxml2 builds one in quadratic time from a tag with very many attributes,
    # and leaves out what follows </html>.
    builder = _Builder()
    parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    try:
        etree.fromstring(markup.replace("\0", "").encode(errors="replace") or b" ", parser)
    except etree.LxmlError as error:
        raise Skipped("not readable as HTML") from error
    return builder.outline()


class _Builder:
    """The parser's target. It is called thousands of times a page, hence the flat code and the bit masks."""

    def __init__(self) -> None:
        self._declared = Declared()
        self._box = self._block = Box("", Role.PLAIN, 0, 0)
        self._boxes = [self._box]
        self._lines: list[Line] = []
        self._open: list[int] = []
        self._outer_blocks: list[Box] = []
        # The traits of the open elements, added up, and what they were outside each of them.
        self._inside = 0
        self._outside: list[int] = []
        self._unseen: list[str] = []
        self._is_json_ld = False
        # The line in the making.
        self._pieces: list[str] = []
        self._owner = self._box
        self._linked = 0
        self._heading = False
        self._phrase: list[str] = []
        self._emphasis: list[str] = []
        self._times: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise Skipped("nested too deeply")
        traits = _TRAITS.get(tag, 0)
        inside = self._inside
        if traits & _DECLARING:
            self._declared.note_element(tag, attributes)
            if tag == "a" and "href" in attributes:
                traits |= _LINK
        if inside & _UNSEEN:
            traits = 0
        elif traits & _UNSEEN:
            self._is_json_ld = tag == "script" and "ld+json" in attributes.get("type", "")
        else:
            if self._pieces:
                if traits & (_BLOCK | _BREAK):
                    self._end_line()
                elif traits & _SEAM:
                    self._pieces.append("\0")
            role = role_of(tag, attributes) if attributes else TAG_ROLES.get(tag, Role.PLAIN)
            if role is Role.UNSEEN and not traits & _BLOCK:
                traits = _UNSEEN
            elif traits & _BLOCK or role:
                traits |= _BOX
                self._box = Box(tag, role, len(self._boxes), self._box.index)
                self._boxes.append(self._box)
                if traits & _BLOCK:
                    self._outer_blocks.append(self._block)
                    self._block = self._box
            if tag == "time" and "datetime" in attributes:
                self._declared.note_time(attributes)
                self._times.append(attributes["datetime"])
        self._open.append(traits)
        self._outside.append(inside)
        self._inside = inside | traits

    def end(self, tag: str) -> None:
        if not self._open:
            return
        traits = self._open.pop()
        self._inside = self._outside.pop()
        if traits & _BOX:
            if traits & _BLOCK:
                if self._pieces:
                    self._end_line()
                self._block = self._outer_blocks.pop()
            self._box.end = len(self._boxes)
            self._box = self._boxes[self._box.parent]
        elif traits & _UNSEEN:
            if tag == "title":
                self._declared.note_title("".join(self._unseen))
            elif self._is_json_ld:
                self._declared.note_json_ld("".join(self._unseen))
            self._unseen.clear()
        if self._phrase and not self._inside & _EMPHASIS:
            self._end_phrase()

    def data(self, text: str) -> None:
        inside = self._inside
        if inside & _UNSEEN:
            self._unseen.append(text)
        elif text.isspace():
            if self._pieces:
                self._pieces.append(" ")
                if self._phrase:
                    self._phrase.append(" ")
        else:
            if not self._pieces:
                self._owner = self._box
                self._heading = bool(inside & _HEADING)
            elif self._owner is not self._box:
                self._owner = self._block
            self._pieces.append(text)
            if inside & _LINK:
                self._linked += len(" ".join(text.split())) + 1
            if inside & _EMPHASIS:
                self._phrase.append(text)

    def close(self) -> None:
        self._end_line()

    def outline(self) -> Outline:
        for box in self._boxes:
            box.end = box.end or len(self._boxes)
        return Outline(self._boxes, self._lines, self._declared)

    def _end_phrase(self) -> None:
        self._emphasis.append(" ".join("".join(self._phrase).split()))
        self._phrase.clear()

    def _end_line(self) -> None:
        if self._phrase:
            self._end_phrase()
        text = "".join(self._pieces)
        if "\0" in text:
            text = _WORDS_AT_SEAM.sub(" ", text).replace("\0", "")
        if text := " ".join(text.split()):
            linked = min(self._linked, len(text))
            self._lines.append(Line(text, self._owner.index, linked, self._heading, self._emphasis, self._times))
        self._pieces.clear()
        self._linked, self._emphasis, self._times = 0, [], []
