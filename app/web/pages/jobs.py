"""Watching and cancelling jobs."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.jobs import job_error, role_for
from pagesieve.app.actions.models.models import ModelInfo
from pagesieve.app.web.access import require, routes
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.store.jobs import Job

router = routes("trainer", "/jobs")

_JOBS_SHOWN = 100


@router.get("")
def list_jobs(visit: CurrentVisit, action: str = "", before: int = 0) -> Response:
    """List the jobs of one action or of all, from the newest or from below the id `before`."""
    jobs = allowed_jobs(visit)
    actions = sorted({job.action for job in jobs})
    if action:
        jobs = [job for job in jobs if job.action == action]
    if before:
        jobs = [job for job in jobs if job.id < before]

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


def allowed_jobs(visit: Visit) -> list[Job]:
    """List the jobs that this user's role may see, newest first."""
    jobs = pagesieve.list_jobs(visit.workspace)
    return [job for job in jobs if visit.may(role_for(job.action))]


def allowed_job(visit: Visit, id: int) -> Job:
    """Return a job. Only those with its role may see and cancel it."""
    job = pagesieve.get_job(visit.workspace, id)
    require(visit, role_for(job.action))
    return job


def _new_topics(visit: Visit, model: ModelInfo) -> list[str]:
    """List the topics that a trained model knows and its base did not, if it has one."""
    base = model.made.get("base")
    if base not in visit.workspace.models.names():
        return []

    known_before = visit.topics.with_parents(pagesieve.get_model(visit.workspace, base).topics)
    return [topic for topic in model.topics if visit.topics.surviving(topic) not in known_before]
