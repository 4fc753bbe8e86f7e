"""Joins words that were broken at the end of a line."""

import re

from pagesieve.plugin.page import PAGE_BREAK

# A hyphen between a letter and the end of a line, any page breaks, and the letters that follow.
_BREAK = re.compile(rf"([-\u00ad\u2010])(?<=[^\W\d_].)\n({PAGE_BREAK}*)(?=([^\W\d_]+))")
# A page break inside a word, the rest of that word, and the space after it.
_PAGE_BREAK_IN_WORD = re.compile(rf"{PAGE_BREAK}(?<=\S.)[^ \n]*[ \n]?")
# After these the hyphen stands for a shared ending, as in "Natur- und Umweltschutz".
_CONJUNCTIONS = frozenset(["and", "or", "als", "bis", "bzw", "oder", "sowie", "u", "und"])
_SOFT_HYPHEN = "\u00ad"


def join_hyphenated(text: str) -> str:
    """Join the lines that end in a hyphen, and drop the hyphen where it only broke a word.

    A page break that would then stand inside a word moves to the start of the next one.
    """
    joined = _BREAK.sub(_replace_break, text)
    return _PAGE_BREAK_IN_WORD.sub(_move_page_breaks, joined)


def _replace_break(match: re.Match[str]) -> str:
    hyphen, page_breaks, next_word = match.groups()
    return _joint(hyphen, next_word) + page_breaks


def _move_page_breaks(match: re.Match[str]) -> str:
    rest_of_word = match[0].replace(PAGE_BREAK, "")
    return rest_of_word + PAGE_BREAK * match[0].count(PAGE_BREAK)


def _joint(hyphen: str, next_word: str) -> str:
    """Return what stands for a hyphen and the end of its line."""
    if hyphen == _SOFT_HYPHEN:
        return ""
    if next_word in _CONJUNCTIONS:
        return "- "
    if next_word[0].islower():
        return ""
    return "-"  # Before a capital it belongs to the word, as in "Baden-Württemberg".
