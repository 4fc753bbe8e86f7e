"""Watching and cancelling jobs."""

from typing import Annotated

from fastapi import Query, Response

import pagesieve
from pagesieve.app.actions.jobs import job_error, role_for
from pagesieve.app.actions.models.models import ModelInfo
from pagesieve.app.web.access import require, routes
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.store.jobs import Job, Jobs

router = routes("trainer", "/jobs")

_JOBS_SHOWN = 100


@router.get("")
def list_jobs(
    visit: CurrentVisit, action: str = "", before: Annotated[int, Query(ge=0, le=10**18)] = 0
) -> Response:
    """List the jobs of one action or of all, from the newest or from below the id `before`."""
    actions = _allowed_actions(visit)
    chosen = [name for name in actions if name == action or not action]
    jobs = _jobs(visit).latest(chosen, before, limit=_JOBS_SHOWN + 1)
    return visit.page(
        "jobs/list.html",
        jobs=jobs[:_JOBS_SHOWN],
        has_older=len(jobs) > _JOBS_SHOWN,
        actions=actions,
        action=action,
        before=before,
    )


@router.get("/{id}")
def show_job(visit: CurrentVisit, id: int) -> Response:
    """Show a job's progress or result, or go on to the page that follows it."""
    job = allowed_job(visit, id)
    if job.state == "done" and job.then:
        return visit.redirect(job.then)

    result = pagesieve.job_result(visit.workspace, id)
    error = job_error(visit.workspace, id) or job.error
    new_topics = _new_topics(visit, result.model) if job.action == "train" and result else []
    return visit.page("jobs/job.html", job=job, result=result, error=error, new_topics=new_topics)


@router.post("/{id}/cancel")
def cancel_job(visit: CurrentVisit, id: int) -> Response:
    job = allowed_job(visit, id)
    pagesieve.cancel_job(visit.workspace, job.id)
    return visit.redirect(f"/jobs/{id}")


def allowed_jobs(visit: Visit, limit: int | None = None) -> list[Job]:
    """List the jobs that this user's role may see, newest first."""
    return pagesieve.list_jobs(visit.workspace, actions=_allowed_actions(visit), limit=limit)


def allowed_job(visit: Visit, id: int) -> Job:
    """Return a job. Only those with its role may see and cancel it."""
    job = pagesieve.get_job(visit.workspace, id)
    require(visit, role_for(job.action))
    return job


def _allowed_actions(visit: Visit) -> list[str]:
    """Name the actions that have jobs which this user's role may see."""
    return [action for action in _jobs(visit).actions() if visit.may(role_for(action))]


def _jobs(visit: Visit) -> Jobs:
    return Jobs(visit.workspace.database, visit.workspace.index_name)


def _new_topics(visit: Visit, model: ModelInfo) -> list[str]:
    """List the topics that a trained model knows and its base did not, if it has one."""
    base = model.made.get("base")
    if base not in visit.workspace.models.names():
        return []

    known_before = visit.topics.with_parents(pagesieve.get_model(visit.workspace, base).topics)
    return [topic for topic in model.topics if visit.topics.surviving(topic) not in known_before]
