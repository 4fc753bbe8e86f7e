"""How a backup and a restore read in a terminal."""

from __future__ import annotations

from datetime import tzinfo
from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import counted

if TYPE_CHECKING:
    from pagesieve.app.actions.backup import BackupSummary


def format_backup(summary: BackupSummary) -> str:
    """Say what the backup holds, and what it lacks."""
    lines = [f"Backed up the workspace to {summary.folder}", *_index_lines(summary)]
    for name in summary.foreign_indexes:
        lines.append(
            f"Another tool built the index {name}, so its pages are not in the backup."
            " Back it up with Solr's own means."
        )
    return "\n".join(lines + _outside_lines(summary))


def format_restore(summary: BackupSummary, zone: tzinfo) -> str:
    """Say what has come back and where, and what has not."""
    solr = f"Solr at {summary.solr}" if summary.solr else "the local Solr"
    created = summary.created.astimezone(zone)
    lines = [f"Restored the workspace of {created:%Y-%m-%d %H:%M}. It uses {solr}"]
    lines += _index_lines(summary)
    for name in summary.foreign_indexes:
        lines.append(
            f"Another tool built the index {name}, so its pages are not in the backup."
            f" If this workspace is to write to it, run `solr take-over --index {name}`."
        )
    return "\n".join(lines + _outside_lines(summary))


def _index_lines(summary: BackupSummary) -> list[str]:
    lines = [f"  {name}: {counted(pages)}" for name, pages in summary.indexes.items()]
    return lines or ["  without any index"]


def _outside_lines(summary: BackupSummary) -> list[str]:
    return [
        f"{path} is not in the backup, as it is missing, outside the workspace, or a link."
        for path in summary.outside_files
    ]
