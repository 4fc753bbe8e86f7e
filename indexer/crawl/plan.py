"""What a crawl is asked to do, and what it reports. Both cross a process boundary as plain data."""

from dataclasses import dataclass

from pagesieve.indexer.writer import Tally
from pagesieve.store.sites import Site


@dataclass(frozen=True, slots=True)
class CrawlPlan:
    folder: str
    index: str
    solr: str
    model: str
    sites: tuple[Site, ...]
    delay: float
    max_pages: int | None


@dataclass(slots=True)
class CrawlSummary(Tally):
    fetched: int = 0
    seconds: float = 0
