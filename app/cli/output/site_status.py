"""How the state of the sites reads in a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import counted, table

if TYPE_CHECKING:
    from pagesieve.app.actions.index.site_status import SiteStatus

_HEADINGS = ("site", "state", "last good crawl", "pages", "+/-", "relevant", "+/-", "")


def format_sites_status(statuses: Sequence[SiteStatus], zone: tzinfo) -> str:
    """Show a line for each site. Beside each number stands its change."""
    rows: list[Sequence[object]] = [_HEADINGS]
    for status in statuses:
        last_good = "never"
        if status.last_good_crawl:
            last_good = f"{status.last_good_crawl.astimezone(zone):%Y-%m-%d %H:%M}"
        rows.append(
            [
                status.name,
                status.state,
                last_good,
                status.pages,
                _change(status.pages_change),
                status.relevant,
                _change(status.relevant_change),
                _remark(status, zone),
            ]
        )
    return table(rows)


def _change(pages: int) -> str:
    return f"{pages:+,}" if pages else ""


def _remark(status: SiteStatus, zone: tzinfo) -> str:
    if status.is_removed:
        return "taken out, until `remove --undo`"
    if status.cause:
        return status.cause
    if status.waiting:
        return f"{counted(status.waiting, 'URL')} to go"
    if status.due:
        return f"due on {status.due.astimezone(zone):%Y-%m-%d %H:%M}"
    return ""
