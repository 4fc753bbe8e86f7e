"""Which language a text is in."""

import re
from functools import cache
from typing import Any

# A little text is mostly enough, so short excerpts are tried first. Sizes are in characters.
_SHORT_EXCERPT = 70
_LONG_EXCERPT = 400
# The least confidence that is accepted: at the last try, and while more text could be tried.
_SURE = 0.8
_VERY_SURE = 0.95
# The ISO 639 code for "no linguistic content".
_NO_LANGUAGE = "zxx"


@cache
def _identifier() -> Any:
    """Load the identifier on first use, as that is slow."""
    from pagesieve.plugin.text.language_tables import load_identifier

    return load_identifier()


def detect_language(text: str) -> str:
    """Return a text's ISO 639 code, or "" if it is too short or too mixed to tell."""
    for size in (_SHORT_EXCERPT, _LONG_EXCERPT):
        if len(text) <= 3 * size:
            return _identify(text, _SURE)

        needed = _VERY_SURE if size == _SHORT_EXCERPT else _SURE
        language = _identify(_excerpts(text, size), needed)
        if language:
            return language
    return ""


def language_code(text: str | None) -> str | None:
    """Reduce "de-DE" to "de".

    None leaves the language to detection, as for one that is spelt out. "" stays, and says that
    detection has been tried and could not tell.
    """
    if text is None:
        return None
    code = re.split("[-_]", text.strip().lower())[0]
    return code if re.fullmatch("([a-z]{2})?", code) else None


def _excerpts(text: str, size: int) -> str:
    """Join the start of each third, so that a foreign abstract or quotation does not decide."""
    starts = [len(text) * third // 3 for third in range(3)]
    return " ".join(text[start : start + size] for start in starts)


def _identify(text: str, min_confidence: float) -> str:
    language, confidence = _identifier().classify(text)
    if confidence >= min_confidence and language != _NO_LANGUAGE:
        return str(language)
    return ""
