"""Takes the arguments of actions as people write them."""

import os
import re
from collections.abc import Iterable
from typing import TypeVar, cast

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.urls import host_of, page_id

_Item = TypeVar("_Item")


def listed(values: Iterable[_Item]) -> tuple[_Item, ...]:
    """Make a tuple of the values. A lone string or path is one value, not a list of letters."""
    if isinstance(values, str | os.PathLike):
        return (cast(_Item, values),)
    return tuple(values)


def site_names(sites: Iterable[str]) -> tuple[str, ...]:
    """Return the names of the sites. A URL stands for its host."""
    names = []
    for site in listed(sites):
        if "://" in site:
            names.append(host_of(page_id(site)))
        else:
            names.append(site)
    return tuple(names)


def language_codes(languages: Iterable[str]) -> tuple[str, ...]:
    """Return the ISO 639 codes of the languages. "de-AT" stands for "de"."""
    codes = []
    for language in listed(languages):
        match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", language.lower())
        if not match:
            raise PagesieveError(
                "{language!r} is not the code of a language. Write it like de or en.",
                language=language[:40],
            )
        codes.append(match[1])
    return tuple(codes)


def numbers(text: str) -> tuple[float, ...]:
    """Read a list of numbers such as "4,3,2,1".

    Numbers with decimal commas need semicolons or spaces between them: "1,5; 2" or "1,5 2".
    """
    stripped = text.strip()
    only_spaces_between = " " in stripped and ", " not in text
    if ";" in text or only_spaces_between:
        parts = re.split(r"[;\s]+", stripped)
    else:
        parts = re.split(r",\s*", stripped)

    try:
        return tuple(float(part.replace(",", ".")) for part in parts)
    except ValueError:
        raise PagesieveError(
            "{text!r} is no list of numbers. Write it like 4,3,2,1.", text=text[:80]
        ) from None
