"""The words that a search wants, each with what may stand for it on a page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pagesieve.store.solr.search.german.lexicon import lexicon
from pagesieve.store.solr.search.request import SynonymRule
from pagesieve.store.solr.search.terms import WORD, german_term
from pagesieve.store.solr.search.typed import is_filler
from pagesieve.store.solr.search.usual_spelling import usual_spelling

MAX_SYNONYMS = 30
"""Bounds how many a search looks for, since Solr allows a query 1,024 clauses."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """One word of a search."""

    forms: tuple[str, ...]
    """The word, and its synonyms. One of several words has hyphens between them."""
    joined: tuple[str, ...] = ()
    """The word written in one with each of its neighbours, as "Klima" and "Schutz" may be."""

    @property
    def word(self) -> str:
        return self.forms[0]


def wanted_words(words: Sequence[str], rules: tuple[SynonymRule, ...] = ()) -> list[Wanted]:
    """Say for each word what may stand for it."""
    synonyms = _synonyms(words, rules)

    wanted = []
    for position, word in enumerate(words):
        forms = {german_term(word): word}
        for other in (usual_spelling(word), *as_noun(word), *synonyms[position]):
            forms.setdefault(german_term(other), other)

        with_neighbours = words[max(position - 1, 0) : position + 2]
        joined = ["".join(pair) for pair in pairwise(with_neighbours) if _may_be_one(*pair)]
        wanted.append(Wanted(tuple(forms.values()), tuple(joined)))
    return wanted


def _may_be_one(first: str, second: str) -> bool:
    """Tell whether a page may write two words in one. "10 000" is a number, but "1 und 2" not."""
    if first[-1].isdigit() and second[0].isdigit():
        return second.isdigit() and len(second) == 3
    return True


def as_noun(word: str) -> list[str]:
    """Give the noun for a verb. People type "anmelden" where an office writes "Anmeldung"."""
    term = german_term(word)
    if not usual_spelling(word).islower() or not term.endswith("n"):
        return []

    stem = term.removesuffix("n").removesuffix("e")
    if stem.endswith("el"):  # "sammeln" has "Sammlung".
        stem = stem.removesuffix("el") + "l"
    noun = stem + "ung"
    return [noun] if noun in lexicon().words else []


def _synonyms(words: Sequence[str], rules: tuple[SynonymRule, ...]) -> list[list[str]]:
    """List the synonyms for each word. That of a phrase stands for each of the phrase's words."""
    synonyms: list[list[str]] = [[] for _ in words]
    room = MAX_SYNONYMS
    taken = {(range(at, at + 1), german_term(word)) for at, word in enumerate(words)}
    for positions, rule in _applying(words, rules):
        for phrase in rule.found:
            form = "-".join(WORD.findall(phrase))
            if form and room >= len(positions) and (positions, german_term(form)) not in taken:
                taken.add((positions, german_term(form)))
                room -= len(positions)
                for position in positions:
                    synonyms[position].append(form)
    return synonyms


def _applying(
    words: Sequence[str], rules: tuple[SynonymRule, ...]
) -> Iterator[tuple[range, SynonymRule]]:
    """Yield each rule that a run of the words calls up, with the positions of those words."""
    if not rules:
        return

    by_typed = _by_typed(_SameRules(rules))
    terms = [german_term(usual_spelling(word)) for word in words]
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            for rule in by_typed.get("".join(terms[start:end]), ()):
                yield range(start, end), rule


@dataclass(frozen=True, slots=True, eq=False)
class _SameRules:
    """A cache's key that does not look at each rule. They are one object until they are edited."""

    rules: tuple[SynonymRule, ...]

    def __hash__(self) -> int:
        return id(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameRules) and other.rules is self.rules


@lru_cache(2)
def _by_typed(same: _SameRules) -> dict[str, list[SynonymRule]]:
    """Sort the rules by the joined terms of each phrase that calls them up."""
    by_typed = defaultdict(list)
    for rule in same.rules:
        for phrase in rule.typed:
            words = WORD.findall(usual_spelling(phrase))
            keywords = [word for word in words if not is_filler(word)] or words
            by_typed["".join(map(german_term, keywords))].append(rule)
    return by_typed
