"""What a crawl is asked to do, and what it reports. Both cross between processes as plain data."""

from collections import Counter
from dataclasses import dataclass, field

from pagesieve.indexer.summary import IndexingSummary
from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.sites import Site

_SITES_NAMED = 20
_CAUSES_NAMED = 3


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
    """Seconds between two requests to one host, unless its site has a delay of its own."""
    max_pages: int | None
    max_seconds: float | None
    allow_removals: bool
    """Whether to apply changes even if a site loses many pages by them."""
    least_delay: float = 0
    """What was asked for this crawl, and so holds for sites with a shorter delay too."""
    not_due: frozenset[str] = frozenset()
    """The named sites that are passed over, even where they lie within a site of this crawl."""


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
    not_due: list[str] = field(default_factory=list)
    """The sites that were passed over."""

    @property
    def failed(self) -> bool:
        """Whether no page could be read, although the run was not merely cut short."""
        if self.indexed or self.removed or self.held_back:
            return False
        if self.not_due:  # There may have been nothing to read.
            return bool(self.failing)
        return bool(self.kept) or not self.waiting

    @property
    def failure(self) -> Message | None:
        """Say what went wrong, if the crawl must not count as a success."""
        names = sorted({*self.failing, *self.held_back})
        sites = ", ".join(names[:_SITES_NAMED])
        if len(names) > _SITES_NAMED:
            sites += ", …"

        if self.failed:
            reasons = self.left_out + self.kept
            causes = ", ".join(reason for reason, _ in reasons.most_common(_CAUSES_NAMED))
            if not names:
                return Message(
                    "No page could be indexed ({causes}). `why URL` says more about a start URL.",
                    causes=causes,
                )
            return Message(
                "No page could be indexed ({causes}). Failed: {sites}."
                " `why URL` says more about a start URL.",
                causes=causes,
                sites=sites,
            )
        if names:
            return Message(
                "Sites that failed or were held back ({count:,}): {sites}."
                " `sites status` gives the causes.",
                count=len(names),
                sites=sites,
            )
        return None
