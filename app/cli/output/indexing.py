"""How the results of crawling, importing, copying, removing and re-scoring read in a terminal."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.sites import INSTALL_BROWSER
from pagesieve.app.cli.output.text import (
    abridged,
    by_reason,
    counted,
    table,
)
from pagesieve.indexer.extract.skip_reasons import UNTRUSTED, WAITS
from pagesieve.indexer.render.installation import BROWSER_FAILS, NO_BROWSER

if TYPE_CHECKING:
    from pagesieve.app.actions.index.remove import Removal
    from pagesieve.indexer.crawl.plan import CrawlSummary, EmptyShells
    from pagesieve.indexer.encoding import EncodeSummary
    from pagesieve.indexer.importer import ImportSummary
    from pagesieve.indexer.rescoring.summary import RescoreSummary, Shift
    from pagesieve.indexer.summary import CopySummary, IndexingSummary

_SHIFTS_SHOWN = 25  # The sites, and the topics, that a re-score lists.
# What to do about some of the reasons that a crawl counts.
_ADVICE = {
    NO_BROWSER: INSTALL_BROWSER,
    BROWSER_FAILS: "The crawl's log in .pagesieve/ says why the browser does not start.",
    UNTRUSTED: "To trust an authority of your own, name its certificate in SSL_CERT_FILE.",
    WAITS: "Scans wait for a later crawl. The setting ocr_minutes is each crawl's time for OCR.",
}


def format_crawl(summary: CrawlSummary) -> str:
    """Say what a crawl has indexed, what it has left out or kept, and what remains to do."""
    if summary.not_due and not (summary.fetched or summary.indexed or summary.failure):
        return f"Nothing was crawled. Not due: {abridged(summary.not_due)}."

    tried = "Resumed, and tried" if summary.resumed else "Tried"
    work = (
        f"{tried} {counted(summary.fetched, 'URL')} in {summary.seconds:,.1f} s,"
        f" wrote {counted(summary.written)} and removed {summary.removed:,}."
    )
    lines = _indexing_lines(summary, work)
    lines += by_reason("Kept as they were", summary.kept)

    for start, place in summary.moved.items():
        lines.append(f"{start} has moved to {place}, which is out of scope.")
    for site, shells in summary.shells.items():
        lines.append(_empty_shells(site, shells))
    reasons = summary.left_out + summary.kept + summary.unclassified
    lines += [advice for reason, advice in _ADVICE.items() if reason in reasons]
    if summary.not_due:
        lines.append(f"Not due: {abridged(summary.not_due)}.")
    for site, cause in summary.failing.items():
        lines.append(f"{site} has failed: {cause}.")
    if summary.held_back:
        lines.append(_held_back(summary.held_back))
    if summary.waiting:
        lines.append(
            f"Stopped at the limit with {counted(summary.waiting, 'URL')} to go."
            " The next crawl takes those first."
        )
    return "\n".join(lines)


def format_import(summary: ImportSummary) -> str:
    """Say what an import has indexed, and which labels and topics came with it."""
    labels = f"{summary.labelled:,} came with a label."
    if summary.new_topics:
        labels += f" Added to the topics: {', '.join(summary.new_topics)}."
    lines = _indexing_lines(summary, labels)

    if summary.unused:
        lines.append(str(summary.unused))
    if summary.unread_dates:
        pages = counted(summary.unread_dates, "page")
        lines.append(f"Did not take the date of {pages}. {summary.date_problems[0]}.")
    return "\n".join(lines)


def format_copy(summary: CopySummary) -> str:
    """Say what `solr copy` has written and deleted."""
    if not (summary.indexed or summary.left_out or summary.held_back or summary.deleted):
        return f"{summary.source} has no pages, so nothing was copied or deleted."

    headline = (
        f"Up to date with {summary.source}: {counted(summary.indexed)},"
        f" {summary.relevant:,} of them relevant:"
        f" {summary.written:,} written, {summary.deleted:,} deleted."
    )
    lines = [headline]
    lines += by_reason("Unclassified", summary.unclassified)
    lines += by_reason("Left out", summary.left_out)
    if summary.held_back:
        lines.append(_held_back(summary.held_back))
    return "\n".join(lines)


def format_removal(removal: Removal) -> str:
    return f"Removed {counted(removal.pages)}. {removal.target} stays out until --undo."


def format_encode(summary: EncodeSummary) -> str:
    lines = [
        f"Encoded {counted(summary.encoded, 'new text')} in {summary.seconds:,.1f} s."
        f" Pages with a vector: {summary.pages:,}."
    ]
    if summary.written:
        lines.append(f"Wrote the vectors of {counted(summary.written)} to the index.")
    if summary.not_ours:
        lines.append(f"Wrote none to {counted(summary.not_ours)} of other workspaces.")
    return "\n".join(lines)


def format_rescore(summary: RescoreSummary) -> str:
    """Say which verdicts a re-score has changed, or would change."""
    lines = [_rescore_headline(summary)]
    if summary.removed:
        took = "Would take" if summary.dry_run else "Took"
        lines.append(f"{took} out {counted(summary.removed)} that had come back after `remove`.")
    if summary.not_ours:
        lines.append(f"Left alone {counted(summary.not_ours)} of other workspaces.")

    lines += [f"  + {url}" for url in summary.gained_examples]
    lines += [f"  - {url}" for url in summary.lost_examples]
    lines += _shift_lines("Relevant, by site", summary.by_site)
    lines += _shift_lines("Topics", summary.by_topic)
    return "\n".join(lines)


def _indexing_lines(summary: IndexingSummary, remark: str) -> list[str]:
    """Return the lines that a crawl and an import share. `remark` ends the first."""
    return [
        f"Indexed {counted(summary.indexed)}, {summary.relevant:,} of them relevant. {remark}",
        *by_reason("Indexed but unclassified", summary.unclassified),
        *by_reason("Left out", summary.left_out),
    ]


def _empty_shells(site: str, shells: EmptyShells) -> str:
    """Name a site whose pages scripts build, and the command that has them rendered."""
    if bare := shells.bare_site:
        arguments = ["add", site, *bare.starts, "--render"]
        arguments += [f"--include={pattern}" for pattern in bare.include]
        arguments += [f"--exclude={pattern}" for pattern in bare.exclude]
    else:
        arguments = ["render", site]
    return (
        f"{site} has {counted(shells.pages)} that came back as an empty shell for scripts to fill."
        f" To have a browser run them: pagesieve sites {shlex.join(arguments)}"
    )


def _held_back(pages_by_site: Mapping[str, int]) -> str:
    sites = ", ".join(f"{site} ({counted(pages)})" for site, pages in pages_by_site.items())
    return (
        f"Many pages are gone, or show a notice in place of their text, on {sites}."
        " They stay in the index as they were. To let them go, add --allow-removals."
    )


def _rescore_headline(summary: RescoreSummary) -> str:
    counts = (
        f"{counted(summary.pages)},"
        f" {summary.relevant:,} relevant (+{summary.gained:,}, -{summary.lost:,}),"
        f" {summary.topics_changed:,} with changed topics,"
        f" {summary.unclassified:,} unclassified"
    )
    model = summary.model
    written = counted(summary.written)

    if summary.dry_run:
        return f"Dry run of {model}: {counts}. Would write {written}."
    return f"Re-scored with {model}: {counts}. Wrote {written}. {model} is the model in use."


def _shift_lines(heading: str, shifts: Mapping[str, Shift]) -> list[str]:
    """Tabulate the sites or topics that gain and lose the most pages, each with an example."""
    if not shifts:
        return []

    def pages_changed(name: str) -> int:
        return shifts[name].gained + shifts[name].lost

    rows: list[Sequence[object]] = [[heading, "gained", "lost", "such as"]]
    for name in sorted(shifts, key=pages_changed, reverse=True)[:_SHIFTS_SHOWN]:
        shift = shifts[name]
        examples = shift.gained_examples + shift.lost_examples
        rows.append([f"  {name}", shift.gained, shift.lost, examples[0]])

    lines = [table(rows)]
    if len(shifts) > _SHIFTS_SHOWN:
        lines.append(f"  and {len(shifts) - _SHIFTS_SHOWN:,} more, which --json lists")
    return lines
