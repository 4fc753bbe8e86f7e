"""A change to some fields of a site, and the check of every value that people give for one."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import UNSET, UnsetType

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.words import normalise
from pagesieve.store.crawl.sites import Site, start_url

MAX_TEXT = 200
"""The characters of a display name or a provider."""
MAX_DELAY = 600
MAX_DAYS = 730

# Unicode's categories for control characters, halves of a character, and the two line breaks.
_NOT_TEXT = frozenset({"Cc", "Cs", "Zl", "Zp"})
# A delay is kept in whole milliseconds, which forms and spreadsheets give back unchanged.
_DELAY_PLACES = 3


@dataclass(frozen=True, slots=True)
class SiteChange:
    """New values for some fields of a site. What is UNSET stays as it is."""

    starts: Sequence[str] | UnsetType = UNSET
    include: Sequence[str] | UnsetType = UNSET
    exclude: Sequence[str] | UnsetType = UNSET
    display_name: str | UnsetType = UNSET
    provider: str | UnsetType = UNSET
    delay: float | UnsetType | None = UNSET
    every_days: float | UnsetType = UNSET

    def applied_to(self, site: Site) -> Site:
        """Return the site with the new values, or raise for one that it cannot have."""
        if self.starts is not UNSET:
            starts = dict.fromkeys(start_url(url) for url in self.starts)  # Each once, in order.
            site = replace(site, starts=tuple(starts))
        if self.include is not UNSET:
            site = replace(site, include=tuple(self.include))
        if self.exclude is not UNSET:
            site = replace(site, exclude=tuple(self.exclude))
        if self.display_name is not UNSET:
            site = replace(site, display_name=checked_text(self.display_name))
        if self.provider is not UNSET:
            site = replace(site, provider=checked_text(self.provider))
        if self.delay is not UNSET:
            site = replace(site, delay=_checked_delay(self.delay))
        if self.every_days is not UNSET:
            site = replace(site, every_days=_checked_days(self.every_days))

        if not site.starts:
            raise PagesieveError(
                "The site {name!r} has no start URL. Give at least one.", name=site.name
            )
        return site


def checked_text(text: str) -> str:
    """Return a display name or a provider in one spelling, so that equal ones compare as equal."""
    text = text.strip()
    if len(text) > MAX_TEXT:
        raise PagesieveError(
            "A display name or a provider has at most {limit} characters. Shorten {text!r}.",
            limit=MAX_TEXT,
            text=_beginning(text),
        )
    if any(unicodedata.category(character) in _NOT_TEXT for character in text):
        raise PagesieveError(
            "{text!r} holds a line break or another control character. Write it on one line.",
            text=_beginning(text),
        )
    return " ".join(normalise(text).split())


def _beginning(text: str) -> str:
    """Return enough of a text to recognise it by in an error."""
    return " ".join(normalise(text[:40]).split())


def _checked_delay(seconds: float | None) -> float | None:
    if seconds is None:
        return None
    if not 0 <= seconds <= MAX_DELAY:  # NaN fails this too.
        raise PagesieveError("Give a delay from 0 to {limit} seconds.", limit=MAX_DELAY)
    return round(float(seconds), _DELAY_PLACES)


def _checked_days(days: float) -> float:
    if not 0 <= days <= MAX_DAYS:
        raise PagesieveError("Give a time between crawls from 0 to {limit} days.", limit=MAX_DAYS)
    return float(days)
