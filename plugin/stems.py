"""Snowball stems."""

from collections.abc import Callable
from functools import cache, lru_cache

STEMMERS = {
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """A language without a stemmer keeps its words whole."""
    if language not in STEMMERS:
        return str
    from nltk.stem.snowball import SnowballStemmer

    return lru_cache(1 << 18)(SnowballStemmer(STEMMERS[language]).stem)
