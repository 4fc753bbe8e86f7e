"""Wording for jobs, and for the end of a watch."""

from __future__ import annotations

from datetime import tzinfo
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import abridged, counted, indented

if TYPE_CHECKING:
    from pagesieve.app.actions.index.watch import WatchSummary
    from pagesieve.store.jobs import Job
    from pagesieve.store.labels.topics import Topics

_TARGETS_NAMED = 3


def format_job(job: Job, zone: tzinfo, topics: Topics) -> str:
    """Word a job in one line, and its error in another."""
    started = f"{job.started.astimezone(zone):%Y-%m-%d %H:%M}"
    action = f"{job.action} --dry-run" if job.is_dry_run else job.action
    targets = [topics.named(job.topic).name("en")] if job.topic else job.targets
    what = f"{action} {abridged(targets, _TARGETS_NAMED)}".strip()
    who = ", ".join(filter(None, [job.origin, job.user]))
    return indented([f"{job.id:<5} {started}  {job.state:<9}  {what} ({who})", job.error])


def format_watch(summary: WatchSummary) -> str:
    """Say what a watch has done."""
    text = f"Stopped watching. Wrote {counted(summary.written, 'verdict')}."
    if summary.refused:
        text += f" Could not judge {counted(summary.refused)}."
    return text
