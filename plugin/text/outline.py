"""Splits a long document into lines, and finds those that head its parts."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pagesieve.plugin.page import PAGE_BREAK, Page

# Sizes are in characters. A longer line is taken sentence by sentence.
_LONGEST_LINE = 2500
_LONGEST_HEADING = 200
# A heading of this size may have filled its line, even in large type.
_FULL_LINE = 45
# A line that was wrapped is longer than this share of the longer of the next two.
_RAGGED = 0.75
# A line that stands so often, such as "Beschluss" or a page's header, tells no part from another.
_OFTEN = 3
FEW_HEADINGS = 3
"""A document with fewer headings than this is not divided by them: they are more like its title."""

_AGENDA_NUMBER = r"(?i:(?:zu )?(?:top|tagesordnungspunkt|traktandum|punkt|item))\s*\d[\d.]*+[a-z]?"
# As in "TOP 3" or "Zu Punkt 4 der Tagesordnung", but not in "Punkt 4 wird vertagt".
_AGENDA_ITEM = re.compile(rf"{_AGENDA_NUMBER}\b(?! (?!der Tagesordnung)[a-zäöü])(?!,)")
_ONLY_A_NUMBER = re.compile(rf"{_AGENDA_NUMBER}(?: der Tagesordnung)?\W*")
# As in "7. Radweg" or "7.2 Radweg", but not in "7. Mai" or "1. Die Verwaltung wird beauftragt".
_NUMBERED = re.compile(
    r"\d{1,2}(?:[.)]|(?P<subitem>\.\d{1,2})+\.?)\s+"
    r"(?!(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"
    r"|Jan|Feb|Aug|Sept|Okt|Nov|Dez|Uhr|Der|Die|Das|Dem|Den|Es)\b)[A-ZÄÖÜ„\"]"
)
_PAGE_NUMBER = re.compile(r"\b(?:Seite|Page) \d")
_LETTER = re.compile(r"[^\W\d_]")

_SENTENCE_ENDS = (".", "!", "?", ".“", '."', ".»", ".)")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")
# No heading or sentence ends in one of these, so the next line goes on with it.
_LINKING_WORDS = (
    "am beim das dem den der des die einer eines für gemäß im in siehe sowie und unter vom von"
    " zum zur"
)
_OPEN_ENDS = tuple(f" {word}" for word in _LINKING_WORDS.split())


@dataclass(slots=True)
class Line:
    """A line that is not blank."""

    text: str
    pdf_page: int
    may_be_heading: bool
    """It is short, follows the end of a sentence, and is none itself."""
    heading: str = ""
    """The whole heading that starts on this line, if one does."""
    is_in_heading: bool = False
    """A heading starts or goes on here."""


def lines_of(page: Page) -> list[Line]:
    """List the lines of a page's text, with their headings."""
    lines = list(_split(page))
    marked = _telling(page.headings)
    starts = _numbered_items(lines) | _lines_among(lines, marked)
    if len(starts) < FEW_HEADINGS:  # Many authors make a heading by setting a line in bold.
        marked = {text for text in _telling(page.emphasis) if not text.endswith(".")}
        starts |= _lines_among(lines, marked)
    if len(starts) < FEW_HEADINGS:
        starts |= _lines_standing_alone(lines)

    for number in sorted(starts):
        if not lines[number].is_in_heading:
            _mark_heading(lines, number, marked if page.type == "pdf" else set())
    return lines


def runs_on(text: str, next_text: str) -> bool:
    """Tell whether a line has plainly been wrapped, and goes on in the next."""
    if text.endswith(_SENTENCE_ENDS):
        return False
    return text.endswith((",", *_OPEN_ENDS)) or next_text[0].islower()


