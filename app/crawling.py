"""Actions that fetch websites."""

import os
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from pagesieve.app.arguments import listed
from pagesieve.indexer.crawl.launch import run_crawl
from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.sites import Site, start_url
from pagesieve.store.urls import host_of
from pagesieve.store.workspace import Workspace


def crawl(
    workspace: Workspace,
    urls: Sequence[str] = (),
    *,
    seeds: str | os.PathLike[str] | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    delay: float | None = None,
    max_pages: int | None = None,
    model: str | None = None,
) -> CrawlSummary:
    """Crawl from the start URLs, judge every page and write it into the index."""
    lines = Path(seeds).read_text(encoding="utf-8-sig", errors="replace").splitlines() if seeds else []
    starts = [
        start_url(url) for url in [*listed(urls), *(x.split()[0] for x in lines if x.strip()[:1] not in ("", "#"))]
    ]
    if not starts:
        raise PagesieveError("There is nothing to crawl. Give a URL, or a file of them with --seeds.")
    sites = tuple(Site(host_of(start), (start,), listed(include), listed(exclude)) for start in starts)
    model = model or workspace.models.in_use()
    workspace.models.load(model)
    workspace.index(create=True)
    delay = workspace.settings.crawl.delay if delay is None else delay
    plan = CrawlPlan(str(workspace.folder), workspace.index_name, workspace.named_solr, model, sites, delay, max_pages)
    try:
        with FileLock(workspace.home / f"crawl-{plan.index}.lock", timeout=0):
            return run_crawl(plan, workspace.home / f"crawl-{plan.index}.log", workspace.progress)
    except KeyboardInterrupt:
        workspace.index().commit()
        raise
    except Timeout:
        raise PagesieveError(f"Another crawl into the index {plan.index!r} is running. Wait for it to end.") from None
