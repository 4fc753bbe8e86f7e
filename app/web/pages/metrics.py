"""The figures for Prometheus."""

from fastapi import Response

import pagesieve
from pagesieve.app.web.access import ANYBODY, require, routes
from pagesieve.app.web.visit import CurrentVisit

router = routes(ANYBODY, "/metrics")

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


@router.get("")
def metrics(visit: CurrentVisit) -> Response:
    """Answer an operator, or anybody if the settings say so."""
    if not visit.workspace.settings.web.public_metrics:
        require(visit, "operator")
    return Response(pagesieve.metrics(visit.workspace), media_type=_TEXT_FORMAT)