def _split(page: Page) -> Iterator[Line]:
    """Yield the lines, each with the page of the PDF on which it starts."""
    pdf_pages = page.text.split(PAGE_BREAK) if page.type == "pdf" else [page.text]
    page_ends = list(accumulate(map(len, pdf_pages)))

    pieces = list(_pieces("".join(pdf_pages)))
    times = Counter(pieces)

    position = 0
    follows_sentence = True
    for piece in pieces:
        text = piece.strip()
        is_short = len(text) <= _LONGEST_HEADING
        # Such as a page's header, or "Abstimmung: einstimmig" between two items.
        is_routine = is_short and (times[piece] >= _OFTEN or bool(_PAGE_NUMBER.search(text)))
        if text:
            looks_like_heading = is_short and not is_routine and not text.endswith(".")
            yield Line(
                text=text,
                pdf_page=bisect_right(page_ends, position) + 1,
                may_be_heading=follows_sentence and looks_like_heading,
            )

        is_paragraph = len(text) > _LONGEST_HEADING  # No printed line is so long.
        if not text or is_paragraph or text.endswith(_SENTENCE_ENDS):
            follows_sentence = True
        elif not is_routine or text.endswith(":"):
            follows_sentence = False
        position += len(piece) + 1  # One character stands between two pieces.


def _pieces(text: str) -> Iterator[str]:
    """Yield the lines of a text, and the sentences of those that are very long."""
    for line in text.split("\n"):
        if len(line) > _LONGEST_LINE:
            yield from _SENTENCE_BREAK.split(line)
        else:
            yield line


def _telling(zone: str) -> set[str]:
    """Select those lines of the headings or the emphasis that could name a part."""
    telling = set()
    for text, times in Counter(zone.split("\n")).items():
        is_fit = len(text) <= _LONGEST_HEADING and times < _OFTEN
        if is_fit and _LETTER.search(text) and not _PAGE_NUMBER.search(text):
            telling.add(text)
    return telling


def _lines_among(lines: Sequence[Line], texts: set[str]) -> set[int]:
    return {number for number, line in enumerate(lines) if line.text in texts}


def _lines_standing_alone(lines: Sequence[Line]) -> set[int]:
    """Find the possible headings that are too short to be the first line of a paragraph."""
    found = set()
    for number, (line, next_line) in enumerate(pairwise(lines)):
        if not line.may_be_heading:
            continue
        width = max(len(below.text) for below in lines[number + 1 : number + 3])
        is_short = len(line.text) <= _RAGGED * width
        is_open = line.text.endswith(":") or runs_on(line.text, next_line.text)
        if is_short and line.text[0].isupper() and not is_open:
            found.add(number)
    return found


def _numbered_items(lines: Sequence[Line]) -> set[int]:
    """Find the lines that are numbered like the items of an agenda."""
    on_agenda = set()
    subitems = set()
    plain = set()
    for number, line in enumerate(lines):
        if len(line.text) > _LONGEST_HEADING:
            continue
        if _AGENDA_ITEM.match(line.text):
            on_agenda.add(number)
        elif match := _NUMBERED.match(line.text):
            if match["subitem"]:
                subitems.add(number)
            elif not line.text.endswith((".", ",", ";")):
                plain.add(number)

    items = on_agenda | subitems
    if len(on_agenda) < FEW_HEADINGS:  # Or else a plain number is that of a point in a resolution.
        items |= plain
    return {number for number in items if not _is_inside_sentence(lines, number)}


def _is_inside_sentence(lines: Sequence[Line], number: int) -> bool:
    """Tell a line like "12. Sitzung" after "in der", where the number is first only by chance."""
    return number > 0 and lines[number - 1].text.endswith(_OPEN_ENDS)


def _mark_heading(lines: Sequence[Line], start: int, may_wrap: set[str]) -> None:
    """Mark the heading that starts at a line. `may_wrap` are the lines in a heading's type."""
    first = lines[start]
    first.heading = first.text
    first.is_in_heading = True

    for number in range(start + 1, len(lines)):
        line = lines[number]
        heading = f"{first.heading} {line.text}"
        if len(heading) > _LONGEST_HEADING or not _goes_on(lines[number - 1], line, may_wrap):
            break
        first.heading = heading
        line.is_in_heading = True


def _goes_on(last: Line, line: Line, may_wrap: set[str]) -> bool:
    """Tell whether the heading that has come as far as `last` goes on in the next line."""
    if _AGENDA_ITEM.match(line.text) or _NUMBERED.match(line.text):
        return False
    if _ONLY_A_NUMBER.fullmatch(last.text):
        return True
    if len(last.text) < _FULL_LINE:
        return False
    return runs_on(last.text, line.text) or (last.text in may_wrap and line.text in may_wrap)
