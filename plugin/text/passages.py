"""The texts that stand for a page: its opening and, if it is long, its passages.

Both depend on nothing but the stored text, so every path finds the same. Models rely on them, and
the cache of counts holds them: another rule needs another format of both.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pagesieve.plugin.page import PAGE_BREAK, Page
from pagesieve.plugin.text.outline import FEW_HEADINGS, Line, lines_of, runs_on

# All sizes are in characters.
# More than the encoder reads of nearly any text.
_OPENING = 700
# A shorter page is one piece. Nine in ten press releases are.
_LONG_PAGE = 3500
# Minutes are cut from this size on, if they have so many items.
_LONG_AGENDA = 1000
_MANY_ITEMS = 4
_AGENDA_LINE = re.compile(r"\n(?:TOP|Tagesordnungspunkt|Traktandum) ?\d")
# A passage of at least this size ends before a heading, before a line that may be one, or anywhere.
_BEFORE_HEADING = 150
_BEFORE_POSSIBLE_HEADING = 500
_ANYWHERE = 2500
# In a huge document the passages grow, so that it has at most about this many.
_MAX_PASSAGES = 400
# A passage with no heading is named by at most so much of its start.
_FIRST_WORDS = 120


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
    after_title = _start_of(page).removeprefix(page.title).lstrip()
    # As in words, the Swiss spelling and the German one are the same.
    opening = f"{page.title}\n{after_title}".replace("ß", "ss")
    return opening[:_OPENING].strip()


def cut_to_opening(page: Page) -> Page:
    """Copy a page with no more text than its opening is taken from."""
    return replace(page, text=_start_of(page), headings="", emphasis="")


def passages_of(page: Page) -> list[Passage]:
    """Cut a long page into passages, at its headings where it has any. A short one has none."""
    if not _is_long(page.text_without_breaks):
        return []

    lines = lines_of(page)
    knows_pdf_pages = page.type == "pdf" and PAGE_BREAK in page.text
    is_divided = sum(bool(line.heading) for line in lines) >= FEW_HEADINGS

    passages = []
    last_heading = ""
    for group in _group(lines):
        main_part = _main_part(group)
        name = PassageName(
            title=main_part[0].heading or last_heading or _first_words(main_part),
            pdf_page=main_part[0].pdf_page if knows_pdf_pages else None,
        )
        passages.append(Passage(name, _as_page(group, page.language)))

        headings = [line.heading for line in group if line.heading]
        if headings and is_divided:
            last_heading = headings[-1]
    return passages if len(passages) > 1 else []


def _start_of(page: Page) -> str:
    return page.text_without_breaks[: len(page.title) + _OPENING]


def _is_long(text: str) -> bool:
    """Tell whether a text is judged by its passages: for its size, or for its many agenda items."""
    if len(text) >= _LONG_PAGE:
        return True
    return len(text) >= _LONG_AGENDA and len(_AGENDA_LINE.findall(text)) >= _MANY_ITEMS


def _group(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Gather the lines into passages."""
    least_size = sum(len(line.text) for line in lines) / _MAX_PASSAGES
    passage: list[Line] = []
    size = 0
    body_size = 0
    for line in lines:
        if size >= least_size and _ends_before(line, size, body_size):
            yield passage
            passage = []
            size = 0
            body_size = 0

        passage.append(line)
        size += len(line.text)
        if not line.is_in_heading:
            body_size += len(line.text)
    if passage:
        yield passage


def _ends_before(line: Line, size: int, body_size: int) -> bool:
    """Tell whether a passage ends before a line. `body_size` is its size without its headings."""
    if size >= _ANYWHERE:
        return True
    if line.is_in_heading:
        # Headings alone make no passage, or an entry in the agenda would outdo the item itself.
        return bool(line.heading) and body_size >= _BEFORE_HEADING
    return line.may_be_heading and size >= _BEFORE_POSSIBLE_HEADING


def _main_part(lines: Sequence[Line]) -> Sequence[Line]:
    """Return a passage's lines from the heading on under which most of its text stands."""
    sizes: Counter[int] = Counter()
    start = 0
    for number, line in enumerate(lines):
        if line.heading:
            start = number
        if not line.is_in_heading:
            sizes[start] += len(line.text)

    main_start = max(sizes, key=lambda start: sizes[start], default=0)
    return lines[main_start:]


def _as_page(lines: Sequence[Line], language: str | None) -> Page:
    first = lines[0]
    title = first.text if first.heading or first.may_be_heading else ""
    text = "\n".join(line.text for line in lines)
    return Page(title=title, text=text, language=language)


def _first_words(lines: Sequence[Line]) -> str:
    """Return the first line, or its start. An ellipsis shows that its sentence goes on."""
    text = lines[0].text
    if len(text) > _FIRST_WORDS:
        whole_words = text[:_FIRST_WORDS].rsplit(" ", 1)[0]
        return f"{whole_words} …"
    if len(lines) > 1 and runs_on(text, lines[1].text):
        return f"{text} …"
    return text
