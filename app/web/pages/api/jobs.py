"""The API for jobs."""

from dataclasses import dataclass, fields
from typing import Any

import msgspec
from fastapi import Response
from pydantic import BaseModel, ConfigDict

import pagesieve
from pagesieve.app.actions.jobs import ACTIONS
from pagesieve.app.web.access import require, routes
from pagesieve.app.web.pages.jobs import allowed_job, allowed_jobs
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.jobs import Job

router = routes("trainer", "/api/jobs", in_api=True)


class NewJob(BaseModel):
    """`action` names a function of the Python API, and `arguments` are its keywords."""

    model_config = ConfigDict(extra="forbid")
    action: str
    arguments: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class JobWithResult(Job):
    result: Any


@router.get("")
def list_jobs(visit: CurrentVisit) -> list[Job]:
    """Newest first."""
    return allowed_jobs(visit)


@router.post("", status_code=202)
def start_job(visit: CurrentVisit, new: NewJob, response: Response) -> Job:
    # An unknown action gets past this check, and is refused by name when the job is started.
    role = ACTIONS.get(new.action, "trainer")
    require(visit, role)

    job = visit.start_job(new.action, new.arguments)
    response.headers["Location"] = visit.url(f"/api/jobs/{job.id}")
    return job


@router.get("/{id}")
def get_job(visit: CurrentVisit, id: int) -> JobWithResult:
    """With its progress and, once it has ended, what the function returned."""
    job = allowed_job(visit, id)
    job_fields = {field.name: getattr(job, field.name) for field in fields(job)}

    result = pagesieve.job_result(visit.workspace, id)
    plain_result = msgspec.to_builtins(result, enc_hook=dict)
    return JobWithResult(**job_fields, result=plain_result)


@router.post("/{id}/cancel")
def cancel_job(visit: CurrentVisit, id: int) -> Job:
    job = allowed_job(visit, id)
    return pagesieve.cancel_job(visit.workspace, job.id)
