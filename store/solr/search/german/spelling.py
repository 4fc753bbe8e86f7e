"""Brings the ways to spell one word to a single one."""

import re
import unicodedata

_REPLACED = (("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ß", "ss"), ("ł", "l"), ("ı", "i"))
# Both of each pair are correct: Photovoltaik and Fotovoltaik, Potential and Potenzial.
_VARIANTS = (("phot", "fot"), ("graph", "graf"), ("phon", "fon"), ("entia", "enzia"))
_ALL_REPLACED = (*_REPLACED, *_VARIANTS)
_ANY_REPLACED = re.compile("|".join(spelling for spelling, _ in _ALL_REPLACED))
_ACCENT = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Write a text in lower case, with ae, oe, ue and ss, and without accents or subscripts."""
    text = text.lower()
    if _ANY_REPLACED.search(text):  # One search spares most words ten passes.
        for spelling, usual in _ALL_REPLACED:
            text = text.replace(spelling, usual)
    return without_accents(text)


def without_accents(text: str) -> str:
    """Turn é into e, and ₂ into 2."""
    if text.isascii():
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))
