"""The action that fetches websites."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.add_pages import adding_pages
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.crawl.launch import run_crawl
from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.indexer.crawl.schedule import resting_until
from pagesieve.indexer.site_lists.seeds import find_seeds
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.history import SiteHistory
from pagesieve.store.crawl.member_pages import MemberPages
from pagesieve.store.crawl.sites import Scope, Site, Sites, start_url
from pagesieve.store.progress import Notice
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.solr.totals import NO_PAGES, site_totals
from pagesieve.store.urls import host_of
from pagesieve.store.workspace import Workspace


@recorded
def crawl(
    workspace: Workspace,
    urls: Sequence[str] = (),
    *,
    seeds: str | os.PathLike[str] | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    delay: float | None = None,
    max_pages: int | None = None,
    max_seconds: float | None = None,
    allow_removals: bool = False,
    model: str | None = None,
    from_web: bool = False,
) -> CrawlSummary:
    """Crawl from start URLs or named sites, and bring the index up to date.

    By default it crawls the named sites that are due, and looks again at the pages that members
    have stored. A site that fails does not stop it: the summary's `failure` says so.

    Start URLs `from_web` reach no private address. Named sites are guarded if they were added on
    the web.
    """
    named_sites = Sites(workspace.database, workspace.index_name).all()
    single_pages: tuple[str, ...] = ()
    is_bare = not (urls or seeds)
    if is_bare:
        sites = named_sites
        single_pages = _member_pages_outside(workspace, sites)
    else:
        sites = _chosen_sites(workspace, named_sites, listed(urls), seeds, from_web)

    if not (sites or single_pages):
        raise PagesieveError(
            "There is nothing to crawl. Give a URL, or name some sites with `sites add`."
        )
    narrowed_sites = _narrow(sites, listed(include), listed(exclude))

    with adding_pages(workspace, model) as (index, model_name):
        _claim(workspace, index, sites)
        not_due = _not_due(workspace, index, sites) if is_bare else frozenset()
        plan = CrawlPlan(
            folder=str(workspace.folder),
            index=index.name,
            solr=workspace.named_solr,
            model=model_name,
            sites=tuple(site for site in narrowed_sites if site.name not in not_due),
            single_pages=single_pages,
            delay=workspace.settings.crawl.delay if delay is None else delay,
            max_pages=max_pages,
            max_seconds=max_seconds,
            allow_removals=allow_removals,
            least_delay=delay or 0,
            not_due=not_due,
        )
        summary = _run(workspace, plan) if plan.sites or single_pages else CrawlSummary()
        summary.not_due = sorted(not_due)
        return summary


def _not_due(workspace: Workspace, index: Index, sites: Sequence[Site]) -> frozenset[str]:
    """Name the sites that a bare crawl passes over."""
    history = SiteHistory(workspace.database, workspace.index_name).by_site()
    in_index = site_totals(index)

    names = set()
    for site in sites:
        pages = in_index.get(site.name, NO_PAGES).pages
        if resting_until(site, history.get(site.name, ()), pages) > time.time():
            names.add(site.name)
    return frozenset(names)


def _chosen_sites(
    workspace: Workspace,
    known: Sequence[Site],
    wanted: Sequence[str],
    seeds: str | os.PathLike[str] | None,
    from_web: bool,
) -> list[Site]:
    """Return the wanted sites that have a name, and a site for each host of the start URLs."""
    by_name = {site.name: site for site in known}
    sites = [by_name[name] for name in wanted if name in by_name]

    starts = [start_url(url) for url in wanted if url not in by_name]
    if seeds:
        found = find_seeds(Path(seeds))
        starts += found.starts()
        if found.unused:
            workspace.progress(Notice(str(found.unused)))

    starts_by_host = defaultdict(list)
    for start in starts:
        starts_by_host[host_of(start)].append(start)
    for host, urls in starts_by_host.items():
        sites.append(Site(host, tuple(urls), from_web=from_web))
    return sites


def _member_pages_outside(workspace: Workspace, sites: Sequence[Site]) -> tuple[str, ...]:
    """Return the pages that members have stored and that none of the sites covers."""
    scope = Scope(sites)
    stored = MemberPages(workspace.database, workspace.index_name).all()
    return tuple(url for url in stored if not scope.site_of(url))


def _narrow(
    sites: Sequence[Site], include: tuple[str, ...], exclude: tuple[str, ...]
) -> tuple[Site, ...]:
    """Add this crawl's patterns to those of each site."""
    if include and any(site.include for site in sites):
        raise PagesieveError(
            "--include would widen a site that has include patterns of its own. Use --exclude."
        )
    return tuple(
        replace(site, include=site.include + include, exclude=site.exclude + exclude)
        for site in sites
    )


def _claim(workspace: Workspace, index: Index, sites: Sequence[Site]) -> None:
    """Claim the sites for this workspace, and refuse if all of them belong to others."""
    starts: list[str] = []
    for site in sites:
        starts += site.starts

    ownership = Ownership(workspace, index)
    ownership.claim(starts)
    if starts and not any(ownership.owns(start) for start in starts):
        raise ownership.refusal(starts[0])


def _run(workspace: Workspace, plan: CrawlPlan) -> CrawlSummary:
    """Carry out the plan, unless another crawl is writing to the same index."""
    lock_file = workspace.home / f"crawl-{plan.index}.lock"
    log_file = workspace.home / f"crawl-{plan.index}.log"
    try:
        with FileLock(lock_file, timeout=0):
            return run_crawl(plan, log_file, workspace.progress)
    except KeyboardInterrupt:
        workspace.index().commit()  # What was finished is kept.
        raise
    except Timeout:
        raise PagesieveError(
            "Another crawl into the index {index!r} is running. Wait for it to end.",
            index=plan.index,
        ) from None
