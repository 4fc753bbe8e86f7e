"""Follows a trainer from a description through review and training, before anything is applied."""

from dataclasses import dataclass

from pagesieve.app.actions.jobs import list_jobs
from pagesieve.app.actions.models.models import ModelInfo, get_model
from pagesieve.store.jobs import Job
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class DescribedStart:
    """A model from a description, which is not in use, and on which a trainer is building."""

    model: ModelInfo
    topic: str | None
    """The topic that the trainer last worked on, or None for relevance."""


def described_start(workspace: Workspace, user: str) -> DescribedStart | None:
    """Find the described model that a trainer's latest training or review made or built on.

    Putting any model in use ends that, and so does training or reviewing from another.
    """
    candidates = list_jobs(workspace, actions=["train", "review", "rescore"])
    jobs = [job for job in candidates if _sets_the_course(job, user)]
    if not jobs:
        return None

    name = _model_of(jobs[0])
    if name not in workspace.models.names():
        return None
    model = get_model(workspace, name)
    if model.in_use or not model.made.get("description"):
        return None

    # Training on labels names no topic, so that comes from an earlier job.
    topic = None
    for job in jobs:
        if _model_of(job) == name and "topic" in job.arguments:
            topic = job.arguments["topic"]
            break
    return DescribedStart(model, workspace.topics().id_for(topic) if topic else None)


def _sets_the_course(job: Job, user: str) -> bool:
    if job.state != "done":
        return False
    if job.action == "rescore":
        return bool(job.arguments.get("model")) and not job.arguments.get("dry_run")
    return job.user == user


def _model_of(job: Job) -> str | None:
    """Name the model that a job made from a description, or else the one that it built on."""
    name: str | None = job.arguments.get("name" if job.arguments.get("describe") else "base")
    return name
