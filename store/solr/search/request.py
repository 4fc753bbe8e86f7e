"""What a search asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo

from pagesieve.store.crawl.site_directory import SiteDirectory


@dataclass(frozen=True, slots=True)
class SynonymRule:
    """Says that a search for any of the `typed` words or phrases also finds the `found` ones."""

    typed: tuple[str, ...]
    found: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Search:
    """What to search for.

    A hit has all the `topics`, and one each of the `any_topics`, `providers`, `sites`, `types` and
    `languages`.
    """

    words: str
    relevant: bool
    topics: Sequence[str]
    sites: Sequence[str]
    types: Sequence[str]
    first_day: date | None
    """With `last_day`, it bounds a page's own date."""
    last_day: date | None
    since: datetime | None
    """With `until`, it bounds when a page was first seen. The time `since` itself is left out."""
    until: datetime | None
    sort: str
    offset: int
    limit: int
    any_topics: Sequence[str] = ()
    languages: Sequence[str] = ()
    providers: Sequence[str] = ()
    site_directory: SiteDirectory = field(default_factory=SiteDirectory)
    """Says which sites a provider has."""
    all_sites: bool = False
    """True counts the hits of every site, and not only of the most frequent."""
    time_zone: tzinfo = UTC
    """The zone in which `first_day` begins and `last_day` ends."""
    strict: bool = False
    """True leaves out the pages that lack a word, however well they fit otherwise."""
    synonyms: tuple[SynonymRule, ...] = ()
    promoted: Sequence[str] = ()
    """Solr's keys of the pages that come first, in this order, if filters and exclusions allow."""
