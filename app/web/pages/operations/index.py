"""The state of the index, and the jobs that work on all of it."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.index.site_status import statuses_with
from pagesieve.app.web.access import routes
from pagesieve.app.web.pages.jobs import allowed_jobs
from pagesieve.app.web.visit import CurrentVisit

router = routes("operator", "/operations")

_JOBS_SHOWN = 5


@router.get("")
def overview(visit: CurrentVisit) -> Response:
    totals = pagesieve.overview(visit.workspace)
    statuses = statuses_with(visit.workspace, totals.by_site)
    return visit.page(
        "operations/overview.html",
        overview=totals,
        troubled_sites=sum(1 for status in statuses if status.cause),
        jobs=allowed_jobs(visit, _JOBS_SHOWN),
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
