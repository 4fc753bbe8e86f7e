"""How the demo reads in a terminal: as if its commands had been typed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pagesieve.app.cli.output.indexing import format_crawl, format_rescore
from pagesieve.app.cli.output.labels import format_labelled
from pagesieve.app.cli.output.models import format_trained
from pagesieve.app.cli.output.search import format_explanation, format_search_result
from pagesieve.app.cli.output.text import counted

if TYPE_CHECKING:
    from pagesieve.app.demo.mistakes import Check
    from pagesieve.app.demo.tour import DemoStep, Improvement

_FORMAT_BY_COMMAND: dict[str, Callable[[Any], str]] = {
    "crawl": format_crawl,
    "why": format_explanation,
    "label": format_labelled,
    "train": format_trained,
    "rescore": format_rescore,
    "search": format_search_result,
}


def format_demo_step(step: DemoStep) -> str:
    """Show a step's command and what it would print. The demo's own remarks are comments."""
    command_name = step.command.split()[0]
    format_result = _FORMAT_BY_COMMAND[command_name]

    lines = []
    if step.comment:
        lines.append(f"# {step.comment}")
    lines.append(f"$ pagesieve {step.command}")
    lines.append(format_result(step.result))

    remarks = []
    if step.check:
        remarks = _check_lines(step.check)
    if step.improvement:
        remarks = _improvement_lines(step.improvement)
    if remarks:
        lines.append("")
        lines += [f"# {remark}" for remark in remarks]
    return "\n".join(lines) + "\n"


def format_demo_ending(*, local_solr: bool) -> str:
    """Say what the demo leaves behind."""
    text = "This folder now holds the demo's pages and model, so start real work in another."
    if local_solr:
        text += " `pagesieve solr stop` stops its Solr."
    return text


def _check_lines(check: Check) -> list[str]:
    """Say how many verdicts are wrong."""
    lines = ["The demo knows which of the town's pages are about the environment."]
    if check.mistakes:
        lines.append(f"Wrong verdicts: {len(check.mistakes)} of {check.judged}.")
    else:
        lines.append(f"All {check.judged} verdicts are right, so there is nothing to teach.")
    return lines


def _improvement_lines(improvement: Improvement) -> list[str]:
    """Count the wrong verdicts before and after, and list the pages that training has changed."""
    before = len(improvement.before.mistakes)
    after = len(improvement.after.mistakes)
    labels = counted(len(improvement.labelled), "label")
    return [
        f"Wrong verdicts: {before} before, {after} after {labels} and training.",
        *_page_list("Now right without a label", improvement.fixed),
        *_page_list("Right before and now wrong", improvement.harmed),
    ]


def _page_list(heading: str, urls: Sequence[str]) -> list[str]:
    """Count some pages after a heading, and give each a line."""
    lines = [f"{heading}: {counted(len(urls), 'page')}."]
    lines += [f"  {url}" for url in sorted(urls)]
    return lines
