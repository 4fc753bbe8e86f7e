"""Drops the single lines that are left over in a main text: unmarked menus, bylines, labels."""

import re
from itertools import groupby

from pagesieve.indexer.extract.html.outline import Line

ARTICLE_PROSE = 400
"""The prose from which a page is an article. Below it, short lines and links may be all it has."""
PARAGRAPH_PROSE = 50
"""The prose from which a line counts as running text."""

# Links that are longer than this on average are the titles of pages, not the entries of a menu.
_MENU_ENTRY_LENGTH = 25
# Between the entries of a menu, there are fewer characters than this on average.
_SEPARATOR_LENGTH = 4
# So many lines in layout elements are facts, laid out as a grid.
_GRID_LINES = 8
# Up to this length, a link in a list or table is one of its items.
_ITEM_LENGTH = 40

# A label, such as "Read more", is shorter than this.
_LABEL_LENGTH = 100
_LABEL = re.compile(
    r"""\W*+(?:
        mehr\ zum\ thema | das\ könnte\ \w+\ auch | lesen\ sie\ auch | auch\ interessant
      | (?:zum\ )?weiterlesen
      | (?:ähnliche|verwandte|weitere|neueste)\ (?:artikel|beiträge|themen)
      | weiterführende\ (?:links?|informationen)\W*$
      | read\ (?:more|also|next) | related\ (?:articles|posts|stories|content)
      | filed\ under | posted\ (?:in|by|on)\b
      | (?:zurück\ )?nach\ oben(?:\ \w+)?\W*$ | zum\ seitenanfang | back\ to\ top
      | last\ (?:modified|updated)
      | (?:titel|beitrags|symbol)?(?:fotos?|bild|bildquelle|photo|image|credits?)\ ?:
      | copyright\b
      | (?:tags|tagged|schlagworte|schlagwörter)\W*(?::|$)
      | (?:werbung|advertisement)$ | share(?:\ this|\W*$)
      | (?:diese[nr]?\ |den\ )?(?:artikel\ |seite\ |beitrag\ )?
        (?:teilen|drucken|empfehlen|vorlesen)\W*$
    )""",
    re.VERBOSE,
)

_WAY_BACK = re.compile(r"\W*+zurück zu[mr]?\b")

# A dateline is shorter than this, and has a year.
_DATELINE_LENGTH = 50
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")

# An appeal is what a publisher adds to every article: a short line among the last few.
_CLOSING_LINES = 6
_APPEAL_LENGTH = 300
_APPEAL = re.compile(
    "©|rights reserved|rechte vorbehalten|newsletter|abonnier|subscribe|affiliate"
    "|folgen sie uns|folge uns|follow us"
)

# Text in these is laid out, not written: a date, a byline, the label of a widget.
_LAYOUT_TAGS = frozenset({"a", "article", "div", "figure", "header", "main", "section", "span"})


def without_leftovers(lines: list[Line], is_marked_main: bool) -> list[Line]:
    """Drop the labels, and then either what surrounds an article or the unmarked menus.

    `is_marked_main` tells that the page itself calls these lines its main part.
    """
    lines = without_labels(lines)
    prose = sum(line.prose for line in lines)
    paragraphs = [
        index
        for index, line in enumerate(lines)
        if line.prose > PARAGRAPH_PROSE and not (line.is_heading or line.is_link)
    ]

    if paragraphs and prose > ARTICLE_PROSE:
        link_chars = sum(line.link_chars for line in lines)
        if prose > link_chars:
            return _trim_article(lines, start=paragraphs[0], end=paragraphs[-1] + 1)
    if is_marked_main:
        return lines
    return without_menus(lines)


def without_labels(lines: list[Line]) -> list[Line]:
    """Drop lines such as "Read more", "Back to top" and photo credits."""
    return [line for line in lines if not _is_label(line)]


def without_menus(lines: list[Line]) -> list[Line]:
    """Drop menus with no markup: runs of short links that no heading or sentence introduces."""
    kept: list[Line] = []
    for are_entries, group in groupby(lines, _is_menu_entry):
        run = list(group)
        if not are_entries or _ends_in_introduction(kept) or _are_page_titles(run):
            kept += run
    return kept


def _trim_article(lines: list[Line], start: int, end: int) -> list[Line]:
    """Keep what belongs to an article whose paragraphs are in `lines[start:end]`."""
    head = [line for line in _trim_edge(lines[:start]) if not _is_dateline(line)]
    body = [line for line in lines[start:end] if not _is_pointer(line)]
    tail = _trim_edge(lines[end:])
    while tail and tail[-1].is_heading:
        tail.pop()

    kept = head + body + tail
    closing = [line for line in kept[-_CLOSING_LINES:] if not _is_appeal(line)]
    return kept[:-_CLOSING_LINES] + closing


def _trim_edge(lines: list[Line]) -> list[Line]:
    """Keep what counts before an article's first paragraph, or after its last."""
    lines = [
        line for line in lines if line.has_download or line.box.tag == "h1" or not line.is_link
    ]

    written = []
    follows_subheading = False
    for line in lines:
        is_layout = line.box.tag in _LAYOUT_TAGS
        if line.is_heading or line.has_download or follows_subheading or not is_layout:
            written.append(line)
        follows_subheading = line.is_heading and line.box.tag != "h1"

    is_grid = len(lines) - len(written) >= _GRID_LINES
    return lines if is_grid else written


def _is_label(line: Line) -> bool:
    text = line.text
    if len(text) >= _LABEL_LENGTH or line.box.tag == "h1":
        return False
    lower = text.lower()
    if _WAY_BACK.match(lower):  # But for "Zurück zur Natur", and whole sentences.
        return line.is_link or not (line.is_heading or text.endswith("."))
    return "©" in text or _LABEL.match(lower) is not None


def _is_dateline(line: Line) -> bool:
    if len(line.text) >= _DATELINE_LENGTH or line.is_heading or line.is_cell:
        return False
    return _YEAR.search(line.text) is not None


def _is_pointer(line: Line) -> bool:
    """Tell whether a line only leads to another page."""
    if not line.is_link or line.has_download:
        return False
    is_item = line.is_cell and line.link_chars <= _ITEM_LENGTH
    return not is_item


def _is_appeal(line: Line) -> bool:
    if len(line.text) >= _APPEAL_LENGTH or line.box.tag == "h1":
        return False
    return _APPEAL.search(line.text.lower()) is not None


def _is_menu_entry(line: Line) -> bool:
    """Tell whether a line has only links to pages, and separators."""
    if line.is_heading or line.has_download:
        return False
    separator_chars = len(line.text) - line.link_chars
    return separator_chars < _SEPARATOR_LENGTH * line.link_count


def _ends_in_introduction(lines: list[Line]) -> bool:
    if not lines:
        return False
    return lines[-1].is_heading or lines[-1].text.endswith(":")


def _are_page_titles(lines: list[Line]) -> bool:
    link_chars = sum(line.link_chars for line in lines)
    link_count = sum(line.link_count for line in lines)
    return link_chars > _MENU_ENTRY_LENGTH * link_count
