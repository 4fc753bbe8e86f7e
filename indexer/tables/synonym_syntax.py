"""Reads and writes one rule for synonyms, as a line of Solr's synonyms.txt has it.

`Müll, Abfall` is a group, and `Gelber Sack => Verpackungsmüll` works one way. A backslash takes the
meaning from the character after it. A spreadsheet's other separators and its quotes are read too.
"""

import re
from dataclasses import dataclass

from pagesieve.indexer.tables.formula_guard import remove_guards
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.words import normalise
from pagesieve.store.solr.search.request import SynonymRule

ARROW = "=>"

MAX_PHRASES = 50
"""The most words or phrases in one rule."""
MAX_PHRASE_LENGTH = 100
MAX_LINE_LENGTH = 20_000
"""Leaves room for the empty cells with which a spreadsheet fills a row."""

_CELL = re.compile(
    r"""
    [^\S\t\n]*+
    (?: "(?P<quoted> (?>(?:[^"]|"")*) )" [^\S\t\n]*+
      | (?!")(?P<plain> (?>(?:
            \\.?
          | (?<=\d),(?=\d)          # A decimal comma, as in PM2,5.
          | (?!=>|(?<!\S)\#) [^,;|\t\n]
        )*) )
    )
    (?P<end> => | [,;|\t\n] | \#.* | \Z )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPED = re.compile(r"\\(.?)", re.DOTALL)
# Whoever writes `a -> b` or `a = b` means two phrases, not one.
_OTHER_ARROWS = "=<>→⇒↔"
_OTHER_ARROW = re.compile(f"[{_OTHER_ARROWS}]")
_NEEDS_ESCAPE = re.compile(rf'[\\,;|"#{_OTHER_ARROWS}]')


@dataclass(frozen=True, slots=True)
class _Cell:
    """A part of a line. Its text still has the backslashes."""

    text: str
    is_quoted: bool
    end: str
    """The separator, arrow or comment after it."""


def split_line(line: str) -> list[str]:
    """Split a line into its phrases and arrows, still with backslashes. A comment gives none."""
    if len(line) > MAX_LINE_LENGTH:
        raise PagesieveError(
            "A rule may have up to {limit:,} characters. Put each rule on a line of its own.",
            limit=MAX_LINE_LENGTH,
        )

    cells = _cells(remove_guards(normalise(line)))
    filled = [cell for cell in cells if cell.text or cell.end == ARROW]
    if len(filled) == 1 and filled[0].is_quoted and filled[0].end != ARROW:
        cells = _cells(filled[0].text)  # A spreadsheet had the whole line in one cell.
    _require_one_separator(cells)

    parts = []
    for cell in cells:
        if cell.text.startswith("#"):  # A spreadsheet has put a comment in quotes.
            break
        if cell.is_quoted:
            parts += re.split(f"({ARROW})", cell.text)
        else:
            parts.append(cell.text)
        if cell.end == ARROW:
            parts.append(ARROW)
    return [part.strip() for part in parts if part.strip()]


def parse_rule(line: str) -> SynonymRule:
    """Read a rule, or raise an error that says how to mend it."""
    return rule_from_parts(split_line(line))


def rule_from_parts(parts: list[str]) -> SynonymRule:
    """Make a rule of what `split_line` gave."""
    if parts.count(ARROW) > 1:
        raise PagesieveError("A rule can have only one =>. Make two rules of it.")

    if ARROW in parts:
        arrow = parts.index(ARROW)
        typed = _phrases(parts[:arrow])
        found = _phrases(parts[arrow + 1 :])
        if not typed or not found:
            raise PagesieveError(
                "A word is missing before or after =>."
                " Write it like: Gelber Sack => Verpackungsmüll."
            )
    else:
        typed = found = _phrases(parts)

    different = {phrase.casefold() for phrase in typed + found}
    if len(different) < 2:
        raise PagesieveError(
            "{text!r} is no rule, which takes at least two different words or phrases."
            " Write it like: Müll, Abfall. A remark starts with #.",
            text=" ".join(parts)[:MAX_PHRASE_LENGTH],
        )
    if len(different) > MAX_PHRASES:
        raise PagesieveError(
            "A rule may have up to {limit} words or phrases, and this one has {count:,}. Split it.",
            limit=MAX_PHRASES,
            count=len(different),
        )
    return SynonymRule(typed, found)


def rule_cells(rule: SynonymRule) -> list[str]:
    """Write a rule as a row of a spreadsheet, in which the arrow has a cell of its own."""
    if rule.typed == rule.found:
        return _escaped(rule.typed)
    return [*_escaped(rule.typed), ARROW, *_escaped(rule.found)]


def rule_line(rule: SynonymRule) -> str:
    """Write a rule as Solr does."""
    return ", ".join(rule_cells(rule)).replace(f", {ARROW},", f" {ARROW}")


def _cells(line: str) -> list[_Cell]:
    """Cut a line at its separators and arrows."""
    cells = []
    position = 0
    while position < len(line):
        match = _CELL.match(line, position)
        if not match:
            raise PagesieveError(
                "A quotation mark is not closed, or text follows it without a comma. Remove it."
            )
        position = match.end()

        is_quoted = match["quoted"] is not None
        text = remove_guards(match["quoted"].replace('""', '"')) if is_quoted else match["plain"]
        cells.append(_Cell(text.strip(), is_quoted, match["end"]))
    return cells


def _require_one_separator(cells: list[_Cell]) -> None:
    """Refuse `Amt für Umwelt, Natur; Umweltamt`, which may be two phrases or three."""
    gaps: list[str] = []  # What follows each phrase. Tabs may only line the phrases up.
    for cell in cells:
        if cell.text:
            gaps.append(cell.end)
        elif gaps:
            gaps[-1] += cell.end

    have_comma = ["," in gap for gap in gaps[:-1] if ARROW not in gap]
    if any(have_comma) and not all(have_comma):
        raise PagesieveError(
            "The rule has both commas and other separators, so its phrases are unclear."
            " Use one kind, and write a comma inside a phrase as \\,"
        )


def _phrases(parts: list[str]) -> tuple[str, ...]:
    """Check the phrases, and keep the first of those that differ only in letter case."""
    phrases: dict[str, str] = {}
    for part in parts:
        phrase = _phrase(part)
        phrases.setdefault(phrase.casefold(), phrase)
    return tuple(phrases.values())


def _phrase(part: str) -> str:
    """Check a word or phrase, and take out its backslashes and spare spaces."""
    phrase = " ".join(_ESCAPED.sub(r"\1", part).split())
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise PagesieveError(
            "A word or phrase may have up to {limit} characters. Shorten {text!r}.",
            limit=MAX_PHRASE_LENGTH,
            text=f"{phrase[:40]}…",
        )
    if _OTHER_ARROW.search(_ESCAPED.sub("", part)):
        raise PagesieveError(
            "{text!r} is unclear. Put a comma between synonyms, or => for one way.", text=phrase
        )
    if not any(character.isalnum() for character in phrase):
        raise PagesieveError("{text!r} has no letter or digit. Leave it out.", text=phrase)
    return phrase


def _escaped(phrases: tuple[str, ...]) -> list[str]:
    return [_NEEDS_ESCAPE.sub(r"\\\g<0>", phrase) for phrase in phrases]
