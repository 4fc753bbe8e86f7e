"""The six steps, and how far each has come."""

from fastapi import Response

from pagesieve.app.actions.index.overview import count_other_verdicts
from pagesieve.app.actions.labels.counts import count_labels
from pagesieve.app.actions.labels.review_queue import review_queue
from pagesieve.app.actions.models.described_start import described_start
from pagesieve.app.web.access import routes
from pagesieve.app.web.visit import CurrentVisit

router = routes("trainer", "/training")


@router.get("")
def overview(visit: CurrentVisit) -> Response:
    workspace = visit.workspace
    return visit.page(
        "guided/overview.html",
        sets=len(visit.set_names),
        counts=count_labels(workspace),
        queue=review_queue(workspace, visit.signed_in.name),
        newest=workspace.models.newest_first()[0],
        other_verdicts=count_other_verdicts(workspace),
        start=described_start(workspace, visit.signed_in.name),
        in_use=workspace.models.in_use(),
    )
