"""Why a page is missing, and taking pages out of the index or letting them back."""

from fastapi import Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.removals import Removals, Removed
from pagesieve.store.urls import BadUrl, host_of

router = routes("operator", "/operations")

_REMOVALS_SHOWN = 200


@router.get("/missing")
def missing_page(visit: CurrentVisit, url: str = "") -> Response:
    """Say why a page is in the index or is not, and list what operators have removed."""
    explanation = None
    problem = None
    if url.strip():
        try:
            explanation = pagesieve.why(visit.workspace, url.strip())
        except BadUrl as error:
            problem = error.message

    removed = _removed(visit)
    targets = _targets(removed)
    return visit.page(
        "operations/missing.html",
        url=url,
        why=explanation,
        problem=problem,
        kept_out_as=_kept_out_as(removed, explanation.url) if explanation else "",
        removed=targets[:_REMOVALS_SHOWN],
        total_removed=len(targets),
    )


@router.post("/remove")
def remove(visit: CurrentVisit, target: Text) -> Response:
    return visit.run_as_job("remove", {"target": target})


@router.post("/restore")
def restore(visit: CurrentVisit, target: Text, then: Text = "") -> Response:
    """Let a page or a site back. Go on to the path `then`, or to the page that had the button."""
    page = then or (visit.here if visit.here != "/" else "/operations/missing")
    is_off_the_list = _is_off_the_list(visit, target)
    try:
        pagesieve.restore(visit.workspace, target)
    except PagesieveError:
        if target in _targets(_removed(visit)):
            raise
        notice = visit._("%(target)s is not kept out. Nothing has changed.", target=target)
        return visit.redirect(page, notice)

    notice = visit._("The next crawl may bring %(target)s back.", target=target)
    if site := _kept_out_as(_removed(visit), target):
        notice = visit._(
            "%(target)s stays out until you also let %(site)s back.", target=target, site=site
        )
    elif is_off_the_list:
        notice = visit._("%(name)s is no longer kept out. Add it to have it crawled.", name=target)
    return visit.redirect(page, notice)


def _removed(visit: Visit) -> Removed:
    return Removals(visit.workspace.database, visit.workspace.index_name).now()


def _is_off_the_list(visit: Visit, target: str) -> bool:
    """Tell whether a target is a removed site or host that keeps no listed site out."""
    removed = _removed(visit)
    sites = pagesieve.list_sites(visit.workspace)
    is_listed = any(target in removed.keeping_out(site) for site in sites)
    return target in removed.names and not is_listed


def _targets(removed: Removed) -> list[str]:
    """List everything that is kept out of crawls, under the name that it was removed by."""
    targets = set(removed.names)
    targets.update(page.named_as for page in removed.pages.values())
    return sorted(targets)


def _kept_out_as(removed: Removed, url: str) -> str:
    """Name the removed page, site or host that keeps a URL out, or return ""."""
    if url in removed.pages:
        return removed.pages[url].named_as
    if "/" not in url:  # It names a site.
        return ""
    if host_of(url) in removed.names:
        return host_of(url)
    return removed.site_of(url)
