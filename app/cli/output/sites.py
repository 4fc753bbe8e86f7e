"""How sites, and the import of a list of sites, read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
    indented,
)
from pagesieve.indexer.site_lists.pace import written_period

if TYPE_CHECKING:
    from pagesieve.app.actions.index.site_import import SitesImported
    from pagesieve.indexer.site_lists.site_sheet import CellChange
    from pagesieve.store.crawl.sites import Site

INSTALL_BROWSER = (
    "Rendering needs the extra `render`: run `pip install playwright`. If this machine has no"
    " Chromium or Chrome, also run `playwright install chromium`."
)


def format_site(site: Site) -> str:
    """Show a site's start URLs, details and rules."""
    lines = [f"{site.name}: {' '.join(site.starts)}"]
    if site.display_name:
        lines.append(f"shown as {site.display_name}")
    if site.provider:
        lines.append(f"provider {site.provider}")
    if site.delay is not None:
        lines.append(f"delay {site.delay:g} s")
    if site.every_days:
        lines.append(f"every {written_period(site.every_days)}")
    lines += [f"include {pattern}" for pattern in site.include]
    lines += [f"exclude {pattern}" for pattern in site.exclude]
    lines += [f"InGrid limit {pattern}" for pattern in site.ingrid_limits]
    lines += [f"InGrid exclusion {pattern}" for pattern in site.ingrid_exclusions]
    if rules := [rule for rule in site.nutch_rules if rule.startswith(("+", "-"))]:
        lines.append(counted(len(rules), "Nutch rule"))
    if site.render:
        lines.append("rendered in a browser")
    return indented(lines)


def format_sites_imported(report: SitesImported) -> str:
    """Count the sites that an import has changed, and list its sets, topics and leftovers."""
    counts = [f"{counted(len(report.added), 'site')} added"]
    outcomes = {"updated": report.updated, "unchanged": report.unchanged, "removed": report.removed}
    for outcome, names in outcomes.items():
        if names:
            counts.append(f"{len(names):,} {outcome}")
    lines = [f"{', '.join(counts)}."]

    labelled_sets = [f"{name}: {', '.join(topics)}" for name, topics in report.sets.items()]
    sections = {
        "Added": report.added if report.format == "sheet" else [],
        "Changed": [_format_change(change) for change in report.changes],
        "Labelled sets": labelled_sets,
        "Removed sets": report.removed_sets,
        "New topics": report.new_topics,
        "Not used": report.unused,
    }
    for heading, entries in sections.items():
        if entries:
            lines.append(indented([f"{heading}:", *entries]))

    if report.format == "ingrid" and not report.sets:
        lines.append("The metadata gives no topic labels.")
    return "\n".join(lines)


def _format_change(change: CellChange) -> str:
    old = change.old.replace("\n", ", ") or "(none)"
    new = change.new.replace("\n", ", ") or "(none)"
    return f"{change.site}, {change.column}: {old} -> {new}"
