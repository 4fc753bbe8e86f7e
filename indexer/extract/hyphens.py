"""Joins words that were broken at the end of a line."""

import re

_BREAK = re.compile(r"([-\u00ad\u2010])(?<=[^\W\d_].)\n(?=([^\W\d_]+))")
# After these the hyphen stands for a shared ending, as in "Natur- und Umweltschutz".
_CONJUNCTIONS = frozenset(["and", "or", "als", "bis", "bzw", "oder", "sowie", "u", "und"])


def join_hyphenated(text: str) -> str:
    """A hyphen before a capital belongs to the word, as in "Baden-Württemberg"."""
    return _BREAK.sub(_joint, text)


def _joint(found: re.Match[str]) -> str:
    hyphen, rest = found.groups()
    if hyphen == "\u00ad":
        return ""
    if rest in _CONJUNCTIONS:
        return "- "
    return "" if rest[0].islower() else "-"
