"""How control samples read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
    indented,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.samples import SampleReport
    from pagesieve.store.labels.samples import SampleAnswer


def format_sample_line(report: SampleReport) -> str:
    to_go = len(report.unlabelled)
    return f"{report.name}: {report.model}, {report.labelled:,} labelled, {to_go:,} to go"


def format_sample_report(report: SampleReport) -> str:
    """List the pages that still need an answer or, once all have one, precision and recall."""
    headline = (
        f"{report.name}: {report.model} on {counted(report.pages)}, {report.labelled:,} labelled."
    )

    if report.unlabelled:
        headline += (
            f" Answer for these {len(report.unlabelled):,} with `sample answer {report.name} URL`,"
            f" then run `sample report {report.name}`:"
        )
        pages = [f"{page.url}  {page.title}" for page in report.unlabelled]
        return "\n".join([headline, *pages])

    lines = [headline]
    for name, estimate in (("precision", report.precision), ("recall", report.recall)):
        if estimate and estimate.low == estimate.high:  # Every page that counts has an answer.
            lines.append(f"{name} {estimate.value:.3f}")
        elif estimate:
            interval = f"95% interval {estimate.low:.3f} to {estimate.high:.3f}"
            lines.append(f"{name} {estimate.value:.3f} ({interval})")
        else:
            lines.append(f"{name}: no page to measure it on")
    return indented(lines)


def format_answer(answer: SampleAnswer) -> str:
    relevance = "relevant" if answer.relevant else "irrelevant"
    return f"{answer.url} is {relevance}"
