"""Turns text into the terms that search looks in: base forms, and the parts of compounds.

Pages and searches go through the same rule. Indexes hold its result, so another rule needs another
schema number.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from types import MappingProxyType

from pagesieve.plugin.page import Page
from pagesieve.plugin.text.stems import LANGUAGES, default_stemmer, stemmer
from pagesieve.store.solr.search.german.compounds import UNKNOWN_COST, split_word
from pagesieve.store.solr.search.german.lexicon import lexicon
from pagesieve.store.solr.search.german.spelling import fold, without_accents

GERMAN = "de"
OTHER_LANGUAGES = tuple(language for language in LANGUAGES if language != GERMAN)
"""Those whose pages are stemmed. Pages in any other language are read as if they were German."""

_LETTERS = r"[^\W_]+(?:(?<=\d)[.,](?=\d)[^\W_]+)*"
_HYPHEN = "[-‐‑·]"
WORD = re.compile(rf"{_LETTERS}(?:(?:{_HYPHEN}|[*:_/(]-?(?=(?i:innen|in\b))){_LETTERS})*")
"""A word with its hyphens and its mark of gender, or a number with its decimals."""
_LETTERS_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_PIECE = re.compile(_LETTERS)
# "Anwohner*innen" is read as "Anwohnerinnen", but "außen/innen" stays two words.
_GENDER_MARK = re.compile(r"(?<!en)[*:_/(·]-?(?=innen|in$)")
_MARKED_IN = re.compile(r"[*:_/(·]-?in$")
_SPACED_CODE = re.compile(r"[A-Z](?<!\w[A-Z])[A-Z]{0,2}[ \u00a0]\d{1,4}(?:[.,]\d+)?\b")
# As in "Luft-, Lärm- und Klimaschutz".
_SHARED_HEAD = re.compile(r"-\s(?:und|oder|sowie|bzw\.)\s([\w-]{6,70})")
_OPEN_STARTS = re.compile(r"(?:\b\w{3,30}-,\s){0,3}\b\w{3,30}$")
_LONGEST_OPEN_STARTS = 80

_LONGEST_TERM = 100
_MOST_JOINED_PARTS = 4
_REMEMBERED = 1 << 19
"""Bounds the words, and the stretches between spaces, whose terms are kept."""
_LONGEST_REMEMBERED = 300
_REMEMBERED_QUERY_WORDS = 1024


@dataclass(frozen=True, slots=True)
class PageTerms:
    """The terms of a page, as Solr takes them."""

    title: str
    text: str


NO_TERMS: Mapping[str, PageTerms] = MappingProxyType({})


def page_terms(page: Page) -> PageTerms:
    """Make all terms of a prepared page."""
    return PageTerms(title_terms(page), text_terms(page))


def title_terms(page: Page) -> str:
    """Write the terms of a page's title as Solr takes them."""
    return _written(page.title, page.language)


def text_terms(page: Page) -> str:
    """Write the terms of a page's title, text and description as Solr takes them."""
    return _written(f"{page.title}\n{page.text}\n{page.description}", page.language)


