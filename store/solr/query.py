"""Turns what people type into Solr's query syntax, so that none of it is ever read as syntax."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.words import normalise
from pagesieve.store.sets import SetRule

MAX_WORDS = 40
_PIECE = re.compile(r'(?P<without>(?<!\S)-)?(?:["„“”](?P<phrase>[^"„“”]*)["“”]|(?P<word>[^\s"„“”]+))')
_SHORTEST_PART = 4


@dataclass(frozen=True, slots=True)
class Query:
    match: str
    highlight: str = ""


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def any_of(field: str, values: Iterable[str]) -> str:
    return f"{field}:({' OR '.join(map(quoted, values))})"


def parse_words(words: str) -> Query:
    """Every word must occur, alone or as the start or end of a compound. "Phrases" and -exclusions are exact."""
    if not words.strip():
        return Query("*:*")
    pieces = [piece for piece in _PIECE.finditer(normalise(words)) if any(map(str.isalnum, piece[0]))]
    if len(re.findall(r"\w{1,40}", words)) > MAX_WORDS:
        raise PagesieveError(f"The search has more than {MAX_WORDS} words. Leave some out.")
    clauses, highlights = [], []
    for piece in pieces:
        text = quoted(piece["phrase"] or piece["word"])
        ways = [f"title:{text}^3", f"headings:{text}", f"content:{text}"]
        if not piece["without"]:
            highlights.append(f"content:{text}")
            if part := re.fullmatch(rf"\W*([^\W\d_]{{{_SHORTEST_PART},}})\W*", piece["word"] or ""):
                ways += [f"compounds:{part[1]}*^0.5", f"compounds:*{part[1]}^0.5"]
                highlights += [f"content:{part[1]}*", f"content:*{part[1]}"]
        clauses.append(f"{'-' if piece['without'] else '+'}({' '.join(ways)})")
    return Query(" ".join(clauses) or "-*:*", " ".join(highlights))


def narrowing(rule: SetRule) -> list[str]:
    """Filters that spare reading pages which cannot be in a set. The rule itself has the last word."""
    return [any_of("site", rule.sites)] if rule.sites else []
