"""`pagesieve jobs`."""

from functools import partial
from typing import Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.output.jobs import format_job

commands = group()


@command(commands, "jobs")
def list_jobs(
    run: Run,
    limit: Annotated[int, Option(min=1, max=10**9, help="How many jobs to list.")] = 20,
) -> None:
    """List the latest crawls, re-scores and other long runs, newest first."""
    jobs = pagesieve.list_jobs(run.workspace, limit=limit)
    if not jobs:
        run.note("No job has run yet.")
        return

    as_text = partial(
        format_job, zone=run.workspace.settings.web.zone, topics=run.workspace.topics()
    )
    for job in jobs:
        run.show(job, as_text)
