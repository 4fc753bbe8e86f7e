"""Reads the names of columns, in English and German, and as other programs call them."""

import unicodedata
from collections.abc import Collection, Sequence

from pagesieve.plugin.text.words import normalise

_LONGEST_NAME = 100

# For each column of ours, its other names. Where a table has several, the first of these is taken.
# A name that often means something else, such as "Typ" or "Kategorie", is not here.
_OTHER_NAMES = {
    "url": ("urls", "uri", "webadresse", "internetadresse", "link", "adresse", "address"),
    "title": ("titel", "seitentitel"),
    "content": ("inhalt", "volltext", "body"),
    "description": ("beschreibung",),
    "keywords": ("schlagwörter", "schlagworte", "stichwörter", "stichworte"),
    "language": ("sprache",),
    "date": ("datum",),
    "relevant": ("relevanz",),
    "topics": ("themen", "thema"),
    "pinned": ("pin", "festgelegt", "gepinnt", "angeheftet"),
    "word": ("wort", "wörter", "words", "begriff", "begriffe", "stichwort"),
    "class": ("klasse", "topic", "thema"),
    "score": ("wert", "gewicht", "weight"),
    "pages": ("seiten",),
    "name": ("kurzname", "site"),
    "start_urls": ("start_url", "url", "urls", "webadresse", "link", "website", "homepage"),
    "display_name": ("anzeigename", "angezeigter_name"),
    "provider": ("anbieter", "herausgeber"),
    "delay": ("pause", "wartezeit", "verzögerung"),
    "every": ("every_days", "intervall", "turnus", "rhythmus"),
    "include": ("einschließen", "einschliessen"),
    "exclude": ("ausschließen", "ausschliessen"),
}


def plain_name(cell: str) -> str:
    """Spell a header's cell as a column's name. "From Set" is `from_set`, "Pin?" is `pin`."""
    name = unicodedata.normalize("NFC", cell[:_LONGEST_NAME]).lower()
    name = name.strip().lstrip("#\ufeff ").rstrip("?:* ")
    return "_".join(name.replace("-", " ").split())


def shown_name(text: str) -> str:
    """Put the name of a column or a sheet on one short line."""
    return " ".join(normalise(text[:_LONGEST_NAME]).split())


def column_names(cells: Sequence[str], columns: Collection[str]) -> list[str]:
    """Name a header's cells. Another name for one of `columns` counts if that one is absent."""
    names = [plain_name(cell) for cell in cells]
    for column, other_names in _OTHER_NAMES.items():
        if column not in columns or column in names:
            continue
        found = next((name for name in other_names if name in names), None)
        names = [column if name == found else name for name in names]
    return names
