"""Completes the word that a visitor is typing.

The words are read from a few pages that pass the search's filters. Solr's list of terms would have
only stems, and those of hidden and deleted pages too.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from pagesieve.plugin.text.words import normalise
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import CLOSE, OPEN, escaped, marking_words
from pagesieve.store.solr.search.filters import filter_queries
from pagesieve.store.solr.search.matcher import count_pages
from pagesieve.store.solr.search.request import Search
from pagesieve.store.solr.search.typed import is_filler

MAX_COMPLETIONS = 8
MAX_TYPED = 500
"""The most characters that are completed. The portal's search field takes no more."""

# So many letters must have been typed. Fewer would start a word in nearly every title, or text.
_LETTERS_FOR_TITLES = 2
_LETTERS_FOR_TEXTS = 3

# These bound how much Solr reads for one keystroke.
_SAMPLED_TITLES = 50
_SAMPLED_TEXTS = 10
_WORDS_A_TEXT = 5
_CHARACTERS_A_TEXT = 20_000

_LONGEST_WORD = 50
_WORD = re.compile(r"[^\W_]+")
_MARKED_WORD = re.compile(rf"{OPEN}([^\W_]+){CLOSE}")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def completions(index: Index, search: Search) -> list[str]:
    """List the search's words with the last one completed, the most useful first.

    Each has hits under the search's filters. Words from titles come before those from texts.
    """
    typed = normalise(search.words)
    words = _WORD.findall(typed)
    if not words or not typed.endswith(words[-1]) or len(typed) > MAX_TYPED:
        return []
    start = words[-1]
    before = typed.removesuffix(start)
    if not _LETTERS_FOR_TITLES <= len(start) <= _LONGEST_WORD:
        return []

    filters = filter_queries(index, search)
    with_words_before = filters
    if not all(map(is_filler, words[:-1])):
        with_words_before = [*filters, index.demanding(before, fillers=False)]

    found = _ranked(_titles(index, start, with_words_before), start)
    if len(found) < MAX_COMPLETIONS and len(start) >= _LETTERS_FOR_TEXTS:
        in_texts = _ranked(_texts(index, start, with_words_before), start)
        found |= {key: word for key, word in in_texts.items() if key not in found}

    searches = [before + word for word in found.values()]
    return _with_hits(index, searches[:MAX_COMPLETIONS], filters)


def _titles(index: Index, start: str, filters: list[str]) -> list[list[str]]:
    """List the words of some titles in which a word starts so."""
    field = index.searchable_name("title")
    if not field:
        return []

    params = {**_sample(index, filters, _SAMPLED_TITLES), "fl": _keys_and(index, "title")}
    answer = index.search(_starting(field, start), params)
    pages = [index.read(document) for document in answer["response"]["docs"]]
    return [_WORD.findall(normalise(indexed.page.title)) for indexed in pages if indexed]


def _texts(index: Index, start: str, filters: list[str]) -> list[list[str]]:
    """List the words that start so in each of a few texts, which are too long to be fetched."""
    field = index.searchable_name("content")
    if not field:
        return []

    params = {
        **_sample(index, filters, _SAMPLED_TEXTS),
        **marking_words(field, _WORDS_A_TEXT),
        "fl": _keys_and(index),
        "hl.maxAnalyzedChars": _CHARACTERS_A_TEXT,
    }
    answer = index.search(_starting(field, start), params)

    texts = []
    for document in answer["response"]["docs"]:
        if indexed := index.read(document):
            excerpts = answer["highlighting"].get(indexed.id, {}).get(field, ())
            texts.append(_MARKED_WORD.findall(" ".join(excerpts)))
    return texts


def _starting(field: str, start: str) -> str:
    return f"{escaped(field)}:{start}*"


def _keys_and(index: Index, *fields: str) -> str:
    return ",".join(index.solr_names(["id", "url", *fields]))


def _sample(index: Index, filters: list[str], size: int) -> dict[str, Any]:
    """Ask for the most relevant pages. In the index's own order, they would be of one site."""
    params: dict[str, Any] = {"fq": filters, "rows": size}
    if "relevance" in index.names:
        params["sort"] = f"{index.names['relevance']} desc"
    return params


def _ranked(pages: Iterable[list[str]], start: str) -> dict[str, str]:
    """Rank the pages' words that start so. Return the usual spelling of each, by its casefold."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words in pages:
        for word in dict.fromkeys(words):
            if len(word) <= _LONGEST_WORD and _starts_with(word, start) and not is_filler(word):
                spellings[word.casefold()][word] += 1

    def usefulness(key: str) -> tuple[bool, int, int]:
        # Nouns and names, which are never in lower case, are what people search for.
        is_noun = not any(word.islower() for word in spellings[key])
        return is_noun, spellings[key].total(), -len(key)

    ranked = sorted(sorted(spellings), key=usefulness, reverse=True)
    return {key: _usual(spellings[key]) for key in ranked}


def _usual(spellings: Counter[str]) -> str:
    """Choose the most frequent spelling, and one in capitals only if there is no other."""
    return max(spellings, key=lambda word: (not word.isupper(), spellings[word]))


def _starts_with(word: str, start: str) -> bool:
    """Tell whether a word starts so. "Lär", "laer" and "lar" all start "Lärm"."""
    word = word.casefold()
    start = start.casefold()
    if word.startswith(start):
        return True
    if word.isascii():
        return False

    decomposed = unicodedata.normalize("NFD", word)
    without_accents = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return word.translate(_UMLAUTS).startswith(start) or without_accents.startswith(start)


def _with_hits(index: Index, searches: list[str], filters: list[str]) -> list[str]:
    """Keep the searches that find a page. A hyphen, quote or minus can leave one without any."""
    if not searches:
        return []

    queries = [index.demanding(words, fillers=False) for words in searches]
    # Not cached, or every keystroke would push the visitors' filters out of Solr's cache.
    counts, _ = count_pages(index.search, queries, {"fq": filters}, cache=False)
    return [words for words, count in zip(searches, counts, strict=True) if count]
