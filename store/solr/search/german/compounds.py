"""Splits a word into the base forms of its parts.

A compound is some modifiers and a head. Of the splits that the lexicon allows, the cheapest wins.
"""

import re
from typing import NamedTuple

from pagesieve.store.solr.search.german.lexicon import ADJECTIVE_ENDINGS, Lexicon

SHORTEST_PART = 3
"""Even "Öl" has three letters when it is folded."""
LONGEST_WORD = 70
"""Anything longer is no word, and is not split."""
UNKNOWN_COST = 40
"""That of a word which the lexicon can say nothing about."""
_UNKNOWN_PART_COST = 20
_DOUBTFUL_COST = 26
"""Past this, a split may be wrong although all its parts are known: "Volt-ast-rasse"."""

RARE_MODIFIER_COST = 14
"""That of a word which the lexicon lists only as a head."""
_SHORTEST_RARE_MODIFIER = 5

# Beside a part that the lexicon lacks, a known one is often there by chance: "Pas-sport". So the
# shorter it is, the less it may cost. Of three letters, only those count that end many names.
_SHORTEST_UNKNOWN = 4
_MOST_SURE_COST = {4: 7, 5: 8, 6: 10, 7: 11}
_ENDS_OF_NAMES = ("amt", "bad", "bau", "hof", "see", "weg")
_SUFFIXES = ("heit", "keit", "lich", "isch", "schaft", "ung", "ier", "ig", "in", "end", "er")

_UNKNOWN_ENDING = re.compile(r"(?<=.{5})er(?:innen|in|n|s)?$|(?<=.{4})(?:en|es|e|s)$")


class Split(NamedTuple):
    """One way to read a word."""

    cost: int
    parts: tuple[str, ...]
    """The base forms."""


def split_word(word: str, lexicon: Lexicon) -> Split:
    """Split a folded word. One that is no compound has a single part."""
    if len(word) > LONGEST_WORD or not word.isalpha():
        return Split(UNKNOWN_COST, (word,))

    base = base_form(word, lexicon)
    if base:
        return Split(lexicon.heads.get(base, UNKNOWN_COST // 2), tuple(base.split()))

    if word.endswith("s") and word in lexicon.modifiers:  # As in "Informations- und Lernort".
        base, cost = lexicon.modifiers[word]
        return Split(cost, (base,))

    splits = _Endings(word, lexicon)
    known = splits[0]
    if known and known.cost <= _DOUBTFUL_COST:
        return known
    if not known and word.endswith("innen") and len(word) > len("binnen"):
        return split_word(word.removesuffix("innen"), lexicon)

    guessed = _with_unknown_part(word, splits, lexicon)
    if known and (known.cost <= guessed.cost or guessed.cost == UNKNOWN_COST):
        return known
    return guessed


def base_form(word: str, lexicon: Lexicon) -> str:
    """Look a word up, and return "" if the lexicon lacks it."""
    base = lexicon.words.get(word)
    if base:
        return base

    if word.endswith(ADJECTIVE_ENDINGS):
        stem = word[:-1] if word.endswith("e") else word[:-2]
        if stem in lexicon.adjectives:
            return lexicon.words[stem]
    return ""


class _Endings(dict[int, Split | None]):
    """The cheapest split of each ending of a word, by where it starts, or None if it has none.

    One is worked out when it is first asked for. Most follow no modifier, and are never needed.
    """

    def __init__(self, word: str, lexicon: Lexicon) -> None:
        self._word = word
        self._lexicon = lexicon

    def __missing__(self, start: int) -> Split | None:
        heads = self._lexicon.heads
        base = base_form(self._word[start:], self._lexicon)
        if base == "tor" and self._word[start - 1] == "a":  # As in "Kommunikator".
            split = None
        elif base in heads:
            split = Split(heads[base], (base,))
        elif " " in base:
            split = Split(RARE_MODIFIER_COST, tuple(base.split()))
        else:
            split = self._after_modifier(start)
        self[start] = split
        return split

    def _after_modifier(self, start: int) -> Split | None:
        """Find the cheapest split that has a modifier at `start`. In a tie, the longer one wins."""
        word = self._word
        lexicon = self._lexicon
        best = None
        for end in range(start + SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            form = word[start:end]
            # Nearly all forms fail this test, which spares them a call.
            if form in lexicon.modifiers or form in lexicon.words or form[-1] == "s":
                modifier = _modifier(form, lexicon)
                if modifier and (rest := self[end]):
                    base, cost = modifier
                    if best is None or cost + rest.cost <= best.cost:
                        best = Split(cost + rest.cost, (*base.split(), *rest.parts))
        return best


def _modifier(form: str, lexicon: Lexicon) -> tuple[str, int] | None:
    """Return the base form and the cost of what may stand before a head."""
    modifier = lexicon.modifiers.get(form)
    if modifier or len(form) < _SHORTEST_RARE_MODIFIER:
        return modifier

    base = lexicon.words.get(form) or lexicon.words.get(form.removesuffix("s"), "")
    is_part = base in lexicon.heads or " " in base
    if is_part and len(base) >= _SHORTEST_RARE_MODIFIER:
        return base, RARE_MODIFIER_COST
    return None


def _with_unknown_part(word: str, splits: _Endings, lexicon: Lexicon) -> Split:
    """Split off the longest known end, and then the known start."""
    for start in range(_SHORTEST_UNKNOWN, len(word) - SHORTEST_PART + 1):
        rest = splits[start]
        if not rest:
            continue
        first = rest.parts[0]
        is_sure = _is_sure(first, lexicon.heads.get(first, UNKNOWN_COST))
        if word[start:] == "tieren":  # As in "vegetieren".
            continue
        if is_sure or word[start:] in _ENDS_OF_NAMES:
            unknown = _with_known_start(word[:start], lexicon)
            return Split(_UNKNOWN_PART_COST + rest.cost, (*unknown, *rest.parts))
    return Split(UNKNOWN_COST, _with_known_start(word, lexicon))


def _with_known_start(word: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Split the known modifiers off a word that may end in something unknown."""
    base, _ = _modifier(word, lexicon) or (base_form(word, lexicon), 0)
    if base:
        return tuple(base.split())

    for end in range(len(word) - _SHORTEST_UNKNOWN, SHORTEST_PART, -1):
        modifier = lexicon.modifiers.get(word[:end])
        if modifier and _is_sure(word[:end], modifier[1]) and not word.startswith(_SUFFIXES, end):
            return modifier[0], *_with_known_start(word[end:], lexicon)
    return (_UNKNOWN_ENDING.sub("", word),)


def _is_sure(part: str, cost: int) -> bool:
    """Tell whether a known part is unlikely to be there by chance."""
    if len(part) > max(_MOST_SURE_COST):
        return True
    return cost <= _MOST_SURE_COST.get(len(part), 0)
