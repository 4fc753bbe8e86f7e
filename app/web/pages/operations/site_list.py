"""The list of all sites, each with its state."""

from collections import Counter

from fastapi import Response

from pagesieve.app.actions.index.site_status import count_sites_pages, statuses_with
from pagesieve.app.web.access import routes
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.solr.totals import NO_PAGES

router = routes("operator", "/operations/sites")


@router.get("")
def list_sites(visit: CurrentVisit) -> Response:
    """Show the sites that are crawled, the worst first, and then those that are not."""
    workspace = visit.workspace
    in_index = count_sites_pages(workspace)
    statuses = statuses_with(workspace, in_index)
    removed = Removals(workspace.database, workspace.index_name).now().names

    others = dict.fromkeys(sorted(removed), NO_PAGES) | (in_index or {})
    for status in statuses:
        others.pop(status.name, None)

    return visit.page(
        "operations/sites.html",
        statuses=statuses,
        counts=Counter(status.state for status in statuses if not status.is_removed),
        others=others,
        removed=removed,
        is_solr_away=in_index is None,
    )
