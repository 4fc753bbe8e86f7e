"""The action that tells how each site is doing."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pagesieve.indexer.crawl.schedule import resting_until
from pagesieve.plugin.errors import NotFound
from pagesieve.store.alphabet import alphabetical
from pagesieve.store.crawl.history import SiteCrawl, SiteHistory
from pagesieve.store.crawl.removals import Removals, Removed
from pagesieve.store.crawl.sites import Site, Sites
from pagesieve.store.progress import Notice
from pagesieve.store.solr.session import SolrError, waiting_at_most
from pagesieve.store.solr.totals import NO_PAGES, Total, site_totals
from pagesieve.store.workspace import Workspace

SiteState = Literal["failing", "held", "new", "ok"]

STATES: tuple[SiteState, ...] = ("failing", "held", "new", "ok")
"""The worst comes first."""

# Whoever asks what has gone wrong must not be kept waiting by a Solr that hangs.
_SOLR_SECONDS = 5


@dataclass(frozen=True, slots=True)
class SiteStatus:
    """How a site has fared in its last crawl, and what the index has of it.

    `pages_change` and `relevant_change` compare with the end of the crawl before the last. `trend`
    has the totals after each of the latest crawls, oldest first. `waiting` counts the URLs that a
    limit has left over. `due` is None if the next bare crawl visits the site anyway. A site that is
    not `is_named` was crawled from a bare URL, and one that `is_removed` had its pages taken out.
    """

    name: str
    state: SiteState
    cause: str
    last_crawl: datetime | None
    last_good_crawl: datetime | None
    pages: int
    relevant: int
    pages_change: int
    relevant_change: int
    trend: tuple[Total, ...]
    waiting: int
    answer_seconds: float
    due: datetime | None
    every_days: float
    display_name: str
    provider: str
    is_named: bool
    is_removed: bool


def sites_status(workspace: Workspace) -> list[SiteStatus]:
    """Tell how each site is doing, the worst first. It needs no Solr, and starts none."""
    in_index = count_sites_pages(workspace)
    statuses = statuses_with(workspace, in_index)
    if in_index is None and any(status.trend for status in statuses):
        sentence = "Solr does not answer, so the numbers are those after each site's last crawl."
        workspace.progress(Notice(sentence))
    return statuses


def count_sites_pages(workspace: Workspace) -> dict[str, Total] | None:
    """Count each site's pages in the index, or return None if Solr does not answer."""
    if not workspace.named_solr and not workspace.local_solr.url():
        return None
    try:
        with waiting_at_most(_SOLR_SECONDS):
            return site_totals(workspace.index())
    except NotFound:  # No crawl has made the index yet.
        return {}
    except SolrError:
        return None


def statuses_with(workspace: Workspace, in_index: Mapping[str, Total] | None) -> list[SiteStatus]:
    """List the named sites, and those from bare URLs, the worst first."""
    history = SiteHistory(workspace.database, workspace.index_name).by_site()
    named = {site.name: site for site in Sites(workspace.database, workspace.index_name).all()}
    if not (history or named):
        return []
    if in_index is None:
        in_index = {name: _total_after(crawls[-1]) for name, crawls in history.items()}
    removed = Removals(workspace.database, workspace.index_name).now()

    sites = list(named.values())
    sites += [Site(name, ()) for name in _bare_sites(history, in_index) if name not in named]

    statuses = [
        _status(
            site,
            crawls=history.get(site.name, ()),
            total=in_index.get(site.name, NO_PAGES),
            is_named=site.name in named,
            is_removed=_is_kept_out(site, removed),
        )
        for site in sites
    ]
    return sorted(statuses, key=_worst_first)


def _bare_sites(
    history: Mapping[str, Sequence[SiteCrawl]], in_index: Mapping[str, Total]
) -> list[str]:
    """Name the sites from bare URLs that have pages, or that have failed in the latest crawl.

    So a mistyped URL does not stay on the list.
    """
    last_crawls = [crawls[-1] for crawls in history.values()]
    latest = max((crawl.began for crawl in last_crawls), default=0)

    names = []
    for crawl in last_crawls:
        has_pages = in_index.get(crawl.site, NO_PAGES).pages > 0
        has_just_failed = crawl.state == "failing" and crawl.began == latest
        if not crawl.is_named and (has_pages or has_just_failed):
            names.append(crawl.site)
    return names


def _status(
    site: Site, crawls: Sequence[SiteCrawl], total: Total, is_named: bool, is_removed: bool
) -> SiteStatus:
    last = crawls[-1] if crawls else None
    good = [crawl for crawl in crawls if crawl.state == "ok"]
    before = _total_after(crawls[-2]) if len(crawls) > 1 else total
    resting = resting_until(site, crawls, total.pages)

    state: SiteState = "new"
    cause = ""
    if is_removed:  # No crawl visits it, so nothing can be wrong with it.
        state = "ok"
    elif last and not _has_been_emptied(last, total):
        state = last.state
        cause = last.cause

    return SiteStatus(
        name=site.name,
        state=state,
        cause=cause,
        last_crawl=_moment(last.began) if last else None,
        last_good_crawl=_moment(good[-1].began) if good else None,
        pages=total.pages,
        relevant=total.relevant,
        pages_change=total.pages - before.pages,
        relevant_change=total.relevant - before.relevant,
        trend=tuple(map(_total_after, crawls)),
        waiting=last.waiting if last else 0,
        answer_seconds=round(last.answer_seconds, 3) if last else 0,
        due=_moment(resting) if resting > time.time() else None,
        every_days=site.every_days,
        display_name=site.display_name,
        provider=site.provider,
        is_named=is_named,
        is_removed=is_removed,
    )


def _has_been_emptied(last: SiteCrawl, total: Total) -> bool:
    """Tell whether all that a good crawl has indexed is gone, as in a site that was let back."""
    return last.state == "ok" and last.pages > 0 and not total.pages


def _is_kept_out(site: Site, removed: Removed) -> bool:
    """Tell whether a site was taken out, by its name or by the hosts of all its start URLs."""
    if site.name in removed.names:
        return True
    return bool(site.starts) and all(map(removed.has_site, site.starts))


def _total_after(crawl: SiteCrawl) -> Total:
    return Total(crawl.pages, crawl.relevant)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def _worst_first(status: SiteStatus) -> tuple[int, float, int, str]:
    """Order by state. Then comes the longest outage, and then the largest loss of pages."""
    out_since = 0.0
    if status.cause and status.last_good_crawl:
        out_since = status.last_good_crawl.timestamp()
    loss = 0 if status.is_removed else min(status.pages_change, 0)
    return STATES.index(status.state), out_since, loss, alphabetical(status.name)
