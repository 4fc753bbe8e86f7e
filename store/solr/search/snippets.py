"""Turns the excerpts that Solr has marked into plain text, with the places of the matches."""

import re

from pagesieve.store.solr.query import CLOSE, OPEN

Spans = tuple[tuple[int, int], ...]
"""The start and the end of each match in a text."""

SNIPPET_LENGTH = 240
"""The length in characters that a snippet aims for."""
_LONGEST_SNIPPET = SNIPPET_LENGTH * 1.25
_LATEST_FIRST_MATCH = SNIPPET_LENGTH // 2
_LEAD_IN = SNIPPET_LENGTH // 4
"""How much is kept before the first match, where the start is cut off."""
_MARK = re.compile(f"[{OPEN}{CLOSE}]")


def shortened(marked: str) -> str:
    """Cut an excerpt down to a snippet that shows its first match.

    Solr cuts at sentences, which in a table or list can be very long.
    """
    marked = " ".join(marked.split())

    first_match = marked.find(OPEN)
    if first_match > _LATEST_FIRST_MATCH:
        word_start = marked.rfind(" ", 0, first_match - _LEAD_IN) + 1
        marked = "… " + marked[word_start:]

    if len(marked) > _LONGEST_SNIPPET:
        whole_words = marked[:SNIPPET_LENGTH].rsplit(" ", 1)[0]
        marked = whole_words + " …"
    return marked


def unmarked(marked: str) -> tuple[str, Spans]:
    """Return a text without Solr's marks, and where they were."""
    text = ""
    highlights = []
    for number, piece in enumerate(_MARK.split(marked)):
        if number % 2:  # Every second piece lies between two marks.
            start = len(text)
            highlights.append((start, start + len(piece)))
        text += piece
    return text, tuple(highlights)
