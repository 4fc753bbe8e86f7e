"""The index as a whole: what it holds, re-scoring it, and pages that are missing or must go."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.index.site_status import statuses_with
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.pages.jobs import allowed_jobs
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.urls import BadUrl
from pagesieve.store.workspace import Workspace

router = routes("operator", "/operations")

_JOBS_SHOWN = 5
_REMOVALS_SHOWN = 200


@router.get("")
def overview(visit: CurrentVisit) -> Response:
    totals = pagesieve.overview(visit.workspace)
    statuses = statuses_with(visit.workspace, totals.by_site)
    return visit.page(
        "operations/overview.html",
        overview=totals,
        troubled_sites=sum(1 for status in statuses if status.cause),
        jobs=allowed_jobs(visit)[:_JOBS_SHOWN],
    )


@router.get("/rescore")
def rescore_form(visit: CurrentVisit) -> Response:
    models = visit.workspace.models
    return visit.page("operations/rescore.html", models=models.names(), in_use=models.in_use())


@router.post("/encode")
def encode(visit: CurrentVisit) -> Response:
    return visit.run_as_job("encode", {})


@router.post("/upgrade")
def upgrade(visit: CurrentVisit) -> Response:
    return visit.run_as_job("upgrade_index", {})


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

    removed = _removed_targets(visit.workspace)
    return visit.page(
        "operations/missing.html",
        url=url,
        why=explanation,
        problem=problem,
        removed=removed[:_REMOVALS_SHOWN],
    )


@router.post("/remove")
def remove(visit: CurrentVisit, target: Text) -> Response:
    return visit.run_as_job("remove", {"target": target})


@router.post("/restore")
def restore(visit: CurrentVisit, target: Text) -> Response:
    pagesieve.restore(visit.workspace, target)
    notice = visit._("The next crawl may bring %(target)s back.", target=target)
    return visit.redirect("/operations/missing", notice)


def _removed_targets(workspace: Workspace) -> list[str]:
    """List everything that is kept out of crawls, under the name that it was removed by."""
    kept_out = Removals(workspace.database, workspace.index_name).now()
    targets = set(kept_out.names)
    targets.update(page.named_as for page in kept_out.pages.values())
    return sorted(targets)