@lru_cache(_REMEMBERED // 16)
def terms_of_word(word: str, language: str | None) -> tuple[str, ...]:
    """List the terms of a WORD on a page."""
    return tuple(_counted_terms(word, language))


def german_term(word: str) -> str:
    """Make the term of a WORD on a German page."""
    return "".join(parts_of(word))[:_LONGEST_TERM]


@lru_cache(_REMEMBERED_QUERY_WORDS)
def terms_in_any_language(word: str) -> tuple[str, ...]:
    """List the terms that a WORD would have.

    One with hyphens has only its German one, unless it is a code such as "PM-10".
    """
    pieces = _PIECE.findall(word)
    if len(pieces) > 1 and not pieces[-1][0].isdigit():
        return (german_term(word),)

    as_spelt = "".join(pieces_of(word))[:_LONGEST_TERM]  # "Ebike" is how "E-Bike" is indexed.
    foreign = [_foreign_term("".join(pieces), language) for language in OTHER_LANGUAGES]
    return german_term(word), as_spelt, *foreign


def written_apart(word: str) -> Sequence[str]:
    """List the words that a page may write for one: "Klima Schutz", or "PM 10" for "PM10"."""
    if len(pieces_of(word)) > 1 or any(character.isdigit() for character in word):
        return _LETTERS_OR_NUMBER.findall(unicodedata.normalize("NFKC", word))
    parts = parts_of(word)
    return parts if len(parts) > 1 else [word]


def _counted_terms(word: str, language: str | None) -> dict[str, int]:
    """Count the terms of a WORD. A whole word counts twice, and a part of a compound once."""
    if language in OTHER_LANGUAGES:
        return {_foreign_term(piece, language): 2 for piece in _PIECE.findall(word)}

    pieces = [_split_piece(piece[:_LONGEST_TERM]) for piece in pieces_of(word)]
    parts = tuple(chain.from_iterable(pieces))
    counts = dict.fromkeys(_joined_runs(parts), 1) if len(parts) > 1 else {}
    for whole in (*pieces, parts):
        counts["".join(whole)[:_LONGEST_TERM]] = 2
    counts.pop("", None)
    return counts


def pieces_of(word: str) -> list[str]:
    """Fold a WORD, and cut it at its hyphens."""
    folded = fold(word)
    if folded.isalpha():
        return [folded]
    folded = _GENDER_MARK.sub("", _without_stray_in(folded))
    return _PIECE.findall(folded.replace(",", "."))


def _without_stray_in(folded: str) -> str:
    """Take "(in" off "beitrag(in", where it begins "(in Euro)" and marks no gender."""
    ending = _MARKED_IN.search(folded)
    if not ending:
        return folded

    stem = folded[: ending.start()]
    feminine = _PIECE.findall(f"{stem}in")[-1]
    return folded if split_word(feminine, lexicon()).cost < UNKNOWN_COST else stem


def parts_of(word: str) -> tuple[str, ...]:
    """List the base forms of a German WORD's parts. Joined, they are its term."""
    return tuple(part for piece in pieces_of(word) for part in _split_piece(piece[:_LONGEST_TERM]))


def _foreign_term(word: str, language: str) -> str:
    """Make the term of a word without hyphens in one of the OTHER_LANGUAGES."""
    plain = "".join(without_accents(word.lower()).split())  # Some ligatures hold spaces.
    plain = plain.replace(",", ".")
    stem = stemmer(default_stemmer(language))(plain)
    # The tilde keeps these terms together in Solr's dictionary, where each search looks them up.
    return f"~{language}:{stem[:_LONGEST_TERM]}"


def _written(text: str, language: str | None) -> str:
    """Write a text's terms with their counts: "deich|4 schutz|1". Solr adds up those that recur."""
    is_german = language not in OTHER_LANGUAGES
    table = _WRITTEN[GERMAN if is_german else str(language)]

    counts = Counter(map(table.__getitem__, text.split()))
    counts.pop("", None)
    written = []
    for terms, times in counts.items():
        if times == 1:
            written.append(terms)
        elif len(terms) > _LONGEST_REMEMBERED:
            written += [terms] * times
        else:
            written.append(_repeated(terms, times))
    if is_german:
        written += [f"{term[:_LONGEST_TERM]}|1" for term in _terms_across_spaces(text)]
    return " ".join(written)


class _WrittenTerms(dict[str, str]):
    """The written terms of each stretch between spaces. Most stretches come again and again.

    It is a plain table, since a look-up in one takes half as long as in `lru_cache`.
    """

    def __init__(self, language: str) -> None:
        self._language = language
        self._limit = _REMEMBERED if language == GERMAN else _REMEMBERED // 8

    def __missing__(self, stretch: str) -> str:
        words = [stretch] if stretch.isalpha() else WORD.findall(stretch)
        if words == [stretch]:
            counts = _counted_terms(stretch, self._language)
            written = " ".join([f"{term}|{count}" for term, count in counts.items()])
        else:
            written = " ".join(filter(None, [self[word] for word in words]))

        if len(self) >= self._limit:
            self.clear()
        if len(stretch) <= _LONGEST_REMEMBERED:
            self[stretch] = written
        return written


_WRITTEN = {language: _WrittenTerms(language) for language in (GERMAN, *OTHER_LANGUAGES)}


@lru_cache(_REMEMBERED // 4)
def _repeated(written: str, times: int) -> str:
    """Multiply the counts in some written terms."""
    pairs = [term.split("|") for term in written.split()]
    return " ".join([f"{term}|{int(count) * times}" for term, count in pairs])


@lru_cache(_REMEMBERED // 2)
def _split_piece(piece: str) -> tuple[str, ...]:
    return split_word(piece, lexicon()).parts


def _joined_runs(parts: Sequence[str]) -> list[str]:
    """List each part, and each run of a few: "Landschaftsschutzgebiet" has "Schutzgebiet"."""
    runs = []
    for start in range(len(parts)):
        run = ""
        for part in parts[start : start + _MOST_JOINED_PARTS]:
            run += part
            runs.append(run[:_LONGEST_TERM])
    return runs


def _terms_across_spaces(text: str) -> Iterator[str]:
    """Yield "pm10" for "PM 10", and "luftschutz" for "Luft- und Klimaschutz"."""
    for code in _SPACED_CODE.findall(text):
        yield "".join(pieces_of(code))

    for match in _SHARED_HEAD.finditer(text):
        before = text[max(0, match.start() - _LONGEST_OPEN_STARTS) : match.start()]
        starts = _OPEN_STARTS.search(before)
        last_parts = parts_of(match[1])
        for start in WORD.findall(starts[0]) if starts else ():
            for cut in range(1, len(last_parts)):
                yield "".join(parts_of(start) + last_parts[cut:])
