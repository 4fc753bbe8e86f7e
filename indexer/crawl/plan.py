"""What a crawl is asked to do, and what it reports. Both cross between processes as plain data."""

from collections import Counter
from dataclasses import dataclass, field

from pagesieve.indexer.summary import IndexingSummary
from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.sites import Site


@dataclass(frozen=True, slots=True)
class CrawlPlan:
    """All that the crawl's process needs to know."""

    folder: str
    """The workspace."""
    index: str
    solr: str = field(repr=False)  # The URL may hold a password.
    model: str
    sites: tuple[Site, ...]
    single_pages: tuple[str, ...]
    """Pages outside the sites that members have stored. Their links are not followed."""
    delay: float
    """Seconds between two requests to one host."""
    max_pages: int | None
    max_seconds: float | None
    allow_removals: bool
    """Whether to apply changes even if a site loses many pages by them."""


@dataclass(slots=True)
class EmptyShells:
    """How many pages of a site have come back empty, since scripts would build them."""

    pages: int
    bare_site: Site | None = None
    """The start URLs and patterns of this crawl, if they are not those of a named site."""


@dataclass(slots=True)
class CrawlSummary(IndexingSummary):
    """What a crawl has done. `indexed` counts the pages that are up to date."""

    fetched: int = 0
    written: int = 0
    """Pages that were new or had changed."""
    removed: int = 0
    kept: Counter[str] = field(default_factory=Counter)
    """By reason, the pages that stay as they were."""
    held_back: Counter[str] = field(default_factory=Counter)
    """By site, how many of the kept pages would have been removed."""
    waiting: int = 0
    """URLs that are left for the next run."""
    resumed: bool = False
    seconds: float = 0
    moved: dict[str, str] = field(default_factory=dict)
    """The start URLs that redirect out of the scope, and where to."""
    shells: dict[str, EmptyShells] = field(default_factory=dict)
    """By name, the sites that need rendering."""
    failing: dict[str, str] = field(default_factory=dict)
    """By name, the sites that have failed, each with the cause."""

    @property
    def failed(self) -> bool:
        """Whether no page could be read, although the run was not merely cut short."""
        if self.indexed or self.removed or self.held_back:
            return False
        return bool(self.kept) or not self.waiting

    @property
    def failure(self) -> Message | None:
        """Say what went wrong, if the crawl must not count as a success."""
        sites = sorted({*self.failing, *self.held_back})
        if sites:
            return Message("These sites failed or were held back: {sites}.", sites=", ".join(sites))
        return None
