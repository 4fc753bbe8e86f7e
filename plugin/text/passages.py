"""The texts that stand for a page: its opening and, if it is long, its passages.

Both depend on nothing but the stored text, so every path finds the same. Models rely on them, and
the cache of counts holds them: another rule needs another format of both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pagesieve.plugin.page import PAGE_BREAK, Page

# All sizes are in characters.
# More than the encoder reads of nearly any text.
_OPENING = 700
# A shorter page is one piece. Nine in ten press releases are.
_LONG_PAGE = 3500
# A passage of at least this size ends before a heading, before a line that may be one, or anywhere.
_BEFORE_HEADING = 150
_BEFORE_POSSIBLE_HEADING = 500
_ANYWHERE = 2500
# In a huge document the passages grow, so that it has at most about this many.
_MAX_PASSAGES = 400
_LONGEST_HEADING = 200

# As in "TOP 3", "Traktandum 12:", "Zu Punkt 4" or "7.2 Radweg", but not in "7. Mai".
_ITEM = re.compile(
    r"(?i:(?:zu )?(?:top|tagesordnungspunkt|traktandum|punkt|item))\s*\d"
    r"|\d{1,2}(?:[.)]|(?:\.\d{1,2})+\.?)\s+"
    r"(?!Jan|Feb|März|April|Mai\b|Jun|Jul|August|Sept|Okt|Nov|Dez)[A-ZÄÖÜ„\"]"
)
_SENTENCE_ENDS = (".", "!", "?", ".“", '."', ".»", ".)")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")


@dataclass(frozen=True, slots=True)
class PassageName:
    """Tells a reader which passage of a long document is meant."""

    title: str
    """The heading that it stands under, or else its first words."""
    pdf_page: int | None = None
    """The page of the PDF on which it starts, counted from 1."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a long document, such as one item of a council's minutes."""

    name: PassageName
    page: Page
    """The passage as a page of its own. It has a title only if it starts with a heading."""


def opening_of(page: Page) -> str:
    """Return the title and the start of the text, which is what the encoder reads."""
    start = page.text[: len(page.title) + _OPENING].replace(PAGE_BREAK, "")
    after_title = start.removeprefix(page.title).lstrip()
    return f"{page.title}\n{after_title}"[:_OPENING].strip()


def passages_of(page: Page) -> list[Passage]:
    """Cut a long page into passages, at its headings where it has any. A short one has none."""
    if len(page.text) - page.text.count(PAGE_BREAK) < _LONG_PAGE:
        return []

    knows_pdf_pages = page.type == "pdf" and PAGE_BREAK in page.text
    passages = []
    last_heading = ""
    for lines in _group(list(_lines_of(page))):
        first = lines[0]
        text = "\n".join(line.text for line in lines)
        title = first.text if first.is_heading or first.may_be_heading else ""
        if first.is_heading:
            last_heading = first.text

        name = PassageName(
            title=last_heading or _first_words(first.text),
            pdf_page=first.pdf_page if knows_pdf_pages else None,
        )
        passages.append(Passage(name, Page(title=title, text=text, language=page.language)))
    return passages if len(passages) > 1 else []


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    pdf_page: int
    is_heading: bool
    """It is marked as one, or numbered like an item of an agenda."""
    may_be_heading: bool
    """It is short, follows the end of a sentence, and is none itself."""


def _lines_of(page: Page) -> Iterator[_Line]:
    headings = set(page.headings.split("\n"))
    pdf_page = 1
    follows_sentence = True
    for marked in _short_lines(page.text):
        breaks_before = len(marked) - len(marked.lstrip(PAGE_BREAK))
        text = marked.replace(PAGE_BREAK, "").strip()
        if text:
            is_short = len(text) <= _LONGEST_HEADING
            ends_sentence = text.endswith(_SENTENCE_ENDS)
            is_item = is_short and bool(_ITEM.match(text))
            yield _Line(
                text=text,
                pdf_page=pdf_page + breaks_before,
                is_heading=is_item or (is_short and text in headings),
                may_be_heading=is_short and follows_sentence and not text.endswith("."),
            )
            follows_sentence = ends_sentence
        else:
            follows_sentence = True
        pdf_page += marked.count(PAGE_BREAK)


def _short_lines(text: str) -> Iterator[str]:
    """Yield the lines of a text. One that is longer than a passage comes sentence by sentence."""
    for line in text.split("\n"):
        if len(line) - line.count(PAGE_BREAK) > _ANYWHERE:
            yield from _SENTENCE_BREAK.split(line)
        else:
            yield line


def _group(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Gather the lines into passages."""
    least_size = sum(len(line.text) for line in lines) / _MAX_PASSAGES
    passage: list[_Line] = []
    size = 0
    for line in lines:
        if passage and size >= max(least_size, _size_that_ends_before(line)):
            yield passage
            passage = []
            size = 0
        passage.append(line)
        size += len(line.text)
    if passage:
        yield passage


def _size_that_ends_before(line: _Line) -> int:
    if line.is_heading:
        return _BEFORE_HEADING
    if line.may_be_heading:
        return _BEFORE_POSSIBLE_HEADING
    return _ANYWHERE


def _first_words(text: str) -> str:
    if len(text) <= _LONGEST_HEADING:
        return text
    whole_words, _, _ = text[:_LONGEST_HEADING].rpartition(" ")
    return f"{whole_words} …"
