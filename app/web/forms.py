"""The kinds of field that forms send, and how to read what was typed into them."""

import re
from collections.abc import Collection
from typing import Annotated

from fastapi import Form
from starlette.datastructures import FormData, UploadFile

from pagesieve.plugin.text.words import normalise

Text = Annotated[str, Form()]
Texts = Annotated[tuple[str, ...], Form()]
Flag = Annotated[bool, Form()]
OptionalFlag = Annotated[bool | None, Form()]
OptionalCount = Annotated[int | None, Form(ge=0, le=10**9)]
OptionalShare = Annotated[float | None, Form(ge=0, le=1)]

SECRET_FIELDS = frozenset({"csrf", "password", "again", "current"})
"""What these fields hold is never kept or shown again. Every field for a password is among them."""

_BETWEEN_ENTRIES = re.compile(r"[,;](?:\s|$)")
_WORD_OF_A_NAME = re.compile(r"\w(?:[\w.]*\w)?")
"""Letters and digits, with dots only between them."""
_MAX_NAME = 80


def typed_entries(form: FormData) -> FormData:
    """Return the entries that a form may get back: all but its files and secrets."""
    entries: list[tuple[str, str | UploadFile]] = []
    for name, value in form.multi_items():
        if isinstance(value, str) and name not in SECRET_FIELDS:
            entries.append((name, value))
    return FormData(entries)


def split_entries(text: str, stored: Collection[str] = ()) -> list[str]:
    """Split a list that has one entry a line, or a comma or semicolon and a space after each.

    A line that is among the `stored` entries stays whole.
    """
    entries: list[str] = []
    for line in map(str.strip, text.splitlines()):
        parts = [line] if line in stored else _BETWEEN_ENTRIES.split(line)
        entries += map(str.strip, parts)
    return [entry for entry in entries if entry]


def as_name(text: str) -> str:
    """Make a name without spaces and punctuation: "Umwelt & Abfall" becomes "Umwelt-Abfall"."""
    words = _WORD_OF_A_NAME.findall(normalise(text))
    return "-".join(words)[:_MAX_NAME]
