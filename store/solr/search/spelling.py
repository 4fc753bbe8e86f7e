"""Suggests another spelling. It needs only fuzzy terms and highlighting, so any index can do it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from pagesieve.plugin.text.words import normalise
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import CLOSE, OPEN, escaped, marking_words
from pagesieve.store.solr.search.german.spelling import fold
from pagesieve.store.solr.search.matcher import count_pages

FEW_PAGES = 3
"""A word on fewer pages than this may be misspelt."""
_MOST_CORRECTED = 3
"""Bounds the requests to Solr, of which each rare word takes one or two."""
_LETTERS_FOR_TWO_EDITS = 6
"""A shorter word is corrected by one edit only."""

_SLIP_LETTERS = 5
_SLIP_LIKENESS = 0.85
"""A word that is shorter, or less like another, may as well be nonsense."""

# How much is read to learn how pages spell the similar words.
_SAMPLED_PAGES = 10
_PASSAGES_A_PAGE = 3

# A whole word of 4 to 40 letters and hyphens, which is not excluded.
_WORD = re.compile(r"(?<![\w-])[^\W\d_](?:[^\W\d_]|-){2,38}[^\W\d_](?![\w-])")
_MARKED_WORD = re.compile(rf"{OPEN}([^\W\d_]{{1,40}}){CLOSE}")


def corrections(index: Index, rare_words: Sequence[str]) -> dict[str, str]:
    """Find the nearest word of the whole index for each of a few words, where there is one."""
    if not index.searchable_name("content"):
        return {}

    plain_words = [word for word in rare_words if _WORD.fullmatch(word)]
    nearest = {word: _nearest_word(index, word) for word in plain_words[:_MOST_CORRECTED]}
    return {word: other for word, other in nearest.items() if other}


def is_slip(word: str, correction: str) -> bool:
    """Tell whether a word is so like its correction that it was surely meant."""
    return len(word) >= _SLIP_LETTERS and _likeness(word, correction) >= _SLIP_LIKENESS


def respelt(search: str, corrected: Mapping[str, str]) -> str:
    """Put corrections into a search. Its exclusions stay as they are."""
    return _WORD.sub(lambda match: corrected.get(match[0], match[0]), normalise(search))


def better_search(
    index: Index, search: str, corrected: Mapping[str, str], filters: list[str]
) -> str | None:
    """Correct a search if few pages hold its words, and more hold the corrected ones.

    Only pages that pass the filters count, so no word is given away that they lack.
    """
    suggestion = respelt(search, corrected)
    queries = [index.demanding(words, fillers=False) for words in (search, suggestion)]
    (as_typed, as_suggested), _ = count_pages(index.search, queries, {"fq": filters})
    return suggestion if as_typed < min(as_suggested, FEW_PAGES) else None


def _nearest_word(index: Index, word: str) -> str | None:
    """Find the index's word that is most like this one and, among equals, the most common."""
    word = word.replace("-", "")
    similar = _similar_words(index, word, edits=1)
    if not similar and len(word) >= _LETTERS_FOR_TWO_EDITS:
        similar = _similar_words(index, word, edits=2)
    if not similar:
        return None
    return max(similar, key=lambda other: (_likeness(word, other), similar[other]))


def _similar_words(index: Index, word: str, edits: int) -> Counter[str]:
    """Count the words within so many edits, on a few pages that lack the word itself.

    The index has only their stems, but highlighting shows them as the pages spell them.
    """
    field = index.names["content"]
    fuzzy = f"{escaped(field)}:{word}~{edits}"
    exact = f'{escaped(field)}:"{word}"'
    params: dict[str, Any] = {
        **marking_words(field, _PASSAGES_A_PAGE),
        "hl.q": fuzzy,
        "fl": index.names["id"],
        "rows": _SAMPLED_PAGES,
    }
    answer = index.search(f"+{fuzzy} -{exact}", params)

    similar: Counter[str] = Counter()
    for passages in answer["highlighting"].values():
        for passage in passages.get(field, ()):
            others = _MARKED_WORD.findall(passage)
            # The first letter is hardly ever the wrong one.
            similar.update(other for other in others if fold(other)[:1] == fold(word)[:1])
    return similar


def _likeness(one: str, other: str) -> float:
    """Rate from 0 to 1 how alike two words are.

    It is the same for all ways to write a word, so that the most common of them is suggested.
    """
    return SequenceMatcher(None, fold(one).replace("-", ""), fold(other)).ratio()
