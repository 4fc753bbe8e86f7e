"""How the overview of an index reads in a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    by_reason,
    counted,
    table,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.index.overview import Overview
    from pagesieve.store.solr.totals import Total


def format_overview(overview: Overview) -> str:
    """Show an index's size, and its pages by site, topic and model."""
    headline = (
        f"The index {overview.index!r} has {counted(overview.pages)},"
        f" {overview.relevant:,} of them relevant."
    )
    if overview.stale:
        headline += (
            f" {overview.model}, the model in use, has not judged {overview.stale:,};"
            " `rescore` does."
        )

    lines = [headline]
    if overview.outdated:
        lines.append(overview.outdated)
    if overview.has_old_starter:
        lines.append(
            f"{overview.model} is in use, and a better starter has come with pagesieve. See what it"
            " would change with `pagesieve rescore --model starter --dry-run`."
        )

    groups = {"site": overview.by_site, "topic": overview.by_topic, "model": overview.by_model}
    for heading, totals in groups.items():
        if totals:
            lines.append(_totals_table(heading, totals))
    lines += by_reason("Unclassified", overview.unclassified)
    return "\n".join(lines)


def _totals_table(heading: str, totals: Mapping[str, Total]) -> str:
    rows: list[Sequence[object]] = [[heading, "pages", "relevant"]]
    for name, total in totals.items():
        rows.append([f"  {name}", total.pages, total.relevant])
    return table(rows)
